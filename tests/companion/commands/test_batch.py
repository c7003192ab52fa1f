import json
import subprocess

import pytest

from tests.companion.commands.running import tilesight
from tests.process import TILESIGHT

GOOD = '{"table": "r3-5", "rack": "r6 k1", "opening": false}'


def batch(tmp_path, text, encoding="utf-8", flags=()):
    path = tmp_path / "positions.jsonl"
    path.write_bytes(text.encode(encoding))
    return tilesight("hint", "--batch", path, *flags)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_is_answered_however_the_file_was_saved(tmp_path, encoding):
    as_lists = '{"table": [["r3", "r4", "r5"]], "rack": ["r2", "k1"]}'
    run = batch(tmp_path, f"{GOOD}\r\n\r\n{as_lists}", encoding)
    assert run.status == 0
    assert [answer["played"] for answer in run.answers] == [["r6"], ["r2"]]


@pytest.mark.parametrize(
    ("line", "cause", "status"),
    [
        ("r3 r4 r5", "not JSON", 2),
        ("[1]", "not an object", 2),
        ("[" * 50_000, "not JSON", 2),
        ('"' + "x" * 300_000, "longer than", 2),
        ('{"rack": "r1"}', '"table"', 2),
        ('{"table": [3], "rack": "r1"}', '"table"', 2),
        ('{"table": "", "rack": "r14"}', "r14", 2),
        ('{"table": "", "rack": "r1", "opening": "no"}', "true or false", 2),
        ('{"table": "", "rack": "r1-3", "Openning": true}', "Did you mean opening?", 2),
        ('{"table": "", "rack": "r1-3", "rack": "k1"}', "set twice", 2),
        ('{"table": "r1 r2", "rack": "r3"}', "not a meld", 1),
    ],
    ids=range(11),
)
def test_a_bad_line_gets_its_error_and_the_next_is_still_answered(tmp_path, line, cause, status):
    run = batch(tmp_path, f"{line}\n{GOOD}\n")
    bad, good = run.answers
    assert cause in bad["error"]
    assert (run.status, good["played"]) == (status, ["r6"])


def test_flags_stand_in_for_the_keys_that_a_line_lacks(tmp_path):
    lines = '{"rack": "r1-3"}\n{"rack": "r1-3", "opening": false, "id": 7}'
    lacking, own = batch(tmp_path, lines, flags=["--opening", "--table", ""]).answers
    assert (lacking["played"], own["played"]) == ([], ["r1", "r2", "r3"])
    assert "warnings" not in lacking
    assert own["warnings"] == [
        'The key "id" is not used.',
        'The line has its own "opening", so --opening is not used.',
    ]


def test_a_line_on_standard_input_is_answered_before_the_next_is_sent():
    command = [*TILESIGHT, "hint", "--batch", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        print(GOOD, file=run.stdin, flush=True)
        assert json.loads(run.stdout.readline())["played"] == ["r6"]
    assert run.returncode == 0
