"""Whole melds that the solver may have to lay just so: to meet a joker rule, or to keep a meld.

None needs to be long. Whatever lies three or more tiles away from the part that matters can be
split off as a meld of its own, and is left to the sweep.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

from engine.melds import SHORTEST_MELD, Meld, readings
from engine.solver.stock import COLOURS, TILES
from engine.tiles import JOKER, NUMBERS, Colour, Row, Tile, without

REACH = SHORTEST_MELD - 1


def keeping(old: Row, faces: Collection[Tile], jokers: int) -> Iterator[Meld]:
    """The melds that hold every tile of an old one."""
    for meld in readings(old):
        for grown in _around(meld, faces, jokers):
            if grown.tiles.count(JOKER) >= old.count(JOKER):
                yield grown


def continuing(old: Row, faces: Collection[Tile], jokers: int, *, swap: bool) -> Iterator[Meld]:
    """What an old meld may become where melds are only added to, and jokers perhaps swapped."""
    for meld in readings(old):
        for grown in _around(meld, faces, jokers):
            offset = meld.number - grown.number
            in_place = grown.tiles[offset : offset + len(old)] if meld.is_run else grown.tiles
            covers = offset >= 0 and len(in_place) >= len(old)
            if covers and (swap or not without(old, in_place)):
                yield grown


def _around(meld: Meld, faces: Collection[Tile], jokers: int) -> Iterator[Meld]:
    """The melds of this one's kind that hold its numbered tiles."""
    held = [tile for tile in meld.tiles if tile is not JOKER]
    if meld.colour is None:
        yield from groups(meld.number, held, faces, jokers)
        return
    highest = min(meld.number + len(meld.tiles) - 1 + REACH, NUMBERS[-1])
    for first in range(max(meld.number - REACH, NUMBERS[0]), held[0].number + 1):
        for last in range(max(held[-1].number, first + REACH), highest + 1):
            yield from runs(meld.colour, first, last, held, faces, jokers)


def runs(
    colour: Colour,
    first: int,
    last: int,
    held: Collection[Tile],
    faces: Collection[Tile],
    jokers: int,
) -> Iterator[Meld]:
    """The runs between two numbers, with jokers in any places but those of the `held` tiles."""
    span = TILES[COLOURS.index(colour)][first : last + 1]
    missing = [tile for tile in span if tile not in faces and tile not in held]
    free = [tile for tile in span if tile in faces and tile not in held]
    for count in range(min(jokers, len(span) - 1) - len(missing) + 1):
        for chosen in combinations(free, count):
            gaps = (*missing, *chosen)
            yield Meld(tuple([JOKER if tile in gaps else tile for tile in span]), colour, first)


def groups(
    number: int, held: Collection[Tile], faces: Collection[Tile], jokers: int
) -> Iterator[Meld]:
    free = [
        tiles[number] for tiles in TILES if tiles[number] in faces and tiles[number] not in held
    ]
    for count in range(0 if held else 1, len(free) + 1):
        for chosen in combinations(free, count):
            tiles = (*held, *chosen)
            for size in range(max(len(tiles), SHORTEST_MELD), len(COLOURS) + 1):
                if size - len(tiles) <= jokers:
                    yield Meld(tiles + (JOKER,) * (size - len(tiles)), None, number)
