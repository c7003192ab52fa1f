"""How likely it is that another player goes out before one's next turn.

In self-play that follows the size of the table far more than the size of a rack: with 55 tiles
down, a rack of seven goes out one turn in twelve, and with 25 down even a single tile seldom does.
"""

from collections.abc import Sequence
from math import exp, prod

# A logistic curve in tiles on the table, fitted to players who lay all that they can.
EVEN_CHANCE = 80  # tiles, for a long rack
SPREAD = 9  # tiles, in which the odds grow by a factor of e
LAST_TILE = 24  # tiles fewer for a rack of one; half as many for a rack of two, and so on


def danger(table_size: int, rack_sizes: Sequence[int]) -> float:
    odds = (
        exp((table_size + LAST_TILE / max(size, 1) - EVEN_CHANCE) / SPREAD) for size in rack_sizes
    )
    return 1 - prod(1 / (1 + each) for each in odds)
