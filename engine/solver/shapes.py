"""Whole melds that the solver may have to lay just so: to meet a joker rule, or to keep a meld.

None needs to be long. Whatever lies three or more tiles away from the part that matters can be
split off as a meld of its own, and is left to the sweep.
"""

from collections.abc import Collection, Iterator
from itertools import combinations

from engine.jokers import Duty, JokerDuties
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
        yield from _groups(meld.number, held, faces, jokers)
        return
    highest = min(meld.number + len(meld.tiles) - 1 + REACH, NUMBERS[-1])
    for first in range(max(meld.number - REACH, NUMBERS[0]), held[0].number + 1):
        for last in range(max(held[-1].number, first + REACH), highest + 1):
            yield from _runs(meld.colour, first, last, held, faces, jokers)


def for_jokers(
    first: int, faces: Collection[Tile], jokers: int, duties: JokerDuties
) -> Iterator[Meld]:
    """The melds from this number up that a joker, its replacement or its old meld may need."""
    yield from _groups(first, (), faces, jokers)
    for colour in COLOURS:
        ties = _Ties(colour, duties)
        for last in range(first + REACH, NUMBERS[-1] + 1):
            cuts = range(first + REACH, last - REACH)
            if not ties.may_span(cuts, jokers):
                break
            for run in _runs(colour, first, last, (), faces, jokers):
                if all(ties.span(run, cut) for cut in cuts):
                    yield run


class _Ties:
    """What can keep a run of one colour from being cut in two after some number."""

    def __init__(self, colour: Colour, duties: JokerDuties) -> None:
        rows = [joker.row for joker in duties.jokers]
        self.inside_old_meld = {
            cut
            for row in rows
            for meld in readings(duties.before[row])
            if meld.colour is colour
            for cut in range(meld.number, meld.number + len(meld.tiles) - 1)
        }
        # Tiles that a joker may need in its meld, however far away they lie.
        self.partners: set[Tile] = set()
        if Duty.WITH_RACK_TILES in duties.asked:
            self.partners.update(t for t in duties.rack if t.colour in (colour, None))
        self.twins_stood_for = {
            tile.number
            for joker in duties.jokers
            for tile in joker.meanings
            if tile.colour is colour and rows.count(joker.row) > 1
        }
        if not duties.asked & (Duty.REPLACED | Duty.WITH_RACK_TILES):
            self.twins_stood_for.clear()

    def may_span(self, cuts: range, jokers: int) -> bool:
        loose = sum(cut not in self.inside_old_meld for cut in cuts)
        return bool(self.partners or self.twins_stood_for) or loose <= max(jokers - REACH, 0)

    def span(self, run: Meld, cut: int) -> bool:
        if cut in self.inside_old_meld:
            return True
        size = cut - run.number + 1
        low, high = run.tiles[:size], run.tiles[size:]
        return self._needs(low, high, cut + 1) or self._needs(high, low, run.number)

    def _needs(self, half: Row, other: Row, first: int) -> bool:
        return JOKER in half and (
            half.count(JOKER) == len(half)
            or not self.partners.isdisjoint(other)
            or not self.twins_stood_for.isdisjoint(range(first, first + len(other)))
        )


def _runs(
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


def _groups(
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
