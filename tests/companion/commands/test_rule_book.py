import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import companion
from engine.rules import PRESETS, settings_of
from tests.companion.commands.running import tilesight

EXAMPLES = Path(companion.__file__).parent / "examples"
RELEASED = [
    json.loads(line) for line in Path(__file__).with_name("released.jsonl").read_text().splitlines()
]


def holds(answer, released):
    """Whether the answer has all that was released. It may have gained keys."""
    if isinstance(released, dict):
        return all(key in answer and holds(answer[key], released[key]) for key in released)
    if isinstance(released, list):
        return len(answer) == len(released) and all(map(holds, answer, released))
    return answer == released


@pytest.mark.parametrize("case", RELEASED, ids=lambda case: " ".join(case["args"])[:60])
def test_released_json_still_holds(case):
    run = tilesight(*case["args"], "--json")
    assert run.status == case["status"]
    assert holds(run.answer, case["answer"]), run.out


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        (["check", "--table", "r1-3"], ["The table is legal."]),
        (
            ["judge", "--before", "", "--after", "r1-3", "--opening"],
            [
                "The turn is not legal:",
                "- The initial meld is worth 6; it needs 30.",
                "Played: red 1, red 2 and red 3.",
            ],
        ),
        (
            ["hint", "--table", "r3-5", "--rack", "r6 k1"],
            [
                "Play 1 tile: red 6.",
                "1. Add your red 6 to red 3-4-5.",
                "The table is then: r3 r4 r5 r6",
            ],
        ),
        (["hint", "--table", "", "--rack", "k1"], ["There is no move: draw a tile."]),
        (["score", "Zoë=", "Bo=r5"], ["Zoë wins.", "Zoë     5", "Bo     -5"]),
    ],
)
def test_without_json_a_person_is_answered(words, lines):
    assert tilesight(*words).out.splitlines() == lines


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["check", "--table", "r12 r13 r14"], '"r14" is not a tile'),
        (["check", "--table", "gone.jpg"], "gone.jpg"),
        (["check", "--table", "gone.txt"], "Can't read gone.txt"),
        (["check", "--table", "r1\x1b[2J"], "not a tile"),
        (["check"], "--table"),
        (["check", "--table", "k4 JD k7"], "choose the rules twist"),
        (["judge", "--before", "r1-3|" * 56, "--after", ""], "168 tiles, and no set has more"),
        (["check", "--table", "", "--rules", "nope"], "standard"),
        (["check", "--table", "", "--rules", "gone.toml"], "Can't read gone.toml"),
        (["judge", "--before", "", "--after", "r1-3", "--discard", "k1"], "--rules american"),
        (["judge", "--before", "", "--after", "r1-3", "--rack", "r1 r2"], "no red 3"),
        (["hint", "--table", "r1-3"], "--rack"),
        (["hint", "--table", "r1-3", "--rack", "r1 r1"], "3 red 1s"),
        (["hint", "--table", "", "--rack", "r1", "--why-not", "r2"], "no red 2"),
        (["hint", "--batch", "gone.jsonl"], "Can't read gone.jsonl"),
        (["score", "A=", "r5"], "NAME=RACK"),
        (["score", "A=", "A=r5"], "twice"),
        (["score", "Ben=", "B\u200ben=r5"], "Two players are called"),
        (["score", "A=", "\u200b=r5"], "can be seen"),
        (["rules", "relaxed", "--rules", "standard"], "one rule set"),
        (["check", "--table", "\x1b]0;gone\x07.txt"], "Can't read ?]0;gone?.txt"),
        (["check", "--table", "", "\x9b2J"], "unrecognized"),
        (["score", "A=", "B=r5", "--win", "foot"], "--rules international"),
        (["simulate", "coach", "oracle"], "most-tiles"),
        (["simulate", "coach"], "2 to 4 players"),
        (["simulate", "--games", "0"], "--games"),
        (["bench", "nope"], "hints"),
        (["dance"], "check"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(words, cause):
    run = tilesight(*words)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err
    assert run.err.removesuffix("\n").isprintable()


HINT = "hint", "--table", "r3-5", "--rack", "r6 k1"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([*HINT, "--rung", "2", "--points"], "--points has no effect with --rung 2"),
        ([*HINT, "--why-not", "k1", "--quick"], "--quick has no effect with --why-not"),
        ([*HINT, "--distance", "--trump", "k1"], "--trump has no effect with --distance"),
        (["score", "A=", "B=r5", "--never-opened", "B", "--rules", "american"], "--never-opened"),
        (["score", "A=r1", "B=r5", "--win", "open", "--rules", "american"], "--win has no effect"),
    ],
)
def test_a_flag_that_changes_nothing_is_refused(words, cause):
    run = tilesight(*words)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


def test_a_repeated_flag_gets_a_warning():
    run = tilesight(*HINT, "--rack", "k2")
    assert run.status == 0
    assert "Warning: --rack is given more than once" in run.err


def test_a_house_rule_of_another_game_gets_a_warning(tmp_path):
    (tmp_path / "house.toml").write_text('trump = "never"\ninitial_meld = 50')
    (line,) = tilesight("rules", tmp_path / "house.toml").err.splitlines()
    assert line.endswith("house.toml: trump has no effect in this game.")


def test_the_top_rung_plays_the_most_points_if_asked():
    words = "hint", "--table", "", "--rack", "k13 b13 J r1 r2 r4", "--rung", "4", "--json"
    assert len(tilesight(*words).answer["played"]) == 4
    run = tilesight(*words, "--points")
    assert (run.answer["played"], run.answer["warnings"]) == (["k13", "b13", "J"], [])


def test_a_fifth_player_needs_the_bigger_box_and_no_other_rule_book():
    words = "score", "A=", "B=J", "C=J", "D=J", "E=r1", "--rules", "pressman-2009"
    assert tilesight(*words).status == 2
    assert tilesight(*words, "--box", "six-players", "--json").answer["scores"]["A"] == 91


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_escape_codes_in_the_name_of_a_photo_are_not_printed(tmp_path):
    photo = tmp_path / "a\x1b[2J\rb.jpg"
    photo.write_bytes((EXAMPLES / "rack.jpg").read_bytes())
    assert "a?[2J?b.jpg" in tilesight("read", photo, "--data-dir", tmp_path).out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_of_tiles_and_rules_are_read_as_windows_saves_them(tmp_path, encoding):
    rules, table = tmp_path / "house.toml", tmp_path / "table.txt"
    rules.write_bytes('# Zoë\'s\r\ninitial_meld = 50\r\n\r\nbase = "relaxed"\r\n'.encode(encoding))
    table.write_bytes("r1-3\r\n\r\nk9-11\r\n".encode(encoding))
    run = tilesight("judge", "--before", "", "--after", table, "--opening", "--rules", rules)
    assert "worth 36; it needs 50" in run.out


@pytest.mark.parametrize("name", PRESETS)
def test_a_printed_rule_file_reads_back_as_the_same_game(tmp_path, name):
    path = tmp_path / "house.toml"
    path.write_text(tilesight("rules", name, "--toml").out)
    read_back = tilesight("rules", path, "--json").answer
    original = settings_of(PRESETS[name])
    assert [key for key in original if read_back[key] != original[key]] == ["name", "summary"]


def test_rules_lists_every_preset():
    assert all(f"{name}: " in tilesight("rules").out for name in PRESETS)


def test_a_photo_will_do_for_a_table_and_a_rack(tmp_path):
    photos = "--table", EXAMPLES / "table.jpg", "--rack", EXAMPLES / "rack.jpg"
    run = tilesight("hint", *photos, "--data-dir", tmp_path, "--json")
    assert run.status == 0
    assert run.answer["played"]


def test_a_photo_with_no_tiles_is_not_silently_an_empty_table(tmp_path):
    from PIL import Image

    Image.new("RGB", (320, 240), "green").save(tmp_path / "cloth.png")
    run = tilesight("check", "--table", tmp_path / "cloth.png", "--data-dir", tmp_path)
    assert "cloth.png: No tile" in run.err


def test_typed_tiles_load_no_heavy_library_and_hints_are_the_same_in_every_process():
    program = """
import sys
from companion.cli import main
main(["check", "--table", "r1-3"])
main(["judge", "--before", "", "--after", "r1-3"])
main(["score", "A=", "B=J", "--never-opened", "B", "--box", "six-players"])
for rules in ("standard", "pressman-2009", "international"):
    table = "k5 J k7-9 | b10-12 | o8-10 | k2 r2 J | b3 r3 o3 | k6 b6 o6"
    main(["hint", "--table", table, "--rack", "b2 k9 k8 o7 r5 k4 o11 b13 r4 b9", "--rules", rules])
assert not {"cv2", "flet", "numpy", "onnxruntime", "pydantic"} & set(sys.modules)
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(outputs) == 1
