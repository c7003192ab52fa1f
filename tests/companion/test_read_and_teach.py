import json
import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from companion.calibration import open_reader, profile_path, teach_from_corrections
from companion.cli import main
from datasets.render.fonts import BUILT_IN
from datasets.render.held_out import ODD_INKS
from engine.notation import parse_table
from engine.tiles import FACES
from tests.pictures import EXAMPLES, laid, picture_of, reader, rows_in, rows_of
from vision.teaching.profile import parse_profile, profile_as_bytes

ODD = replace(ODD_INKS, font=BUILT_IN)
LAYOUT = "o1-13 | k1-13 | r1-13 | b1-13 | J J"
MIXED = "o2 b5 r9 o12 | b1 o7 k3 r4 | r11 b8 o5 b13"


@pytest.fixture
def run(tmp_path, capsys):
    def run(*words):
        status = main([*map(str, words), "--data-dir", str(tmp_path / "data")])
        return status, *capsys.readouterr()

    return run


def photo(folder, text, name="photo.png", **view):
    cv2.imwrite(str(folder / name), picture_of(laid(text), size=(900, 640), **view))
    return folder / name


def test_read_gives_a_line_for_each_photo_and_carries_on_past_a_bad_one(run, tmp_path):
    status, out, err = run("read", "--json", tmp_path / "none.jpg", photo(tmp_path, "r1 r2"))
    bad, good = map(json.loads, out.splitlines())
    assert (status, len(err.splitlines())) == (2, 1)
    assert bad == {"image": str(tmp_path / "none.jpg"), "error": err[len("tilesight: ") : -1]}
    assert (good["width"], good["height"], good["warnings"]) == (900, 640, [])
    assert [(tile["tile"], tile["unsure"]) for tile in good["tiles"]] == [
        ("r1", False),
        ("r2", False),
    ]
    assert good.keys() >= {"image", "width", "height", "ms", "warnings", "tiles", "rows"}
    released = {"tile", "confidence", "unsure", "corners", "inferred", "alternatives"}
    assert good["tiles"][0].keys() >= released
    assert good["rows"] == [
        {"tiles": [0, 1], "legal": False, "reason": "A meld needs at least three tiles."}
    ]


def test_read_says_why_a_row_is_illegal_unless_it_is_on_a_rack(run, tmp_path):
    path = photo(tmp_path, "r1 r2")
    assert "r1 r2   <- A meld needs at least three tiles." in run("read", path)[1]
    assert run("read", "--rack", path) == (0, f"{path}: 2 tiles\n  r1 r2\n", "")


def test_a_drawing_never_replaces_a_photo(run, tmp_path):
    path = photo(tmp_path, "r1 r2 r3")
    before = path.read_bytes()
    assert run("read", path, "--draw", tmp_path)[0] == 0
    assert path.read_bytes() == before
    assert (cv2.imread(str(tmp_path / "photo-2.png")) != cv2.imread(str(path))).any()


def test_many_photos_show_progress_on_a_terminal(run, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "0/4" in run("read", *[EXAMPLES / "rack.jpg"] * 4)[2]


def test_a_taught_set_is_read_until_it_is_forgotten(run, tmp_path):
    picture = picture_of(laid(MIXED), style=ODD)
    assert rows_of(reader().read(picture)) != rows_in(MIXED)
    status, out, _ = run("teach", photo(tmp_path, LAYOUT, style=ODD))
    assert (status, out.split(":")[0]) == (0, "Learnt your set from 54 tiles")
    assert rows_of(open_reader(tmp_path / "data").read(picture)) == rows_in(MIXED)
    assert run("teach", "--forget")[:2] == (0, "Your set is forgotten.\n")
    assert open_reader(tmp_path / "data").profile is None


def test_two_photos_may_share_out_the_colours(run, tmp_path):
    halves = photo(tmp_path, "k1-13 | r1-13", "a.png"), photo(tmp_path, "b1-13 | o1-13", "b.png")
    assert run("teach", *halves)[1].startswith("Learnt your set from 52 tiles")


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("k1-13 | b1-13 | r1-12 | o1-13", "a row of 12 tiles"),
        ("k1-13 | b1-13", "Found 2 full rows, not one of each colour"),
        ("k1-13 | b1-13 | r1 r3 r2 r4-13 | o1-13", "its 2 out of order"),
        ("k1-13 | b1-13 | r1-13 | o1-13 | r7 k2", "not the jokers"),
        ("k1-13 | b1-13 | r1-13 | o1-13 | r7 k7", "not the jokers"),
        ("k1-13 | b1-13 | r1-13 | o1-13 | J b6", "not the jokers"),
    ],
)
def test_a_wrong_layout_is_named_and_nothing_is_saved(run, tmp_path, layout, cause):
    status, _, err = run("teach", photo(tmp_path, layout))
    assert status == 2
    assert cause in err
    assert "two will do" in err
    assert not profile_path(tmp_path / "data").exists()


def correct(reading, text):
    for index, tile in enumerate(tile for row in parse_table(text) for tile in row):
        reading = reading.corrected(index, tile)
    return reading


def test_corrections_teach_tiles_that_were_not_corrected(tmp_path):
    shown = "o1 o3 o4 o6 o8 | b2 b3 b6 b7 b10 | r1 r2 r5 r8 r13 | k1 k2 k5 o10 o13"
    picture, own = picture_of(laid(shown), style=ODD), open_reader(tmp_path)
    assert teach_from_corrections(
        own, picture, correct(own.read(picture), shown), tmp_path
    ).accepted
    assert rows_of(own.read(picture_of(laid(MIXED), style=ODD))) == rows_in(MIXED)


def test_corrections_that_make_reading_worse_are_refused(tmp_path):
    picture, own = picture_of(laid("r1-9 | o1-9 | k1-9")), open_reader(tmp_path)
    careless = (
        "r1 b2 r3 r4 b5 r6 r7 b8 r9 | k1 o2 o3 k4 o5 o6 k7 o8 o9 | k1 k2 r3 k4 k5 r6 k7 k8 r9"
    )
    outcome = teach_from_corrections(own, picture, correct(own.read(picture), careless), tmp_path)
    assert (outcome.accepted, own.profile, profile_path(tmp_path).exists()) == (False, None, False)
    assert "worse" in outcome.text


def test_a_set_taught_to_another_classifier_is_learnt_again(run, tmp_path):
    run("teach", photo(tmp_path, LAYOUT, style=ODD))
    path = profile_path(tmp_path / "data")
    older = replace(parse_profile(path.read_bytes(), ""), weights=np.ones(3), classifier="older")
    path.write_bytes(profile_as_bytes(older))
    reading = open_reader(tmp_path / "data").read(picture_of(laid(MIXED), style=ODD))
    assert rows_of(reading) == rows_in(MIXED)


def test_a_newer_set_is_refused_untouched_even_by_teaching(run, tmp_path):
    (tmp_path / "data").mkdir()
    np.savez(path := profile_path(tmp_path / "data"), format=99)
    newer = path.read_bytes()
    for command in ("read", "teach"):
        status, _, err = run(command, photo(tmp_path, LAYOUT))
        assert (status, "newer Tilesight" in err, path.read_bytes()) == (2, True, newer)


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04"])
def test_a_damaged_set_is_set_aside_and_reading_goes_on(tmp_path, caplog, content):
    profile_path(tmp_path).write_bytes(content)
    assert open_reader(tmp_path).profile is None
    assert "set aside as my-set-damaged-1.npz" in caplog.text
    assert (tmp_path / "my-set-damaged-1.npz").read_bytes() == content


def test_a_grey_photo_teaches_nothing(run, tmp_path):
    path = str(photo(tmp_path, LAYOUT))
    cv2.imwrite(path, cv2.imread(path, cv2.IMREAD_GRAYSCALE))
    status, _, err = run("teach", path)
    assert (status, "black and white" in err) == (2, True)


def test_a_pattern_that_the_shell_left_alone_names_its_photos(run, tmp_path):
    photos = [str(photo(tmp_path, "r1", name)) for name in ("a.png", "b [1].png")]
    for words in ([tmp_path / "*.png"], photos):
        lines = run("read", "--json", *words)[1].splitlines()
        assert [json.loads(line)["image"] for line in lines] == photos


def test_a_taught_set_of_format_1_is_honoured(tmp_path):
    shutil.copy(Path(__file__).parent / "match" / "format-1" / "my-set.npz", tmp_path)
    own = open_reader(tmp_path)
    assert [str(FACES[face]) for face in own.profile.lessons.faces] == ["r1", "r2", "r3", "J"]
    assert rows_of(own.read(picture_of(laid(MIXED)))) == rows_in(MIXED)
