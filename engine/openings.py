"""Initial melds: what can be laid from a rack alone."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from engine.melds import SHORTEST_MELD, meld_value
from engine.tiles import JOKER, NUMBERS, Colour, Row, Table, Tile, sorted_tiles, tiles_of, without

LONGEST_WHOLE_RUN = 2 * SHORTEST_MELD - 1  # a longer one can be split into two


def melds_in(tiles: Row) -> list[Row]:
    """Every meld of up to five tiles that can be made of these, the most valuable first."""
    jokers = tiles.count(JOKER)
    patterns = [
        tuple(Tile(colour, number) for number in range(start, start + size))
        for colour in Colour
        for size in range(SHORTEST_MELD, LONGEST_WHOLE_RUN + 1)
        for start in NUMBERS[: len(NUMBERS) - size + 1]
    ] + [
        tuple(Tile(colour, number) for colour in colours)
        for number in NUMBERS
        for size in range(SHORTEST_MELD, len(Colour) + 1)
        for colours in combinations(Colour, size)
    ]
    melds: dict[Row, None] = {}
    for pattern in patterns:
        held = [tile for tile in pattern if tile in tiles]
        for count in range(max(len(pattern) - jokers, 1), len(held) + 1):
            for used in combinations(held, count):
                melds[tuple(tile if tile in used else JOKER for tile in pattern)] = None
    return sorted(melds, key=lambda meld: -meld_value(meld))


def table_value(table: Table) -> int:
    return sum(map(meld_value, table))


def openings(rack: Row, needed: int) -> Iterator[Table]:
    """Each set of melds from the rack that is worth `needed`, and is not without its last meld."""
    melds = melds_in(rack)

    def extend(laid: Table, first: int, left: Row, lacking: int) -> Iterator[Table]:
        if lacking <= 0:
            yield laid
            return
        for index in range(first, len(melds)):
            meld = melds[index]
            rest = without(left, meld)
            if len(rest) + len(meld) == len(left):
                yield from extend((*laid, meld), index, rest, lacking - meld_value(meld))

    return extend((), 0, rack, needed)


def can_open(rack: Row, needed: int) -> bool:
    return next(openings(rack, max(needed, 1)), None) is not None


def layouts(rack: Row) -> list[Table]:
    """For each choice of tiles that can be laid from the rack, its most valuable melds.

    Their number grows fast with the melds in the rack: this is for racks that can barely open.
    """
    by_lowest: dict[Tile, list[Row]] = {}
    for meld in melds_in(rack):
        by_lowest.setdefault(sorted_tiles(meld)[0], []).append(meld)

    @cache
    def of(tiles: Row) -> dict[Row, Table]:
        if not tiles:
            return {(): ()}
        found = dict(of(tiles[1:]))
        for meld in by_lowest.get(tiles[0], ()):
            rest = without(tiles, meld)
            if len(rest) + len(meld) == len(tiles):
                for others in of(rest).values():
                    table = (meld, *others)
                    laid = sorted_tiles(tiles_of(table))
                    if table_value(table) > table_value(found.get(laid, ())):
                        found[laid] = table
        return found

    return list(of(sorted_tiles(rack)).values())
