"""The ways to trace one row back to the old table and the rack."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import NamedTuple

from engine.jokers.duties import RACK, STAYS, Duty, JokerDuties, TableJoker, Way, Wish
from engine.tiles import JOKER, Row, Tile

MOST_FROM_ONE_MELD = 2  # in a meld that counts as new
RACK_TILES_NEEDED = 2

Meanings = tuple[frozenset[Tile], ...]  # for each joker of a row
Jokers = tuple[TableJoker, ...]


def ways_to_trace(
    row: Row, meanings: Meanings | None, duties: JokerDuties, watched: Collection[Tile]
) -> Iterator[Way]:
    """A row that is no meld has no `meanings`. It has a fault already, so its jokers are excused.

    Where several copies of a tile would do, that is left as a wish, unless it is `watched`.
    """
    tiles = [tile for tile in row if tile is not JOKER]
    slots = len(row) - len(tiles)
    met = Duty.PLACED | STAYS if meanings is None else Duty.PLACED
    for count in range(max(slots - duties.rack[JOKER], 0), slots + 1):
        for held in combinations(duties.jokers, count):
            tracer = _RowTracer(duties, tiles, held, slots - count, watched)
            for staying in _keeping_their_meaning(held, meanings or ()):
                yield from tracer.ways(_Tracing(duties.bits(met, held), {}), staying)


def _keeping_their_meaning(held: Jokers, meanings: Meanings) -> list[Jokers]:
    """For each way to seat these jokers in the row, those that stand for what they did."""
    found = {
        tuple(joker for joker, face in zip(held, seats, strict=True) if face in joker.meanings)
        for faces in product(*meanings)
        if len(set(faces)) == len(faces)
        for seats in permutations(faces, len(held))
    }
    return sorted(found, key=lambda jokers: [joker.shift for joker in jokers]) or [()]


class _Tracing(NamedTuple):
    """As much as has been settled about a row."""

    duties: int
    origins: dict[Tile, int]
    replacements: Row = ()
    wishes: tuple[Wish, ...] = ()

    def adding(self, duties: int, origins: dict[Tile, int], replacement: Row = ()) -> "_Tracing":
        return _Tracing(
            self.duties | duties, self.origins | origins, self.replacements + replacement
        )


@dataclass(slots=True)
class _RowTracer:
    duties: JokerDuties
    tiles: list[Tile]  # the numbered ones
    held: Jokers
    rack_jokers: int
    watched: Collection[Tile]

    def ways(self, start: _Tracing, staying: Jokers) -> Iterator[Way]:
        """Any duty may also be left unmet, as it may cost a copy that another row needs."""
        asked, jokers, tracings = self.duties.asked, self.duties.jokers, [start]
        if Duty.MELD_TOGETHER in asked:
            for old in dict.fromkeys(joker.row for joker in jokers):
                tracings += [more for known in tracings for more in self._together(known, old)]
        for joker in staying:
            tracings += [more for known in tracings for more in self._stay(known, joker)]
        if Duty.REPLACED in asked:
            for joker in jokers:
                tracings += [more for known in tracings for more in self._replace(known, joker)]
        if Duty.IN_NEW_MELD in asked:
            tracings += [more for known in tracings for more in self._reuse(known)]
        for met, origins, _, wishes in tracings:
            claims = frozenset(origins.items())
            yield Way(met & self.duties.required, self.rack_jokers, claims, wishes)

    def _together(self, known: _Tracing, old: int) -> Iterator[_Tracing]:
        origins = {tile: old for tile in self.duties.before[old] if tile is not JOKER}
        if all(tile in self.tiles and tile not in known.origins for tile in origins):
            jokers = [joker for joker in self.duties.jokers if joker.row == old]
            yield known.adding(self.duties.bits(Duty.MELD_TOGETHER, jokers), origins)

    def _stay(self, known: _Tracing, joker: TableJoker) -> Iterator[_Tracing]:
        for anchor in self._anchors(known, joker):
            yield known.adding(joker.bit(STAYS), anchor)

    def _replace(self, known: _Tracing, joker: TableJoker) -> Iterator[_Tracing]:
        if known.duties & joker.bit(Duty.REPLACED):
            return
        for tile in self.tiles:
            is_free = known.origins.get(tile, RACK) == RACK and tile not in known.replacements
            if tile in joker.meanings and self.duties.rack[tile] and is_free:
                replaced = known.adding(joker.bit(Duty.REPLACED), {tile: RACK}, (tile,))
                for anchor in self._anchors(replaced, joker):
                    yield replaced.adding(0, anchor)

    def _anchors(self, known: _Tracing, joker: TableJoker) -> list[dict[Tile, int]]:
        """The claims by which the row holds another tile of the joker's old meld."""
        has_twin = any(other is not joker and other.row == joker.row for other in self.held)
        # Under the lock, two jokers can't vouch for each other and leave their meld behind.
        twin_vouches = has_twin and Duty.MELD_TOGETHER not in self.duties.asked
        if twin_vouches or joker.row in known.origins.values():
            return [{}]
        old = self.duties.before[joker.row]
        return [{t: joker.row} for t in self.tiles if t in old and t not in known.origins]

    def _reuse(self, known: _Tracing) -> Iterator[_Tracing]:
        """The tracings under which the row is a fit home for a freed joker, if it holds one."""
        duties = self.duties
        met = duties.bits(Duty.IN_NEW_MELD, self.held)
        if not met & ~known.duties:
            return
        yield from self._as_new(known.adding(met, {}))
        if Duty.WITH_RACK_TILES in duties.asked:
            met |= duties.bits(Duty.WITH_RACK_TILES, self.held)
            from_rack = self.rack_jokers + list(known.origins.values()).count(RACK)
            open_to = [t for t in self.tiles if duties.rack[t] and t not in known.origins]
            for chosen in combinations(open_to, max(RACK_TILES_NEEDED - from_rack, 0)):
                yield from self._as_new(known.adding(met, dict.fromkeys(chosen, RACK)))

    def _as_new(self, known: _Tracing) -> list[_Tracing]:
        """The ways to settle the other tiles so that no old meld gives too many."""
        rows_of = self.duties.rows_of
        at_most = Counter(old for tile in self.tiles for old in rows_of.get(tile, ()))
        at_most.update(joker.row for joker in self.held)
        tracings, wishes = [known] if self._is_new(known) else [], []
        for tile in self.tiles:
            origins = rows_of.get(tile, [])
            harmless = [old for old in origins if at_most[old] <= MOST_FROM_ONE_MELD]
            if tile in known.origins or harmless == origins:
                continue
            if harmless and tile not in self.watched:
                wishes.append((tile, (*harmless, RACK)))
                continue
            choices = [*origins, RACK] if self.duties.rack[tile] else origins
            longer = (tracing.adding(0, {tile: old}) for tracing in tracings for old in choices)
            tracings = list(filter(self._is_new, longer))
        return [tracing._replace(wishes=tuple(wishes)) for tracing in tracings]

    def _is_new(self, known: _Tracing) -> bool:
        origins = [*(joker.row for joker in self.held), *known.origins.values()]
        return all(old == RACK or origins.count(old) <= MOST_FROM_ONE_MELD for old in origins)
