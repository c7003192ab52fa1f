"""`tilesight hint --batch`: one line of JSON out for each line in."""

import io
import json
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from pydantic import BaseModel, StrictBool, ValidationError

from companion.commands.answers import ILLEGAL, Answer, hint_json, verdict_json
from companion.commands.terminal import json_line
from companion.commands.text_files import NOT_UNICODE, encoding_of, unreadable
from companion.commands.tile_source import TileSource
from engine.errors import BadInput, quoted
from engine.hints import Goal, IllegalTable, Position, hint
from engine.messages import Message, joined, phrase
from engine.rules import Rules
from engine.words import did_you_mean

LONGEST_LINE = 100_000  # characters
EXAMPLE = '{"table": "r3 r4 r5", "rack": "r6 k1", "opening": false}'
MISSPELT_FROM = 0.7  # difflib's ratio: "open" is that like "opening"

Tiles = str | list[str | list[str]]  # as text, or in the lists that a hint is written in


class _Question(BaseModel):
    table: Tiles
    rack: Tiles
    opening: StrictBool = False


def answer_batch(
    name: str,
    defaults: Mapping[str, object],
    rules: Rules,
    source: TileSource,
    goal: Goal,
    *,
    quick: bool,
) -> int:
    """A bad line is answered with its error, and the lines after it are still answered.

    `defaults` stand in for the keys that a line lacks.
    """
    status, bad_lines = 0, []
    for number, line in enumerate(_lines(name), 1):
        if not line.strip():
            continue
        start = time.perf_counter()
        source.warnings.clear()
        answer: Answer
        try:
            answer = hint_json(hint(_position(line, defaults, rules, source), goal, quick=quick))
        except BadInput as error:
            answer = {"error": error.message, "line": number}
            if isinstance(error, IllegalTable):
                answer |= verdict_json(error.verdict)
                status = ILLEGAL
            else:
                bad_lines.append(number)
        if source.warnings:
            answer["warnings"] = source.warnings
        answer["ms"] = round(1000 * (time.perf_counter() - start), 2)
        print(json_line(answer), flush=True)
    if bad_lines:
        raise BadInput(
            Message.plural(
                "lines-not-answered",
                "{count} line could not be answered, starting with line {first}.",
                "{count} lines could not be answered, starting with line {first}.",
                len(bad_lines),
                first=bad_lines[0],
            )
        )
    return status


def _lines(name: str) -> Iterator[str]:
    """The lines as they arrive. Only the start of one that is too long is kept."""
    try:
        with open(0 if name == "-" else name, "rb", closefd=name != "-") as file:
            text = io.TextIOWrapper(file, encoding_of(file.peek(4)), errors="replace")
            while line := text.readline(LONGEST_LINE + 1):
                rest = line
                while rest and not rest.endswith("\n"):
                    rest = text.readline(LONGEST_LINE)
                yield line.lstrip("\ufeff")
    except OSError as error:
        raise unreadable(Path(name), error) from error


def _position(
    line: str, defaults: Mapping[str, object], rules: Rules, source: TileSource
) -> Position:
    given = _object_in(line)
    _check_keys(given, source.warnings)
    try:
        question = _Question.model_validate({**defaults, **given})
    except ValidationError as error:
        key = error.errors()[0]["loc"][0]
        if key == "opening":
            raise BadInput(
                Message("not-true-or-false", '"opening" must be true or false.')
            ) from error
        raise _not_like_example(
            Message("line-lacks-tiles", 'The line needs "{key}" with tiles.', key=key)
        ) from error
    source.warnings += [
        Message("flag-overruled", 'The line has its own "{key}", so --{key} is not used.', key=key)
        for key, value in defaults.items()
        if given.get(key, value) != value
    ]
    table, rack = source.table(_as_text(question.table)), source.rack(_as_text(question.rack))
    return Position(table, rack, rules, question.opening)


def _object_in(line: str) -> dict[str, object]:
    if len(line) > LONGEST_LINE:
        raise BadInput(
            Message(
                "line-too-long", "The line is longer than {most:,} characters.", most=LONGEST_LINE
            )
        )
    if "\N{REPLACEMENT CHARACTER}" in line:
        raise BadInput(NOT_UNICODE)
    try:
        given = json.loads(line, object_pairs_hook=_each_key_once)
    except BadInput:
        raise
    except (ValueError, RecursionError) as error:
        raise _not_like_example(
            Message("not-json", "The line is not JSON ({cause}).", cause=str(error))
        ) from error
    if not isinstance(given, dict):
        raise _not_like_example(Message("not-an-object", "The line is not an object."))
    return given


def _each_key_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise BadInput(Message("set-twice", "{key} is set twice.", key=quoted(key)))
    return dict(pairs)


def _check_keys(given: Mapping[str, object], warnings: list[str]) -> None:
    """Programs may keep notes of their own in a line, but a misspelt key changes the answer."""
    lacking = [key for key in _Question.model_fields if key not in given]
    for key in given:
        if key not in _Question.model_fields:
            unknown = Message("unknown-key", "The key {key} is not used.", key=quoted(key))
            if get_close_matches(key.lower(), lacking, cutoff=MISSPELT_FROM):
                raise BadInput(joined(unknown, did_you_mean(key.lower(), lacking)))
            warnings.append(unknown)


def _not_like_example(problem: Message) -> BadInput:
    return BadInput(joined(problem, phrase("Write it like {example}", example=EXAMPLE)))


def _as_text(tiles: Tiles) -> str:
    if isinstance(tiles, str):
        return tiles
    return "|".join(row if isinstance(row, str) else " ".join(row) for row in tiles)
