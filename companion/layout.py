"""Rows of tiles as a screen shows them, and the corrections that a finger can make."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Self

from engine.game.provenance import identified, retold
from engine.melds import CLASSIC, Melds
from engine.tiles import Row, Table, Tile

if TYPE_CHECKING:
    from vision.reading import Reading

Outline = tuple[tuple[float, float], ...]  # corners, as shares of a picture's width and height


class Place(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True, slots=True)
class LaidTile:
    """One tile, with what the camera knows about it if the camera saw it."""

    tile: Tile
    unsure: bool = False
    alternatives: Row = ()  # the likeliest first
    outline: Outline = ()
    id: int | None = None  # the tracker's for it, or its index in a photo's reading


@dataclass(frozen=True, slots=True)
class Layout:
    """A table or a rack. Every correction gives a new layout, which has no empty rows."""

    rows: tuple[tuple[LaidTile, ...], ...] = ()

    @classmethod
    def of(cls, table: Iterable[Iterable[Tile]]) -> Self:
        return cls._from_rows([LaidTile(tile) for tile in row] for row in table)

    @classmethod
    def seen_in(cls, reading: "Reading", ids: Sequence[int] = ()) -> Self:
        def laid(index: int) -> LaidTile:
            seen = reading.tiles[index]
            outline = tuple(
                (x / reading.width, y / reading.height) for x, y in seen.corners.tolist()
            )
            return LaidTile(
                seen.tile, seen.unsure, seen.alternatives, outline, ids[index] if ids else index
            )

        return cls._from_rows(map(laid, row) for row in reading.rows)

    @classmethod
    def _from_rows(cls, rows: Iterable[Iterable[LaidTile]]) -> Self:
        return cls(tuple(row for row in map(tuple, rows) if row))

    @property
    def table(self) -> Table:
        return tuple(tuple(each.tile for each in row) for row in self.rows)

    @property
    def tiles(self) -> Row:
        return tuple(each.tile for row in self.rows for each in row)

    @property
    def unsure(self) -> tuple[Place, ...]:
        return tuple(place for place, each in self if each.unsure)

    def __iter__(self) -> Iterator[tuple[Place, LaidTile]]:
        for row, tiles in enumerate(self.rows):
            for column, each in enumerate(tiles):
                yield Place(row, column), each

    def __getitem__(self, place: Place) -> LaidTile:
        return self.rows[place.row][place.column]

    def rising(self) -> Self:
        """With each row that falls read from its other end, as its player sees it."""

        def falls(row: tuple[LaidTile, ...]) -> bool:
            numbers = [each.tile.number for each in row if not each.tile.is_joker]
            return len(set(numbers)) > 1 and numbers == sorted(numbers, reverse=True)

        return self._from_rows(row[::-1] if falls(row) else row for row in self.rows)

    def place_like(self, table: Table, place: Place) -> Place | None:
        """Where a tile of another table lies here, if its row does, read from either end."""
        row = table[place.row]
        twins = [index for index, other in enumerate(self.table) if row in (other, other[::-1])]
        if not twins:
            return None
        index = twins[min(table[: place.row].count(row), len(twins) - 1)]
        same_way = self.table[index] == row
        return Place(index, place.column if same_way else len(row) - 1 - place.column)

    def retold(self, table: Table) -> Self:
        """As that table, each tile keeping what the camera knew of the one that it stands for."""
        if table == self.table:
            return self
        ids, old = count(), dict(enumerate(laid for _, laid in self))

        def laid(index: int, tile: Tile) -> LaidTile:
            was = old.get(index, LaidTile(tile))
            return was if was.tile is tile else replace(was, tile=tile, unsure=False)

        rows = retold(identified(self.table, ids), table, ids)
        return self._from_rows([laid(*known) for known in row] for row in rows)

    def corrected(self, place: Place, tile: Tile) -> Self:
        rows = self._lists()
        rows[place.row][place.column] = replace(self[place], tile=tile, unsure=False)
        return self._from_rows(rows)

    def without(self, place: Place) -> Self:
        rows = self._lists()
        del rows[place.row][place.column]
        return self._from_rows(rows)

    def without_row(self, row: int) -> Self:
        return self._from_rows(self.rows[:row] + self.rows[row + 1 :])

    def inserted(self, place: Place, tile: Tile) -> Self:
        """With a tile put in before the place. The row after the last is a new one."""
        rows = self._lists()
        rows[place.row].insert(place.column, LaidTile(tile))
        return self._from_rows(rows)

    def moved(self, source: Place, target: Place) -> Self:
        """With a tile moved to just before the target. The row after the last is a new one."""
        rows = self._lists()
        each = rows[source.row].pop(source.column)
        closed_up = source.row == target.row and source.column < target.column
        rows[target.row].insert(target.column - closed_up, each)
        return self._from_rows(rows)

    def moved_to_row(self, source: Place, row: int, melds: Melds = CLASSIC) -> Self:
        """With a tile moved to where it suits another row best."""
        column = best_column(self.table[row], self[source].tile, melds)
        return self.moved(source, Place(row, column))

    def split(self, place: Place) -> Self:
        """With a new row that starts at the place."""
        rows, row = self._lists(), self.rows[place.row]
        rows[place.row : place.row + 1] = [list(row[: place.column]), list(row[place.column :])]
        return self._from_rows(rows)

    def joined(self, first: int, second: int) -> Self:
        """With two rows made one, the lower numbers first."""
        rows = self._lists()
        both = sorted(
            (rows[first], rows[second]), key=lambda row: max(each.tile.number for each in row)
        )
        rows[first], rows[second] = both[0] + both[1], []
        return self._from_rows(rows)

    def _lists(self) -> list[list[LaidTile]]:
        return [*map(list, self.rows), []]


def best_column(row: Row, tile: Tile, melds: Melds = CLASSIC) -> int:
    """Where in the row the tile makes a meld as it lies, or else where its number belongs."""

    def misfit(column: int) -> tuple[bool, int]:
        laid = (*row[:column], tile, *row[column:])
        lower = sum(tile.is_joker or other.number <= tile.number for other in row)
        return not melds.is_meld(laid) or melds.is_out_of_order(laid), abs(column - lower)

    return min(range(len(row) + 1), key=misfit)
