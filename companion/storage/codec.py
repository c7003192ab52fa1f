"""Events as JSON. docs/api.md describes the stored format, and later releases must read it.

The data classes in `engine.game.events` are the schema. A new event, or a new field with a default,
needs nothing here. An event's "type" is its class's name, so a class is never renamed.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import MISSING, dataclass, fields, is_dataclass
from datetime import datetime
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

import pydantic
from pydantic import AfterValidator, PlainSerializer, PlainValidator, ValidationError

from engine.errors import BadInput, quoted
from engine.game.events import Event
from engine.messages import Message, joined
from engine.notation import format_row, format_table, parse_row, parse_table, parse_tile
from engine.rules import Rules, settings_of, stored_rules
from engine.tiles import Row, Table, Tile
from engine.words import did_you_mean

STORED_FORMAT = 3  # of exports and of the database
LONGEST_TILES = 1200  # characters; the largest set, laid singly, takes under 1,000
LARGEST_NUMBER = 10**9

_NAMES = {kind: re.sub(r"\B(?=[A-Z])", "-", kind.__name__).lower() for kind in get_args(Event)}
KINDS: dict[str, type] = {name: kind for kind, name in _NAMES.items()}


@dataclass(frozen=True, slots=True)
class Entry:
    """A line of the log."""

    at: datetime
    event: Event


def encode(entry: Entry) -> dict[str, Any]:
    return {"at": entry.at.isoformat(timespec="seconds"), **_fields_of(entry.event)}


def decode(stored: object) -> Entry:
    try:
        given = _adapter(dict).validate_python(stored)
        return Entry(_time(given.pop("at", None)), _adapter(Event).validate_python(given))
    except ValidationError as error:
        raise _refusal(error) from None


def _fields_of(value: Any) -> dict[str, Any]:
    held = {field.name: getattr(value, field.name) for field in fields(value)}
    return _model(value.__class__).model_construct(**held).model_dump(mode="json")


def _time(stored: Any) -> datetime:
    try:
        at = datetime.fromisoformat(stored)
        at.astimezone()  # fails for a year that this computer could not show
    except (TypeError, ValueError, OverflowError, OSError):
        raise BadInput(
            Message("bad-time", '"at" must be a time such as 2026-01-31T19:30:00+00:00.')
        ) from None
    return at.replace(microsecond=0)


def _notation(parse: Callable[[str], object], write: Callable[[Any], str]) -> object:
    def read(stored: object) -> object:
        if len(text := _adapter(str).validate_python(stored)) > LONGEST_TILES:
            raise BadInput(Message("too-many-tiles", "That is more tiles than any set has."))
        return parse(text)

    return Annotated[Any, PlainValidator(read), PlainSerializer(write)]


_STORED_TYPES: dict[object, object] = {
    str: pydantic.StrictStr,
    bool: pydantic.StrictBool,
    int: Annotated[int, pydantic.Field(strict=True, ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)],
    dict: dict[str, Any],
    Tile: _notation(parse_tile, str),
    Row: _notation(parse_row, format_row),
    Table: _notation(parse_table, format_table),
    Rules: Annotated[dict[str, Any], AfterValidator(stored_rules), PlainSerializer(settings_of)],
}


def _stored_type(kind: Any) -> Any:
    """A field's type, with each part of it replaced by the form in which that is stored."""
    if kind in _STORED_TYPES:
        return _STORED_TYPES[kind]
    if isinstance(kind, type) and is_dataclass(kind):
        made = AfterValidator(lambda model: kind(**{k: v for k, v in model if k != "type"}))
        return Annotated[_model(kind), made, PlainSerializer(_fields_of)]
    origin, parts = get_origin(kind), tuple(map(_stored_type, get_args(kind)))
    if origin is UnionType and set(get_args(kind)) <= set(_NAMES):
        tagged = pydantic.Field(discriminator="type")
        return Annotated[reduce(operator.or_, parts), tagged, PlainSerializer(_fields_of)]
    if origin is UnionType:
        return reduce(operator.or_, parts)
    if origin is tuple and ... in parts:
        return Annotated[origin[parts], pydantic.FailFast()]
    return origin[parts] if origin else kind


@cache
def _model(kind: type) -> type[pydantic.BaseModel]:
    keys: dict[str, Any] = {"type": (Literal[_NAMES[kind]], _NAMES[kind])} if kind in _NAMES else {}
    hints = get_type_hints(kind)
    for field in fields(kind):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        keys[field.name] = _stored_type(hints[field.name]), ... if default is MISSING else default
    config = pydantic.ConfigDict(extra="forbid")
    return pydantic.create_model(kind.__name__, __config__=config, **keys)


@cache
def _adapter(kind: Any) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(_stored_type(kind))


def _refusal(error: ValidationError) -> BadInput:
    """One cause. A misspelt key comes first, as it explains the key that is missing."""
    problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place = list(map(str, problem["loc"]))  # the event's type, its key, and so on inwards
    name = next((part for part in reversed(place[:-1]) if part in KINDS), "")
    match problem["type"]:
        case "extra_forbidden":
            return unknown_key(place[-1], list(_model(KINDS[name]).model_fields))
        case "missing":
            cause = Message(
                "missing-key", 'A "{name}" event needs "{key}".', name=name, key=place[-1]
            )
        case "union_tag_invalid" | "union_tag_not_found":
            given = quoted(str(problem["input"].get("type", "")))
            cause = Message(
                "no-such-event", "{name} is no type of event that can stand here.", name=given
            )
        case _ if place[1:]:
            cause = Message(
                "bad-key", 'In "{key}": {cause}', key=place[1], cause=_wrong_value(problem)
            )
        case _:
            return BadInput(_wrong_value(problem))
    return BadInput(cause)


def unknown_key(key: str, known: list[str]) -> BadInput:
    refusal = Message("unknown-key", "There is no key {key} here.", key=quoted(key))
    return BadInput(joined(refusal, did_you_mean(key, known)))


def _wrong_value(problem: Any) -> str:
    context, given = problem.get("ctx", {}), quoted(str(problem["input"]))
    if isinstance(ours := context.get("error"), BadInput):
        return ours.message
    match problem["type"].partition("_")[0]:
        case "dict" | "model":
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
