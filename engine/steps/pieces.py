"""Which tile of one table becomes which tile of another."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.melds import Melds
from engine.steps.step import RACK, Place
from engine.tiles import JOKER, MIRROR, Row, Table, Tile

SMALLEST_BASE = 2  # tiles; a lone one, or a pair in a jumble, is carried to its new row

Offer = tuple[int, int]  # a row of the table gives tiles to a row of the goal


@dataclass(eq=False, slots=True)
class Piece:
    """One real tile, on its way."""

    tile: Tile
    origin: Place
    target: "Target | None" = None  # None if it goes back to the rack, or its row stays as it is
    place: int = 0  # in the target

    @property
    def is_own(self) -> bool:
        """Whether it started on the player's rack."""
        return self.origin[0] == RACK


Line = list[Piece]  # a row as it lies part of the way through; it is replaced, never changed


@dataclass(eq=False, slots=True)
class Target:
    """A row to be built."""

    tiles: Row
    unfilled: list[Tile | None]
    is_group: bool  # so its tiles may lie in any order
    pieces: Line = field(default_factory=list)
    base: Line = field(default_factory=list)  # those that lie together already, and stay put

    def take_from(self, line: Line) -> Line:
        taken = []
        for piece in line:
            if piece.target is None and piece.tile in self.unfilled:
                piece.target, piece.place = self, self.unfilled.index(piece.tile)
                self.unfilled[piece.place] = None
                taken.append(piece)
        self.pieces += taken
        return taken


class Tracing:
    """The table's rows as pieces, and the rows of the goal that are not among them yet.

    Look-alike tiles leave a choice. Rows give their biggest shares first, but `favoured` offers go
    before all others, and `thwarted` are those that then came too late for some of their tiles.
    """

    def __init__(
        self, table: Table, goal: Table, melds: Melds, favoured: Sequence[Offer] = ()
    ) -> None:
        self.melds = melds
        self.lines = [self._line(index, row) for index, row in enumerate(table) if row]
        self.thwarted: list[Offer] = []
        waiting: dict[Row, list[Line]] = {}
        for line in self.lines:
            waiting.setdefault(row_of(line), []).append(line)
        rows = []
        for row in filter(None, goal):
            if waiting.get(row := self._rising(row)):
                waiting[row].pop(0)
            else:
                rows.append(row)
        self.targets = [
            Target(row, list(row), self._is_group(row)) for row in sorted(rows, key=_faces)
        ]
        left = {id(line) for lines in waiting.values() for line in lines}
        self.changing = [line for line in self.lines if id(line) in left]
        self._share_out(self.changing, favoured)
        own = [(target, tile) for target in self.targets for tile in target.unfilled if tile]
        for place, (target, tile) in enumerate(own):
            target.take_from([Piece(tile, (RACK, place))])

    def _share_out(self, lines: list[Line], favoured: Sequence[Offer]) -> None:
        offers = []
        for row, line in enumerate(lines):
            tiles = {piece.tile for piece in line}
            for index, target in enumerate(self.targets):
                if shared := tiles.intersection(target.tiles):
                    rank = len(shared) < len(tiles), -len(shared), JOKER in shared
                    offer = row, index
                    offers.append((offer not in favoured, rank, len(target.tiles), offer))
        bases: list[list[Line]] = [[] for _ in lines]
        for _, (_, less_shared, _), _, (row, index) in sorted(offers):
            line, target = lines[row], self.targets[index]
            taken = target.take_from(line)
            if len(taken) < -less_shared:
                self.thwarted.append((row, index))
            is_jumble = len(taken) < len(line) and not self.melds.is_meld(row_of(line))
            can_be_base = not target.base and len(taken) >= SMALLEST_BASE + is_jumble
            if can_be_base and all(_lie_apart(line, taken, base) for base in bases[row]):
                target.base = taken
                bases[row].append(taken)

    def _line(self, index: int, row: Row) -> Line:
        line = [Piece(tile, (index, place)) for place, tile in enumerate(row)]
        return line if self._rising(row) == row else line[::-1]

    def _rising(self, row: Row) -> Row:
        ordered = self.melds.in_order(row)
        return row if ordered == row or self.melds.is_out_of_order(row) else ordered

    def _is_group(self, row: Row) -> bool:
        readings = self.melds.readings(row)
        return bool(readings) and MIRROR not in row and not any(m.is_run for m in readings)


def row_of(line: Line) -> Row:
    return tuple([piece.tile for piece in line])


def _faces(row: Row) -> list[int]:
    return sorted([tile.face for tile in row])


def _lie_apart(line: Line, one: Line, other: Line) -> bool:
    return line.index(one[-1]) < line.index(other[0]) or line.index(other[-1]) < line.index(one[0])
