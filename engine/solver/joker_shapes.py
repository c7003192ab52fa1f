"""The melds that a table joker, its replacement or its old meld may need."""

from collections.abc import Collection, Iterator

from engine.jokers import RACK_TILES_NEEDED, Duty, JokerDuties, TableJoker
from engine.melds import Meld, Melds
from engine.solver.shapes import REACH, groups, runs
from engine.solver.stock import COLOURS, TILES
from engine.tiles import JOKER, NUMBERS, Colour, Row, Tile


class JokerShapes:
    """Leaves out what can be seen to meet no duty, which is far quicker than tracing it."""

    def __init__(
        self, duties: JokerDuties, melds: Melds, faces: Collection[Tile], jokers: int
    ) -> None:
        self._faces, self._jokers, self._places = faces, jokers, melds.places
        self._rack, self._rack_jokers = set(duties.rack) - {JOKER}, duties.rack[JOKER]
        self._locked = Duty.MELD_TOGETHER in duties.asked
        self._replaced = Duty.REPLACED in duties.asked
        self._needs_new_meld = Duty.IN_NEW_MELD in duties.asked
        self._rack_tiles = RACK_TILES_NEEDED * (Duty.WITH_RACK_TILES in duties.asked)
        self._old_melds = {joker: duties.before[joker.row] for joker in duties.jokers}
        self._old_tiles = {joker: set(old) - {JOKER} for joker, old in self._old_melds.items()}
        self._twins = [
            joker
            for joker, old in self._old_melds.items()
            if old.count(JOKER) > 1 and not self._locked
        ]
        self._freeable = sum(
            not (self._replaced and joker.meanings.isdisjoint(self._rack))
            for joker in duties.jokers
        )
        # What can keep a run from being cut in two: a joker's old meld on both sides of the cut,
        # or a joker on one side, and on the other a rack tile or the place of its twin.
        self._old_cuts = {
            (meld.colour, cut)
            for old in self._old_melds.values()
            for meld in melds.readings(old)
            for cut in range(meld.number, meld.number + len(old) - 1)
        }
        self._partners = set(duties.rack) if self._rack_tiles and self._freeable else set()
        twins = self._twins if self._replaced or self._rack_tiles else []
        self._twin_places = {tile for joker in twins for tile in joker.meanings}

    def starting_at(self, first: int, *, every_joker: bool) -> Iterator[Meld]:
        """With `every_joker`, also those that only give a joker from the rack a place."""
        melds = [*groups(first, (), self._faces, self._jokers)] if first in NUMBERS else []
        for colour, tiles in zip(COLOURS, TILES, strict=True):
            for last in range(first + REACH, self._places.stop):
                span = tiles[first : last + 1]
                jokers = self._jokers if every_joker else self._room(span)
                melds += self._whole_runs(colour, span, jokers)
        return (meld for meld in melds if every_joker or self._may_help(meld))

    def touches(self, tiles: Row, joker: TableJoker) -> bool:
        """Whether the tiles may include another of the joker's old meld."""
        if self._locked:
            return self._old_tiles[joker].issubset(tiles)
        return not self._old_tiles[joker].isdisjoint(tiles) or (
            JOKER in tiles and joker in self._twins
        )

    def _room(self, span: Row) -> int:
        """The most jokers that a useful run of these faces can hold; -1 if none is useful."""
        near = sum(not joker.meanings.isdisjoint(span) for joker in self._old_melds)
        near += self._locked and any(tiles.issubset(span) for tiles in self._old_tiles.values())
        freed = self._freed(span, self._jokers)
        if near or (freed and self._needs_new_meld):
            return min(near + freed + self._rack_jokers, self._jokers)
        return -1

    def _freed(self, tiles: Row, slots: int) -> int:
        """How many freed jokers may lie with these tiles."""
        from_rack = len(self._rack.intersection(tiles)) + min(self._rack_jokers, slots - 1)
        return min(self._freeable, slots) if slots and from_rack >= self._rack_tiles else 0

    def _may_help(self, meld: Meld) -> bool:
        tiles = meld.tiles
        slots = tiles.count(JOKER)
        near = [joker for joker in self._old_melds if self.touches(tiles, joker)]
        stood_for = set().union(*meld.joker_meanings) if near else ()
        staying = sum(not joker.meanings.isdisjoint(stood_for) for joker in near)
        freed = self._freed(tiles, slots)
        at_old_meld = near and (self._locked or self._replaced)
        helps = staying or at_old_meld or (freed and self._needs_new_meld)
        return bool(helps) and slots <= staying + freed + self._rack_jokers

    def _whole_runs(self, colour: Colour, span: Row, jokers: int) -> Iterator[Meld]:
        """The runs of these faces that would lose their use if they were cut in two."""
        first = span[0].number
        sizes = range(REACH + 1, len(span) - REACH)
        cuts = [size for size in sizes if (colour, first + size - 1) not in self._old_cuts]
        partners = self._partners.intersection((*span, JOKER))
        if len(cuts) > max(jokers - REACH, 0) and not (partners or self._twin_places):
            return
        for run in runs(colour, range(first, first + len(span)), (), self._faces, jokers):
            for size in cuts:
                low, high = run.tiles[:size], run.tiles[size:]
                if not (self._needs(low, high, span[size:]) or self._needs(high, low, span[:size])):
                    break
            else:
                yield run

    def _needs(self, half: Row, other: Row, other_faces: Row) -> bool:
        return JOKER in half and (
            half.count(JOKER) == len(half)
            or not self._partners.isdisjoint(other)
            or not self._twin_places.isdisjoint(other_faces)
        )
