"""`tilesight hint --batch`: one line of JSON out for each line in."""

import io
import json
import time
from collections.abc import Iterator
from pathlib import Path

from companion.commands.answers import ILLEGAL, Answer, hint_json, verdict_json
from companion.commands.text_files import encoding_of, unreadable
from companion.commands.tile_source import TileSource
from engine.errors import BadInput
from engine.hints import Goal, IllegalTable, Position, hint
from engine.rules import Rules
from engine.words import counted

LONGEST_LINE = 100_000  # characters
EXAMPLE = '{"table": "r3 r4 r5", "rack": "r6 k1", "opening": false}'


def answer_batch(name: str, rules: Rules, source: TileSource, goal: Goal, *, quick: bool) -> int:
    """A bad line is answered with its error, and the lines after it are still answered."""
    status, bad_lines = 0, []
    for number, line in enumerate(_lines(name), 1):
        if not line.strip():
            continue
        start = time.perf_counter()
        source.warnings.clear()
        answer: Answer
        try:
            answer = hint_json(hint(_position(line, rules, source), goal, quick=quick))
        except BadInput as error:
            answer = {"error": str(error), "line": number}
            if isinstance(error, IllegalTable):
                answer |= verdict_json(error.verdict)
                status = ILLEGAL
            else:
                bad_lines.append(number)
        if source.warnings:
            answer["warnings"] = source.warnings
        answer["ms"] = round(1000 * (time.perf_counter() - start), 2)
        print(json.dumps(answer), flush=True)
    if bad_lines:
        count = counted(len(bad_lines), "line")
        raise BadInput(f"{count} could not be answered, starting with line {bad_lines[0]}.")
    return status


def _lines(name: str) -> Iterator[str]:
    """The lines as they arrive. Only the start of one that is too long is kept."""
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            text = io.TextIOWrapper(file, encoding_of(file.peek(2)), errors="replace")
            while line := text.readline(LONGEST_LINE + 1):
                rest = line
                while rest and not rest.endswith("\n"):
                    rest = text.readline(LONGEST_LINE)
                yield line.lstrip("\ufeff")
    except OSError as error:
        raise unreadable(Path(name), error) from error


def _position(line: str, rules: Rules, source: TileSource) -> Position:
    if len(line) > LONGEST_LINE:
        raise BadInput(f"The line is longer than {LONGEST_LINE:,} characters.")
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"The line is not JSON ({error}). Write it like {EXAMPLE}") from error
    if not isinstance(fields, dict):
        raise BadInput(f"The line is not an object. Write it like {EXAMPLE}")
    opening = fields.get("opening", False)
    if not isinstance(opening, bool):
        raise BadInput('"opening" must be true or false.')
    table, rack = source.table(_text(fields, "table")), source.rack(_text(fields, "rack"))
    return Position(table, rack, rules, opening)


def _text(fields: dict[str, object], key: str) -> str:
    """The tiles under a key, as text or in the lists that a hint is written in."""
    value = fields.get(key)
    if isinstance(value, list):
        rows = [row if isinstance(row, list) else [row] for row in value]
        if all(isinstance(word, str) for row in rows for word in row):
            return "|".join(" ".join(row) for row in rows)
    if not isinstance(value, str):
        raise BadInput(f'The line needs "{key}" with tiles. Write it like {EXAMPLE}')
    return value
