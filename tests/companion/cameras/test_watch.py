import json
from itertools import chain

import pytest

from companion.cli import main
from datasets.film import write_video
from engine.notation import parse_table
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
