"""A table that the players have left alone for long enough to be believed."""

from collections import Counter
from dataclasses import dataclass

from engine.tiles import Row, Table
from vision.reading import Reading


@dataclass(frozen=True, eq=False)
class Settled:
    time: float  # of the frame at which it was decided
    reading: Reading  # the playing area, with tiles that are covered where they were last seen
    discards: Row = ()  # the oldest first
    added: Row = ()  # since the settled table before
    removed: Row = ()
    by_hand: bool = False  # a player's correction changed it, not a move

    @property
    def table(self) -> Table:
        return self.reading.table


def same_table(one: Table, other: Table) -> bool:
    """Whether the rows are the same, in whatever order and read from either end."""
    return Counter(map(_either_way, one)) == Counter(map(_either_way, other))


def _either_way(row: Row) -> frozenset[Row]:
    return frozenset((row, row[::-1]))
