"""A player's hand on a board: what it holds, where it points, and the moves it can take back.

A drag, a tap and a key all end in `put`, at a point of the felt or of the rack.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from companion.board import Board, Gap, faces
from companion.felt import NEW_ROW_LENGTH, Cell, Grid, Spread, rack_grid, spread
from engine.errors import BadInput
from engine.game.provenance import Known, KnownRow
from engine.messages import Message, phrase
from engine.tiles import Row, Table, sorted_tiles
from engine.words import row_in_words


class Point(NamedTuple):
    on_rack: bool
    line: int
    column: float  # cells from the left

    @property
    def cell(self) -> Cell:
        return Cell(self.line, int(self.column))


BELOW = Point(True, 1000, 0)  # the rack, where the main button is


class Kind(Enum):
    TILE = auto()
    GAP = auto()
    ROW_END = auto()
    NEW_ROW = auto()
    SLOT = auto()  # an empty one of the rack


@dataclass(frozen=True, slots=True)
class Spot:
    """What can be tapped, or reached with the arrow keys."""

    kind: Kind
    on_rack: bool
    cell: Cell
    name: str
    tile: Known | None = None

    @property
    def length(self) -> int:
        return NEW_ROW_LENGTH if self.kind is Kind.NEW_ROW else 1

    @property
    def point(self) -> Point:
        return Point(self.on_rack, self.cell.line, self.cell.column + 0.5)


class Room(NamedTuple):
    """In pixels."""

    width: float
    felt_height: float
    largest: float  # of a cell's width


class Hand:
    def __init__(self, board: Board) -> None:
        self.board = self.start = board
        self.picked: list[Known] = []
        self.cursor: Point | None = None  # of the keyboard, once that is used
        self._room = Room(360, 240, 44)
        self._largest = self._room.largest  # tiles that have had to shrink don't grow again
        self._lay: dict[Known, Cell] = {}
        self._earlier: list[tuple[Board, dict[Known, Cell]]] = []

    @property
    def is_changed(self) -> bool:
        """Tidying the felt or the rack is no change."""
        return _melded(self.board.table) != _melded(self.start.table)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def played(self) -> KnownRow:
        return tuple(each for each in self.start.held if each not in self.board.held)

    @property
    def felt(self) -> Spread:
        width, height, _ = self._room
        return spread(self.board.rows, self._lay, (width, height), self._largest)

    @property
    def rack(self) -> Grid:
        slots = max(len(self.board.rack), len(self.start.held) + 1)
        return rack_grid(slots, self._room.width, self._room.largest)

    def fit(self, room: Room) -> None:
        if room != self._room:
            if room.width != self._room.width:
                self._lay = {}
            self._room, self._largest = room, room.largest

    def spots(self) -> list[Spot]:
        """In reading order, the felt's first."""
        return sorted((*self._felt_spots(), *self._rack_spots()), key=lambda spot: spot.point)

    def pointed_at(self) -> Spot | None:
        """The spot nearest to the keyboard's cursor, which is on none once it is below the rack."""
        cursor = self.cursor
        if cursor is None or cursor == BELOW:
            return None
        return min(self._stops(), key=lambda spot: _distance(spot.point, cursor), default=None)

    def step(self, across: int, down: int) -> None:
        """Move the cursor: across in reading order, or down to the nearest spot of another line."""
        points, spot = [*(spot.point for spot in self._stops()), BELOW], self.pointed_at()
        here = spot.point if spot else BELOW
        if self.cursor is None:
            self.cursor = next(point for point in points if point.on_rack)
        elif across:
            self.cursor = points[(points.index(here) + across) % len(points)]
        else:
            lines = sorted({point[:2] for point in points})
            line = lines[min(max(lines.index(here[:2]) + down, 0), len(lines) - 1)]
            x = here.column * self._pitch(here)
            self.cursor = min(
                (point for point in points if point[:2] == line),
                key=lambda point: abs(point.column * self._pitch(point) - x),
            )

    def pick(self, tile: Known) -> None:
        """Or put it down again."""
        others = [each for each in self.picked if each != tile]
        self.picked = others if tile in self.picked else [*others, tile]

    def let_go(self) -> None:
        self.picked = []

    def drop(self, tile: Known, point: Point) -> None:
        """A dragged tile takes the others along if it was picked up with them."""
        own = next((spot for spot in self.spots() if spot.tile == tile), None)
        if own and (own.on_rack, own.cell) == (point.on_rack, point.cell):
            self.pick(tile)  # a click that slipped
        elif own:
            self.picked = self.picked if tile in self.picked else [tile]
            self.put(point)

    def put(self, point: Point) -> None:
        moved, self.picked = self.picked, []
        if not moved:
            return
        self._settle()
        felt, lay = self.felt, {tile: at for tile, at in self._lay.items() if tile not in moved}
        if point.on_rack:
            if not set(moved) <= set(self.start.held):
                raise BadInput(Message("table-tile", "A tile from the table stays on the table."))
            slot = point.line * self.rack.columns + int(point.column)
            board = self.board.on_rack(moved, slot, self._slots)
        elif (row := felt.row_at(point.line, point.column)) is None:
            board = self.board.on_new_row(moved)
            lay[board.stretches[-1][0]] = felt.start_at(point.cell)
        else:
            board = self.board.on_row(moved, row, point.column - felt.starts[row].column)
        if board.rows != self.board.rows:
            self._earlier.append((self.board, self._lay))
        self.board, self._lay = board, lay

    def undo(self) -> None:
        self._go_back_to(len(self._earlier) - 1)

    def start_again(self) -> None:
        self._go_back_to(0)

    def sort(self) -> None:
        """By colour, or by number if that is how it is sorted already."""
        by_colour = self.board.with_rack_sorted(by_number=False)
        self.board = self.board.with_rack_sorted(by_number=by_colour == self.board)

    def next_turn(self, table: Table, rack: Row) -> None:
        self._settle()
        self.board = self.start = self.board.next_turn(table, rack, self._slots)
        self.picked, self._earlier = [], []

    @property
    def _slots(self) -> int:
        return self.rack.columns * self.rack.lines

    def _stops(self) -> list[Spot]:
        return [spot for spot in self.spots() if spot.tile or self.picked]

    def _pitch(self, point: Point) -> float:
        return (self.rack if point.on_rack else self.felt.grid).pitch

    def _go_back_to(self, move: int) -> None:
        """The rack stays as it has been arranged since."""
        if self._earlier:
            board, self._lay = self._earlier[move]
            del self._earlier[move:]
            self.board, self.picked = board.arranged_as(self.board.rack, self._slots), []

    def _settle(self) -> None:
        """Before a change, so that the rows stay as they lie now."""
        felt = self.felt
        self._lay, self._largest = felt.cells, felt.grid.pitch

    def _felt_spots(self) -> Iterator[Spot]:
        felt = self.felt
        for row, (line, start) in zip(felt.rows, felt.starts, strict=True):
            words = row_in_words(faces(each for each in row if isinstance(each, Known)))
            for column, each in enumerate(row, start):
                if isinstance(each, Gap):
                    name = phrase("Put in the gap of {row}", row=words)
                    yield Spot(Kind.GAP, False, Cell(line, column), name)
                else:
                    yield self._tile_spot(each, Cell(line, column), on_rack=False)
            end = Cell(line, start + len(row))
            yield Spot(Kind.ROW_END, False, end, phrase("Put on {row}", row=words))
        yield Spot(Kind.NEW_ROW, False, felt.new_row, phrase("New row"))

    def _rack_spots(self) -> Iterator[Spot]:
        held, columns = dict(enumerate(self.board.rack)), self.rack.columns
        for slot in range(self._slots):
            cell = Cell(*divmod(slot, columns))
            if tile := held.get(slot):
                yield self._tile_spot(tile, cell, on_rack=True)
            else:
                name = phrase("Put on the rack, place {number}", number=slot + 1)
                yield Spot(Kind.SLOT, True, cell, name)

    def _tile_spot(self, tile: Known, cell: Cell, *, on_rack: bool) -> Spot:
        name = phrase("Your {tile}", tile=tile.tile) if on_rack else tile.tile.words
        if tile in self.picked:
            name = phrase("{tile}, picked up", tile=name)
        return Spot(Kind.TILE, on_rack, cell, name, tile)


def _melded(table: Table) -> Counter[Row]:
    return Counter(map(sorted_tiles, table))


def _distance(point: Point, other: Point) -> tuple[bool, int, float]:
    across = abs(point.column - other.column)
    return point.on_rack != other.on_rack, abs(point.line - other.line), across
