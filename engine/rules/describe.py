"""A rule set in plain words."""

from engine.rules.rule_set import JokerRelease, JokerReuse, MatchRanking, Rules, Trump, Variant
from engine.words import counted

_RELEASE = {
    JokerRelease.FREE: "A table joker may be freed by any rearrangement.",
    JokerRelease.RACK_TILE: "A table joker is freed only by playing its tile from your rack.",
}
_REUSE = {
    JokerReuse.ANY_MELD: "A freed joker may go into any meld, in the same turn.",
    JokerReuse.NEW_MELD: "A freed joker must go into a new meld, in the same turn.",
    JokerReuse.TWO_RACK_TILES: "A freed joker must go into a new meld with two of your rack tiles.",
}
_TRUMP = {
    Trump.TO_GO_OUT: "The trump may be drawn only to go out.",
    Trump.ANY_TURN: "The trump may be drawn in any turn.",
    Trump.NEVER: "The trump is never drawn.",
}
_WINS = {
    Variant.AMERICAN: "The winner scores what the others' racks are worth.",
    Variant.INTERNATIONAL: "Low scores are good. A win by Open, Foot or Hand scores below zero.",
}


def describe(rules: Rules) -> dict[str, str]:
    """A sentence for each field that matters in this game, by the field's name."""
    return {
        **_set_up(rules),
        **(_discard_turns(rules) if rules.has_discards else _tile_turns(rules)),
        "turn_seconds": f"A turn may take {counted(rules.turn_seconds, 'second')}."
        if rules.turn_seconds
        else "There is no timer.",
        **_scores(rules),
        **(_international_scores(rules) if rules.low_score_wins else _never_opened(rules)),
    }


def _set_up(rules: Rules) -> dict[str, str]:
    return {
        "copies": f"The set has {rules.tile_count} tiles, {rules.copies} of each numbered one.",
        "jokers": f"It has {counted(rules.jokers, 'joker')}.",
        "most_players": f"Up to {rules.most_players} can play.",
        "rack_size": f"Each is dealt {counted(rules.rack_size, 'tile')}.",
        "initial_meld": f"The initial meld must be worth {rules.initial_meld}, from the rack alone."
        if rules.initial_meld
        else "The first meld may be worth anything.",
        "table_play_on_opening": "The table may be played on in the turn of the initial meld."
        if rules.table_play_on_opening
        else "The table is left alone in the turn of the initial meld.",
    }


def _tile_turns(rules: Rules) -> dict[str, str]:
    return {
        "joker_release": _RELEASE[rules.joker_release],
        "joker_reuse": _REUSE[rules.joker_reuse],
        "locked_joker_melds": "A meld with a joker may be added to, but not broken up."
        if rules.locked_joker_melds
        else "A meld with a joker may be broken up like any other.",
        "penalty_tiles": "If a rearrangement fails, put the table back and draw "
        f"{counted(rules.penalty_tiles, 'tile')}.",
    }


def _discard_turns(rules: Rules) -> dict[str, str]:
    return {
        "variant": "A turn is: draw or take the discard, meld if you wish, and discard. "
        + _WINS[rules.variant],
        "joker_swap": "A table joker may be swapped for its tile, and must be melded in that turn."
        if rules.joker_swap
        else "A table joker stays where it is.",
        "trump": _TRUMP[rules.trump],
    }


def _scores(rules: Rules) -> dict[str, str]:
    return {
        "match_ranking": "A match goes to the most rounds won, and then to points."
        if rules.match_ranking is MatchRanking.WINS
        else "A match is decided by points alone.",
        "joker_penalty": f"A joker left on a rack costs {rules.joker_penalty}.",
    }


def _never_opened(rules: Rules) -> dict[str, str]:
    flat = rules.never_opened_penalty
    return {
        "never_opened_penalty": f"Never making the initial meld costs a flat {flat}, "
        f"or {2 * flat} if it was possible."
        if flat
        else "Never making the initial meld costs no more than the rack.",
    }


def _international_scores(rules: Rules) -> dict[str, str]:
    return {
        "blocked_bonus": "If the pool runs out, whoever has not melded scores "
        f"-{rules.blocked_bonus}."
        if rules.blocked_bonus
        else "If the pool runs out, everyone scores their rack, and there is no bonus.",
        "round_up_racks": "A rack's value is rounded up to a multiple of ten."
        if rules.round_up_racks
        else "A rack's value is not rounded.",
    }
