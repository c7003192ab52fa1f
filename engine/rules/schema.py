"""What each setting of a rule set may be. Import it late: typed commands do without pydantic."""

import re
from collections.abc import Mapping
from dataclasses import fields
from enum import StrEnum
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    create_model,
)

from engine.errors import BadInput, quoted
from engine.messages import Message, joined
from engine.rules.rule_set import LIMITS, Box, Rules
from engine.words import did_you_mean, is_one_line, listed

LONGEST_LINE = 200  # characters

# A setting has the type of its default.
_DEFAULTS = {"base": "standard", "box": Box.CLASSIC} | {f.name: f.default for f in fields(Rules)}


def validated(settings: Mapping[str, object]) -> dict[str, Any]:
    """The same settings, each as its field's type."""
    try:
        return dict(_Settings.model_validate(settings).model_dump(exclude_unset=True))
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        if key in _DEFAULTS:
            raise BadInput(_wrong_value(key, quoted(str(settings[key])))) from error
        unknown = Message("no-such-rule", "There is no house rule {key}.", key=quoted(key))
        raise BadInput(joined(unknown, did_you_mean(key, _DEFAULTS))) from error


def _wrong_value(key: str, value: str) -> Message:
    default = _DEFAULTS[key]
    if isinstance(default, StrEnum):
        return Message(
            "not-a-choice",
            "{key} must be {choices}, not {value}.",
            key=key,
            choices=listed(map(quoted, type(default)), "or"),
            value=value,
        )
    if isinstance(default, bool):
        return Message(
            "not-true-or-false", "{key} must be true or false, not {value}.", key=key, value=value
        )
    if isinstance(default, int):
        return Message(
            "not-in-range",
            "{key} must be a whole number from {least} to {most}, not {value}.",
            key=key,
            least=LIMITS[key][0],
            most=LIMITS[key][-1],
            value=value,
        )
    return Message(
        "not-one-line",
        "{key} must be one line of text, {most} characters at most, not {value}.",
        key=key,
        most=LONGEST_LINE,
        value=value,
    )


def _type_of(key: str) -> object:
    """A choice in any letter case, and a number in quotes, can mean only one thing."""
    default = _DEFAULTS[key]
    if isinstance(default, StrEnum):
        return Annotated[type(default), BeforeValidator(_hyphenated)]
    if isinstance(default, bool):
        return StrictBool
    if isinstance(default, int):
        limits = Field(strict=True, ge=LIMITS[key][0], le=LIMITS[key][-1])
        return Annotated[int, limits, BeforeValidator(_unquoted)]
    length = Field(strict=True, min_length=1, max_length=LONGEST_LINE)
    return Annotated[str, length, AfterValidator(_one_line)]


def _hyphenated(value: object) -> object:
    return re.sub(r"[_\s]", "-", value.strip().lower()) if isinstance(value, str) else value


def _unquoted(value: object) -> object:
    return int(value) if isinstance(value, str) and re.fullmatch("[0-9]{1,9}", value) else value


def _one_line(text: str) -> str:
    if not is_one_line(text):
        raise ValueError
    return text


_FIELDS: dict[str, Any] = {key: (_type_of(key), default) for key, default in _DEFAULTS.items()}
_Settings = create_model("Settings", __config__=ConfigDict(extra="forbid"), **_FIELDS)
