"""A table and a rack whose tiles are moved by hand, one turn's worth of half-made rows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby

from companion.layout import best_column
from engine.game.provenance import Known, KnownRow, KnownTable, followed, identified
from engine.melds import CLASSIC, Melds
from engine.tiles import Row, Table, Tile


@dataclass(frozen=True, slots=True)
class Gap:
    """Where a tile was lifted out of a meld."""

    tile: Tile


OpenRow = tuple[Known | Gap, ...]
Rack = tuple[Known | None, ...]  # slot by slot


@dataclass(frozen=True, slots=True)
class Board:
    """Each tile has an id, by which it is followed as it moves."""

    rows: tuple[OpenRow, ...]
    rack: Rack
    melds: Melds = CLASSIC

    @classmethod
    def of(cls, table: Table, rack: Row, melds: Melds = CLASSIC) -> "Board":
        *rows, held = identified((*table, rack), count())
        return cls(tuple(rows), held, melds)

    @property
    def stretches(self) -> KnownTable:
        """The rows as the referee sees them: a gap parts its row."""
        return tuple(stretch for row in self.rows for stretch in stretches_of(row))

    @property
    def table(self) -> Table:
        return tuple(map(faces, self.stretches))

    @property
    def held(self) -> KnownRow:
        return tuple(filter(None, self.rack))

    def on_new_row(self, moved: Collection[Known]) -> "Board":
        return replace(self, rows=(*self.rows, ())).on_row(moved, len(self.rows), 0)

    def on_row(self, moved: Collection[Known], index: int, at: float) -> "Board":
        """They go `at` so many tiles from the row's left end, unless they fit only elsewhere."""
        rows: list[OpenRow] = []
        for other, row in enumerate(self.rows):
            if other == index:
                rest = tuple(each for each in row if each not in moved)
                at -= sum(each in moved for each in row[: round(at)])
                rows += _joined(rest, sorted(moved, key=_by_colour), at, self.melds)
            else:
                rows.append(_lifted(row, moved, self.melds))
        rack = tuple(None if each in moved else each for each in self.rack)
        return Board(tuple(filter(None, rows)), _trimmed(rack), self.melds)

    def on_rack(self, moved: Sequence[Known], slot: int, slots: int) -> "Board":
        """Tiles in the way shift towards the nearest empty slots, of which a rack has so many."""
        rack = [None if each in moved else each for each in self.rack]
        rack += [None] * (max(slots, len({*self.held, *moved})) - len(rack))
        empty = (at for at, each in enumerate(rack) if each is None)
        taken = sorted(empty, key=lambda at: abs(at - slot - (len(moved) - 1) / 2))[: len(moved)]
        rack = [each for at, each in enumerate(rack) if at not in taken]
        rack[slot:slot] = moved
        rows = (_lifted(row, moved, self.melds) for row in self.rows)
        return Board(tuple(filter(None, rows)), _trimmed(rack), self.melds)

    def with_rack_sorted(self, *, by_number: bool) -> "Board":
        order = _by_number if by_number else _by_colour
        return replace(self, rack=tuple(sorted(self.held, key=order)))

    def arranged_as(self, rack: Rack, slots: int) -> "Board":
        """With its rack's tiles where they are in that one. Any other has its own slot, if free."""
        board = replace(self, rack=_trimmed(each if each in self.held else None for each in rack))
        for slot, each in enumerate(self.rack):
            if each and each not in rack:
                is_free = not any(board.rack[slot : slot + 1])
                board = board.on_rack([each], slot if is_free else len(board.rack), slots)
        return board

    def next_turn(self, table: Table, rack: Row, slots: int) -> "Board":
        """Tiles keep their ids, and the rack its order. One that was drawn comes last."""
        known = [each.id for row in (*self.stretches, self.held) for each in row]
        ids = count(max(known, default=0) + 1)
        (held,) = followed((self.held,), (rack,), ids)
        drawn_first = sorted(held, key=lambda each: each in self.held)
        after = (*[None] * len(self.rack), *drawn_first)
        board = Board(followed(self.stretches, table, ids), after, self.melds)
        return board.arranged_as(self.rack, slots)


def faces(row: Iterable[Known | Gap]) -> Row:
    return tuple(each.tile for each in row)


def stretches_of(row: OpenRow) -> list[KnownRow]:
    parts = groupby(row, key=lambda each: isinstance(each, Gap))
    return [_closed(part) for is_gap, part in parts if not is_gap]


def _closed(row: Iterable[Known | Gap]) -> KnownRow:
    return tuple(each for each in row if isinstance(each, Known))


def _by_colour(known: Known) -> int:
    return known.tile.face


def _by_number(known: Known) -> tuple[bool, int, int]:
    return known.tile.is_joker, known.tile.number, known.tile.face


def _trimmed(rack: Iterable[Known | None]) -> Rack:
    slots = list(rack)
    while slots and slots[-1] is None:
        slots.pop()
    return tuple(slots)


def _lies_as_meld(row: OpenRow, melds: Melds) -> bool:
    """With each gap read as the tile that has left it."""
    return melds.is_meld(faces(row)) and not melds.is_out_of_order(faces(row))


def _lifted(row: OpenRow, moved: Collection[Known], melds: Melds) -> OpenRow:
    if not any(each in moved for each in row):
        return row
    if not _lies_as_meld(row, melds):
        return _closed(each for each in row if each not in moved)
    return _tidied(tuple(Gap(each.tile) if each in moved else each for each in row), melds)


def _tidied(row: OpenRow, melds: Melds) -> OpenRow:
    """While the tiles are no meld, a joker's gap stays open, and so does any inside a run."""
    tiles = _closed(row)
    if not tiles or _lies_as_meld(tiles, melds):
        return tiles
    is_group = len({tile.number for tile in faces(row) if not tile.is_joker}) == 1
    kept = [at for at, each in enumerate(row) if isinstance(each, Known) or each.tile.is_joker]
    return tuple(row[at] for at in kept) if is_group else row[kept[0] : kept[-1] + 1]


def _joined(row: OpenRow, moved: Sequence[Known], at: float, melds: Melds) -> list[OpenRow]:
    whole = row
    for column, known in enumerate(moved, round(at)):
        whole = _with(whole, known, column, melds)
    if whole == _closed(whole):
        return _as_melds(_closed(whole), melds)
    if _lies_as_meld(whole, melds):
        return [_tidied(whole, melds)]
    # They have no part in the meld that lay here, so its gaps are given up.
    under = row[min(max(int(at), 0), len(row) - 1)]
    if isinstance(under, Gap):
        return _joined(_closed(row), moved, at, melds)
    return [
        each
        for part in stretches_of(row)
        for each in (_joined(part, moved, len(part), melds) if under in part else [part])
    ]


def _with(row: OpenRow, known: Known, column: int, melds: Melds) -> OpenRow:
    """In a gap that it fills, or else at the column if that makes a meld, or where it fits best."""

    def inserted(at: int) -> OpenRow:
        return (*row[:at], known, *row[at:])

    gaps = (at for at, each in enumerate(row) if isinstance(each, Gap))
    ways = (*((*row[:at], known, *row[at + 1 :]) for at in gaps), inserted(max(column, 0)))
    best = inserted(best_column(faces(row), known.tile, melds))
    return next((way for way in ways if _lies_as_meld(way, melds)), best)


def _as_melds(row: KnownRow, melds: Melds) -> list[OpenRow]:
    """In an order that makes it a meld, or cut in two if that makes two."""
    order, left = melds.arranged(faces(row)), list(row)
    if melds.is_meld(order):
        return [tuple(left.pop(faces(left).index(tile)) for tile in order)]
    for cut in range(1, len(row)):
        if _lies_as_meld(row[:cut], melds) and _lies_as_meld(row[cut:], melds):
            return [row[:cut], row[cut:]]
    return [row]
