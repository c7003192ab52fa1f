"""The named rule sets, and those that are made from another."""

from dataclasses import replace
from functools import partial

from engine.errors import BadInput, quoted
from engine.messages import Message, phrase
from engine.rules.rule_set import (
    BOXES,
    Box,
    JokerRelease,
    JokerReuse,
    MatchRanking,
    Rules,
    VariantName,
)
from engine.words import listed

_preset = partial(Rules, trusted=True)

STANDARD = _preset()

_PRESETS = (
    STANDARD,
    _preset(
        name="relaxed",
        summary=phrase(
            "As many play at home: a freed joker may go anywhere, and there is no timer."
        ),
        joker_reuse=JokerReuse.ANY_MELD,
        turn_seconds=0,
    ),
    _preset(
        name="lemada-1999",
        summary=phrase("The Lemada leaflet of 1999: a freed joker must go into a new meld."),
    ),
    _preset(
        name="spear-1988",
        summary=phrase(
            "The Spear & Sons leaflet of 1988: a freed joker needs two tiles from your rack."
        ),
        joker_reuse=JokerReuse.TWO_RACK_TILES,
    ),
    _preset(
        name="pressman-2009",
        summary=phrase(
            "The Pressman leaflet of 2009: replace a joker from your rack, "
            "then meld it with two more of your tiles."
        ),
        joker_release=JokerRelease.RACK_TILE,
        joker_reuse=JokerReuse.TWO_RACK_TILES,
        turn_seconds=120,
        match_ranking=MatchRanking.POINTS,
    ),
    _preset(
        name="locked-jokers",
        summary=phrase(
            "As on pagat.com: a meld with a joker stays together, "
            "and the joker is freed only from your rack."
        ),
        joker_release=JokerRelease.RACK_TILE,
        joker_reuse=JokerReuse.ANY_MELD,
        locked_joker_melds=True,
        table_play_on_opening=True,
    ),
    _preset(
        name="six-players",
        summary=phrase("The XP edition: 160 tiles with four jokers, for up to six players."),
        copies=3,
        jokers=4,
        most_players=6,
        match_ranking=MatchRanking.POINTS,
    ),
    _preset(
        name="league",
        summary=phrase(
            "As a league scores: 50 for going out, 5 for second place, and no loss above 25."
        ),
        going_out_bonus=50,
        second_place_bonus=5,
        loss_cap=25,
        match_ranking=MatchRanking.POINTS,
    ),
    _preset(
        name="twist",
        summary=phrase("Rummikub Twist: 112 tiles, with double, mirror and colour-change jokers."),
        variant=VariantName.TWIST,
    ),
    _preset(
        name="american",
        summary=phrase("American Rummikub: draw, meld and discard. Melds are never rearranged."),
        variant=VariantName.AMERICAN,
        high_one=True,
        initial_meld=0,
        table_play_on_opening=True,
    ),
    _preset(
        name="international",
        summary=phrase(
            "International Rummikub: draw, meld and discard; "
            "win by Open, Foot or Hand. Low scores are good."
        ),
        variant=VariantName.INTERNATIONAL,
        high_one=True,
        initial_meld=0,
        table_play_on_opening=True,
        never_melded_score=100,
        match_ranking=MatchRanking.POINTS,
    ),
)

PRESETS = {rules.name: rules for rules in _PRESETS}


def preset(name: str) -> Rules:
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in PRESETS:
        raise BadInput(
            Message(
                "no-such-rules",
                "There is no rule set {name}. Choose {choices}.",
                name=quoted(name),
                choices=listed(PRESETS, "or"),
            )
        )
    return PRESETS[key]


def in_box(rules: Rules, box: Box) -> Rules:
    """The same rule book, played with the tiles of this box."""
    return replace(rules, **BOXES[box], trusted=True).dealable()


def unrestricted(rules: Rules) -> Rules:
    """The same tiles and melds, with the table and its jokers free to be rearranged."""
    return replace(
        rules,
        variant=rules.game.rearranging,
        joker_release=JokerRelease.FREE,
        joker_reuse=JokerReuse.ANY_MELD,
        locked_joker_melds=False,
        trusted=True,
    )
