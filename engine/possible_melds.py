"""The melds that can be made of some tiles, whatever kinds of joker are among them.

Only short ones are listed: a longer meld can be cut in two, each part with a numbered tile.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, product

from engine.melds import SHORTEST_MELD, Melds, tile_at
from engine.tiles import COLOUR_CHANGE, DOUBLE, JOKERS, MIRROR, NUMBERS, Colour, Row, Tile

LONGEST_WHOLE_RUN = 2 * SHORTEST_MELD - 1
LONGEST_WHOLE_SIDE = SHORTEST_MELD  # of the shorter side of a mirror
FEWEST_TO_CUT = 3  # numbered tiles; with fewer, any number of jokers may have to share a meld


def possible_melds(tiles: Row, melds: Melds, most_jokers: int | None = None) -> list[Row]:
    """Runs rise. Of the ways to lay a group or a mirrored meld, few or one are given."""
    return list(_Maker(tiles, melds, len(tiles) if most_jokers is None else most_jokers).rows)


def _width(row: Row) -> int:
    """The numbers or colours that these tiles cover."""
    return len(row) + row.count(DOUBLE)


class _Maker:
    def __init__(self, tiles: Row, melds: Melds, most_jokers: int) -> None:
        self.rows: dict[Row, None] = {}
        self._copies = copies = Counter(tiles)
        self._jokers = [joker for joker in JOKERS if copies[joker] and joker is not MIRROR]
        self._at = {
            place: [tile for colour in Colour if copies[tile := tile_at(colour, place)]]
            for place in melds.places
        }
        self._end, self._most_jokers = melds.places.stop, most_jokers
        can_cut = sum(not tile.is_joker for tile in tiles) >= FEWEST_TO_CUT
        self._longest = LONGEST_WHOLE_RUN if can_cut else len(tiles)
        self._longest_side = LONGEST_WHOLE_SIDE if can_cut else len(tiles)
        for place in melds.places:
            self._run((), 0, place, None, None)
        for number in NUMBERS:
            self._groups(number)
        if copies[MIRROR] and most_jokers:
            for place in melds.places:
                self._mirrored_run((), (), 1, place, None, None)
            for number in NUMBERS:
                self._mirrored_group((), (), 1, 0, self._at[number])

    def _run(
        self, row: Row, jokers: int, place: int, colour: Colour | None, barred: Colour | None
    ) -> None:
        """`colour` is that of the tiles since the last change, and `barred` of those before it."""
        if len(row) >= SHORTEST_MELD and len(row) > jokers:
            self.rows[row] = None
        if len(row) == self._longest or place == self._end:
            return
        for tile in self._at[place]:
            fits = tile.colour is colour if colour else tile.colour is not barred
            if fits and row.count(tile) < self._copies[tile]:
                self._run((*row, tile), jokers, place + 1, tile.colour, None)
        if jokers == self._most_jokers:
            return
        for joker in self._jokers:
            after = place + 1 + (joker is DOUBLE)
            if after <= self._end and row.count(joker) < self._copies[joker]:
                colours = (None, colour) if joker is COLOUR_CHANGE else (colour, barred)
                self._run((*row, joker), jokers + 1, after, *colours)

    def _groups(self, number: int) -> None:
        kinds = [joker for joker in self._jokers if joker is not COLOUR_CHANGE]
        for count in range(min(self._most_jokers + 1, len(Colour))):
            for jokers in filter(self._has, combinations_with_replacement(kinds, count)):
                for size in range(max(SHORTEST_MELD - count, 1), len(Colour) - _width(jokers) + 1):
                    for tiles in combinations(self._at[number], size):
                        self.rows[tiles + jokers] = None

    def _mirrored_run(
        self,
        left: Row,
        right: Row,
        jokers: int,
        place: int,
        colour: Colour | None,
        barred: Colour | None,
    ) -> None:
        """Both sides are built from the outside in, a number at a time."""
        if place == self._end:
            return
        colours: tuple[Colour | None, Colour | None]
        filled = min(_width(left), _width(right))
        for tile in (*self._at[place], None):
            fits = not tile or (tile.colour is colour if colour else tile.colour is not barred)
            for one, other, count in self._facing(left, right, jokers, filled, tile):
                if COLOUR_CHANGE in one[len(left) :] + other[len(right) :]:
                    colours = None, colour
                elif fits:
                    colours = (tile.colour, None) if tile else (colour, barred)
                else:
                    continue
                self._reflect(one, other, count)
                self._mirrored_run(one, other, count, place + 1, *colours)

    def _mirrored_group(
        self, left: Row, right: Row, jokers: int, filled: int, tiles: list[Tile]
    ) -> None:
        if filled == len(Colour):
            return
        for index, tile in (*enumerate(tiles, 1), (0, None)):
            for one, other, count in self._facing(left, right, jokers, filled, tile):
                if COLOUR_CHANGE not in one + other:
                    self._reflect(one, other, count)
                    self._mirrored_group(one, other, count, filled + 1, tiles[index:])

    def _facing(
        self, left: Row, right: Row, jokers: int, filled: int, tile: Tile | None
    ) -> Iterator[tuple[Row, Row, int]]:
        """Each way to fill the next place on both sides: with this tile, or with jokers alone."""
        used = left + right
        kinds = self._jokers if jokers < self._most_jokers else []
        choices = [(t,) for t in (tile, *kinds) if t and used.count(t) < self._copies[t]]
        if _width(left) > filled:  # the second half of a double
            pairs: Iterator[tuple[Row, ...]] = product(
                [()], [()] if _width(right) > filled else choices
            )
        elif _width(right) > filled:
            pairs = product(choices, [()])
        else:
            pairs = combinations_with_replacement(choices, 2)
        for one, other in pairs:
            added = one + other
            if (tile and tile not in added) or (
                one and one == other and not self._has(used + added)
            ):
                continue
            count = jokers + len(added) - (added.count(tile) if tile else 0)
            is_short = min(len(left + one), len(right + other)) <= self._longest_side
            if is_short and count <= self._most_jokers:
                yield left + one, right + other, count

    def _reflect(self, left: Row, right: Row, jokers: int) -> None:
        if _width(left) == _width(right) and len(left) + len(right) >= jokers:
            self.rows[(*left, MIRROR, *right[::-1])] = None

    def _has(self, tiles: Row) -> bool:
        return all(tiles.count(tile) <= self._copies[tile] for tile in tiles)
