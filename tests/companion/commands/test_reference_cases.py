"""The rule questions and solver positions of ../shared, where that folder is present."""

import json
from pathlib import Path

import pytest

from tests.companion.commands.running import tilesight

CASES = Path(__file__).parents[4] / "shared" / "cases"

pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="../shared/cases is absent")


def cases(name):
    lines = (CASES / name).read_text().splitlines()
    assert lines
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("name", ["rules.jsonl", "discard.jsonl", "twist.jsonl", "typed.jsonl"])
def test_every_rule_question_is_answered_rightly(name):
    for case in cases(name):
        run = tilesight(*case["args"], "--json")
        assert run.status == case["exit"], case
        assert case.get("stderr", "") in run.err, case
        if "fault" in case:
            assert {fault["code"] for fault in run.answer["faults"]} & set(case["fault"]), case
        if "played" in case:
            assert len(run.answer["played"]) == case["played"], case
        assert all(run.answer[key] == case[key] for key in ("scores", "win") if key in case), case


def test_every_position_gets_the_most_tiles():
    run = tilesight("hint", "--rules", "relaxed", "--quick", "--batch", CASES / "positions.jsonl")
    best = [case["best_tiles"] for case in cases("positions.jsonl")]
    assert [len(answer["played"]) for answer in run.answers] == best
