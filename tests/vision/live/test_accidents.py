"""Whatever happens to the picture, the game is not lost and no move is made."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from datasets.render import surface
from engine.notation import parse_tile
from tests.vision.live.rig import NEXT, TABLE, Rig, rows, small_film
from vision.live.advice import CUT_OFF, LOST, TOO_DARK


def covered(rig):
    return [track.shown for track in rig.tracker.overlay.settled.tracks if track.covered]


@pytest.mark.parametrize("top", [surface.wood, surface.plain, surface.checked])
def test_a_hand_resting_on_a_meld_changes_nothing(top):
    rig = Rig(surface=top)
    frames = list(rig.film.rest_hand(12, rig.placed("b11")))
    assert rig.play(frames[:120]) == []
    assert parse_tile("b11") in covered(rig)
    assert rig.play(frames[120:]) + rig.move(NEXT) == [rows(NEXT)]
    assert covered(rig) == []


def test_a_hand_of_the_tables_own_colour_changes_nothing():
    rig = Rig(surface=surface.cloth)
    tile = rig.placed("r4")
    centre = rig.film.studio.pixel(tile.x, tile.y).astype(int).tolist()

    def camouflaged(picture):
        colour = np.median(picture[::8, ::8].reshape(-1, 3), axis=0).tolist()
        return cv2.circle(picture, centre, 95, colour, -1)

    assert rig.play(rig.film.rest(10), camouflaged) == []
    assert parse_tile("r4") in covered(rig)
    assert rig.play(rig.film.rest()) + rig.move(NEXT) == [rows(NEXT)]


def test_a_mug_that_has_not_moved_does_not_hold_up_a_move_beside_it():
    rig = Rig()
    end = rig.placed("r6")
    assert (
        rig.play(rig.film.put_mug(replace(end, x=end.x + 3.4))) + rig.play(rig.film.rest(5)) == []
    )
    assert rig.move(NEXT) == [rows(NEXT)]


def test_play_goes_on_around_a_mug_that_stays_on_a_meld():
    rig = Rig()
    assert rig.play(rig.film.put_mug(rig.placed("b9"))) + rig.play(rig.film.rest(35)) == []
    assert rig.move(NEXT) + rig.play(rig.film.put_mug(None)) == [rows(NEXT)]


@pytest.mark.parametrize(
    "conditions",
    [
        {"knock": (0.04, -0.03, 4, 1.03)},
        {"lamp": True},
        {"shadow": (0, 0)},
        {"mirrored": True},
        {"hand_held": True},
    ],
    ids=lambda conditions: next(iter(conditions)),
)
def test_a_change_of_camera_or_light_makes_no_move_and_keeps_corrections(conditions):
    rig = Rig()
    rig.tracker.correct(rig.index("o9"), None)
    rig.film.change(**conditions)
    assert rig.play(rig.film.rest(2)) == []
    assert rig.move(NEXT) == [rows(NEXT.replace(" o9", ""))]


@pytest.mark.parametrize(
    "moved",
    [
        lambda picture: cv2.rotate(picture, cv2.ROTATE_180),
        lambda picture: cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE),
        lambda picture: cv2.resize(picture, None, fx=1.5, fy=1.5),
    ],
    ids=["other side", "phone upright", "other camera"],
)
def test_the_same_tiles_are_found_again_after_the_camera_is_moved_far(moved):
    rig = Rig()
    assert rig.play(rig.film.rest(2), moved) == []
    assert rig.move(NEXT, moved) == [rows(NEXT)]


def test_a_feed_that_is_mirrored_from_the_start_is_turned_round():
    film = small_film()
    film.change(mirrored=True)
    rig = Rig("", film=film)
    assert rig.move(TABLE) == [rows(TABLE)]
    assert rig.tracker.overlay.mirrored


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda picture: picture // 16, TOO_DARK),
        (lambda picture: np.full_like(picture, (190, 150, 120)), LOST),
    ],
    ids=["lights off", "camera fallen"],
)
def test_the_game_is_kept_while_nothing_can_be_seen(spoil, advice):
    rig = Rig()
    assert rig.play(rig.film.rest(20), spoil) == []
    assert rig.tracker.advice == (advice,)
    assert rig.play(rig.film.rest()) + rig.move(NEXT) == [rows(NEXT)]
    assert rig.tracker.advice == ()


def test_tiles_that_a_knock_puts_out_of_the_picture_are_kept():
    rig = Rig()
    left = min(seen.centre[0] for seen in rig.tracker.settled.reading.tiles)
    rig.film.change(knock=(-(left + 40) / rig.film.studio.camera.width, 0, 0, 1))
    assert rig.play(rig.film.rest(5)) == []
    assert rig.tracker.advice == (CUT_OFF,)
