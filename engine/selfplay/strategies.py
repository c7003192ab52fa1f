"""Ways to play, by name."""

from engine.coach import advise
from engine.hints import Goal, Hint, Position, hint
from engine.hints.position import ByTurn
from engine.hints.rungs import simplest_part
from engine.hints.simplest import least_opening, plain_moves
from engine.referee import Win
from engine.selfplay.rounds import Strategy
from engine.tiles import tiles_of
from engine.variants.turns import DiscardTurn

# When the hoarder lets go, as set by self-play. A short rack is a threat only once the table is
# big enough to take most tiles.
THREAT_RACK = 1  # tiles
THREAT_TABLE = 45  # tiles
THREAT_RACK_WITHOUT_BONUS = 2  # in a discard game that pays nothing for going out at once


def most_tiles(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    return hint(position, quick=True)


def most_points(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    return hint(position, Goal.POINTS, quick=True)


def simplest(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    return simplest_part(position)


@ByTurn
def beginner(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    """One meld or one tile a turn, and never a rearrangement."""
    move = next(plain_moves(position), None)
    return position.in_steps(move) if move else Hint((), position.table)


def coach(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    return advise(position, rack_sizes, pool).hint or Hint((), position.table)


@ByTurn
def hoarder(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    """Holds every tile back until they all go at once.

    It beats anyone who lays all they can, as a small table starves them. It is no advice for
    people: its last move is too long to make, and a table of hoarders runs the pool out.
    """
    playable = len(position.solve().played)
    if playable in (0, len(position.rack)):
        return hint(position, quick=True)
    is_threatened = min(rack_sizes) <= THREAT_RACK and len(tiles_of(position.table)) >= THREAT_TABLE
    if is_threatened or not pool:
        return hint(position, Goal.POINTS, quick=True)
    if not position.opening:
        return Hint((), position.table)
    opening = least_opening(position)
    return position.in_steps(opening, quick=True) if opening else hint(position, quick=True)


def _hoarder_with_discards(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    threat = THREAT_RACK if Win.FOOT in position.rules.scoring.wins else THREAT_RACK_WITHOUT_BONUS
    is_ending = pool <= len(rack_sizes) + 1 or min(rack_sizes) <= threat
    move = hint(position, Goal.POINTS if is_ending else Goal.TILES)
    if move.win or is_ending or not position.opening:
        return move
    return Hint((), position.table, discard=move.discard)


beginner.register(DiscardTurn, simplest)
hoarder.register(DiscardTurn, _hoarder_with_discards)

STRATEGIES: dict[str, Strategy] = {
    "coach": coach,
    "most-tiles": most_tiles,
    "most-points": most_points,
    "simplest": simplest,
    "beginner": beginner,
    "hoarder": hoarder,
}
