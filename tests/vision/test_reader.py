from dataclasses import replace

import cv2
import numpy as np
import pytest

from datasets import examples
from datasets.film import Film, Studio
from datasets.measure import trials
from datasets.measure.tally import tally
from datasets.render import clutter, surface
from datasets.render.camera import Camera
from datasets.render.rack import Rack
from datasets.render.scene import Placed, Scene, render
from datasets.render.style import Mark, Relief
from engine.errors import BadInput
from engine.notation import parse_row, parse_table, parse_tile
from engine.tiles import tiles_of
from tests.pictures import EXAMPLES, PLAIN, laid, picture_of, reader, rows_in, rows_of
from vision.photo import load_photo
from vision.poses import poses_of
from vision.reader import Reader

TABLE = "r6 r7 r8 r9 | k9 b9 o9 | b11 J b13"


@pytest.mark.parametrize("angle", [0, 37, 90, 180, 250])
def test_rows_are_read_at_any_angle(angle):
    assert rows_of(reader().read(picture_of(laid(TABLE, angle)))) == rows_in(TABLE)


def test_a_knot_in_the_wood_does_not_hide_a_first_meld():
    """Seen small, this table's knot is a doubtful tile that is wider than the whole row."""
    film = Film(546, Studio(surface=surface.wood, seed=546))
    film.lay(parse_table("b10 b11 b12"))
    for frame in film.rest(0.5):
        assert len(reader().read(frame.picture).tiles) == 3


@pytest.mark.parametrize(
    "view",
    [
        {"scale": 25},
        {"scale": 27, "size": (1920, 1080)},
        {"scale": 130, "size": (1600, 1200)},
        {"tilt": 55},
        {"surface": surface.white},
    ],
    ids=["small", "small in a large frame", "large", "steep", "white table"],
)
def test_rows_are_read_in_any_view(view):
    assert rows_of(reader().read(picture_of(laid(TABLE), **view))) == rows_in(TABLE)


def test_a_faint_find_that_is_askew_is_read_with_its_neighbours_axes():
    shot = render(Scene(PLAIN, Camera(800, 600, 48, 10), laid("k9 k10 k11")))
    poses = poses_of(np.array([label.corners for label in shot.labels]))
    poses[1, 1:] = np.array([[1, 0.7], [-1.4, 1]]) @ poses[1, 1:] * 0.5**0.5

    def middle(score):
        scores = np.array([0.9, score, 0.9], np.float32)
        return reader().classifier.classify(shot.picture, poses, scores)[1:2]

    assert middle(0.05).tileness < 0.5
    assert middle(0.3).tileness > 0.98
    assert middle(0.3).symbols.sum(axis=1).argmax() == 10


def test_a_close_up_of_three_tiles_is_read():
    assert rows_of(reader().read(picture_of(laid("o1 o2 o3"), scale=230))) == ["o1 o2 o3"]


def test_a_whole_set_in_one_frame_is_read():
    trial = trials.full_table(PLAIN, np.random.default_rng(0), harshness=0.3)
    count = tally(trial, reader().read(trial.picture))
    assert (count["tiles"], count["errors"], count["rows_right"]) == (106, 0, count["rows"])


def test_a_mirrored_picture_reads_the_same():
    assert rows_of(reader().read(cv2.flip(picture_of(laid(TABLE)), 1))) == rows_in(TABLE)


def test_a_six_turned_round_in_its_row_is_still_a_six():
    tiles = list(laid("k2 r6 o11"))
    tiles[1] = replace(tiles[1], angle=180)
    assert rows_of(reader().read(picture_of(tiles))) == ["k2 r6 o11"]


def test_corners_start_at_the_tiles_own_top_left():
    reading = reader().read(picture_of([Placed(parse_tile("r7"), 0, 0, 180)], scale=60, tilt=0))
    expected = np.array([[30, 42.6], [-30, 42.6], [-30, -42.6], [30, -42.6]]) + np.array([400, 300])
    assert np.abs(reading.tiles[0].corners - expected).max() < 6


def test_a_clearly_seen_illegal_row_stays_illegal():
    reading = reader().read(picture_of(laid("k8 k9 k10 k12")))
    assert rows_of(reading) == ["k8 k9 k10 k12"]
    assert "black 11" in reading.faults[0]
    assert not any(seen.unsure for seen in reading.tiles)


def test_large_print_on_a_stepped_rack_is_read():
    style = replace(
        PLAIN, numeral_height=0.55, numeral_place=0.35, relief=Relief.NONE, logo="", mark=Mark.DOT
    )
    text = "k6 r9 b12 o1 k13 | b6 o9 r8 J k10 | r2 b3 o5 k7 b11"
    picture = picture_of(racks=(Rack(parse_table(text), hidden=0.25),), style=style, tilt=50)
    reading = reader().read(picture, rack=True)
    assert rows_of(reading) == rows_in(text)
    assert reading.faults == (None, None, None)


def test_a_rack_leaves_out_the_table_behind_it():
    far = [replace(tile, y=tile.y - 11) for tile in laid("r1 r2 r3 r4")]
    rack = Rack((parse_row("k2 b5 o8 r12 k13"),), y=2.5)
    reading = reader().read(picture_of(far, racks=(rack,), tilt=50, scale=60), rack=True)
    assert rows_of(reading) == ["k2 b5 o8 r12 k13"]


def test_a_cluttered_table_with_no_tiles_says_what_to_try():
    things = ((clutter.card, -5, -3), (clutter.phone, 5, 2), (clutter.snacks, -4, 3))
    picture = picture_of([Placed(None, 0, 0), Placed(None, 1.5, -2, 40)], clutter=things)
    reading = reader().read(picture)
    assert reading.tiles == ()
    assert reading.warnings[0].startswith("No tiles found. Lay them face up")


@pytest.mark.parametrize("thing", [clutter.letter_tiles, clutter.card_fan, clutter.stains])
def test_things_that_look_like_tiles_are_left_and_the_meld_beside_them_is_read(thing):
    picture = picture_of(
        laid("b4 b5 b6"), clutter=((thing, -7, -1), (thing, 6, 2)), size=(1200, 600)
    )
    assert rows_of(reader().read(picture)) == ["b4 b5 b6"]


def test_a_dark_picture_is_called_dark():
    assert "very dark" in reader().read(np.full((300, 400, 3), 6, np.uint8)).warnings[0]


@pytest.mark.parametrize("ground", [surface.white, surface.wood])
def test_an_overexposed_picture_is_read_and_is_called_too_bright_once_its_ink_fades(ground):
    picture = picture_of(laid(TABLE), surface=ground)
    bright, faded = (reader().read(cv2.convertScaleAbs(picture, alpha=by)) for by in (1.45, 3.5))
    assert (rows_of(bright), bright.warnings) == (rows_in(TABLE), ())
    assert "tiles-too-bright" in [each.code for each in faded.warnings]


def test_a_grey_picture_is_called_grey_and_no_colour_in_it_is_trusted():
    grey = cv2.cvtColor(picture_of(laid("r4 r5 r6")), cv2.COLOR_BGR2GRAY)
    reading = reader().read(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    assert "black and white" in reading.warnings[0]
    assert [seen.unsure for seen in reading.tiles] == [True] * 3


def test_a_row_that_runs_out_of_the_picture_is_warned_of():
    picture = picture_of(laid("b9 b10 b11 b12", ragged=0), tilt=0)[:, :472].copy()
    reading = reader().read(picture)
    assert rows_of(reading) == ["b9 b10 b11"]
    assert "run out of the picture at the right" in reading.warnings[0]


@pytest.mark.parametrize("shape", [(16, 16), (16, 4000), (4000, 16)])
def test_pictures_of_odd_shapes_have_no_tiles(shape):
    assert reader().read(np.full((*shape, 3), 120, np.uint8)).tiles == ()


def test_the_examples_read_as_they_were_laid():
    table = reader().read(load_photo(EXAMPLES / "table.jpg"))
    rack = reader().read(load_photo(EXAMPLES / "rack.jpg"), rack=True)
    assert (set(table.table), tiles_of(rack.table)) == (set(examples.TABLE), examples.RACK)
    assert not table.warnings + rack.warnings


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(BadInput, match=r"detector\.onnx is missing or damaged"):
        Reader(folder=tmp_path)


def test_tiles_that_the_detector_only_glimpses_count_where_their_row_goes_on_and_not_alone():
    def doubtful_on_the_right(pictures):
        [cells] = reader().detector(pictures)
        logits = cells[0, 0, :, cells.shape[3] // 2 :]
        logits[:] = np.where(logits > 0, logits / 100 - 2.5, -9)
        return [cells]

    tiles = (*laid("b3 b4 b5 b6", ragged=0), Placed(parse_tile("r9"), 5, 3))
    picture = render(Scene(PLAIN, Camera(800, 600, 40), tiles)).picture
    dim_sighted = Reader(threads=1)
    dim_sighted.detector = doubtful_on_the_right
    assert sorted(rows_of(reader().read(picture))) == ["b3 b4 b5 b6", "r9"]
    assert rows_of(dim_sighted.read(picture)) == ["b3 b4 b5 b6"]


def test_threads_read_what_one_alone_reads():
    picture = trials.full_table(PLAIN, np.random.default_rng(1), 40, 0.3).picture
    alone, shared = (Reader(threads=count).read(picture) for count in (1, 3))
    assert (len(shared.tiles), shared.table) == (40, alone.table)
    assert np.allclose(shared.poses, alone.poses, atol=0.01)
