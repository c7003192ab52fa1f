from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from datasets.render import surface
from engine.notation import parse_row, parse_table, parse_tile
from engine.tiles import FACES
from tests.pictures import reader
from tests.vision.live.rig import NEXT, TABLE, Rig, marking, rows, small_film
from vision.live.frame import Frame


def test_a_move_is_reported_once_and_soon_after_the_hand_has_left():
    rig = Rig()
    assert rig.move(NEXT) == [rows(NEXT)]
    settled = rig.tracker.settled
    assert (settled.added, settled.removed) == (parse_row("r7"), ())
    assert settled.time - rig.film.hands_left <= 1.2


@pytest.mark.parametrize("top", [surface.wood, surface.white, surface.checked, surface.patterned])
def test_a_move_can_be_taken_back_on_any_table(top):
    rig = Rig(surface=top)
    more = f"{NEXT} | k1 k2 k3"
    assert rig.move(more) + rig.move(TABLE) == [rows(more), rows(TABLE)]
    assert rig.tracker.settled.removed == parse_row("k1 k2 k3 r7")


def test_tiles_that_lay_there_before_the_camera_came_can_be_taken_too():
    assert Rig(surface=surface.plain).move("") == [[]]


def test_a_joker_swapped_for_its_tile_is_seen_in_both_places():
    swapped = "r3 r4 r5 r6 | k9 b9 o9 | b10 b11 b12 | o1 J o3"
    assert Rig().move(swapped) == [rows(swapped)]


def test_a_tile_swapped_for_another_of_its_colour_is_seen():
    rig = Rig()
    swapped = tuple(
        replace(placed, tile=parse_tile("r8")) if placed is rig.placed("r6") else placed
        for placed in rig.film.tiles
    )
    still = rig.film.studio.still(swapped)
    assert rig.play(rig.film.rest(8), lambda _: still) == [rows(TABLE.replace("r6", "r8"))]


def test_a_hand_that_stops_over_a_half_made_move_makes_no_table():
    rearranged = "r4 r5 r6 | k9 b9 o9 | b10 b11 J | r3 k3 o3"
    assert Rig().move(rearranged, ponder=5) == [rows(rearranged)]


def test_an_illegal_table_is_reported_as_it_lies():
    illegal = f"{TABLE} | k8 k9 k10 k12"
    assert Rig().move(illegal) == [rows(illegal)]


def test_hands_are_said_to_move_until_the_table_is_believed():
    rig = Rig()
    moving = [(rig.play([f]), rig.tracker.moving) for f in rig.film.move(parse_table(NEXT))]
    reported = next(at for at, (tables, _) in enumerate(moving) if tables)
    assert all(is_moving for _, is_moving in moving[6:reported])
    assert not any(is_moving for _, is_moving in moving[reported:])


def test_fidgeting_far_from_the_tiles_does_not_hold_up_a_move():
    rig, rng = Rig(), np.random.default_rng(0)

    def fidgeting(picture):
        return cv2.circle(picture, (int(rng.integers(0, 30)), 470), 25, (120, 150, 210), -1)

    assert rig.move(NEXT, fidgeting) == [rows(NEXT)]


def test_a_slow_camera_gives_the_same_move():
    rig = Rig()
    frames = [*rig.film.move(parse_table(NEXT)), *rig.film.rest(1)]
    assert rig.play(islice(frames, 0, None, 5)) == [rows(NEXT)]


def test_a_still_table_is_seldom_read():
    rig = Rig()
    rig.reads = 0
    assert rig.play(rig.film.rest(12)) == []
    assert rig.reads <= 4
    assert rig.move(NEXT) == [rows(NEXT)]


def test_photos_from_anywhere_each_give_their_table_at_once():
    rig = Rig()
    for turn, table in enumerate([NEXT, "r3 r4 r5 | k9 b9 o9 | b10 b11 J"], 1):
        rig.film.lay(parse_table(table))
        picture = np.ascontiguousarray(np.rot90(next(rig.film.rest()).picture, turn))
        assert rig.play([Frame(picture, 60.0 * turn, is_photo=True)]) == [rows(table)]
        assert not rig.tracker.moving


def misreading(name, wrong, when, doubt=0.0):
    """A reader that takes one tile for another, in the looks chosen by their number."""
    tile, other, looks = parse_tile(name), parse_tile(wrong), iter(range(1000))

    def read(picture):
        reading, mistaken = reader().read(picture), when(next(looks))
        odds = np.zeros(len(FACES), np.float32)
        odds[[other.face, tile.face]] = 1 - doubt, doubt
        wrongly = {"tile": other, "probabilities": odds, "unsure": doubt > 0}
        tiles = [
            replace(seen, **wrongly) if mistaken and seen.tile == tile else seen
            for seen in reading.tiles
        ]
        return replace(reading, tiles=tuple(tiles))

    return read


def test_the_pooled_table_is_right_though_every_third_picture_is_misread():
    rig = Rig(read=misreading("r5", "o8", lambda look: look % 3 == 0))
    assert rig.table == rows(TABLE)
    assert rig.play(rig.film.rest(10)) + rig.move(NEXT) == [rows(NEXT)]


def test_a_misreading_at_the_start_mends_itself():
    rig = Rig(read=misreading("r5", "o8", lambda look: look < 3))
    assert rig.table != rows(TABLE)
    assert rig.play(rig.film.rest(10)) == [rows(TABLE)]


def test_a_tile_that_the_reader_loses_stays_while_it_looks_the_same():
    blind, missed = False, []

    def read(picture):
        reading = reader().read(picture)
        lost = [at for at, seen in enumerate(reading.tiles) if seen.tile == parse_tile("r7")]
        if blind and lost:
            missed.append(lost)
            return reading.without(lost[0])
        return reading

    rig = Rig(NEXT, read=read)
    blind = True
    assert rig.play(rig.film.rest(10)) == []
    assert len(missed) >= 3
    assert rig.move(TABLE) == [rows(TABLE)]


def test_sweeping_up_empties_the_table_though_the_pool_lies_on_old_places():
    rig = Rig(film=small_film())
    backs = tuple(replace(tile, tile=None, angle=tile.angle + 20) for tile in rig.film.tiles[:3])
    swept = rig.film.studio.still(backs)
    assert rig.play(rig.film.rest(16), lambda _: swept) == [[]]


def test_what_is_known_of_a_tile_moves_with_it_to_where_it_is_hard_to_read():
    moved = []
    rig = Rig(read=misreading("r3", "b3", lambda _: moved, doubt=0.2))
    moved.append(True)
    rearranged = "r4 r5 r6 | k9 b9 o9 | b10 b11 J | k3 r3 o3"
    assert rig.move(rearranged) == [rows(rearranged)]


def test_a_tile_taken_from_beside_a_resting_hand_is_not_counted_twice_when_it_turns_up():
    cells = np.zeros((48, 72), bool)
    rig = Rig(segmenter=marking(cover=cells))
    x, y = rig.pixel("r6")
    cells[y // 10 + 2 : y // 10 + 5, x // 10 - 1 : x // 10 + 2] = True
    rig.film.lay(parse_table("r3 r4 r5 | k9 b9 o9 | b10 b11 J"))
    assert rig.play(rig.film.rest(3)) == []
    assert rig.tracker.settled.ids[rig.index("r6")] in rig.tracker.settled.covered
    moved = "r3 r4 r5 | k9 b9 o9 | b10 b11 J | k6 b6 r6"
    rig.film.lay(parse_table(moved))
    assert rig.play(rig.film.rest(3)) == [rows(moved)]
