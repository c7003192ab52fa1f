"""House rules: a preset with single fields changed, from settings or from TOML."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from difflib import get_close_matches
from enum import StrEnum
from typing import Any

from engine.errors import BadInput, quoted
from engine.rules.presets import STANDARD, preset
from engine.rules.rule_set import Rules

_KEYS = ("base", *(field.name for field in fields(Rules)))
_CURLY_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")


def house_rules(settings: Mapping[str, object]) -> Rules:
    """The preset that `base` names, `standard` if none does, with the other settings applied."""
    changes: dict[str, Any] = {}
    for written, value in settings.items():
        key = re.sub(r"[-\s]", "_", written.strip().lower())
        if key not in _KEYS:
            nearest = get_close_matches(key, _KEYS, n=1)
            advice = f"Did you mean {nearest[0]}?" if nearest else f"Use {', '.join(_KEYS)}."
            raise BadInput(f"There is no house rule {quoted(written)}. {advice}")
        if key in changes:
            raise BadInput(f"{key} is set twice.")
        changes[key] = _as_meant(value, getattr(STANDARD, key, None))
    base = preset(str(changes.pop("base", STANDARD.name)))
    if changes:
        changes.setdefault("summary", f"House rules, based on {base.name}.")
        changes.setdefault("name", "house rules")
    return replace(base, **changes)


def settings_of(rules: Rules) -> dict[str, str | int | bool]:
    """Every field, fit for JSON. `house_rules` turns it back into the same rules."""
    return {
        name: str(value) if isinstance(value, StrEnum) else value
        for name, value in asdict(rules).items()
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
                f"This is not TOML: {error}. Write lines like initial_meld = 50."
            ) from error
    if not settings:
        raise BadInput("It sets no rule. Write lines like initial_meld = 50.")
    return house_rules(settings)


def _as_meant(value: object, default: object) -> object:
    """A choice in any letter case, and a number in quotes, can mean only one thing."""
    if not isinstance(value, str):
        return value
    if isinstance(default, StrEnum):
        return re.sub(r"[_\s]", "-", value.strip().lower())
    return int(value) if type(default) is int and re.fullmatch("[0-9]{1,9}", value) else value
