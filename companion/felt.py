"""Where rows lie on the felt and tiles on the rack: on grids, as large as their room allows.

A row stays where it lay, or where it was dropped, for as long as there is room for it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil
from typing import NamedTuple

from companion.board import OpenRow
from engine.game.provenance import Known

LINE_PITCH = 1.62  # cell widths from one line to the next
CROWDED = 34  # pixels of a cell's width; rather than shrink further, the rows are packed anew
SMALLEST = 26  # pixels of a cell's width; rather than shrink further, the felt grows and scrolls
SMALLEST_SLOT = 31  # pixels; rather than shrink further, the rack gains a line
NEW_ROW_LENGTH = 3  # cells
ROOM_TO_GROW = 2  # cells left free on a line, so that adding to a row moves no other away
REACH = 0.9  # cells before a row, within which a dropped tile joins it


class Cell(NamedTuple):
    line: int
    column: int


@dataclass(frozen=True, slots=True)
class Grid:
    pitch: float  # pixels from one column to the next
    columns: int
    lines: int

    @property
    def line_height(self) -> float:
        return self.pitch * LINE_PITCH

    def corner(self, cell: Cell) -> tuple[float, float]:
        return cell.column * self.pitch, cell.line * self.line_height

    def line_at(self, y: float) -> int:
        return min(max(int(y // self.line_height), 0), self.lines - 1)

    def column_at(self, x: float) -> float:
        return min(max(x / self.pitch, 0), self.columns - 0.01)


@dataclass(frozen=True, slots=True)
class Spread:
    """Each row has a free cell after it, for adding to it."""

    grid: Grid
    rows: tuple[OpenRow, ...]
    starts: tuple[Cell, ...]
    new_row: Cell  # the start of some room that is kept clear

    @property
    def cells(self) -> dict[Known, Cell]:
        return {
            each: Cell(line, column + at)
            for row, (line, column) in zip(self.rows, self.starts, strict=True)
            for at, each in enumerate(row)
            if isinstance(each, Known)
        }

    def start_at(self, cell: Cell) -> Cell:
        """Of a row that is begun there."""
        line, column = self.new_row
        is_kept_clear = cell.line == line and 0 <= cell.column - column < NEW_ROW_LENGTH
        return self.new_row if is_kept_clear else cell

    def row_at(self, line: int, column: float) -> int | None:
        """The row that a tile joins, if it is dropped with its middle there."""
        near = [
            index
            for index, (row, start) in enumerate(zip(self.rows, self.starts, strict=True))
            if start.line == line and -REACH < column - start.column < len(row) + 1
        ]
        return min(near, key=lambda index: self.starts[index].column, default=None)


def spread(
    rows: tuple[OpenRow, ...], lay: Mapping[Known, Cell], room: tuple[float, float], largest: float
) -> Spread:
    """`lay` has the cells that tiles would like to keep. `room` and `largest` are in pixels."""
    wishes = [_start_of(row, lay) for row in rows]
    grids = _grids(room, largest, max([NEW_ROW_LENGTH, *map(len, rows)]) + 1)
    while True:
        grid = next(grids)
        fitted = _fitted(rows, wishes, grid, ROOM_TO_GROW)
        if not fitted and grid.pitch < CROWDED:
            fitted = _fitted(rows, [None] * len(rows), grid, 0)
        if fitted:
            return fitted


def rack_grid(slots: int, width: float, largest: float) -> Grid:
    """With at least so many slots: on two lines at most, until they would be too small."""
    fewest = ceil(width / largest)
    lines = 1 if slots <= fewest else max(2, ceil(slots / (width // SMALLEST_SLOT)))
    columns = max(fewest, ceil(slots / lines))
    return Grid(width / columns, columns, lines)


def _start_of(row: OpenRow, lay: Mapping[Known, Cell]) -> Cell | None:
    for at, each in enumerate(row):
        if isinstance(each, Known) and each in lay:
            return Cell(lay[each].line, lay[each].column - at)
    return None


def _grids(room: tuple[float, float], largest: float, longest: int) -> Iterator[Grid]:
    """Ever finer, and then ever taller."""
    width, height = room
    for columns in count(max(longest, ceil(round(width / largest, 3)))):
        pitch = width / columns
        lines = max(int(height // (pitch * LINE_PITCH)), 1)
        yield Grid(pitch, columns, lines)
        if width / (columns + 1) < SMALLEST:
            break
    yield from (Grid(pitch, columns, more) for more in count(lines + 1))


def _fitted(
    rows: tuple[OpenRow, ...], wishes: Sequence[Cell | None], grid: Grid, spare: int
) -> Spread | None:
    """A row with no wish goes on the first line that is then left so many cells to `spare`."""
    lengths, wishes = [length + 1 for length in (*map(len, rows), NEW_ROW_LENGTH)], [*wishes, None]
    lines: list[list[int]] = [[] for _ in range(grid.lines)]
    for index in sorted(range(len(lengths)), key=lambda index: wishes[index] is None):
        left = [grid.columns - sum(lengths[each] for each in (*line, index)) for line in lines]
        roomy = [number for number, cells in enumerate(left) if cells >= 0]
        if not roomy:
            return None
        if wish := wishes[index]:
            roomy.sort(key=lambda number: abs(number - wish.line))
        elif index == len(rows):
            roomy.sort(key=lambda number: _end_of(lines[number], lengths, wishes))
        else:
            roomy.sort(key=lambda number: left[number] < spare and bool(lines[number]))
        lines[roomy[0]].append(index)
    starts = {
        index: Cell(number, column)
        for number, line in enumerate(lines)
        for index, column in _side_by_side(line, lengths, wishes, grid.columns).items()
    }
    return Spread(grid, rows, tuple(starts[index] for index in range(len(rows))), starts[len(rows)])


def _end_of(line: list[int], lengths: list[int], wishes: Sequence[Cell | None]) -> int:
    """The column up to which its rows would like to reach."""
    ends = (wish.column + lengths[index] for index in line if (wish := wishes[index]))
    return max([sum(lengths[index] for index in line), *ends])


def _side_by_side(
    line: list[int], lengths: list[int], wishes: Sequence[Cell | None], columns: int
) -> dict[int, int]:
    """Each row's column, pushed aside as little as it takes. With no wishes they are centred."""
    wished = {index: wish.column for index in line if (wish := wishes[index])}
    order = sorted(line, key=lambda index: wished.get(index, columns))
    free = 0 if wished else (columns - sum(lengths[index] for index in line) + 1) // 2
    starts = {}
    for index in order:
        starts[index] = max(free, wished.get(index, 0))
        free = starts[index] + lengths[index]
    end = columns
    for index in reversed(order):
        starts[index] = end = min(starts[index], end - lengths[index])
    return starts
