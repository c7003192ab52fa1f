"""An arm holds a report back. Shadows and a badly placed view must not pass for one."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from datasets.film import Film, Studio
from datasets.render import surface
from engine.notation import parse_table, parse_tile
from tests.pictures import reader
from tests.vision.live.rig import CAMERA, NEXT, TABLE, Rig, rows, small_film
from vision.live.debounce import wait_for
from vision.live.geometry import UNMOVED, carry, stacked
from vision.live.occlusion import blobs
from vision.live.occlusion.background import Background, compare_surfaces
from vision.live.occlusion.occluders import Occluders
from vision.live.registration.camera import Registration
from vision.live.registration.landmarks import polished
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import Thumbnail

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
    assert compare_surfaces(before, after, np.ones((60, 60), bool), SETTINGS).shaded.mean() > 0.95


@pytest.mark.parametrize(("top", "seed"), [(surface.wood, 315), (surface.checked, 314)])
def test_a_view_that_an_arm_has_dragged_along_is_put_back(top, seed):
    picture = Studio(surface=top, seed=seed).still(())
    registration = Registration(reader().read, SETTINGS)
    _, thumbnail, _ = registration.follow(picture)
    registration.settle()
    settled, empty = Background.of(picture, thumbnail, 0).latest, reader().read(picture)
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


def test_a_shadows_edge_is_too_thin_for_an_arm_but_a_strip_between_rows_is_not():
    changed, table = np.zeros((100, 100), bool), np.ones((100, 100), bool)
    changed[10:17] = changed[60:67] = True
    table[40:60] = table[67:87] = False
    assert np.flatnonzero(blobs.broad(changed, table, 12).any(axis=1)).tolist() == [*range(60, 67)]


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


def test_a_half_made_move_is_not_reported_beside_an_arm_that_looks_like_a_shadow():
    rig = Rig(surface=surface.plain)

    def under_an_arm(picture):
        height, width = picture.shape[:2]
        picture[height // 2 :, width * 3 // 4 - 40 : width * 3 // 4 + 40] //= 2
        return picture

    assert rig.move("r3 r4 r5 r6 | k9 b9 | b10 b11 J", under_an_arm) == []
    assert rig.table == rows(TABLE)
    assert rig.move(NEXT) == [rows(NEXT)]


def arm_from_above(table):
    """It ends in the upper half of the picture."""
    bare = np.full((480, 720, 3), (60, 110, 40), np.uint8)
    picture = cv2.line(bare.copy(), (360, 0), (360, 170), SKIN, 70)
    background = Background.of(bare, Thumbnail(bare, SETTINGS), 0)
    thumbnail = Thumbnail(picture, SETTINGS)
    return Occluders(background, picture, thumbnail, stacked([]), UNMOVED, 1, np.array(table))


def test_a_player_whom_a_low_camera_sees_beyond_the_table_is_no_arm_over_it():
    assert arm_from_above([[True], [True]]).arm_over_table()
    assert not arm_from_above([[False], [True]]).arm_over_table()


def test_an_arm_elsewhere_holds_up_a_tile_that_has_gone_but_not_one_that_is_read_anew():
    rig = Rig("k9 b9 o9 r9")
    before, arm = rig.tracker.overlay.settled, arm_from_above([[True]])
    before = before.carried(np.array([[1, 0, 0], [0, 1, 2000], [0, 0, 1.0]]), before.size)
    first, *others = before.tracks
    reread = replace(before, tracks=(replace(first, told=parse_tile("J")), *others))
    gone = replace(before, tracks=tuple(others))
    waits = [wait_for(before, after, arm, (), is_quiet=True) for after in (reread, gone)]
    assert waits == [0, SETTINGS.arm_seconds]
