"""Initial melds: what can be laid from a rack alone."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from engine.melds import SHORTEST_MELD, meld_value, run_places, tile_at
from engine.tiles import FACES, JOKER, NUMBERS, Colour, Row, Table, Tile, without

LONGEST_WHOLE_RUN = 2 * SHORTEST_MELD - 1  # a longer one can be split into two


def melds_in(tiles: Row, high_one: bool = False, *, longest: int = LONGEST_WHOLE_RUN) -> list[Row]:
    """Every meld that can be made of these, the most valuable first. `longest` is 13 at most."""
    jokers = tiles.count(JOKER)
    patterns = [
        tuple(tile_at(colour, place) for place in range(start, start + size))
        for colour in Colour
        for size in range(SHORTEST_MELD, longest + 1)
        for start in run_places(high_one)[: 1 - size]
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
    return sorted(melds, key=lambda meld: -meld_value(meld, high_one))


def table_value(table: Table, high_one: bool = False) -> int:
    return sum(meld_value(row, high_one) for row in table)


def openings(rack: Row, needed: int, high_one: bool = False) -> Iterator[Table]:
    """Each set of melds from the rack that is worth `needed`, and is not without its last meld."""
    melds = melds_in(rack, high_one) if can_open(rack, needed, high_one) else []

    def extend(laid: Table, first: int, left: Row, lacking: int) -> Iterator[Table]:
        if lacking <= 0:
            yield laid
            return
        for index in range(first, len(melds)):
            meld = melds[index]
            rest = without(left, meld)
            if len(rest) + len(meld) == len(left):
                yield from extend((*laid, meld), index, rest, lacking - meld_value(meld, high_one))

    return extend((), 0, rack, needed)


def can_open(rack: Row, needed: int, high_one: bool = False) -> bool:
    # Taking the most valuable melds first nearly always settles it.
    worth, left = 0, rack
    for meld in melds_in(rack, high_one):
        while not without(meld, left):
            worth, left = worth + meld_value(meld, high_one), without(left, meld)
    if 0 < worth < needed:
        worth = table_value(most_valuable(rack, high_one), high_one)
    return worth >= max(needed, 1)


def most_valuable(rack: Row, high_one: bool = False) -> Table:
    (best,) = layouts(rack, (0,) * len(FACES), high_one)  # they all weigh nothing
    return best


def layouts(rack: Row, weights: Sequence[int], high_one: bool = False) -> list[Table]:
    """For each weight of tiles that can be laid from the rack, its most valuable melds.

    The work grows fast with the melds in the rack: this is for racks that can barely open.
    """
    by_lowest: dict[Tile, list[tuple[Row, int, int]]] = {}
    for meld in melds_in(rack, high_one):
        weight = sum(weights[tile.face] for tile in meld)
        value = meld_value(meld, high_one)
        by_lowest.setdefault(min(meld, key=_rank), []).append((meld, weight, value))

    @cache
    def of(tiles: Row) -> dict[int, tuple[int, Table]]:
        if not tiles:
            return {0: (0, ())}
        found = dict(of(tiles[1:]))
        for meld, weight, value in by_lowest.get(tiles[0], ()):
            rest = without(tiles, meld)
            if len(rest) + len(meld) == len(tiles):
                for more_weight, (more_value, others) in of(rest).items():
                    if value + more_value > found.get(weight + more_weight, (0, ()))[0]:
                        found[weight + more_weight] = value + more_value, (meld, *others)
        return found

    return [table for _, table in of(tuple(sorted(rack, key=_rank))).values()]


def _rank(tile: Tile) -> tuple[bool, int, int]:
    return tile is JOKER, tile.number, tile.face
