"""The tiles that a player can't see: those in the pool and on other racks."""

from collections import Counter
from collections.abc import Iterable

from engine.melds import HIGH_ONE, SHORTEST_MELD, run_places, tile_at
from engine.rules import Rules
from engine.tiles import FACES, NUMBERS, Colour, Row, Tile


def unseen_tiles(seen: Iterable[Tile], rules: Rules) -> Counter[Tile]:
    return Counter({face: rules.copies_of(face) for face in FACES}) - Counter(seen)


def completions(tile: Tile, rack: Row, high_one: bool = False) -> set[Tile]:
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
            if high_one and low == NUMBERS[0] and high > HIGH_ONE - SHORTEST_MELD:
                low, high = high, HIGH_ONE
            places = {1: (low - 1, high + 1), 2: (low + 1,)}.get(high - low, ())
            wanted.update(tile_at(tile.colour, at) for at in places if at in run_places(high_one))
    return wanted
