import numpy as np
import pytest

from engine.notation import parse_row
from vision.poses import corners_of
from vision.rows import find_rows


def corners(*places, turn=0):
    """Each place is x and y in tile widths, and perhaps the tile's own angle."""
    poses = []
    for x, y, *angle in places:
        whole, own = np.exp(1j * np.radians([turn, turn + sum(angle)]))
        points = 40 * np.array([complex(x, y) * whole, 0.5 * own, 0.7j * own])
        poses.append(np.stack([points.real, points.imag], axis=1))
    return corners_of(np.array(poses, np.float32))


def line(*xs):
    return [(x, 0) for x in xs]


LAYOUTS = {
    "touching": (line(0, 1, 2), [(0, 1, 2)]),
    "evenly spread": (line(0, 1.6, 3.2, 4.8), [(0, 1, 2, 3)]),
    "ragged": ([(0, 0), (1.05, 0.35, 6), (2.1, 0, -5), (3.2, 0.3)], [(0, 1, 2, 3)]),
    "one turned round": ([(0, 0), (1, 0, 180), (2, 0)], [(0, 1, 2)]),
    "upside down": ([(0, 0, 180), (1, 0, 180), (2, 0, 180)], [(2, 1, 0)]),
    "end to end": (line(0, 1, 2, 3.6, 4.6, 5.6), [(0, 1, 2), (3, 4, 5)]),
    "one touching the next": ([*line(0, 1), (0.3, 1.4), (1.3, 1.4)], [(0, 1), (2, 3)]),
    "at right angles": ([*line(0, 1, 2), (3.25, 0, 90), (3.25, 1, 90)], [(0, 1, 2), (3, 4)]),
    "a stray tile": (line(0, 1, 2, 4.5), [(0, 1, 2), (3,)]),
}


@pytest.mark.parametrize("turn", [0, 50, 180])
@pytest.mark.parametrize(("places", "rows"), LAYOUTS.values(), ids=LAYOUTS)
def test_rows_follow_the_layout_however_it_is_turned(places, rows, turn):
    assert sorted(find_rows(corners(*places, turn=turn))) == rows


@pytest.mark.parametrize(
    ("gap", "tiles", "count"),
    [
        (0.25, "r1 r2 r3 k5 b5 o5", 2),
        (0.45, "r1 r2 r3 r4 r5 J", 2),
        (0.25, "r1 r2 r3 r4 r5 r6", 1),
        (0.42, "r1 r2 r9 k5 b5 o8", 2),
        (0.3, "r1 r2 r3 k5 b5 o8", 2),
        (0.0, "r1 r2 r3 k5 b5 o5", 1),
    ],
)
def test_melds_settle_a_doubtful_gap_but_do_not_make_one(gap, tiles, count):
    places = line(0, 1, 2, 3 + gap, 4 + gap, 5 + gap)
    assert len(find_rows(corners(*places), parse_row(tiles))) == count


def test_a_tile_laid_a_little_apart_or_on_its_side_joins_the_meld_that_it_completes():
    tiles = parse_row("r1 r2 r3")
    assert find_rows(corners(*line(0, 1, 2.45)), tiles) == ((0, 1, 2),)
    assert find_rows(corners(*line(0, 1), (2.22, 0, 90)), tiles) == ((0, 1, 2),)


def test_rows_come_top_down_then_left_to_right():
    assert find_rows(corners((0, 3), (5, 0), (0, 0.2))) == ((2,), (1,), (0,))
