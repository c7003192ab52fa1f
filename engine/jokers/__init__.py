"""The joker rules, as duties that the table before a turn lays on the table after it.

Copies of a tile look alike, so a row after the turn can be traced back in several ways, and the
player gets the one that makes the turn legal. The referee searches those ways for one that meets
every duty; the solver builds its tables out of them.
"""

from engine.jokers.duties import (
    RACK,
    Claims,
    Duty,
    JokerDuties,
    TableJoker,
    Way,
    duties_of,
    joker_meanings,
    ways_to_read,
)
from engine.jokers.tracing import RACK_TILES_NEEDED, ways_to_trace

__all__ = [
    "RACK",
    "RACK_TILES_NEEDED",
    "Claims",
    "Duty",
    "JokerDuties",
    "TableJoker",
    "Way",
    "duties_of",
    "joker_meanings",
    "ways_to_read",
    "ways_to_trace",
]
