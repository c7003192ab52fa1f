"""The named rule sets."""

from engine.errors import BadInput, quoted
from engine.rules.rule_set import JokerRelease, JokerReuse, MatchRanking, Rules, Variant
from engine.words import listed

STANDARD = Rules()

_PRESETS = (
    STANDARD,
    Rules(
        name="relaxed",
        summary="As many play at home: a freed joker may go anywhere, and there is no timer.",
        joker_reuse=JokerReuse.ANY_MELD,
        turn_seconds=0,
    ),
    Rules(
        name="lemada-1999",
        summary="The Lemada leaflet of 1999: a freed joker must go into a new meld.",
    ),
    Rules(
        name="spear-1988",
        summary="The Spear & Sons leaflet of 1988: a freed joker needs two tiles from your rack.",
        joker_reuse=JokerReuse.TWO_RACK_TILES,
    ),
    Rules(
        name="pressman-2009",
        summary="The Pressman leaflet of 2009: replace a joker from your rack, "
        "then meld it with two more of your tiles.",
        joker_release=JokerRelease.RACK_TILE,
        joker_reuse=JokerReuse.TWO_RACK_TILES,
        turn_seconds=120,
        match_ranking=MatchRanking.POINTS,
    ),
    Rules(
        name="locked-jokers",
        summary="As on pagat.com: a meld with a joker stays together, "
        "and the joker is freed only from your rack.",
        joker_release=JokerRelease.RACK_TILE,
        joker_reuse=JokerReuse.ANY_MELD,
        locked_joker_melds=True,
        table_play_on_opening=True,
    ),
    Rules(
        name="six-players",
        summary="The XP edition: 160 tiles with four jokers, for up to six players.",
        copies=3,
        jokers=4,
        most_players=6,
    ),
    Rules(
        name="american",
        summary="American Rummikub: draw, meld and discard. Melds are never rearranged.",
        variant=Variant.AMERICAN,
        initial_meld=0,
        table_play_on_opening=True,
    ),
    Rules(
        name="international",
        summary="International Rummikub: draw, meld and discard; "
        "win by Open, Foot or Hand. Low scores are good.",
        variant=Variant.INTERNATIONAL,
        initial_meld=0,
        table_play_on_opening=True,
        match_ranking=MatchRanking.POINTS,
    ),
)

PRESETS = {rules.name: rules for rules in _PRESETS}


def preset(name: str) -> Rules:
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in PRESETS:
        raise BadInput(f"There is no rule set {quoted(name)}. Choose {listed(PRESETS, 'or')}.")
    return PRESETS[key]
