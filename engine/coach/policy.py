"""What a strong player would do, and why.

Tiles on a rack can be combined with the whole table, but only by their owner; tiles on the table
help everybody. So the coach opens with as little as it can, and then holds tiles back until they
all go at once, unless the round is about to end.
"""

from collections.abc import Sequence
from dataclasses import replace

from engine.hints import Advice, Goal, Hint, Position, hint
from engine.hints.simplest import small_openings
from engine.rules import Variant
from engine.scores import rack_value
from engine.solver import Move
from engine.tiles import JOKER, sorted_tiles, tiles_of, without
from engine.words import counted, tiles_in_words

# Set by self-play. A short rack is a threat only once the table is big enough to take most tiles.
THREAT_RACK = 1  # tiles
THREAT_TABLE = 45  # tiles
# In the International game, the bonus for going out at once is worth a greater risk.
THREAT_RACK_WITH_DISCARDS = {Variant.AMERICAN: 2, Variant.INTERNATIONAL: 1}


def advise(position: Position, rack_sizes: Sequence[int], pool: int) -> Advice:
    """Advice from what the player can know: also the others' rack sizes and the pool's count.

    Its `hint` is None if the player should draw, or pass.
    """
    return choose(position, rack_sizes, pool, quick=False)


def choose(position: Position, rack_sizes: Sequence[int], pool: int, *, quick: bool) -> Advice:
    if position.rules.has_discards:
        return _in_discard_game(position, rack_sizes, pool)
    most = position.solve()
    if not most.played:
        return Advice(f"{'Draw' if pool else 'Pass'}: you have no move.")
    if len(most.played) == len(position.rack):
        return _play(hint(position, quick=quick), "Go out: every tile on your rack can be played.")
    if _is_ending(position, rack_sizes, pool):
        move = hint(position, Goal.POINTS, quick=quick)
        cause = (
            "the pool is empty"
            if not pool
            else f"another player is down to {counted(min(rack_sizes), 'tile')}"
        )
        points = counted(rack_value(move.played, position.rules), "point")
        return _play(move, f"Shed {points} now: {cause}, and what you hold counts against you.")
    if position.opening:
        return _open(position)
    return _hold(position, most)


def _is_ending(position: Position, rack_sizes: Sequence[int], pool: int) -> bool:
    """Whether this may be the player's last turn with a choice."""
    is_threatened = any(size <= THREAT_RACK for size in rack_sizes)
    return not pool or (is_threatened and len(tiles_of(position.table)) >= THREAT_TABLE)


def _open(position: Position) -> Advice:
    choices = small_openings(position.rack, position.rules)
    if not choices:  # with no initial meld to make, the first tiles may go onto the table
        return _play(hint(position), "Play: it counts as your initial meld.")
    laid = min(choices, key=lambda melds: (tiles_of(melds).count(JOKER), len(tiles_of(melds))))
    tiles = tiles_of(laid)
    move = position.in_steps(Move(sorted_tiles(tiles), position.melds + laid))
    joker = " and your joker" * (JOKER in without(position.rack, tiles))
    return _play(
        move,
        f"Open with just {counted(len(tiles), 'tile')}: that lets you use the table from now on, "
        f"and keeps the rest of your rack{joker} out of the others' reach.",
    )


def _hold(position: Position, most: Move) -> Advice:
    stuck = sorted_tiles(without(position.rack, most.played))
    held = "your joker" if JOKER in most.played else "your tiles"
    blocking = tiles_in_words(stuck) if len(stuck) <= 3 else counted(len(stuck), "tile")
    return Advice(
        f"Draw, and hold {held} back: you could play {len(most.played)}, but that would open up "
        f"the table for the others and still leave you with {blocking}.",
        most.played,
    )


def _in_discard_game(position: Position, rack_sizes: Sequence[int], pool: int) -> Advice:
    threat = THREAT_RACK_WITH_DISCARDS[position.rules.variant]
    is_ending = pool <= len(rack_sizes) + 1 or any(size <= threat for size in rack_sizes)
    move = hint(position, Goal.POINTS if is_ending else Goal.TILES)
    if move.win:
        return _play(move, "Go out: you can meld all but the tile that you discard.")
    if move.discard is None:
        return Advice("There are no tiles on your rack.")
    discard = f"discard {move.discard.words}, the tile least likely to make a meld"
    if not move.played:
        return Advice(f"Nothing melds: {discard}.", (move.discard,), move)
    if is_ending or not position.opening:
        why = "the round may soon end" if is_ending else "you have begun to meld"
        return _play(move, f"Meld {counted(len(move.played), 'tile')}, as {why}, and {discard}.")
    bonus = " and a Foot scores double" * position.rules.low_score_wins
    step = replace(move.steps[-1], table=position.table)
    return Advice(
        f"Hold your melds back, as nobody can add to them{bonus}, and {discard}.",
        (move.discard,),
        Hint((), position.table, (step,), move.discard),
    )


def _play(move: Hint, reason: str) -> Advice:
    return Advice(reason, move.played, move)
