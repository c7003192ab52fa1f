"""Whole melds that the solver may have to lay just so: to meet a joker rule, or to keep a meld.

None needs to be long. Whatever lies three or more tiles away from the part that matters can be
split off as a meld of its own, and is left to the sweep.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

from engine.melds import SHORTEST_MELD, Meld, Melds
from engine.solver.stock import COLOURS, TILES
from engine.tiles import JOKER, NUMBERS, Colour, Row, Tile, without

REACH = SHORTEST_MELD - 1


def keeping(old: Row, faces: Collection[Tile], jokers: int, melds: Melds) -> Iterator[Meld]:
    """The melds that hold every tile of an old one."""
    for meld in melds.readings(old):
        for grown in _around(meld, faces, jokers, melds):
            if grown.tiles.count(JOKER) >= old.count(JOKER):
                yield grown


def continuing(
    old: Row, faces: Collection[Tile], jokers: int, melds: Melds, *, swap: bool
) -> Iterator[Meld]:
    """What an old meld may become where melds are only added to, and jokers perhaps swapped."""
    for meld in melds.readings(old):
        for grown in _around(meld, faces, jokers, melds):
            offset = meld.number - grown.number
            in_place = grown.tiles[offset : offset + len(old)] if meld.is_run else grown.tiles
            covers = offset >= 0 and len(in_place) >= len(old)
            if covers and (swap or not without(old, in_place)):
                yield grown


def _around(meld: Meld, faces: Collection[Tile], jokers: int, melds: Melds) -> Iterator[Meld]:
    """The melds of this one's kind that hold its numbered tiles."""
    if meld.colour is None:
        yield from groups(meld.number, [t for t in meld.tiles if t is not JOKER], faces, jokers)
        return
    held = [place for place, tile in enumerate(meld.tiles, meld.number) if tile is not JOKER]
    highest = min(meld.places[-1] + REACH, melds.places[-1])
    for first in range(max(meld.number - REACH, NUMBERS[0]), held[0] + 1):
        for last in range(max(held[-1], first + REACH), highest + 1):
            yield from runs(meld.colour, range(first, last + 1), held, faces, jokers)


def runs(
    colour: Colour, span: range, held: Collection[int], faces: Collection[Tile], jokers: int
) -> Iterator[Meld]:
    """The runs over these places, with jokers in any but those that are `held`."""
    tiles = TILES[COLOURS.index(colour)]
    missing = [place for place in span if tiles[place] not in faces and place not in held]
    free = [place for place in span if tiles[place] in faces and place not in held]
    for count in range(min(jokers, len(span) - 1) - len(missing) + 1):
        for chosen in combinations(free, count):
            gaps = (*missing, *chosen)
            yield Meld(tuple([JOKER if at in gaps else tiles[at] for at in span]), colour, span[0])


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
