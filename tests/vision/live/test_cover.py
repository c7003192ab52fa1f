"""Covered is not removed, and shadows and a badly placed view must not pass for a cover."""

import cv2
import numpy as np
import pytest

from datasets.film import Film, Studio
from datasets.film.props import with_shadow
from datasets.render import surface
from engine.notation import parse_table
from tests.pictures import reader
from tests.vision.live.rig import CAMERA, NEXT, TABLE, Rig, marking, rows, small_film
from vision.live.frame import Frame
from vision.live.geometry import carry
from vision.live.registration.camera import Registration
from vision.live.registration.keyframe import Keyframe
from vision.live.registration.landmarks import polished
from vision.live.settings import TrackerSettings
from vision.live.surfaces import same_surface
from vision.live.thumbnail import Thumbnail
from vision.live.tracker import Tracker

SETTINGS = TrackerSettings()
SKIN = (150, 170, 230)


def woven(colour, depth, light):
    weave = 1 + cv2.blur(np.random.default_rng(0).uniform(-depth, depth, (60, 60)), (2, 2))
    return (weave[..., None] * colour * light).astype(np.uint8)


@pytest.mark.parametrize("colour", [(5, 90, 12), (120, 70, 4), (100, 100, 100)])
@pytest.mark.parametrize("lights", [(1, 0.5), (0.5, 1)], ids=["falls", "lifts"])
@pytest.mark.parametrize("depth", [0, 0.6], ids=["plain", "woven"])
def test_a_shadow_on_cloth_of_any_colour_is_known_for_one(colour, lights, depth):
    before, after = (woven(colour, depth, light) for light in lights)
    assert same_surface(before, after, np.ones((60, 60), bool), SETTINGS).mean() > 0.95


@pytest.mark.parametrize(("top", "seed"), [(surface.wood, 315), (surface.checked, 314)])
def test_a_view_that_an_arm_has_dragged_along_is_put_back(top, seed):
    picture = Studio(surface=top, seed=seed).still(())
    registration = Registration(reader().read, SETTINGS)
    _, thumbnail, _ = registration.follow(Frame(picture, 0))
    registration.settle()
    settled, empty = Keyframe(picture, thumbnail), reader().read(picture)
    corners = np.array([[0, 0], thumbnail.size], np.float32)
    for drag in (0.02, 0.05, 0.09):
        registration.warp = np.array([[1 - drag, 0, drag * 1150], [0, 1, 0], [0, 0, 1]])
        registration.view(picture, thumbnail, settled, empty)
        assert carry(corners, registration.warp) == pytest.approx(corners, abs=1)


def test_the_grain_mends_a_warp_that_is_out_on_one_side():
    thumbnail = Thumbnail(Studio(surface=surface.wood, seed=444).still(()), SETTINGS)
    stretched = np.array([[0.995, 0, 6], [0, 1, 0], [0, 0, 1]])
    corners = np.array([[0, 0], thumbnail.size], np.float32)
    assert carry(corners, polished(thumbnail, thumbnail, stretched)) == pytest.approx(
        corners, abs=2
    )


def test_tiles_laid_on_a_pattern_by_a_hand_that_lingered_can_be_taken_back():
    rehearsal = small_film()
    rehearsal.lay(parse_table(TABLE))
    place = rehearsal.tiles[1]
    x, y = rehearsal.studio.pixel(place.x, place.y).astype(int).tolist()
    tile_colour = rehearsal.studio.still(rehearsal.tiles)[y + 8, x + 12].tolist()

    class Spotted(Studio):
        def still(self, tiles):
            picture = super().still(tiles)
            return picture if place in tiles else cv2.circle(picture, (x, y), 18, tile_colour, -1)

    rig = Rig("", film=Film(0, Spotted(CAMERA, pool=3)))
    rig.play(rig.film.rest(4), lambda picture: cv2.circle(picture, (x, y), 80, SKIN, -1))
    rig.film.lay(parse_table(TABLE))
    assert rig.play(rig.film.rest(2)) == [rows(TABLE)]
    rig.film.lay(parse_table("k9 b9 o9"))
    assert rig.play(rig.film.rest(2)) == [rows("k9 b9 o9")]


@pytest.mark.parametrize("paint", [(245, 245, 245), (150, 60, 20), (25, 25, 25)], ids=str)
def test_tiles_under_a_thing_that_the_segmenter_does_not_know_are_covered(paint):
    rig = Rig(segmenter=marking())
    x, y = rig.pixel("b9")

    def under_a_napkin(picture):
        return cv2.rectangle(picture, (x - 85, y - 45), (x + 85, y + 45), paint, -1)

    assert rig.play(rig.film.rest(10), under_a_napkin) == []
    assert rig.tracker.settled.ids[rig.index("b9")] in rig.tracker.settled.covered
    rig.film.lay(parse_table("r3 r4 r5 r6 | b10 b11 J"))
    assert rig.play(rig.film.rest(2)) == [rows("r3 r4 r5 r6 | b10 b11 J")]


def test_a_place_that_looks_bare_is_covered_for_as_long_as_the_segmenter_says_so():
    cells = np.zeros((48, 72), bool)
    rig = Rig(NEXT, surface=surface.plain, segmenter=marking(cover=cells))
    x, y = rig.pixel("r7")
    cells[y // 10 - 2 : y // 10 + 3, x // 10 - 2 : x // 10 + 3] = True
    rig.film.lay(parse_table(TABLE))
    assert rig.play(rig.film.rest(3)) == []
    cells[:] = False
    assert rig.play(rig.film.rest(9)) == [rows(TABLE)]


def test_a_resting_arm_holds_up_the_row_that_it_touches_for_a_while_and_no_other():
    cells = np.zeros((48, 72), bool)
    rig, more = Rig(segmenter=marking(arms=cells)), f"{NEXT} | k1 k2 k3"
    rig.film.lay(parse_table(more))
    x, y = rig.pixel("r7")
    cells[y // 10 - 1 : y // 10 + 2, x // 10 - 1 : x // 10 + 2] = True
    assert rig.play(rig.film.rest(3)) == [rows(f"{TABLE} | k1 k2 k3")]
    assert rig.play(rig.film.rest(7)) == [rows(more)]


def test_a_tile_taken_from_under_a_hard_shadow_has_gone():
    rig = Rig(NEXT)
    centre = np.array(rig.pixel("r7"))
    assert rig.move(TABLE, lambda picture: with_shadow(picture, centre, CAMERA.scale)) == [
        rows(TABLE)
    ]


def test_a_tile_that_took_the_place_of_another_can_be_taken_away():
    rig, swapped = Rig(NEXT, surface=surface.plain), NEXT.replace("r7", "J")
    rig.film.lay(parse_table(swapped))
    assert rig.play(rig.film.rest(3)) == [rows(swapped)]
    rig.film.lay(parse_table(TABLE))
    assert rig.play(rig.film.rest(9)) == [rows(TABLE)]


@pytest.mark.parametrize(("face_down", "reported"), [(1.0, [rows("")]), (0.0, [])])
def test_a_strange_view_with_a_pool_is_a_table_that_was_swept(face_down, reported):
    rig = Rig(segmenter=marking(face_down=face_down))
    swept = Studio(CAMERA, surface=surface.plain, seed=5).still(())
    assert rig.play(rig.film.rest(14), lambda _: swept) == reported


def test_a_bare_table_is_reported_though_somebody_never_keeps_still():
    rig, places = Rig("", segmenter=marking()), iter(range(100))
    rig.tracker = Tracker(reader().read, segmenter=marking())

    def fidgeting(picture):
        return cv2.circle(picture.copy(), (300 + 40 * (next(places) % 3), 200), 30, SKIN, -1)

    assert rig.play(rig.film.rest(6), fidgeting) == [rows("")]
