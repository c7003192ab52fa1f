"""Shorthand for the engine's tests."""

from engine.hints import Position
from engine.notation import parse_row, parse_table
from engine.rules import PRESETS, house_rules

# The presets, and mixes of fields that none of them has.
RULE_SETS = {
    **PRESETS,
    "replace-then-anywhere": house_rules({"base": "relaxed", "joker_release": "rack-tile"}),
    "locked-but-free": house_rules({"locked_joker_melds": True}),
    "strict-with-four-jokers": house_rules(
        {"base": "pressman-2009", "copies": 3, "jokers": 4, "table_play_on_opening": True}
    ),
    "high-one": house_rules({"base": "relaxed", "high_one": True}),
    "high-one-strict": house_rules({"base": "pressman-2009", "high_one": True}),
    "open-without-jokers": house_rules({"joker_in_initial_meld": False, "initial_meld": 20}),
    "open-without-jokers-and-play-on": house_rules(
        {"joker_in_initial_meld": False, "initial_meld": 15, "table_play_on_opening": True}
    ),
    "no-swaps": house_rules({"base": "american", "joker_swap": False, "initial_meld": 30}),
}


def position(table, rack, rules="standard", *, opening=False, accepted=""):
    return Position(
        parse_table(table), parse_row(rack), RULE_SETS[rules], opening, parse_table(accepted)
    )
