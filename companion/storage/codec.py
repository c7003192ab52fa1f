"""Events as JSON, in format 1. docs/api.md describes it, and later releases must read it."""

import typing
from dataclasses import MISSING, dataclass, fields
from datetime import datetime
from enum import StrEnum
from types import UnionType
from typing import Any, get_args, get_origin

from engine.errors import BadInput, quoted
from engine.game import events
from engine.game.events import Event, Move
from engine.notation import format_row, format_table, parse_row, parse_table, parse_tile
from engine.rules import Rules, house_rules, settings_of
from engine.tiles import Row, Table, Tile

FORMAT = 1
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
}
_NAMES = {kind: name for name, kind in KINDS.items()}
_TYPES = {kind: typing.get_type_hints(kind) for kind in _NAMES}
_NOTATION: dict[object, tuple[Any, Any]] = {
    Tile: (str, parse_tile),
    Row: (format_row, parse_row),
    Table: (format_table, parse_table),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of the log."""

    at: datetime
    event: Event


def encode(entry: Entry) -> dict[str, Any]:
    return {"at": entry.at.isoformat(timespec="seconds"), **_encode_event(entry.event)}


def decode(stored: object) -> Entry:
    try:
        at = datetime.fromisoformat(_as(dict, stored).get("at"))
        at.astimezone()  # fails for a year that this computer could not show
    except BadInput:
        raise
    except (TypeError, ValueError, OverflowError, OSError):
        raise BadInput('"at" must be a time such as 2026-01-31T19:30:00+00:00.') from None
    return Entry(at.replace(microsecond=0), _decode_event(stored, Event))


def _encode_event(event: Event) -> dict[str, Any]:
    types = _TYPES[type(event)]
    values = {name: _encode(getattr(event, name), kind) for name, kind in types.items()}
    return {"type": _NAMES[type(event)], **values}


def _encode(value: Any, kind: Any) -> object:
    if value is None or isinstance(value, int | str):
        return value
    if kind in _NOTATION or isinstance(value, Tile):
        return _NOTATION.get(kind, _NOTATION[Tile])[0](value)
    if isinstance(value, Rules):
        return settings_of(value)
    if isinstance(value, dict):
        return {name: _encode(item, get_args(kind)[1]) for name, item in value.items()}
    if isinstance(value, tuple):
        return [_encode(item, get_args(kind)[0]) for item in value]
    return _encode_event(value)


def _decode_event(stored: object, allowed: Any) -> Event:
    given = _as(dict, stored)
    name = _as(str, given.get("type"))
    kind = KINDS.get(name)
    if kind is None or not issubclass(kind, allowed):
        raise BadInput(f"{quoted(name)} is no type of event that can stand here.")
    values = {}
    for field in fields(kind):
        if field.name in given:
            values[field.name] = _decode(given[field.name], _TYPES[kind][field.name])
        elif field.default is MISSING and field.default_factory is MISSING:
            raise BadInput(f'A "{name}" event needs "{field.name}".')
    return kind(**values)


def _decode(value: object, kind: Any) -> Any:
    if kind in _NOTATION:
        if len(text := _as(str, value)) > LONGEST_TILES:
            raise BadInput("That is more tiles than any set has.")
        return _NOTATION[kind][1](text)
    if kind is Rules:
        return house_rules(_as(dict, value))
    if kind == Move:
        return _decode_event(value, Move)
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _decode(value, inner[0])
    if origin is tuple:
        return tuple(_decode(item, inner[0]) for item in _as(list, value))
    if origin is dict:
        return {name: _decode(item, inner[1]) for name, item in _as(dict, value).items()}
    if issubclass(kind, StrEnum):
        if value not in list(kind):
            raise BadInput(f"Expected one of {', '.join(kind)}, not {quoted(str(value))}.")
        return kind(value)
    return _as(kind, value)


def _as(kind: type, value: Any) -> Any:
    if type(value) is not kind or (isinstance(value, int) and abs(value) > LARGEST_NUMBER):
        words = {dict: "an object", list: "a list", str: "text", int: "a number"}
        raise BadInput(f"Expected {words.get(kind, 'true or false')}, not {quoted(str(value))}.")
    return value
