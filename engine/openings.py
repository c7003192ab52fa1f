"""Initial melds: what can be laid from a rack alone."""

from collections.abc import Iterator, Sequence
from functools import cache

from engine.melds import Melds
from engine.possible_melds import possible_melds
from engine.rules import Rules
from engine.tiles import FACES, Row, Table, Tile, without


def melds_in(tiles: Row, melds: Melds) -> list[Row]:
    """The short melds that can be made of these, the most valuable first."""
    return sorted(possible_melds(tiles, melds), key=lambda meld: -melds.value(meld))


def table_value(table: Table, melds: Melds) -> int:
    return sum(map(melds.value, table))


def openings(rack: Row, rules: Rules) -> Iterator[Table]:
    """Each set of melds from the rack that is an initial meld, and is none without its last."""
    rack, value = rules.for_initial_meld(rack), rules.melds.value
    rows = melds_in(rack, rules.melds) if can_open(rack, rules) else []

    def extend(laid: Table, first: int, left: Row, lacking: int) -> Iterator[Table]:
        if lacking <= 0:
            yield laid
            return
        for index in range(first, len(rows)):
            meld = rows[index]
            rest = without(left, meld)
            if len(rest) + len(meld) == len(left):
                yield from extend((*laid, meld), index, rest, lacking - value(meld))

    return extend((), 0, rack, max(rules.initial_meld, 1))


def can_open(rack: Row, rules: Rules) -> bool:
    rack, melds = rules.for_initial_meld(rack), rules.melds
    # Taking the most valuable melds first nearly always settles it.
    worth, left = 0, rack
    for meld in melds_in(rack, melds):
        while not without(meld, left):
            worth, left = worth + melds.value(meld), without(left, meld)
    if 0 < worth < rules.initial_meld:
        worth = table_value(most_valuable(rack, melds), melds)
    return worth >= max(rules.initial_meld, 1)


def most_valuable(rack: Row, melds: Melds) -> Table:
    (best,) = layouts(rack, (0,) * len(FACES), melds)  # they all weigh nothing
    return best


def layouts(rack: Row, weights: Sequence[int], melds: Melds) -> list[Table]:
    """For each weight of tiles that can be laid from the rack, its most valuable melds.

    The work grows fast with the melds in the rack: this is for racks that can barely open.
    """
    by_lowest: dict[Tile, list[tuple[Row, int, int]]] = {}
    for meld in melds_in(rack, melds):
        weight = sum(weights[tile.face] for tile in meld)
        value = melds.value(meld)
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
    return tile.is_joker, tile.number, tile.face
