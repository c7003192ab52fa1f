import json
import os
import sys
from itertools import chain

import pytest

from companion.cli import main
from companion.commands.arguments import load_rules
from companion.folder import write_private
from companion.match.recording import RoundRecording
from companion.storage.ledger import Ledger
from datasets.film import write_video
from engine.game import events
from engine.notation import parse_table
from tests.companion import filmed_rounds
from tests.pictures import EXAMPLES
from tests.vision.live.rig import small_film
from vision.live.zones import Zones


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


def test_with_players_a_round_is_followed_and_a_recording_is_compared(tmp_path, capsys, store):
    path, rules = tmp_path / "round.avi", tmp_path / "short.toml"
    write_video(filmed_rounds.first_round(filmed_rounds.small_film(1)), path)
    rules.write_text('base = "relaxed"\nrack_size = 3\n')
    words = ["watch", str(path), "--json", "--data-dir", str(tmp_path / "none")]
    assert main([*words, "--players", "Ann, Ben,Cy", "--rules", str(rules)]) == 0
    lines = list(map(json.loads, capsys.readouterr().out.splitlines()))
    turns = {e["number"]: (e.get("player"), e["kind"]) for e in lines if e["event"] == "turn"}
    draws = [(name, "draw") for name in ("Ann", "Ben", "Cy", "Ann")]
    assert list(turns.values()) == [*draws, ("Ben", "play")]
    assert (lines[-1]["winners"], lines[-1]["scores"]) == (
        ["Ben"],
        {"Ann": -21, "Ben": 47, "Cy": -26},
    )
    assert not (tmp_path / "none").exists()

    # In the record, the players have said that Ann did not draw again, but played.
    start = events.MatchStarted(filmed_rounds.PLAYERS, load_rules(str(rules)))
    ledger = Ledger.begun(store, start, events.RoundStarted("Ann"))
    recording = RoundRecording(tmp_path, ledger, Zones(), None)
    for move in (*map(events.Drew, filmed_rounds.PLAYERS), events.Played("Ann", (), unseen=3)):
        ledger.record(move)
    write_private(recording.path, recording.as_json())
    words[1] = str(path.rename(recording.video))
    assert main([*words, "--compare"]) == 1
    *_, difference, totals = map(json.loads, capsys.readouterr().out.splitlines())
    assert difference["replayed"] == "Ann drew. Ben played r10 r11 r12 r13."
    assert (totals["turns"], totals["turns_right"], totals["scores_right"]) == (4, 3, False)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--players", "Ann"], "2 to 4 players"),
        (["--players", "Ann,ann"], "Two players"),
        (["--players", "Ann,Ben", "--rules", "american"], "--discards"),
        (["--compare"], "game.json"),
    ],
)
def test_following_names_what_it_lacks(video, tmp_path, words, cause, capsys):
    assert main(["watch", video, "--data-dir", str(tmp_path), *words]) == 2
    assert cause in capsys.readouterr().err
