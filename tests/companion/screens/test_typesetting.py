from itertools import permutations
from random import Random

import pytest

from companion.layout import LaidTile, Layout
from companion.screens.table.typesetting import SMALLEST, Slug, row_height, slugs_of, span, typeset
from engine.tiles import JOKER

FELTS = {"laptop": (865, 440), "phone": (342, 360), "phone on its side": (396, 215)}


@pytest.mark.parametrize("felt", FELTS)
def test_rows_keep_their_order_and_never_overlap_or_leave_the_felt(felt):
    random, (width, height) = Random(felt), FELTS[felt]
    for count in (1, 2, 5, 9, 14, 26):
        lengths = random.choices([1, 3, 3, 3, 4, 4, 5, 7, 13], k=count)
        slugs = tuple(Slug(length, (random.random(), random.random())) for length in lengths)
        setting = typeset(slugs, width, height, 76)
        size, rows = setting.size, list(zip(slugs, setting.corners, strict=True))
        assert size >= SMALLEST and (setting.height == height or size == SMALLEST)
        for slug, (left, top) in rows:
            assert -0.01 < left < width - span(slug.length, size) + 0.01
            assert -0.01 < top < setting.height - row_height(size) + 0.01
        for (one, (left, top)), (other, (others_left, others_top)) in permutations(rows, 2):
            if top == others_top and one.place[0] < other.place[0]:
                assert left + span(one.length, size) < others_left
            elif top < others_top:
                assert one.place[1] < other.place[1] and top + row_height(size) < others_top


def test_melds_in_the_pictures_corners_are_drawn_in_the_felts():
    def meld(x, y):
        return (LaidTile(JOKER, outline=((x, y),)),) * 3

    layout = Layout((meld(0.8, 0.7), meld(0.2, 0.2), meld(0.8, 0.2)))
    setting = typeset(slugs_of(layout), 800, 400, 60)
    assert [(left > 500, top > 250) for left, top in setting.corners] == [
        (True, True),
        (False, False),
        (True, False),
    ]
    assert (setting.size, setting.corners[1][0]) == (60, 0)


def test_rows_that_were_tapped_in_stand_in_the_middle():
    setting = typeset(slugs_of(Layout.of([[JOKER] * 3])), 800, 400, 60)
    middle = (800 - span(3, 60)) / 2, (400 - row_height(60)) / 2
    assert setting.corners[0] == pytest.approx(middle)
