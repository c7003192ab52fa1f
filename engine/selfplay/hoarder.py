"""A player who holds every tile back until they all go at once.

It beats anyone who lays all they can, as a small table starves them. It is no advice for people:
its last move is too long to make, and a table of hoarders runs the pool out.
"""

from engine.hints import Goal, Hint, Position, hint
from engine.hints.simplest import least_opening
from engine.rules import Variant
from engine.tiles import tiles_of

# Set by self-play. A short rack is a threat only once the table is big enough to take most tiles.
THREAT_RACK = 1  # tiles
THREAT_TABLE = 45  # tiles
# In the International game, the bonus for going out at once is worth a greater risk.
THREAT_RACK_WITH_DISCARDS = {Variant.AMERICAN: 2, Variant.INTERNATIONAL: 1}


def hoarder(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    if position.rules.has_discards:
        return _in_discard_game(position, rack_sizes, pool)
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


def _in_discard_game(position: Position, rack_sizes: tuple[int, ...], pool: int) -> Hint:
    threat = THREAT_RACK_WITH_DISCARDS[position.rules.variant]
    is_ending = pool <= len(rack_sizes) + 1 or min(rack_sizes) <= threat
    move = hint(position, Goal.POINTS if is_ending else Goal.TILES)
    if move.win or is_ending or not position.opening:
        return move
    return Hint((), position.table, discard=move.discard)
