"""The tiles that a player can't see: those in the pool and on other racks."""

from collections import Counter
from collections.abc import Iterable

from engine.melds import HIGH_ONE, SHORTEST_MELD, Melds, tile_at
from engine.rules import Rules
from engine.tiles import NUMBERS, Colour, Row, Tile


def unseen_tiles(seen: Iterable[Tile], rules: Rules) -> Counter[Tile]:
    return rules.game.tile_set - Counter(seen)


def completions(tile: Tile, rack: Row, melds: Melds) -> set[Tile]:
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
            if HIGH_ONE in melds.places and low == NUMBERS[0] and high > HIGH_ONE - SHORTEST_MELD:
                low, high = high, HIGH_ONE
            places = {1: (low - 1, high + 1), 2: (low + 1,)}.get(high - low, ())
            wanted.update(tile_at(tile.colour, at) for at in places if at in melds.places)
    return wanted
