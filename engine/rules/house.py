"""House rules: a preset with single fields changed, from settings or from TOML."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import fields, replace
from enum import StrEnum
from typing import Any

from engine.errors import BadInput, quoted
from engine.messages import Message, phrase
from engine.rules.presets import STANDARD, preset
from engine.rules.rule_set import BOXES, MatchRanking, Rules

# How version 0.1.0 played, where it lacked a field that a preset now sets.
_BEFORE_THEY_EXISTED: dict[str, Any] = {
    "high_one": False,
    "whole_racks_when_blocked": False,
    "never_melded_score": 0,
}
_PRESETS_AS_RELEASED: dict[str, dict[str, Any]] = {
    "six-players": {"match_ranking": MatchRanking.WINS}
}
_CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")


def house_rules(settings: Mapping[str, object]) -> Rules:
    """The preset that `base` names, `standard` if none does, with the other settings applied.

    `box` stands for the three fields that say what a box holds.
    """
    from engine.rules.schema import validated

    changes = validated(_by_field(settings))
    base = preset(changes.pop("base", STANDARD.name))
    contents = BOXES[changes.pop("box")] if "box" in changes else {}
    if changes:
        changes.setdefault("summary", phrase("House rules, based on {name}.", name=base.name))
        changes.setdefault("name", "house rules")
    return replace(base, **(contents | changes), trusted=True).dealable()


def stored_rules(settings: Mapping[str, object]) -> Rules:
    """The rules of a stored match, which play and score as they did, whatever presets do now."""
    given = _by_field(settings)
    released = _BEFORE_THEY_EXISTED | _PRESETS_AS_RELEASED.get(str(given.get("base")), {})
    then = {name: value for name, value in released.items() if name not in given}
    return replace(house_rules(given), **then, trusted=True)


def settings_of(rules: Rules) -> dict[str, str | int | bool]:
    """Every field, fit for JSON. `house_rules` turns it back into the same rules."""
    values = {field.name: getattr(rules, field.name) for field in fields(rules)}
    return {
        name: str(value) if isinstance(value, StrEnum) else value for name, value in values.items()
    }


def parse_rule_file(text: str) -> Rules:
    lines = "\n".join(text.removeprefix("\ufeff").splitlines())
    try:
        settings = tomllib.loads(lines)
    except (ValueError, RecursionError) as error:
        try:
            settings = tomllib.loads(lines.translate(_CURLY_QUOTES))
        except (ValueError, RecursionError):
            raise BadInput(
                Message(
                    "not-toml",
                    "This is not TOML: {cause}. Write lines like initial_meld = 50.",
                    cause=str(error),
                )
            ) from error
    if not settings:
        raise BadInput(Message("no-rules", "It sets no rule. Write lines like initial_meld = 50."))
    return house_rules(settings)


def _by_field(settings: Mapping[str, object]) -> dict[str, object]:
    """With each key spelt as its field is, whatever its letter case, hyphens and spaces."""
    found: dict[str, object] = {}
    for written, value in settings.items():
        key = re.sub(r"[-\s]", "_", written.strip().lower())
        if key in found:
            raise BadInput(Message("set-twice", "{key} is set twice.", key=quoted(key)))
        found[key] = value
    return found
