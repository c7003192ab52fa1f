"""Which tile of one table becomes which tile of another."""

from dataclasses import dataclass, field

from engine.melds import in_order, is_out_of_order, readings
from engine.steps.step import Place
from engine.tiles import JOKER, Row, Table, Tile

SMALLEST_BASE = 2  # tiles; a lone tile is carried to its new row, not built on


@dataclass(eq=False, slots=True)
class Piece:
    """One real tile, on its way."""

    tile: Tile
    origin: Place | None  # None on the rack
    target: "Target | None" = None  # None if it goes back to the rack
    place: int = 0  # in the target


Line = list[Piece]  # a row as it lies part of the way through


@dataclass(eq=False, slots=True)
class Target:
    """A row to be built."""

    tiles: Row
    unfilled: list[Tile | None]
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

    @property
    def is_group(self) -> bool:
        melds = readings(self.tiles)
        return bool(melds) and not any(meld.is_run for meld in melds)


def trace(table: Table, goal: Table) -> tuple[list[Line], list[Target]]:
    """The table's rows as pieces, and the rows of the goal that are not among them yet."""
    lines = [_line(index, row) for index, row in enumerate(table)]
    waiting: dict[Row, list[Line]] = {}
    for line in lines:
        waiting.setdefault(row_of(line), []).append(line)
    targets = []
    for row in map(_rising, goal):
        target = Target(row, list(row))
        if waiting.get(row):
            for piece in waiting[row].pop(0):
                piece.target = target
        else:
            targets.append(target)
    _share_out([line for line in lines if line[0].target is None], targets)
    for target in targets:
        target.take_from([Piece(tile, None) for tile in target.unfilled if tile])
    return lines, targets


def row_of(line: Line) -> Row:
    return tuple([piece.tile for piece in line])


def _share_out(lines: list[Line], targets: list[Target]) -> None:
    """Give the targets the table's tiles, the biggest shares first."""
    offers: list[tuple[tuple[int, ...], int, Line, Target]] = []
    for line in lines:
        tiles = {piece.tile for piece in line}
        for target in targets:
            if shared := tiles.intersection(target.tiles):
                rank = len(shared) < len(tiles), -len(shared), JOKER in shared, len(target.tiles)
                offers.append((rank, len(offers), line, target))
    heirs: dict[int, list[Line]] = {}
    for _, _, line, target in sorted(offers):
        taken = target.take_from(line)
        if not target.base and len(taken) >= min(SMALLEST_BASE, len(line)):
            bases = heirs.setdefault(id(line), [])
            if all(_lie_apart(line, taken, base) for base in bases):
                target.base = taken
                bases.append(taken)


def _lie_apart(line: Line, one: Line, other: Line) -> bool:
    return line.index(one[-1]) < line.index(other[0]) or line.index(other[-1]) < line.index(one[0])


def _line(index: int, row: Row) -> Line:
    line = [Piece(tile, (index, place)) for place, tile in enumerate(row)]
    return line if _rising(row) == row else line[::-1]


def _rising(row: Row) -> Row:
    ordered = in_order(row)
    return row if ordered == row or is_out_of_order(row) else ordered
