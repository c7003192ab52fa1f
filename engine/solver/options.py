"""The melds that a search may lay, by the tiles that they hold.

A heap of tiles is one integer, with a count of four bits for each face. The top bit of each count
is kept clear, so that one subtraction tells whether a heap holds another.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from engine.melds import Meld, Melds, tile_at
from engine.possible_melds import possible_melds
from engine.solver.shapes import REACH
from engine.tiles import JOKER, JOKERS, NUMBERED, NUMBERS, Colour, Row, Tile

NUMBER_BITS = 4
COLOUR_BITS = 16 * NUMBER_BITS  # with blanks between the colours, so that no run spans two

CELL = {
    tile_at(colour, number): 1 << lane * COLOUR_BITS + number * NUMBER_BITS
    for lane, colour in enumerate(Colour)
    for number in NUMBERS
} | {joker: 1 << len(Colour) * COLOUR_BITS + at * NUMBER_BITS for at, joker in enumerate(JOKERS)}
TILE = {cell: tile for tile, cell in CELL.items()}
COUNT = 7  # times a cell, the mask of its count
EVERY_TILE = sum(CELL.values())
GUARDS = EVERY_TILE << 3
JOKER_CELLS = sum(CELL[joker] for joker in JOKERS)

Option = tuple[float, int]  # a meld's price and its heap
Index = dict[int, dict[int, list[Option]]]  # by a tile's cell, and then by the heap of the jokers


def heap_of(tiles: Iterable[Tile]) -> int:
    return sum(map(CELL.__getitem__, tiles))


def holds(heap: int, other: int) -> bool:
    return (heap | GUARDS) - other & GUARDS == GUARDS


class Options:
    """The short melds that some tiles can make, and those in which an old meld stays whole."""

    def __init__(self, rows: Iterable[Row], melds: Melds, jokers: Row) -> None:
        self.melds, self._jokers = melds, jokers
        self.orders: dict[int, list[Row]] = {}  # the ways to lay each heap
        for row in rows:
            self.orders.setdefault(heap_of(row), []).append(row)
        self._additions: dict[Row, dict[int, list[Row]]] = {}
        self._reach: dict[Row, int] = {}
        self._by_tile: dict[int, list[int]] = {}

    def index(self, options: Iterable[Option], order: Sequence[int] = ()) -> Index:
        """Each under all of its tiles, or only under the one whose cell is first in `order`."""
        index: Index = {cell: {} for cell in TILE}
        rank = {TILE[cell]: at for at, cell in enumerate(order)}.__getitem__
        for option in options:
            row, jokers = self.orders[option[1]][0], option[1] & JOKER_CELLS * COUNT
            for tile in [min(row, key=rank)] if order else dict.fromkeys(row):
                index[CELL[tile]].setdefault(jokers, []).append(option)
        return index

    def reach(self, old: Row) -> int:
        """A cell for each tile that may be added to an old meld."""
        if old not in self._reach:
            near = {tile for meld in self.melds.readings(old) for tile in self._near(meld)}
            self._reach[old] = heap_of(near.difference(old)) + JOKER_CELLS
        return self._reach[old]

    def additions(self, old: Row) -> dict[int, list[Row]]:
        """The heaps that can be added to an old meld, with the rows that each makes of it."""
        if old not in self._additions:
            base, found = heap_of(old), dict[int, list[Row]]()
            meld = self.melds.readings(old)[0]
            if meld.is_run:
                found = self._lengthened(meld)
            if meld.jokers or not meld.is_run:
                first = CELL[next(tile for tile in old if not tile.is_joker)]
                if first not in self._by_tile:
                    self._by_tile[first] = [heap for heap in self.orders if heap & first * COUNT]
                for heap in self._by_tile[first]:
                    if holds(heap, base):
                        found[heap - base] = found.get(heap - base, []) + self.orders[heap]
            found.pop(0, None)
            plainest = sorted(
                found, key=lambda heap: (heap & JOKER_CELLS * COUNT, -len(found[heap][0]))
            )
            self._additions[old] = {heap: found[heap] for heap in plainest}
        return self._additions[old]

    def _near(self, meld: Meld) -> Iterator[Tile]:
        if not meld.is_run:
            return (tile_at(colour, meld.number) for colour in Colour)
        span, colours = meld.places, {tile.colour for tile in meld.tiles if tile.colour}
        places = range(span.start - REACH, span.stop + REACH)
        return (tile_at(c, at) for c in colours for at in places if at in self.melds.places)

    def _lengthened(self, run: Meld) -> dict[int, list[Row]]:
        numbered = [tile for tile in run.tiles if not tile.is_joker]
        start, stop = run.places.start, run.places.stop
        lows = self._ends(numbered[0].colour, range(start - 1, start - 1 - REACH, -1))
        highs = self._ends(numbered[-1].colour, range(stop, stop + REACH))
        most = (self._jokers.count(JOKER) - run.tiles.count(JOKER)) * CELL[JOKER]
        rows = {
            below + above: low[::-1] + run.tiles + high
            for below, low in lows
            for above, high in highs
            if below + above & JOKER_CELLS * COUNT <= most
        }
        if special := [joker for joker in self._jokers if joker is not JOKER]:
            ends = [(CELL[j], row) for j in special for row in ((j, *run.tiles), (*run.tiles, j))]
            rows = {heap: row for heap, row in (*rows.items(), *ends) if self.melds.is_meld(row)}
        return {heap: [row] for heap, row in rows.items()}

    def _ends(self, colour: Colour | None, places: range) -> list[tuple[int, Row]]:
        ends: list[tuple[int, Row]] = [(0, ())]
        level = ends
        for place in places:
            if place in self.melds.places:
                tiles = tile_at(colour, place), JOKER
                level = [(heap + CELL[tile], (*end, tile)) for heap, end in level for tile in tiles]
                ends = ends + level
        return ends


@cache
def of_whole_set(melds: Melds, jokers: int) -> tuple[Options, Index]:
    """With plain jokers alone the melds are so few that all positions can share one list.

    They have no prices, and those without jokers come first, the longest first.
    """
    options = Options(possible_melds(NUMBERED + (JOKER,) * jokers, melds), melds, (JOKER,) * jokers)
    heaps = sorted(
        options.orders, key=lambda heap: (heap & JOKER_CELLS * COUNT, -len(options.orders[heap][0]))
    )
    return options, options.index((0.0, heap) for heap in heaps)
