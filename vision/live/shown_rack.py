"""Reading a rack that a player shows to the table's camera."""

from vision.live.geometry import pair_up, stacked
from vision.live.looks import SAME_PLACE
from vision.reading import Reading


def shown_rack(everything: Reading, table: Reading | None) -> Reading:
    """A picture's tiles, less those that are the table's. Both are in the same pixels."""
    lying = table.tiles if table else ()
    seen = everything.tiles
    pairs = pair_up(stacked(t.corners for t in seen), stacked(t.corners for t in lying), SAME_PLACE)
    for index in sorted(pairs, reverse=True):
        tile, there = seen[index], lying[pairs[index]]
        # A rack held over the table may put another tile in a table tile's place.
        if tile.unsure or there.tile == tile.tile or there.odds.argmax() == tile.odds.argmax():
            everything = everything.without(index)
    return everything
