"""Ways to play, by name."""

from engine.coach import advise
from engine.hints import Goal, Hint, Position, hint
from engine.hints.discard_game import simplest_discard_hint
from engine.hints.simplest import plain_moves, simplest_hint
from engine.selfplay.hoarder import hoarder
from engine.selfplay.rounds import Strategy


def most_tiles(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    return hint(position, quick=True)


def most_points(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    return hint(position, Goal.POINTS, quick=True)


def simplest(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    if position.rules.has_discards:
        return simplest_discard_hint(position)
    return simplest_hint(position)


def beginner(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    """One meld or one tile a turn, and never a rearrangement."""
    if position.rules.has_discards:
        return simplest_discard_hint(position)
    move = next(plain_moves(position), None)
    return position.in_steps(move) if move else Hint((), position.table)


def coach(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    return advise(position, rack_sizes, pool).hint or Hint((), position.table)


STRATEGIES: dict[str, Strategy] = {
    "coach": coach,
    "most-tiles": most_tiles,
    "most-points": most_points,
    "simplest": simplest,
    "beginner": beginner,
    "hoarder": hoarder,
}
