"""A rule set in plain words."""

from dataclasses import fields

from engine.messages import joined, phrase, plural_phrase
from engine.rules.rule_set import JokerRelease, JokerReuse, MatchRanking, Rules, Trump

_RELEASE = {
    JokerRelease.FREE: phrase("A table joker may be freed by any rearrangement."),
    JokerRelease.RACK_TILE: phrase(
        "A table joker is freed only by playing its tile from your rack."
    ),
}
_REUSE = {
    JokerReuse.ANY_MELD: phrase("A freed joker may go into any meld, in the same turn."),
    JokerReuse.NEW_MELD: phrase("A freed joker must go into a new meld, in the same turn."),
    JokerReuse.TWO_RACK_TILES: phrase(
        "A freed joker must go into a new meld with two of your rack tiles."
    ),
}
_TRUMP = {
    Trump.TO_GO_OUT: phrase("The trump may be drawn only to go out."),
    Trump.ANY_TURN: phrase("The trump may be drawn in any turn."),
    Trump.NEVER: phrase("The trump is never drawn."),
}
_RANKING = {
    MatchRanking.WINS: phrase("A match goes to the most rounds won, and then to points."),
    MatchRanking.POINTS: phrase("A match is decided by points alone."),
    MatchRanking.LOWEST_TOTAL: phrase(
        "The lowest total wins: each adds what is left on their rack."
    ),
}


def describe(rules: Rules) -> dict[str, str]:
    """A sentence for each field that matters in this game, by the field's name."""
    seconds = rules.turn_seconds
    return {
        **_set_up(rules),
        **_melds(rules),
        **{name: words for name, words in _turns(rules).items() if name in rules.turn.fields},
        **({"variant": rules.game.in_words} if rules.game.in_words else {}),
        "turn_seconds": plural_phrase(
            "A turn may take {count} second.", "A turn may take {count} seconds.", seconds
        )
        if seconds
        else phrase("There is no timer."),
        **_scores(rules),
        **{name: words for name, words in _charges(rules).items() if name in rules.scoring.fields},
    }


def blocked_in_words(rules: Rules) -> str:
    """Why a round has ended with nobody out, and how it is scored."""
    # A discard game stops as soon as the pool is empty, with no passing.
    stops_at_once = rules.turn.is_blocked(pool=0, passes=0, players=rules.most_players)
    why = (
        phrase("The round is blocked: the pool ran out before anybody went out.")
        if stops_at_once
        else phrase("The round is blocked: the pool is empty, and everybody has passed.")
    )
    scoring = rules.scoring
    if "blocked_bonus" in scoring.fields:
        return joined(why, phrase("Each scores their own rack, and the lowest score wins."))
    who = phrase("Whoever's tiles add up to the least wins.")
    if scoring.has_partners:
        return joined(why, phrase("The partners whose tiles add up to the least win."))
    if scoring.low_wins:
        return joined(why, who)
    if rules.whole_racks_when_blocked:
        return joined(why, who, phrase("The others lose what their tiles add up to."))
    return joined(why, who, phrase("The others lose the difference."))


def idle_fields(rules: Rules) -> list[str]:
    """The fields that were set, though they belong to another game."""
    used = {"name", "summary", *describe(rules)}
    return [
        f.name for f in fields(rules) if f.name not in used and getattr(rules, f.name) != f.default
    ]


def _set_up(rules: Rules) -> dict[str, str]:
    return {
        "copies": phrase(
            "The set has {tiles} tiles, {copies} of each numbered one.",
            tiles=rules.tile_count,
            copies=rules.copies,
        ),
        "jokers": rules.game.jokers_in_words,
        "most_players": phrase("Up to {players} can play.", players=rules.most_players),
        "rack_size": plural_phrase(
            "Each is dealt {count} tile.", "Each is dealt {count} tiles.", rules.rack_size
        ),
    }


def _melds(rules: Rules) -> dict[str, str]:
    return {
        "high_one": phrase("A 1 may follow 13 and end the run, as in 12-13-1.")
        if rules.high_one
        else phrase("A run ends at 13: the 1 is low only."),
        "initial_meld": phrase(
            "The initial meld must be worth {worth}, from the rack alone.", worth=rules.initial_meld
        )
        if rules.initial_meld
        else phrase("The first meld may be worth anything."),
        "joker_in_initial_meld": phrase("The initial meld may hold a joker.")
        if rules.joker_in_initial_meld
        else phrase("The initial meld may not hold a joker."),
        "table_play_on_opening": phrase(
            "The table may be played on in the turn of the initial meld."
        )
        if rules.table_play_on_opening
        else phrase("The table is left alone in the turn of the initial meld."),
    }


def _turns(rules: Rules) -> dict[str, str]:
    return {
        "joker_release": _RELEASE[rules.joker_release],
        "joker_reuse": _REUSE[rules.joker_reuse],
        "locked_joker_melds": phrase("A meld with a joker may be added to, but not broken up.")
        if rules.locked_joker_melds
        else phrase("A meld with a joker may be broken up like any other."),
        "penalty_tiles": plural_phrase(
            "If a rearrangement fails, put the table back and draw {count} tile.",
            "If a rearrangement fails, put the table back and draw {count} tiles.",
            rules.penalty_tiles,
        ),
        "joker_swap": phrase(
            "A table joker may be swapped for its tile, and must be melded in that turn."
        )
        if rules.joker_swap
        else phrase("A table joker stays where it is."),
        "trump": _TRUMP[rules.trump],
    }


def _scores(rules: Rules) -> dict[str, str]:
    return {
        "match_ranking": _RANKING[rules.match_ranking],
        "joker_penalty": phrase(
            "A joker left on a rack costs {points}.", points=rules.joker_penalty
        ),
    }


def _charges(rules: Rules) -> dict[str, str]:
    flat = rules.never_opened_penalty
    return {
        "never_opened_penalty": phrase(
            "Never making the initial meld costs a flat {points}, or {double} if it was possible.",
            points=flat,
            double=2 * flat,
        )
        if flat
        else phrase("Never making the initial meld costs no more than the rack."),
        "whole_racks_when_blocked": phrase("If nobody goes out, the losers pay their whole racks.")
        if rules.whole_racks_when_blocked
        else phrase("If nobody goes out, the losers pay the difference to the lowest rack."),
        "partners": phrase("Partners sit opposite, and win and lose together.")
        if rules.partners
        else phrase("Each plays alone."),
        "going_out_bonus": phrase(
            "Going out earns a bonus of {points}.", points=rules.going_out_bonus
        )
        if rules.going_out_bonus
        else phrase("Going out earns no bonus."),
        "second_place_bonus": phrase(
            "Second place earns a bonus of {points}.", points=rules.second_place_bonus
        )
        if rules.second_place_bonus
        else phrase("Second place earns no bonus."),
        "loss_cap": phrase("A round costs {points} at most.", points=rules.loss_cap)
        if rules.loss_cap
        else phrase("There is no limit to what a round can cost."),
        "never_melded_score": phrase(
            "Whoever never melded scores a flat {points}.", points=rules.never_melded_score
        )
        if rules.never_melded_score
        else phrase("Whoever never melded scores their rack."),
        "blocked_bonus": phrase(
            "If the pool runs out, whoever has not melded scores -{points}.",
            points=rules.blocked_bonus,
        )
        if rules.blocked_bonus
        else phrase("If the pool runs out, there is no bonus."),
        "round_up_racks": phrase("A rack's value is rounded up to a multiple of ten.")
        if rules.round_up_racks
        else phrase("A rack's value is not rounded."),
    }
