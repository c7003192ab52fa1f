"""The numbered tiles still to be placed, packed into one integer.

Each number has a column of four cells, one for each colour, the lowest number in the lowest bits.
A cell counts the copies that must be placed (the table's) and those that may be (the rack's).
Shifting a column out moves on to the next number, and a bit on top tells which number that is.
"""

from collections.abc import Iterable

from engine.tiles import FACES, JOKER, NUMBERS, Colour, Tile

COLOURS = tuple(Colour)
COUNT_BITS = 2
CELL_BITS = 2 * COUNT_BITS
COLUMN_BITS = CELL_BITS * len(COLOURS)
EMPTY = 1 << 2 * COLUMN_BITS  # past 13, with two blank columns to look ahead to
THREE_CELLS = sum((1 << CELL_BITS) - 1 << ahead * COLUMN_BITS for ahead in range(3))  # of a colour

_COUNT = (1 << COUNT_BITS) - 1
_CELL = {
    tile: 1 << (tile.number - 1) * COLUMN_BITS + COLOURS.index(tile.colour) * CELL_BITS
    for tile in FACES
    if tile.colour
} | {JOKER: 0}
_EVERY_CELL = sum(_CELL.values())

# TILES[colour's index][number]
TILES = tuple((JOKER, *(Tile(colour, number) for number in NUMBERS)) for colour in COLOURS)


def cells(tiles: Iterable[Tile]) -> int:
    """A one in the cell of each numbered tile."""
    return sum(map(_CELL.__getitem__, tiles))


def full_stock(table: Iterable[Tile], rack: Iterable[Tile]) -> int:
    return (EMPTY << len(NUMBERS) * COLUMN_BITS) + cells(table) + (cells(rack) << COUNT_BITS)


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
