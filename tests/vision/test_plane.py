"""The plane itself, and the views that can only be read in it."""

from dataclasses import replace

import numpy as np
import pytest

from datasets.render.camera import Camera
from datasets.render.rack import Rack
from datasets.render.scene import Placed, Scene, render
from datasets.render.surface import plain, white
from engine.notation import parse_row, parse_table, parse_tile
from tests.pictures import PLAIN, laid, picture_of, reader, rows_in, rows_of
from vision.plane import READABLE, carried, fit_plane
from vision.poses import TALLNESS
from vision.reader import Reader

TABLE = "r6 r7 r8 r9 | k9 b9 o9 | b11 J b13 | o1 o2 o3"
LAPTOP = Camera(1280, 720, 44, tilt=69, roll=3, focal=0.9)


def scattered(count, camera):
    """Places on the table, and the poses of tiles that lie there at any angle."""
    rng = np.random.default_rng(count)
    places, turns = rng.uniform(-6, 6, (count, 2)), np.exp(2j * np.pi * rng.random(count))
    axes = np.stack([turns / 2, turns * 0.5j * TALLNESS], axis=1)
    flat = np.concatenate([places[:, None], np.stack([axes.real, axes.imag], axis=2)], axis=1)
    return places, carried(flat, camera.homography)


def gaps(places):
    return np.linalg.norm(places[:, None] - places, axis=2)


def shot(camera, tiles=(), **rest):
    return render(Scene(PLAIN, camera, tuple(tiles), surface=plain, **rest)).picture


def codes(reading):
    return [warning.code for warning in reading.warnings]


@pytest.mark.parametrize("tilt", [0, 40, 69])
def test_a_dozen_tiles_give_true_distances_in_tile_widths(tilt):
    places, poses = scattered(12, replace(LAPTOP, tilt=tilt))
    fitted = fit_plane(poses).to_plane(poses[:, 0])
    assert gaps(fitted) == pytest.approx(gaps(places), rel=0.03)


def test_finds_of_another_size_are_outvoted_and_shown_up():
    _, poses = scattered(20, LAPTOP)
    poses[:4, 1:] *= 1.6
    misfit = fit_plane(poses).misfit(poses)
    assert misfit[:4].min() > 0.4 > 0.05 > misfit[4:].max()


def test_detail_falls_with_distance_and_ends_at_the_horizon():
    plane = fit_plane(scattered(20, LAPTOP)[1])
    near, far, sky = plane.detail(np.array([[640, 700], [640, 200], [640, -200]], np.float32))
    assert near > READABLE > far > sky == 0


def test_a_table_is_read_from_a_laptops_own_camera():
    reading = reader().read(shot(LAPTOP, laid(TABLE, angle=25)))
    assert (rows_of(reading), reading.warnings) == (rows_in(TABLE), ())


def test_near_and_far_melds_are_both_read_when_they_differ_threefold_in_size():
    camera = Camera(1280, 960, 70, tilt=50, focal=0.3)
    reading = reader().read(shot(camera, laid(TABLE, spacing=2.6)))
    widths = [seen.width for seen in reading.tiles]
    assert (rows_of(reading), max(widths) > 3 * min(widths)) == (rows_in(TABLE), True)


@pytest.mark.parametrize("angle", [-45, 45])
def test_a_rack_seen_from_one_side_keeps_its_far_half(angle):
    text = "k1 b5 o8 r12 k13 b2 o4 r7 k9 b10 | r1 o2 k4 b7 r9 o11 k12 b13 r3 o5"
    rack = Rack(parse_table(text), angle=angle)
    picture = shot(Camera(1280, 960, 75, tilt=60, focal=0.5), racks=(rack,))
    assert rows_of(reader().read(picture, rack=True)) == rows_in(text)


def test_with_the_plane_known_a_part_of_the_picture_is_read_in_one_look():
    own, picture = Reader(), shot(LAPTOP, laid(TABLE))
    plane, looks, detector = own.read(picture).plane, [], own.detector
    own.detector = lambda view: looks.append(view) or detector(view)
    to_part = np.array([[1, 0, -450], [0, 1, -385], [0, 0, 1.0]])
    reading = own.read(picture[385:500, 450:850].copy(), plane=plane.moved(to_part))
    assert (rows_of(reading), len(looks)) == (["o1 o2 o3"], 1)


def test_a_rack_in_a_tables_photo_is_set_aside_and_said_to_be():
    held = parse_row("k2 b5 o8 r12 k13 b1")
    reading = reader().read(
        picture_of(laid("r1-4 | k7 b7 o7"), racks=(Rack((held,), y=4.5),), tilt=35)
    )
    assert (rows_of(reading), codes(reading)) == (rows_in("r1-4 | k7 b7 o7"), ["tiles-off-table"])
    assert tuple(seen.tile for seen in reading.aside) == held


def test_a_lone_meld_behind_a_large_rack_is_the_table():
    held = parse_table("k2 b5 o8 r12 k13 b1 o3 o4 o5 r7 | r1 k4 b7 b8 b9 o11 k11 r3 b12 o13")
    picture = shot(Camera(1280, 960, 55, 45, focal=0.7), laid("r4-7"), racks=(Rack(held, y=5),))
    reading = reader().read(picture)
    assert (rows_of(reading), len(reading.aside)) == (rows_in("r4-7"), 20)


def test_a_jumble_on_the_table_itself_stays_in_play():
    text = "r1-4 | k7 b7 o7 | k2 b5 o8 r12 k13 b1"
    assert rows_of(reader().read(picture_of(laid(text), tilt=35))) == rows_in(text)


@pytest.mark.parametrize("scale", [31, 72])
def test_a_meld_printed_on_the_box_is_set_aside_and_said_to_be(scale):
    picture = picture_of(laid(TABLE), size=(1100, 600))
    picture[20:220, 780:1080] = picture_of(laid("k4 k5 k6"), scale=scale, size=(300, 200), seed=3)
    reading = reader().read(picture)
    assert (rows_of(reading), codes(reading)) == (rows_in(TABLE), ["tiles-off-table"])


@pytest.mark.parametrize(("x", "y"), [(0.2, 0.8), (0.6, 0.3), (0.1, -0.8)])
def test_a_tile_that_another_half_covers_is_read_or_warned_of(x, y):
    under, over = (
        Placed(parse_tile("k8"), 4, 0),
        Placed(parse_tile("r2"), 4 + x, y, 12, on_top=True),
    )
    reading = reader().read(picture_of([*laid("b3 b4 b5"), under, over]))
    read = {seen.tile for seen in reading.tiles}
    assert over.tile in read
    assert under.tile in read or codes(reading) == ["tile-covered"]


@pytest.mark.parametrize(("x", "y"), [(0.1, -0.65), (0.45, -0.1), (-0.1, 0.7)])
def test_a_tile_dropped_on_the_end_of_a_meld_hides_nothing_in_silence(x, y):
    tiles = laid("k1 k2 k3 | o7 r7 b7 | b3 b4 b5 b6", ragged=0)
    over = Placed(parse_tile("r12"), tiles[-1].x + x, tiles[-1].y + y, 8, on_top=True)
    reading = reader().read(picture_of([*tiles, over]))
    sure = {seen.tile for seen in reading.tiles if not seen.unsure}
    assert sure <= {tile.tile for tile in (*tiles, over)}
    assert len(reading.tiles) == len(tiles) + 1 or "tile-covered" in codes(reading)


@pytest.mark.parametrize("ground", [plain, white])
def test_a_crooked_meld_and_a_face_down_tile_beside_it_cover_nothing(ground):
    *tiles, last = laid("k1 k2 k3 | b3 b4 b5 b6", ragged=0)
    tiles += [replace(last, y=last.y - 0.45), Placed(None, tiles[3].x - 1.05, last.y)]
    reading = reader().read(picture_of(tiles, surface=ground, tilt=40))
    assert (len(reading.tiles), codes(reading)) == (7, [])
