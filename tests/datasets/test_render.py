import json

import cv2
import numpy as np
import pytest

from datasets.render import fonts
from datasets.render.camera import Camera
from datasets.render.held_out import HELD_OUT
from datasets.render.rack import Rack
from datasets.render.scene import Placed, Scene, render
from datasets.render.style import Relief, random_style
from datasets.render.variety import training_picture
from datasets.train.real_photos import load_photos, window
from engine.errors import BadInput
from engine.notation import parse_table, parse_tile
from tests.pictures import PLAIN, laid
from vision.poses import poses_of

CAMERA = Camera(400, 300, 40)


def test_a_seed_always_gives_the_same_picture_and_another_seed_another():
    first, again, other = map(training_picture, (5, 5, 6))
    assert np.array_equal(first.picture, again.picture)
    assert not np.array_equal(first.picture, other.picture)


def test_training_never_sees_the_held_out_fonts_or_relief():
    styles = [random_style(np.random.default_rng(seed)) for seed in range(500)]
    held_out = {font for family in fonts.HELD_OUT_FAMILIES for font in family}
    assert {style.font for style in HELD_OUT.values()} <= held_out
    assert not held_out & {font for family in fonts.TRAINING_FAMILIES for font in family}
    assert Relief.RIBS not in {style.relief for style in styles}


def test_a_label_lies_on_its_tile_with_the_ink_at_its_top():
    shot = render(Scene(PLAIN, CAMERA, (Placed(parse_tile("b8"), 1, -1, 120),)))
    blue = np.argwhere(shot.picture[..., 0].astype(int) - shot.picture[..., 2] > 80).mean(axis=0)
    centre, _, down = poses_of(shot.labels[0].corners)[0]
    assert np.linalg.norm(blue[::-1] - (centre - 0.34 * down)) < 3


def test_a_tile_beyond_the_frame_is_not_readable_and_a_face_down_one_is_a_decoy():
    tiles = Placed(parse_tile("r1"), 0, 0), Placed(parse_tile("r2"), 5, 0), Placed(None, 0, 2)
    shot = render(Scene(PLAIN, CAMERA, tiles))
    assert ([label.readable for label in shot.labels], len(shot.decoys)) == ([True, False], 1)


def test_a_racked_tiles_outline_ends_where_the_next_row_hides_it():
    def height(hidden):
        rack = Rack(parse_table("r1 | r2"), hidden=hidden)
        label = render(Scene(PLAIN, Camera(400, 300, 40, 55), racks=(rack,))).labels[0]
        return np.linalg.norm(label.corners[3] - label.corners[0])

    assert height(0.35) / height(0.02) == pytest.approx(0.66, abs=0.06)


def test_a_real_photos_outlines_get_their_up_from_the_ink(tmp_path):
    shot = render(Scene(PLAIN, CAMERA, laid("r1 o7 J", angle=200)))
    cv2.imwrite(str(tmp_path / "a.png"), shot.picture)
    tiles = [
        {"tile": str(label.tile), "outline": np.roll(label.corners[::-1], at, axis=0).tolist()}
        for at, label in enumerate(shot.labels)
    ]
    (tmp_path / "train.jsonl").write_text(json.dumps({"image": "a.png", "tiles": tiles}))
    (photo,) = load_photos(tmp_path / "train.jsonl")
    for loaded, label in zip(photo.labels, shot.labels, strict=True):
        assert np.abs(loaded.corners - label.corners).max() < 1.5
    assert [label.tile for label in window(photo, 0).labels][:3] == [*parse_table("r1 o7 J")[0]]


def test_a_bad_listing_is_refused_with_its_line(tmp_path):
    (tmp_path / "train.jsonl").write_text('\n{"tiles": []}')
    with pytest.raises(BadInput, match=r"line 2.*image"):
        list(load_photos(tmp_path / "train.jsonl"))
