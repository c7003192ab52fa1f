"""A table that the players have left alone for long enough to be believed."""

from dataclasses import dataclass

from engine.tiles import Row, Table, from_either_end
from vision.live.corrections import Pin
from vision.reading import Reading

NOTHING = Reading(0, 0, (), (), is_rack=True)


@dataclass(frozen=True, eq=False)
class Settled:
    time: float  # of the frame at which it was decided
    reading: Reading  # the playing area, with tiles that are covered where they were last seen
    discards: Row = ()  # the oldest first
    added: Row = ()  # since the settled table before
    removed: Row = ()
    ids: tuple[int, ...] = ()  # of `reading.tiles`; kept while a tile stays put, never reused
    pins: tuple[Pin, ...] = ()  # all the corrections that stand
    handled: int = 0  # the number of the last request that a feed had applied before this
    outside: Row = ()  # still tracked, but left out for lying outside the marked areas
    aside: Reading = NOTHING  # those tiles and the ones on racks: face up, but not in play
    aside_ids: tuple[int, ...] = ()
    covered: frozenset[int] = frozenset()  # the ids of tiles that are only taken to be there

    @property
    def table(self) -> Table:
        return self.reading.table


def same_table(one: Table, other: Table) -> bool:
    """Whether the rows are the same, in whatever order and read from either end."""
    return from_either_end(one) == from_either_end(other)
