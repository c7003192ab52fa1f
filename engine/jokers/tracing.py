"""The ways to trace one row back to the old table and the rack."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import NamedTuple

from engine.jokers.duties import RACK, STAYS, Duty, JokerDuties, TableJoker, Way, Wish
from engine.tiles import MIRROR, Row, Tile, jokers_in, without

MOST_FROM_ONE_MELD = 2  # in a meld that counts as new
RACK_TILES_NEEDED = 2

Meanings = tuple[frozenset[Tile], ...]  # for each joker of a row, as it lies
Jokers = tuple[TableJoker, ...]


def ways_to_trace(
    row: Row, meanings: Meanings | None, duties: JokerDuties, watched: Collection[Tile]
) -> Iterator[Way]:
    """A row that is no meld has no `meanings`. It has a fault already, so its jokers are excused.

    Where several copies of a tile would do, that is left as a wish, unless it is `watched`.
    """
    tiles, jokers = [tile for tile in row if not tile.is_joker], jokers_in(row)
    met = Duty.PLACED | STAYS if meanings is None else Duty.PLACED
    of_its_kinds = [joker for joker in duties.jokers if joker.tile in jokers]
    for count in range(len(jokers) + 1):
        for held in combinations(of_its_kinds, count):
            from_rack = without(jokers, [joker.tile for joker in held])
            if len(from_rack) + count > len(jokers) or any(
                from_rack.count(joker) > duties.rack[joker] for joker in from_rack
            ):
                continue
            tracer = _RowTracer(duties, tiles, held, len(from_rack), watched)
            for staying in _keeping_their_meaning(held, jokers, meanings) if meanings else [()]:
                yield from tracer.ways(_Tracing(duties.bits(met, held), {}), staying)


def _keeping_their_meaning(held: Jokers, jokers: Row, meanings: Meanings) -> list[Jokers]:
    """For each way to seat these jokers in the row, those that stand for what they did."""
    may_repeat = MIRROR in jokers  # elsewhere, no two jokers of a row stand for one tile

    def of_kind(kind: Tile) -> set[Jokers]:
        own = [joker for joker in held if joker.tile is kind]
        return {
            tuple(joker for joker, face in zip(own, seats, strict=True) if face in joker.meanings)
            for faces in product(*(m for j, m in zip(jokers, meanings, strict=True) if j is kind))
            if may_repeat or len(set(faces)) == len(faces)
            for seats in permutations(faces, len(own))
        }

    found = (sum(each, ()) for each in product(*map(of_kind, dict.fromkeys(jokers))))
    return sorted(found, key=lambda staying: [joker.shift for joker in staying]) or [()]


class _Tracing(NamedTuple):
    """As much as has been settled about a row."""

    duties: int
    origins: dict[int, int]  # by the index among its numbered tiles, as a mirror has each twice
    replacements: Row = ()
    wishes: tuple[Wish, ...] = ()

    def adding(self, duties: int, origins: dict[int, int], replacement: Row = ()) -> "_Tracing":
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
            needs = [(self.tiles[at], origin) for at, origin in origins.items()]
            claims = frozenset(needs)
            if len(claims) < len(needs):  # both copies of a tile, from one place
                twice = Counter(needs) - Counter(claims)
                wishes += tuple((tile, (origin,)) for tile, origin in twice.elements())
            yield Way(met & self.duties.required, self.rack_jokers, claims, wishes)

    def _together(self, known: _Tracing, old: int) -> Iterator[_Tracing]:
        lacking, origins = {t for t in self.duties.before[old] if not t.is_joker}, {}
        for at, tile in self._unsettled(known):
            if tile in lacking:
                lacking.remove(tile)
                origins[at] = old
        if not lacking:
            jokers = [joker for joker in self.duties.jokers if joker.row == old]
            yield known.adding(self.duties.bits(Duty.MELD_TOGETHER, jokers), origins)

    def _stay(self, known: _Tracing, joker: TableJoker) -> Iterator[_Tracing]:
        for anchor in self._anchors(known, joker):
            yield known.adding(joker.bit(STAYS), anchor)

    def _replace(self, known: _Tracing, joker: TableJoker) -> Iterator[_Tracing]:
        if known.duties & joker.bit(Duty.REPLACED):
            return
        for at, tile in enumerate(self.tiles):
            is_free = known.origins.get(at, RACK) == RACK and tile not in known.replacements
            if tile in joker.meanings and self.duties.rack[tile] and is_free:
                replaced = known.adding(joker.bit(Duty.REPLACED), {at: RACK}, (tile,))
                for anchor in self._anchors(replaced, joker):
                    yield replaced.adding(0, anchor)

    def _anchors(self, known: _Tracing, joker: TableJoker) -> list[dict[int, int]]:
        """The claims by which the row holds another tile of the joker's old meld."""
        has_twin = any(other is not joker and other.row == joker.row for other in self.held)
        # Under the lock, two jokers can't vouch for each other and leave their meld behind.
        twin_vouches = has_twin and Duty.MELD_TOGETHER not in self.duties.asked
        if twin_vouches or joker.row in known.origins.values():
            return [{}]
        old = self.duties.before[joker.row]
        return [{at: joker.row} for at, tile in self._unsettled(known) if tile in old]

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
            open_to = [at for at, tile in self._unsettled(known) if duties.rack[tile]]
            for chosen in combinations(open_to, max(RACK_TILES_NEEDED - from_rack, 0)):
                yield from self._as_new(known.adding(met, dict.fromkeys(chosen, RACK)))

    def _as_new(self, known: _Tracing) -> list[_Tracing]:
        """The ways to settle the other tiles so that no old meld gives too many."""
        rows_of = self.duties.rows_of
        at_most = Counter(old for tile in self.tiles for old in rows_of.get(tile, ()))
        at_most.update(joker.row for joker in self.held)
        tracings, wishes = [known] if self._is_new(known) else [], []
        for at, tile in self._unsettled(known):
            origins = rows_of.get(tile, [])
            harmless = [old for old in origins if at_most[old] <= MOST_FROM_ONE_MELD]
            if harmless == origins:
                continue
            if harmless and tile not in self.watched:
                wishes.append((tile, (*harmless, RACK)))
                continue
            choices = [*origins, RACK] if self.duties.rack[tile] else origins
            longer = (tracing.adding(0, {at: old}) for tracing in tracings for old in choices)
            tracings = list(filter(self._is_new, longer))
        return [tracing._replace(wishes=tuple(wishes)) for tracing in tracings]

    def _unsettled(self, known: _Tracing) -> list[tuple[int, Tile]]:
        return [(at, tile) for at, tile in enumerate(self.tiles) if at not in known.origins]

    def _is_new(self, known: _Tracing) -> bool:
        origins = [*(joker.row for joker in self.held), *known.origins.values()]
        return all(old == RACK or origins.count(old) <= MOST_FROM_ONE_MELD for old in origins)
