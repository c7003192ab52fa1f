"""A puzzle's table and rack, with tiles moved about by touch."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import groupby

from companion.layout import Place, best_column
from engine.melds import CLASSIC, Melds
from engine.steps import RACK
from engine.tiles import Row, Table, sorted_tiles


@dataclass(frozen=True, slots=True)
class Board:
    table: Table
    rack: Row
    melds: Melds = CLASSIC

    def moved(self, picked: Collection[Place], target: int) -> "Board":
        """With the picked tiles put on a row, on the rack, or after the last row on a new one."""
        rows = dict(enumerate((*self.table, ()))) | {RACK: self.rack}
        lifted = sorted_tiles(rows[row][column] for row, column in picked)
        table: list[Row] = []
        for index, row in rows.items():
            kept = [Place(index, column) not in picked for column in range(len(row))]
            rest = tuple(tile for tile, stays in zip(row, kept, strict=True) if stays)
            if index == RACK:
                rack = sorted_tiles(rest + lifted) if target == RACK else rest
            elif index == target:
                table.append(_with(rest, lifted, self.melds))
            else:
                table += (
                    [rest] if self.melds.is_meld(rest) or _is_group(row) else _pieces(row, kept)
                )
        return Board(tuple(filter(None, table)), rack, self.melds)


def _with(row: Row, tiles: Row, melds: Melds) -> Row:
    for tile in tiles:
        column = best_column(row, tile, melds)
        row = (*row[:column], tile, *row[column:])
    return melds.arranged(row)


def _is_group(row: Row) -> bool:
    return len({tile.number for tile in row if not tile.is_joker}) == 1


def _pieces(row: Row, kept: list[bool]) -> list[Row]:
    """A run falls apart where tiles are lifted out of it."""
    stretches = groupby(zip(row, kept, strict=True), key=lambda pair: pair[1])
    return [tuple(tile for tile, _ in stretch) for stays, stretch in stretches if stays]
