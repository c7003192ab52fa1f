"""Events as JSON. docs/api.md describes the stored format, and later releases must read it.

The data classes in `engine.game.events` are the schema: a new optional field needs nothing here,
and a new event only its name in `KINDS`.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from datetime import datetime
from functools import cache, partial, reduce
from types import UnionType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import pydantic
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, ValidationError

from engine.errors import BadInput, quoted
from engine.game import events
from engine.game.events import Event, Move
from engine.messages import Message, joined
from engine.notation import format_row, format_table, parse_row, parse_table, parse_tile
from engine.rules import Rules, settings_of, stored_rules
from engine.tiles import Row, Table, Tile
from engine.words import did_you_mean

FORMAT = 1  # of whatever the first release could say, which is still written just as it wrote it
NEWEST_FORMAT = 2  # of anything else, so that the first release refuses it instead of misreading it
LONGEST_TILES = 1200  # characters; the largest set, laid singly, takes under 1,000
LARGEST_NUMBER = 10**9

KINDS: dict[str, type[Event]] = {
    "match-started": events.MatchStarted,
    "players-changed": events.PlayersChanged,
    "tiles-lost": events.TilesLost,
    "round-started": events.RoundStarted,
    "played": events.Played,
    "drew": events.Drew,
    "passed": events.Passed,
    "penalised": events.Penalised,
    "discarded": events.Discarded,
    "table-corrected": events.TableCorrected,
    "rack-counted": events.RackCounted,
    "pool-counted": events.PoolCounted,
    "moves-amended": events.MovesAmended,
    "round-abandoned": events.RoundAbandoned,
    "round-scored": events.RoundScored,
    "points-entered": events.PointsEntered,
    "match-ended": events.MatchEnded,
    "undone": events.Undone,
    "totals-entered": events.TotalsEntered,
    "goal-set": events.GoalSet,
}
_NAMES = {kind: name for name, kind in KINDS.items()}

# All the fields that format 1 has. This never changes.
_FORMAT_1: dict[type, str] = {
    events.MatchStarted: "players rules lost",
    events.PlayersChanged: "players",
    events.TilesLost: "lost",
    events.RoundStarted: "starter table racks opened trump discards",
    events.Played: "player table unseen overruled",
    events.Drew: "player",
    events.Passed: "player",
    events.Penalised: "player",
    events.Discarded: "player table discard source unseen win overruled",
    events.TableCorrected: "table whole",
    events.RackCounted: "player size opened",
    events.PoolCounted: "size",
    events.MovesAmended: "start stop moves",
    events.RoundAbandoned: "",
    events.RoundScored: "round racks never_opened win hand_value joker_discard",
    events.PointsEntered: "round points",
    events.MatchEnded: "",
    events.Undone: "",
    Rules: """name summary variant copies jokers most_players rack_size initial_meld
        table_play_on_opening joker_release joker_reuse locked_joker_melds turn_seconds
        penalty_tiles joker_penalty never_opened_penalty match_ranking joker_swap trump
        blocked_bonus round_up_racks""",
}


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of the log."""

    at: datetime
    event: Event


def encode(entry: Entry) -> dict[str, Any]:
    return {"at": entry.at.isoformat(timespec="seconds"), **_encode_event(entry.event)}


def decode(stored: object) -> Entry:
    given = _checked(dict, stored)
    at = _time(given.pop("at", None))
    return Entry(at, _decode_event(given, Event))


def format_of(log: Iterable[Entry]) -> int:
    """The oldest format that can hold these entries."""
    return FORMAT if all(_fits_format_1(entry.event) for entry in log) else NEWEST_FORMAT


def _fits_format_1(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_fits_format_1, value))
    if isinstance(value, Tile) or not is_dataclass(value):
        return True
    kind: type = type(value)
    return kind in _FORMAT_1 and all(
        name not in _later_fields(kind) and _fits_format_1(held)
        for name, held in _written(value).items()
    )


@cache
def _later_fields(kind: type) -> dict[str, object]:
    """The default of each field that format 1 lacks: leaving the field out means just that."""
    first = _FORMAT_1.get(kind, "").split()
    return {field.name: _default(field) for field in fields(kind) if field.name not in first}


def _default(field: Field[Any]) -> object:
    return field.default if field.default_factory is MISSING else field.default_factory()


def _written(value: Any) -> dict[str, Any]:
    held = {field.name: getattr(value, field.name) for field in fields(value)}
    unsaid = _later_fields(value.__class__)
    return {name: each for name, each in held.items() if each != unsaid.get(name, MISSING)}


def _encode_event(event: Event) -> dict[str, Any]:
    kind: type = type(event)
    model = _model(kind).model_construct(**_written(event))
    return {"type": _NAMES[kind], **model.model_dump(mode="json", exclude_unset=True)}


def _encode_rules(rules: Rules) -> dict[str, Any]:
    written = _written(rules)
    return {name: value for name, value in settings_of(rules).items() if name in written}


def _decode_event(stored: object, allowed: Any) -> Event:
    given = _checked(dict, stored)
    name = _checked(str, given.pop("type", None), "type")
    kind: type | None = KINDS.get(name)
    if kind is None or not issubclass(kind, allowed):
        raise BadInput(
            Message(
                "no-such-event",
                "{name} is no type of event that can stand here.",
                name=quoted(name),
            )
        )
    try:
        return KINDS[name](**vars(_model(kind).model_validate(given)))
    except ValidationError as error:
        raise _event_refusal(error, kind) from None


def _time(stored: Any) -> datetime:
    try:
        at = datetime.fromisoformat(stored)
        at.astimezone()  # fails for a year that this computer could not show
    except (TypeError, ValueError, OverflowError, OSError):
        raise BadInput(
            Message("bad-time", '"at" must be a time such as 2026-01-31T19:30:00+00:00.')
        ) from None
    return at.replace(microsecond=0)


def _written_as(read: Callable[[Any], object], write: Callable[[Any], object]) -> object:
    return Annotated[Any, PlainValidator(read), PlainSerializer(write)]


def _tiles(parse: Callable[[str], object], stored: object) -> object:
    if len(text := _checked(str, stored)) > LONGEST_TILES:
        raise BadInput(Message("too-many-tiles", "That is more tiles than any set has."))
    return parse(text)


_STORED_TYPES: dict[object, object] = {
    str: pydantic.StrictStr,
    bool: pydantic.StrictBool,
    int: Annotated[int, pydantic.Field(strict=True, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)],
    dict: dict[str, Any],
    Tile: _written_as(partial(_tiles, parse_tile), str),
    Row: _written_as(partial(_tiles, parse_row), format_row),
    Table: _written_as(partial(_tiles, parse_table), format_table),
    Rules: _written_as(lambda stored: stored_rules(_checked(dict, stored)), _encode_rules),
    Move: _written_as(partial(_decode_event, allowed=Move), _encode_event),
}


def _stored_type(kind: Any) -> Any:
    """A field's type, with each part of it replaced by the form in which that is stored."""
    if kind in _STORED_TYPES:
        return _STORED_TYPES[kind]
    origin, parts = get_origin(kind), tuple(map(_stored_type, get_args(kind)))
    if origin is UnionType:
        return reduce(operator.or_, parts)
    if origin is tuple and ... in parts:
        return Annotated[origin[parts], pydantic.FailFast()]
    return origin[parts] if origin else kind


@cache
def _model(kind: type) -> type[BaseModel]:
    hints = get_type_hints(kind)
    definitions: dict[str, Any] = {
        field.name: (
            _stored_type(hints[field.name]),
            ... if _default(field) is MISSING else _default(field),
        )
        for field in fields(kind)
    }
    config = ConfigDict(extra="forbid")
    return pydantic.create_model(kind.__name__, __config__=config, **definitions)


@cache
def _adapter(kind: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(_stored_type(kind))


def _checked(kind: type, stored: object, key: str = "") -> Any:
    try:
        return _adapter(kind).validate_python(stored)
    except ValidationError as error:
        raise BadInput(_under(key, _wrong_value(error.errors()[0]))) from None


def _event_refusal(error: ValidationError, kind: type[Event]) -> BadInput:
    """One cause. A misspelt key comes first, as it explains the key that is missing."""
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = str(problem["loc"][0]) if problem["loc"] else ""
    if problem["type"] == "extra_forbidden":
        return unknown_key(key, ["type", *(field.name for field in fields(kind))])
    if problem["type"] == "missing":
        return BadInput(
            Message("missing-key", 'A "{name}" event needs "{key}".', name=_NAMES[kind], key=key)
        )
    return BadInput(_under(key, _wrong_value(problem)))


def unknown_key(key: str, known: list[str]) -> BadInput:
    refusal = Message("unknown-key", "There is no key {key} here.", key=quoted(key))
    return BadInput(joined(refusal, did_you_mean(key, known)))


def _under(key: str, cause: str) -> str:
    return Message("bad-key", 'In "{key}": {cause}', key=key, cause=cause) if key else cause


def _wrong_value(problem: Any) -> str:
    context, given = problem.get("ctx", {}), quoted(str(problem["input"]))
    if isinstance(ours := context.get("error"), BadInput):
        return ours.message
    match problem["type"].partition("_")[0]:
        case "dict":
            return Message("wrong-type", "Expected an object, not {given}.", given=given)
        case "tuple":
            return Message("wrong-type", "Expected a list, not {given}.", given=given)
        case "string":
            return Message("wrong-type", "Expected text, not {given}.", given=given)
        case "bool":
            return Message("wrong-type", "Expected true or false, not {given}.", given=given)
        case "int":
            return Message("wrong-type", "Expected a whole number, not {given}.", given=given)
        case "enum":
            choices = context["expected"].replace("'", "").replace(" or ", ", ")
            return Message(
                "wrong-type",
                "Expected one of {choices}, not {given}.",
                choices=choices,
                given=given,
            )
    return Message("out-of-range", "{given} is out of range.", given=given)
