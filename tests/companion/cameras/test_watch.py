import json
import os
import sys
from itertools import chain

import pytest

from companion.cli import main
from datasets.film import write_video
from engine.notation import parse_table
from tests.pictures import EXAMPLES
from tests.vision.live.rig import small_film


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    film, path = small_film(3), tmp_path_factory.mktemp("video") / "game.avi"
    tables = map(parse_table, ["r3 r4 r5", "r3 r4 r5 r7", "r3 r4 r5"])
    write_video(chain(film.rest(), *map(film.move, tables)), path)
    return str(path)


def test_each_settled_table_is_a_line_of_json(video, tmp_path, capsys):
    assert main(["watch", video, "--json", "--data-dir", str(tmp_path)]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert [(e["event"], e["added"], e["removed"], e["legal"]) for e in lines] == [
        ("table", [], [], True),
        ("table", ["r3", "r4", "r5"], [], True),
        ("table", ["r7"], [], False),
        ("table", [], ["r7"], True),
    ]
    assert sorted(lines[1]["rows"][0]) == ["r3", "r4", "r5"]
    assert 2.4 < lines[1]["time"] < 4.4


def test_plain_text_names_the_change_and_the_fault(video, tmp_path, capsys):
    assert main(["watch", video, "--data-dir", str(tmp_path)]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("an empty table")
    assert "(added r7)" in lines[2]
    assert "6" in lines[2].split("(added r7)")[1]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "Say what to watch"),
        (["missing.avi"], "no video file"),
        (["phone"], "--lan"),
        (["0", "--area", "50,0,20,100"], "not an area"),
    ],
)
def test_bad_input_gets_one_line(words, cause, capsys):
    assert main(["watch", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.parametrize("name", ["table.jpg", "notes.txt"])
def test_a_photo_or_a_text_is_no_video(tmp_path, capsys, name):
    photo = (EXAMPLES / "table.jpg").read_bytes()
    (tmp_path / name).write_bytes(photo if name == "table.jpg" else b"Ann 12, Ben 30\n" * 900)
    assert main(["watch", str(tmp_path / name), "--data-dir", str(tmp_path)]) == 2
    assert "is not a video" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_would_crash_opencv_is_refused(tmp_path, capsys):
    (path := tmp_path / os.fsdecode(b"caf\xe9.mp4")).touch()
    assert main(["watch", str(path), "--data-dir", str(tmp_path)]) == 2
    assert "Rename it" in capsys.readouterr().err
