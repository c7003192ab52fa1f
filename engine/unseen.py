"""The tiles that a player can't see: those in the pool and on other racks."""

from collections import Counter
from collections.abc import Iterable

from engine.rules import Rules
from engine.tiles import FACES, NUMBERS, Colour, Row, Tile


def unseen_tiles(seen: Iterable[Tile], rules: Rules) -> Counter[Tile]:
    return Counter({face: rules.copies_of(face) for face in FACES}) - Counter(seen)


def completions(tile: Tile, rack: Row) -> set[Tile]:
    """The numbered tiles that would make a meld with this tile and one other of the rack."""
    wanted: set[Tile] = set()
    for other in rack:
        if other is tile or not (tile.colour and other.colour):
            continue
        if other.number == tile.number:
            missing = set(Colour) - {tile.colour, other.colour}
            wanted.update(Tile(colour, tile.number) for colour in missing)
        elif other.colour is tile.colour:
            low, high = sorted((tile.number, other.number))
            numbers = {1: (low - 1, high + 1), 2: (low + 1,)}.get(high - low, ())
            wanted.update(Tile(tile.colour, number) for number in numbers if number in NUMBERS)
    return wanted
