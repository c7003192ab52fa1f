"""What a strong player would do, and why.

Tiles on a rack can be combined with the whole table, but only by their owner; tiles on the table
help everybody. So the coach opens with as little as it can, and then holds tiles back until they
all go at once, unless the round is about to end.
"""

from collections.abc import Sequence
from itertools import islice

from engine.hints import Advice, Goal, Hint, Position, hint
from engine.openings import openings
from engine.scores import rack_value
from engine.solver import Move
from engine.tiles import JOKER, sorted_tiles, tiles_of, without
from engine.words import counted, tiles_in_words

# Set by self-play. A short rack is a threat only once the table is big enough to take most tiles.
THREAT_RACK = 1  # tiles
THREAT_TABLE = 45  # tiles
OPENINGS_COMPARED = 200


def advise(position: Position, rack_sizes: Sequence[int], pool: int) -> Advice:
    """Advice from what the player can know: also the others' rack sizes and the pool's count.

    Its `hint` is None if the player should draw, or pass.
    """
    return choose(position, rack_sizes, pool, quick=False)


def choose(position: Position, rack_sizes: Sequence[int], pool: int, *, quick: bool) -> Advice:
    if position.rules.has_discards:
        return _in_discard_game(position, _is_ending(position, rack_sizes, pool))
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
    is_threatened = min(rack_sizes, default=THREAT_RACK + 1) <= THREAT_RACK
    return not pool or (is_threatened and len(tiles_of(position.table)) >= THREAT_TABLE)


def _open(position: Position) -> Advice:
    found = openings(position.rack, max(position.rules.initial_meld, 1))
    choices = [(tiles_of(laid), laid) for laid in islice(found, OPENINGS_COMPARED)]
    if not choices:  # with no initial meld to make, the first tiles may go onto the table
        return _play(hint(position), "Play: it counts as your initial meld.")
    tiles, laid = min(choices, key=lambda choice: (choice[0].count(JOKER), len(choice[0])))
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


def _in_discard_game(position: Position, is_ending: bool) -> Advice:
    move = hint(position, Goal.POINTS if is_ending else Goal.TILES)
    if move.win:
        return _play(move, "Go out: you can meld all but the tile that you discard.")
    if move.discard is None:
        return Advice("There are no tiles on your rack.")
    why = f"discard {move.discard.words}, the tile least likely to make a meld"
    if move.played:
        return _play(move, f"Meld {counted(len(move.played), 'tile')}, and {why}.")
    return Advice(f"Nothing melds: {why}.", (move.discard,), move)


def _play(move: Hint, reason: str) -> Advice:
    return Advice(reason, move.played, move)
