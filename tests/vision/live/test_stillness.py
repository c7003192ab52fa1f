"""What happens in one place holds up nothing in another."""

from itertools import count

import cv2
import numpy as np
import pytest

from datasets.film.props import with_shadow
from datasets.render.paint import lit
from engine.notation import parse_table
from tests.vision.live.rig import CAMERA, NEXT, TABLE, Rig, rows
from vision.live.geometry import Grid

SKIN = (120, 150, 210)


def place_of(rig, name, across=0.0, down=0.0):
    tile = rig.placed(name)
    return rig.film.studio.pixel(tile.x + across, tile.y + down)


def finger(centre):
    ticks = count()

    def spoil(picture):
        turn = 0.9 * next(ticks)
        tip = (centre + 12 * np.array([np.cos(turn), np.sin(turn)])).astype(int).tolist()
        return cv2.line(picture, tip, (picture.shape[1], tip[1]), SKIN, 26)

    return spoil


def swaying_shadow(centre):
    ticks = count()
    return lambda picture: with_shadow(picture, centre + 25 * np.sin(next(ticks) / 6), CAMERA.scale)


def lamp_bands(_):
    ticks, down = count(), np.linspace(0, 14, CAMERA.height, dtype=np.float32)[:, None]
    return lambda picture: lit(
        picture, np.tile(1 + 0.1 * np.sin(down + next(ticks)), (1, CAMERA.width))
    )


@pytest.mark.parametrize("nuisance", [swaying_shadow, lamp_bands])
def test_a_move_is_reported_promptly_though_something_else_never_stops(nuisance):
    rig = Rig()
    spoil = nuisance(place_of(rig, "o9", across=0.9))
    assert rig.play(rig.film.rest(1), spoil) == []
    assert rig.move(NEXT, spoil) == [rows(NEXT)]


def test_a_lamps_bands_are_no_hands():
    rig = Rig()
    assert rig.play(rig.film.rest(2), lamp_bands(None)) == []
    assert not rig.tracker.moving
    rig.play(rig.film.rest(1), finger(place_of(rig, "o9", across=0.9)))
    assert rig.tracker.moving


def test_two_plays_are_two_tables_though_the_table_is_never_still_between_them():
    rig, last = Rig(), f"{NEXT} | k1 k2 k3"
    neighbour = finger(place_of(rig, "o9", across=0.9))
    first = rig.move(NEXT, neighbour)
    assert first + rig.move(last, neighbour) == [rows(NEXT), rows(last)]


def test_a_row_is_not_reported_while_a_finger_is_busy_at_its_end():
    rig, more = Rig(), f"{TABLE} | k1 k2 k3 k4 k5 k6"
    rig.film.lay(parse_table(more))
    assert rig.play(rig.film.rest(3), finger(place_of(rig, "k6"))) == []
    assert rig.play(rig.film.rest(2)) == [rows(more)]


def test_a_move_costs_less_than_reading_the_picture_twice():
    rig = Rig()
    rig.pixels_read = 0
    assert rig.move(NEXT) == [rows(NEXT)]
    assert rig.pixels_read < 2 * CAMERA.width * CAMERA.height


def test_boxes_that_would_overlap_become_one():
    mask = np.zeros((10, 20), bool)
    mask[0, :5] = mask[:5, 0] = mask[3:7, 3:7] = mask[8:, 15:] = True
    assert Grid((200, 100), mask.shape).boxes(mask) == [(0, 0, 70, 70), (150, 80, 200, 100)]


def test_a_soft_shadow_that_reaches_in_does_not_hold_up_a_take_back():
    rig, light = Rig(NEXT), np.ones((CAMERA.height, CAMERA.width), np.float32)
    light = cv2.GaussianBlur(cv2.circle(light, (560, 440), 120, 0.7, -1), (0, 0), 12)
    assert rig.move(TABLE, lambda picture: lit(picture, light)) == [rows(TABLE)]


def test_hands_that_fidget_away_from_the_tiles_are_read_seldom_and_a_move_is_still_prompt():
    rig, spoil = Rig(), finger(np.array([CAMERA.width - 40, 25]))
    rig.play(rig.film.rest(14), spoil)
    rig.reads = 0
    rig.play(rig.film.rest(6), spoil)
    assert 1 <= rig.reads <= 4
    assert rig.move(NEXT, spoil) == [rows(NEXT)]
