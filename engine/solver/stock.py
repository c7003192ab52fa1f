"""The numbered tiles still to be placed, packed into one integer.

Each number has a column of four cells, one for each colour, the lowest number in the lowest bits.
A cell counts the copies that must be placed (the table's) and those that may be (the rack's).
Shifting a column out moves on to the next number, and a bit on top tells which number that is.
A fourteenth column holds the 1s that are to follow 13, and is passed over if there are none.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from operator import add
from typing import NamedTuple

from engine.melds import HIGH_ONE, HIGH_ONES, Meld, Melds, tile_at
from engine.tiles import FACES, JOKER, NUMBERS, Colour, Row, Table, Tile, tiles_of

COLOURS = tuple(Colour)
COUNT_BITS = 2
CELL_BITS = 2 * COUNT_BITS
COLUMN_BITS = CELL_BITS * len(COLOURS)
EMPTY = 1 << 3 * COLUMN_BITS  # past 13, with blank columns to look ahead to; past 14 is less
THREE_CELLS = sum((1 << CELL_BITS) - 1 << ahead * COLUMN_BITS for ahead in range(3))  # of a colour

_COUNT = (1 << COUNT_BITS) - 1
_CELL = {
    tile: 1 << (tile.number - 1) * COLUMN_BITS + COLOURS.index(tile.colour) * CELL_BITS
    for tile in FACES
    if tile.colour
} | {JOKER: 0}
_EVERY_CELL = sum(1 << cell * CELL_BITS for cell in range(HIGH_ONE * len(COLOURS)))

# TILES[colour's index][place]
TILES = tuple((JOKER, *(tile_at(colour, at) for at in HIGH_ONES.places)) for colour in COLOURS)


def cells(tiles: Iterable[Tile]) -> int:
    """A one in the cell of each numbered tile."""
    return sum(map(_CELL.__getitem__, tiles))


def _raising(ones: Iterable[Tile]) -> int:
    """What, added to cells, moves these 1s to the fourteenth column."""
    low = cells(ones)
    return (low << len(NUMBERS) * COLUMN_BITS) - low


def cells_in(meld: Meld, tiles: Collection[Tile]) -> int:
    """The cells of these tiles of the meld."""
    is_raised = meld.ends_high and meld.tiles[-1] in tiles
    return cells(tiles) + (_raising(meld.tiles[-1:]) if is_raised else 0)


def stocks(table: Table, rack: Row, melds: Melds, *, whole: bool = False) -> list[int]:
    """A stock for each way to share the 1s between the two ends, those nearest the table first.

    With `whole`, the table's melds are only added to.
    """
    down = tiles_of(table)
    stock = (EMPTY << len(NUMBERS) * COLUMN_BITS) + cells(down) + (cells(rack) << COUNT_BITS)
    if HIGH_ONE not in melds.places:
        return [stock]
    readings = [melds.readings(row) for row in table]
    at_hand = Counter(rack) + (_open_to_additions(readings, rack) if whole else Counter(down))
    shares = [_Share(0, 0, stock)]
    for *_, twelve, thirteen, one in TILES:
        ends = [[meld.ends_high and meld.tiles[-1] is one for meld in each] for each in readings]
        high = sum(map(any, ends))
        movable = range(sum(map(all, ends)), high + 1) if whole else range(down.count(one) + 1)
        choices = [
            _Share(
                abs(from_table - high) + from_rack,
                sum(max(from_table + from_rack - at_hand[tile], 0) for tile in (twelve, thirteen)),
                _raising([one] * from_table) + (_raising([one] * from_rack) << COUNT_BITS),
            )
            for from_table in movable
            for from_rack in range(rack.count(one) + 1)
        ]
        joint = (_Share(*map(add, share, choice)) for share in shares for choice in choices)
        shares = [share for share in joint if share.jokers <= at_hand[JOKER]]
    return [share.stock for share in sorted(shares)]


class _Share(NamedTuple):
    moved: int  # 1s that do not lie there now
    jokers: int  # needed for want of a 12 or a 13
    stock: int


def _open_to_additions(readings: list[tuple[Meld, ...]], rack: Row) -> Counter[Tile]:
    """Where melds are never rearranged: the faces of runs, and the jokers that can be swapped."""
    found: Counter[Tile] = Counter()
    for each in readings:
        found.update({tile_at(m.colour, at) for m in each if m.is_run for at in m.places})
        found[JOKER] += max(sum(not t.isdisjoint(rack) for t in m.joker_meanings) for m in each)
    return found


def number_of(stock: int) -> int:
    """The number that the stock has reached."""
    return len(NUMBERS) + 1 - (stock.bit_length() - EMPTY.bit_length()) // COLUMN_BITS


def counts(stock: int, ahead: int) -> tuple[int, int]:
    """How many copies of the first colour's tile must be placed, and how many can be."""
    cell = stock >> ahead * COLUMN_BITS
    return cell & _COUNT, (cell & _COUNT) + (cell >> COUNT_BITS & _COUNT)


def present(stock: int) -> int:
    """A one in each cell that has a copy left."""
    stock |= stock >> COUNT_BITS
    return (stock | stock >> 1) & _EVERY_CELL


def take(stock: int, tiles: int, from_rack: int = 0) -> int | None:
    """The stock less these present `cells`: the table's copy if there is one, unless `from_rack`.

    None if the rack has no such copy left.
    """
    if from_rack & ~(stock >> COUNT_BITS | stock >> COUNT_BITS + 1):
        return None
    from_table = tiles & ~from_rack & (stock | stock >> 1)
    return stock - from_table - (tiles - from_table << COUNT_BITS)
