"""What a good teacher would play, and why, in one sentence: a few habits that a learner can keep.

Tiles on a rack combine with the whole table for their owner alone, while tiles on the table help
everybody. So the coach sheds its high tiles, and keeps back the few that its other tiles need for
as long as the round is likely to last.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import ceil

from engine.coach.danger import danger
from engine.hints import Advice, Goal, Hint, Position, hint
from engine.hints.discard_game import with_discard
from engine.hints.position import ByTurn, as_far_as_shown
from engine.hints.rungs import EMPTY_RACK, no_move
from engine.hints.simplest import least_opening, simplest_hint
from engine.messages import Message
from engine.referee import judge
from engine.rules import MatchRanking, Rules
from engine.scores import rack_value
from engine.tiles import Row, jokers_in, sorted_tiles, tiles_of, without
from engine.unseen import completions
from engine.variants.turns import DiscardTurn
from engine.words import tiles_in_words

SECONDS_PER_STEP = 7  # for a learner who is following the steps
MOST_STEPS = 8
MOST_STEPS_TO_WIN = 16  # where the timer allows
MOST_SHORTENINGS = 5  # of a move that is too long; each is a search
# A learner is never told to draw with a move this large in hand, though self-play says it pays.
BIG_MOVE, BIG_SHARE = 6, 0.6  # tiles, and of the rack
# Set by self-play.
NEARLY_OUT = 1  # tiles on another rack
MOST_KEPT, HIGHEST_KEPT = 2, 7  # partners of tiles that can't be played, and their number


@dataclass(frozen=True, slots=True)
class Style:
    """How to play for what a match is ranked by."""

    most_danger: float  # beyond which nothing is kept back
    patience: int  # tiles more than were dealt, from which opening is worth a joker


STYLES: Mapping[MatchRanking, Style] = {
    MatchRanking.WINS: Style(0.5, 7),
    MatchRanking.POINTS: Style(0.3, 0),
    MatchRanking.LOWEST_TOTAL: Style(0.1, 0),
}
DUEL = Style(0.9, 12)  # two who play for wins are seldom level, so their points hardly count


def advise(
    position: Position,
    rack_sizes: Sequence[int],
    pool: int | None,
    ranking: MatchRanking | None = None,
) -> Advice:
    """Advice from what the player can know: also the others' rack sizes and the pool's count.

    Its `hint` is None if the player should draw, or pass. With no `ranking`, the rules' counts.
    """
    if position.pool != pool:
        position = replace(position, pool=pool)
    ranking = ranking or position.rules.match_ranking
    style = DUEL if ranking is MatchRanking.WINS and len(rack_sizes) == 1 else STYLES[ranking]
    return as_far_as_shown(position, _advice(position, rack_sizes, style))


@ByTurn
def _advice(position: Position, rack_sizes: Sequence[int], style: Style) -> Advice:
    most = _most_points(position)
    if not most:
        return Advice(no_move(position))
    if len(most) == position.rack_size:
        return _go_out(position)
    if position.pool == 0 or danger(len(tiles_of(position.table)), rack_sizes) > style.most_danger:
        move = _within_reach(position, hint(position, Goal.POINTS))
        return _play(move, _why_shed(position, move))
    may_draw = len(most) < max(BIG_MOVE, BIG_SHARE * position.rack_size)
    if position.opening:
        drawn = max(position.rack_size - position.rules.rack_size, 0)
        return _open(position, may_wait=may_draw and drawn < style.patience)
    numbered = position.offering(without(position.rack, jokers_in(position.rack)))
    playable = _most_points(numbered) if jokers_in(most) else most
    if not playable and may_draw:
        text = Message("draw-for-joker", "Draw, and keep your joker: it will help you go out.")
        return Advice(text, jokers_in(position.rack))
    offered = _without_partners(numbered, playable, most) if playable else position
    move = _within_reach(offered, hint(offered, Goal.POINTS))
    if kept := without(position.rack, offered.rack):
        text = Message.plural(
            "play-and-keep",
            "Play {count} tile, and keep your {tiles} to help you play the rest later.",
            "Play {count} tiles, and keep your {tiles} to help you play the rest later.",
            len(move.played),
            tiles=tiles_in_words(sorted_tiles(kept)),
        )
    else:
        text = Message.plural(
            "play",
            "Play {count} tile, and you need not draw.",
            "Play {count} tiles, and you need not draw.",
            len(move.played),
        )
    return _play(move, text)


def _is_ending(position: Position, rack_sizes: Sequence[int]) -> bool:
    """Whether this may be the last turn of a discard game, which ends with its pool."""
    is_pool_ending = position.pool is not None and position.pool <= len(rack_sizes) + 1
    return is_pool_ending or any(size <= NEARLY_OUT for size in rack_sizes)


def _most_points(position: Position) -> Row:
    return position.solve(Goal.POINTS.weights(position.rules)).played


def _go_out(position: Position) -> Advice:
    win = hint(position)
    if len(win.steps) <= _steps_allowed(position.rules, MOST_STEPS_TO_WIN):
        return _play(win, Message("go-out", "Go out: every tile on your rack can be played."))
    text = Message(
        "win-too-long",
        "Play these now: going out would take {steps} steps, too many for one turn.",
        steps=len(win.steps),
    )
    return _play(_within_reach(position, win), text)


def _open(position: Position, *, may_wait: bool) -> Advice:
    if not (least := least_opening(position)):
        # With no initial meld to make, the first tiles may go onto the table.
        text = Message("opens-anyway", "Play: it counts as your initial meld.")
        return _play(_within_reach(position, hint(position)), text)
    if jokers_in(least.played) and may_wait:
        text = Message(
            "draw-to-open", "Draw: you can open only with your joker, which is worth more later."
        )
        return Advice(text, jokers_in(least.played))
    text = Message.plural(
        "open-small",
        "Open with just {count} tile, so that the others get little to build on.",
        "Open with just {count} tiles, so that the others get little to build on.",
        len(least.played),
    )
    return _play(position.in_steps(least), text)


def _without_partners(position: Position, playable: Row, most: Row) -> Position:
    """Without the low tiles that are one draw short of a meld with a tile that can't be played."""
    stuck, melds = without(position.rack, most), position.rules.melds
    low = (tile for tile in playable if tile.number <= HIGHEST_KEPT)
    partners = [tile for tile in low if completions(tile, stuck, melds)]
    fewer = position.offering(without(position.rack, partners))
    played = _most_points(fewer) if partners else ()
    is_cheap = max(len(partners), len(playable) - len(played)) <= MOST_KEPT
    return fewer if played and is_cheap else position


def _within_reach(position: Position, move: Hint) -> Hint:
    """The move, or else the most points of it that a learner can lay in a turn.

    Its lowest tiles are given up a few at a time, and the beginning of each way is tried.
    """
    allowed, rules = _steps_allowed(position.rules, MOST_STEPS), position.rules
    if len(move.steps) <= allowed:
        return move
    points = partial(rack_value, rules=rules)
    best = _beginning(position, move, allowed)
    for _ in range(MOST_SHORTENINGS):
        by_value = sorted(move.played, key=rules.scoring.tile_value)
        higher = tuple(by_value[ceil((len(move.steps) - allowed) / 2) :])
        if len(move.steps) <= allowed or points(higher) <= points(best.played):
            break
        move = hint(position.offering(higher), Goal.POINTS)
        best = max(best, _beginning(position, move, allowed), key=lambda each: points(each.played))
    return best if best.played else simplest_hint(position)


def _beginning(position: Position, move: Hint, most_steps: int) -> Hint:
    """The longest that is a legal turn."""
    for count in range(min(most_steps, len(move.steps)), 0, -1):
        steps = move.steps[:count]
        table = steps[-1].table
        verdict = judge(
            position.table,
            table,
            position.rules,
            opening=position.opening,
            accepted=position.accepted,
        )
        if verdict.legal:
            return Hint(sorted_tiles(verdict.played), table, steps)
    return Hint((), position.table)


def _steps_allowed(rules: Rules, most: int) -> int:
    return min(rules.turn_seconds // SECONDS_PER_STEP, most) if rules.turn_seconds else most


def _why_shed(position: Position, move: Hint) -> Message:
    return Message.plural(
        "shed",
        "Shed {count} point now: the round may end soon, and what you hold counts against you.",
        "Shed {count} points now: the round may end soon, and what you hold counts against you.",
        rack_value(move.played, position.rules),
    )


def _in_discard_game(position: Position, rack_sizes: Sequence[int], style: Style) -> Advice:
    is_late = _is_ending(position, rack_sizes)
    move = hint(position, Goal.POINTS if is_late else Goal.TILES)
    if move.win:
        text = Message("meld-out", "Go out: you can meld all but the tile that you discard.")
        return _play(move, text)
    if not position.rack:
        return Advice(EMPTY_RACK)
    if move.played and (is_late or not move.discard):
        return _play(move, _why_shed(position, move))
    if move.played:
        numbered = position.offering(without(position.rack, jokers_in(position.rack)))
        melded = _without_partners(numbered, numbered.solve().played, move.played).solve()
        if len(melded.played) < position.rack_size:  # one must be discarded
            move = with_discard(position, melded, keep=move.played)
    if move.played:
        text = Message.plural(
            "meld-and-discard",
            "Meld {count} tile, and discard {tile}, the least likely to make a meld.",
            "Meld {count} tiles, and discard {tile}, the least likely to make a meld.",
            len(move.played),
            tile=move.discard,
        )
    else:
        text = Message(
            "why-discard",
            "Discard {tile}, the tile least likely to make a meld.",
            tile=move.discard,
        )
    return Advice(text, move.played or move.steps[-1].tiles, move)


_advice.register(DiscardTurn, _in_discard_game)


def _play(move: Hint, reason: str) -> Advice:
    return Advice(reason, move.played, move)
