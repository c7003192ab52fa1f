"""Rule sets: the fields, the presets, house rules from a file, and all of it in plain words."""

from engine.rules.describe import describe, idle_fields
from engine.rules.house import house_rules, parse_rule_file, settings_of, stored_rules
from engine.rules.presets import PRESETS, STANDARD, in_box, preset, unrestricted
from engine.rules.rule_set import (
    BOXES,
    Box,
    JokerRelease,
    JokerReuse,
    MatchRanking,
    Rules,
    Trump,
    VariantName,
)

__all__ = [
    "BOXES",
    "PRESETS",
    "STANDARD",
    "Box",
    "JokerRelease",
    "JokerReuse",
    "MatchRanking",
    "Rules",
    "Trump",
    "VariantName",
    "describe",
    "house_rules",
    "idle_fields",
    "in_box",
    "parse_rule_file",
    "preset",
    "settings_of",
    "stored_rules",
    "unrestricted",
]
