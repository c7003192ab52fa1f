"""Rule sets: the fields, the presets, house rules from a file, and all of it in plain words."""

from engine.rules.describe import describe
from engine.rules.house import house_rules, parse_rule_file, settings_of
from engine.rules.presets import PRESETS, STANDARD, preset
from engine.rules.rule_set import JokerRelease, JokerReuse, MatchRanking, Rules, Trump, Variant

__all__ = [
    "PRESETS",
    "STANDARD",
    "JokerRelease",
    "JokerReuse",
    "MatchRanking",
    "Rules",
    "Trump",
    "Variant",
    "describe",
    "house_rules",
    "parse_rule_file",
    "preset",
    "settings_of",
]
