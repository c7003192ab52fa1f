"""What a good teacher would play, and why: a few habits, each of which a learner can take away.

Tiles on a rack combine with the whole table for their owner alone, while tiles on the table help
everybody. So the coach plays what it can, but keeps back the few that its other tiles need.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.hints import Advice, Goal, Hint, Position, hint
from engine.hints.discard_game import with_discard
from engine.hints.position import ByTurn
from engine.hints.rungs import EMPTY_RACK, no_move
from engine.hints.simplest import least_opening, simplest_hint
from engine.messages import Message, joined
from engine.referee import judge
from engine.rules import Rules, unrestricted
from engine.scores import rack_value
from engine.solver import helpful_tiles
from engine.tiles import Row, jokers_in, sorted_tiles, tiles_of, without
from engine.unseen import completions, unseen_tiles
from engine.variants.turns import DiscardTurn
from engine.words import tiles_in_words

SECONDS_PER_STEP = 7  # for a learner who is following the steps
MOST_STEPS = 8
MOST_STEPS_TO_WIN = 16  # where the timer allows
# Set by self-play.
NEARLY_OUT = 1  # tiles on another rack
MOST_ROOM_MADE = 0.08  # the chance of letting them out that shedding points is worth
LONG_RACK = 12  # tiles more than were dealt: from then on, opening is worth a joker

KEEP_JOKER = Message(
    "keep-joker", "Keep your joker: it is worth most as the tile that lets you go out."
)


def advise(position: Position, rack_sizes: Sequence[int], pool: int | None) -> Advice:
    """Advice from what the player can know: also the others' rack sizes and the pool's count.

    Its `hint` is None if the player should draw, or pass.
    """
    if position.pool != pool:
        position = replace(position, pool=pool)
    return _advice(position, rack_sizes)


@ByTurn
def _advice(position: Position, rack_sizes: Sequence[int]) -> Advice:
    most = position.solve().played
    if not most:
        return Advice(no_move(position))
    if len(most) == position.rack_size:
        return _go_out(position)
    if is_ending(position, rack_sizes):
        move = _within_reach(position, hint(position, Goal.POINTS))
        if position.pool != 0 and (room := _room_made(position, move)) > MOST_ROOM_MADE:
            text = Message(
                "keep-table-shut",
                "Draw, and don't open the table: another player has one tile left, and there is "
                "a chance of {percent}% that your move would make a place for it.",
                percent=round(100 * room),
            )
            return Advice(text)
        return _play(move, _why_shed(position, move, rack_sizes))
    if position.opening:
        return _open(position)
    offered, reasons = _to_offer(position, most)
    if not offered.solve().played:
        return Advice(
            joined(Message("draw-for-joker", "Draw: your only moves spend a joker."), KEEP_JOKER),
            jokers_in(position.rack),
        )
    move = _within_reach(offered, hint(offered))
    text = Message.plural(
        "play",
        "Play {count} tile, and you need not draw.",
        "Play {count} tiles, and you need not draw.",
        len(move.played),
    )
    return _play(move, joined(text, *reasons))


def is_ending(position: Position, rack_sizes: Sequence[int]) -> bool:
    """Whether this may be the player's last turn with a choice."""
    # A discard game ends with its pool, and every turn may draw from that.
    last_lap = (len(rack_sizes) + 1) * position.rules.turn.drawn_first
    is_pool_ending = position.pool is not None and position.pool <= last_lap
    return is_pool_ending or any(size <= NEARLY_OUT for size in rack_sizes)


def _go_out(position: Position) -> Advice:
    win = hint(position)
    if len(win.steps) <= _steps_allowed(position.rules, MOST_STEPS_TO_WIN):
        return _play(win, Message("go-out", "Go out: every tile on your rack can be played."))
    text = Message(
        "win-too-long",
        "Every tile on your rack can be played, but that takes {steps} steps: too many for one "
        "turn. Play these now, and less is left for your next.",
        steps=len(win.steps),
    )
    return _play(_within_reach(position, win), text)


def _open(position: Position) -> Advice:
    if not (least := least_opening(position)):
        # With no initial meld to make, the first tiles may go onto the table.
        text = Message("opens-anyway", "Play: it counts as your initial meld.")
        return _play(_within_reach(position, hint(position)), text)
    if jokers_in(least.played) and position.rack_size < position.rules.rack_size + LONG_RACK:
        text = Message("draw-to-open", "Draw: you can open only by spending a joker.")
        return Advice(joined(text, KEEP_JOKER), jokers_in(least.played))
    text = Message.plural(
        "open-small",
        "Open with just {count} tile: you can use the table from your next turn, "
        "and the others get little to build on.",
        "Open with just {count} tiles: you can use the table from your next turn, "
        "and the others get little to build on.",
        len(least.played),
    )
    has_joker = jokers_in(without(position.rack, least.played))
    return _play(position.in_steps(least), joined(text, KEEP_JOKER if has_joker else ""))


def _to_offer(position: Position, most: Row) -> tuple[Position, list[str]]:
    """The position without the tiles that are better kept, and the reasons for keeping them."""
    offered = position.offering(tuple(tile for tile in position.rack if not tile.is_joker))
    reasons: list[str] = [KEEP_JOKER] if jokers_in(most) else []
    playable, stuck = offered.solve().played, without(position.rack, most)
    melds = position.rules.melds
    partners = [tile for tile in playable if completions(tile, stuck, melds)]
    fewer = offered.offering(without(offered.rack, partners))
    played = fewer.solve().played if partners else playable
    kept = sorted_tiles(tile for tile in without(playable, played) if tile in partners)
    if not (played and kept):  # a partner is not worth a draw
        return offered, reasons
    needy = sorted_tiles({tile for tile in stuck if completions(tile, kept, melds)})
    text = Message.plural(
        "keep-partners",
        "Keep {tiles} for now: it may make a meld with your {needy}, or save you a draw later.",
        "Keep {tiles} for now: they may make melds with your {needy}, or save you a draw later.",
        len(kept),
        tiles=tiles_in_words(kept),
        needy=tiles_in_words(needy),
    )
    return fewer, [*reasons, text]


def _room_made(position: Position, move: Hint) -> float:
    """The share of the unseen tiles that could be played alone after the move, and not before."""
    unseen = unseen_tiles(tiles_of(position.table) + position.rack, position.rules)
    fitting = partial(helpful_tiles, rules=unrestricted(position.rules), opening=False, exact=False)
    stuck = without(unseen, fitting(position.melds, (), tuple(unseen)))
    let_in = fitting(replace(position, table=move.table, rack=()).melds, (), stuck)
    return sum(unseen[tile] for tile in let_in) / max(unseen.total(), 1)


def _within_reach(position: Position, move: Hint) -> Hint:
    """The move, or else as much of it as a learner can carry out in a turn."""
    allowed = _steps_allowed(position.rules, MOST_STEPS)
    if len(move.steps) <= allowed:
        return move
    for count in range(allowed, 0, -1):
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
    return simplest_hint(position)


def _steps_allowed(rules: Rules, most: int) -> int:
    return min(rules.turn_seconds // SECONDS_PER_STEP, most) if rules.turn_seconds else most


def _why_shed(position: Position, move: Hint, rack_sizes: Sequence[int]) -> Message:
    points = rack_value(move.played, position.rules)
    if any(size <= NEARLY_OUT for size in rack_sizes):
        return Message.plural(
            "shed-for-threat",
            "Shed {count} point now: another player is nearly out, "
            "and what you hold counts against you.",
            "Shed {count} points now: another player is nearly out, "
            "and what you hold counts against you.",
            points,
        )
    return Message.plural(
        "shed-for-pool",
        "Shed {count} point now: the pool is at its end, and what you hold counts against you.",
        "Shed {count} points now: the pool is at its end, and what you hold counts against you.",
        points,
    )


def _in_discard_game(position: Position, rack_sizes: Sequence[int]) -> Advice:
    is_late = is_ending(position, rack_sizes)
    move = hint(position, Goal.POINTS if is_late else Goal.TILES)
    reasons: list[str] = []
    if move.win:
        text = Message("meld-out", "Go out: you can meld all but the tile that you discard.")
        return _play(move, text)
    if not position.rack:
        return Advice(EMPTY_RACK)
    if not move.played:
        text = Message("nothing-melds", "Nothing melds.")
    elif is_late:
        text = _why_shed(position, move, rack_sizes)
    else:
        offered, reasons = _to_offer(position, move.played)
        if len((melded := offered.solve()).played) < position.rack_size:  # one must be discarded
            move = with_discard(position, melded, keep=move.played)
        text = Message.plural("meld", "Meld {count} tile.", "Meld {count} tiles.", len(move.played))
        text = text if move.played else Message("meld-nothing", "Meld nothing yet.")
    if move.discard:
        reasons.append(
            Message(
                "why-discard",
                "Discard {tile}, the tile least likely to make a meld.",
                tile=move.discard,
            )
        )
    return Advice(joined(text, *reasons), move.played or move.steps[-1].tiles, move)


_advice.register(DiscardTurn, _in_discard_game)


def _play(move: Hint, reason: str) -> Advice:
    return Advice(reason, move.played, move)
