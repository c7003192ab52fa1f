"""What the rule-book commands print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.commands.terminal import json_line, warn
from engine.messages import joined, phrase
from engine.notation import row_as_list, table_as_lists
from engine.referee import Verdict

if TYPE_CHECKING:  # so that check, judge and score need not load the solver
    from engine.hints import Hint, Step

LEGAL, ILLEGAL = 0, 1

Answer = dict[str, object]


def verdict_json(verdict: Verdict) -> Answer:
    faults = [
        {"code": f.code, "message": f.message, "rows": f.rows, "tiles": row_as_list(f.tiles)}
        for f in verdict.faults
    ]
    return {"legal": verdict.legal, "faults": faults, "remarks": verdict.remarks}


def hint_json(hint: "Hint") -> Answer:
    answer: Answer = {
        "played": row_as_list(hint.played),
        "table": table_as_lists(hint.table),
        "steps": [step_json(step) for step in hint.steps],
        "proven": hint.proven,
    }
    if hint.discard:
        answer |= {"discard": hint.discard.notation, "win": hint.win}
    return answer


def step_json(step: "Step") -> Answer:
    return {
        "text": step.text,
        "action": step.action,
        "tiles": row_as_list(step.tiles),
        "from_rack": row_as_list(step.from_rack),
        "used": table_as_lists(step.used),
        "made": table_as_lists(step.made),
    }


def step_lines(steps: Sequence["Step"]) -> list[str]:
    return [
        phrase("{number}. {step}", number=number, step=step.text)
        for number, step in enumerate(steps, 1)
    ]


def table_lines(verdict: Verdict) -> list[str]:
    heading = phrase("The table is legal.") if verdict.legal else phrase("The table is not legal:")
    return [heading, *_findings(verdict)]


def turn_lines(verdict: Verdict) -> list[str]:
    heading = phrase("The turn is legal.") if verdict.legal else phrase("The turn is not legal:")
    return [heading, *_findings(verdict)]


def _findings(verdict: Verdict) -> list[str]:
    return [*(joined("-", fault.message) for fault in verdict.faults), *verdict.remarks]


def say(answer: Answer, lines: Sequence[str], warnings: Sequence[str], *, as_json: bool) -> None:
    if as_json:
        print(json_line({**answer, "warnings": warnings}))
        return
    for warning in warnings:
        warn(warning)
    print(*lines, sep="\n")
