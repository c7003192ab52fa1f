"""The joker rules, as duties that the table before a turn lays on the table after it.

Copies of a tile look alike, so a row after the turn can be traced back in several ways, and the
player gets the one that makes the turn legal. The referee searches those ways for one that meets
every duty; the solver builds its tables out of them.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import IntFlag
from itertools import combinations, permutations, product
from operator import contains
from typing import NamedTuple

from engine.melds import readings
from engine.rules import JokerRelease, JokerReuse, Rules
from engine.tiles import JOKER, Row, Table, Tile, sorted_tiles

RACK = -1  # where a tile came from, if not from the row of that index
MOST_FROM_ONE_MELD = 2  # in a meld that counts as new
RACK_TILES_NEEDED = 2

Claim = tuple[Tile, int]  # this tile is the copy that came from there
Claims = frozenset[Claim]
Wish = tuple[Tile, tuple[int, ...]]  # this tile is a copy that came from any of those


class Duty(IntFlag):
    """What one joker of the old table may need. A joker that stays has met the middle three."""

    PLACED = 1
    REPLACED = 2
    IN_NEW_MELD = 4
    WITH_RACK_TILES = 8
    MELD_TOGETHER = 16


_STAYS = Duty.REPLACED | Duty.IN_NEW_MELD | Duty.WITH_RACK_TILES
# As plain numbers: multiplying the PLACED bits of some jokers by one gives their bits of that duty.
_WHERE_PLACED = int(Duty.IN_NEW_MELD | Duty.WITH_RACK_TILES)
_REPLACED, _TOGETHER = int(Duty.REPLACED), int(Duty.MELD_TOGETHER)


@dataclass(frozen=True, eq=False, slots=True)
class TableJoker:
    row: int
    meanings: frozenset[Tile]
    shift: int  # the duties of all jokers share one integer

    def bit(self, duty: Duty) -> int:
        return int(duty) << self.shift


class Way(NamedTuple):
    """One tracing of a row: the duties that it meets, and the copies that it needs for that."""

    duties: int
    rack_jokers: int
    claims: Claims
    wishes: tuple[Wish, ...] = ()


class _Tracing(NamedTuple):
    duties: int
    origins: dict[Tile, int]
    replacements: Row = ()
    wishes: tuple[Wish, ...] = ()

    def adding(self, duties: int, origins: dict[Tile, int], replacement: Row = ()) -> "_Tracing":
        return _Tracing(
            self.duties | duties,
            self.origins | origins,
            self.replacements + replacement,
            self.wishes,
        )


def duties_of(rules: Rules) -> Duty:
    """What the rules ask of each joker, beyond lying on the table still."""
    if rules.has_discards:  # their melds are never rearranged
        return Duty(0)
    return (
        Duty.REPLACED * (rules.joker_release is JokerRelease.RACK_TILE)
        | Duty.IN_NEW_MELD * (rules.joker_reuse is not JokerReuse.ANY_MELD)
        | Duty.WITH_RACK_TILES * (rules.joker_reuse is JokerReuse.TWO_RACK_TILES)
        | Duty.MELD_TOGETHER * rules.locked_joker_melds
        | Duty(0)
    )


def joker_meanings(row: Row) -> list[frozenset[Tile]]:
    """For each joker as the row lies, every tile that it could stand for."""
    meanings: list[frozenset[Tile]] = [frozenset()] * row.count(JOKER)
    for meld in readings(row):
        falls = meld.tiles != row and meld.tiles == row[::-1]
        read = meld.joker_meanings[::-1] if falls else meld.joker_meanings
        meanings = [known | more for known, more in zip(meanings, read, strict=True)]
    return meanings


class JokerDuties:
    """The duties that come from one table, for a player with these rack tiles."""

    def __init__(self, before: Table, rack: Row, asked: Duty) -> None:
        self.before = before
        self.rack = Counter(rack)
        self.asked = asked | Duty.PLACED
        self.jokers: list[TableJoker] = []
        self._rows_of: dict[Tile, list[int]] = {}
        for index, row in enumerate(before):
            for tile in row:
                self._rows_of.setdefault(tile, []).append(index)
            if JOKER in row:
                for meanings in joker_meanings(row):
                    self.jokers.append(TableJoker(index, meanings, len(Duty) * len(self.jokers)))
        self.required = self.bits(self.asked)
        self.placed = self.bits(Duty.PLACED)

    def bits(self, duty: Duty, jokers: Collection[TableJoker] | None = None) -> int:
        return sum(joker.bit(duty) for joker in (self.jokers if jokers is None else jokers))

    def stock(self, claim: Claim) -> int:
        """How many rows can make this claim."""
        tile, origin = claim
        return self.rack[tile] if origin == RACK else self.before[origin].count(tile)

    def contested(self, ways: Iterable[Way], played: Row) -> list[Tile]:
        """The tiles of which there are too few copies to give every row the one that it needs.

        That is rare, so a search tells the copies of a tile apart only once it has happened.
        """
        needs: dict[Tile, list[tuple[int, ...]]] = {}
        for way in ways:
            for tile, origins in (*way.wishes, *((tile, (old,)) for tile, old in way.claims)):
                needs.setdefault(tile, []).append(origins)
        return [
            tile
            for tile in sorted_tiles(needs)
            if not any(
                all(map(contains, needs[tile], copies))
                for copies in permutations(
                    self._rows_of.get(tile, []) + [RACK] * played.count(tile), len(needs[tile])
                )
            )
        ]

    def can_stand(self, way: Way) -> bool:
        """Whether a row meets the duties that, once it is laid, no other row can."""
        here = (way.duties & self.placed) * _WHERE_PLACED
        if self.required & self.placed * _TOGETHER:
            # The other tiles of a locked meld are in one row, so a joker is replaced there.
            together, replaced = way.duties // _TOGETHER, way.duties // _REPLACED
            here |= (together & self.placed) * _REPLACED | (replaced & self.placed) * _TOGETHER
        return not here & self.required & ~way.duties

    def ways(
        self, row: Row, meanings: tuple[frozenset[Tile], ...] | None, watched: Collection[Tile]
    ) -> Iterator[Way]:
        """The ways to trace a row whose jokers have these meanings; None if it is no meld.

        Where several copies of a tile would do, that is left as a wish, unless it is `watched`.
        """
        tiles = [tile for tile in row if tile is not JOKER]
        slots = len(row) - len(tiles)
        for held, staying in self._joker_choices(slots, meanings):
            excused = _STAYS if meanings is None else Duty(0)
            tracings = [_Tracing(self.bits(Duty.PLACED | excused, held), {})]
            if Duty.MELD_TOGETHER in self.asked:
                for old in dict.fromkeys(joker.row for joker in self.jokers):
                    tracings += [t for known in tracings for t in self._together(known, old, tiles)]
            for joker in staying:
                tracings += [t for known in tracings for t in self._stay(known, joker, tiles, held)]
            if Duty.REPLACED in self.asked:
                for joker in self.jokers:
                    tracings += [
                        t for known in tracings for t in self._replace(known, joker, tiles, held)
                    ]
            rack_jokers = slots - len(held)
            if Duty.IN_NEW_MELD in self.asked:
                tracings += [
                    t
                    for known in tracings
                    for t in self._new(known, tiles, held, rack_jokers, watched)
                ]
            for duties, origins, _, wishes in tracings:
                yield Way(duties & self.required, rack_jokers, frozenset(origins.items()), wishes)

    def _joker_choices(
        self, slots: int, meanings: tuple[frozenset[Tile], ...] | None
    ) -> list[tuple[tuple[TableJoker, ...], tuple[TableJoker, ...]]]:
        """Which table jokers the row may hold, and which of those then keep their meaning."""
        choices = []
        faces = [f for f in product(*meanings or ()) if len(set(f)) == len(f)]
        for count in range(max(slots - self.rack[JOKER], 0), slots + 1):
            for held in combinations(self.jokers, count):
                stayers = {
                    tuple(j for j, face in zip(held, seats, strict=True) if face in j.meanings)
                    for stood_for in faces
                    for seats in permutations(stood_for, count)
                }
                in_order = sorted(stayers, key=lambda jokers: [joker.shift for joker in jokers])
                choices += [(held, staying) for staying in in_order or [()]]
        return choices

    def _together(self, known: _Tracing, old: int, tiles: list[Tile]) -> Iterator[_Tracing]:
        origins = {tile: old for tile in self.before[old] if tile is not JOKER}
        if all(tile in tiles and tile not in known.origins for tile in origins):
            jokers = [joker for joker in self.jokers if joker.row == old]
            yield known.adding(self.bits(Duty.MELD_TOGETHER, jokers), origins)

    def _stay(
        self, known: _Tracing, joker: TableJoker, tiles: list[Tile], held: Collection[TableJoker]
    ) -> Iterator[_Tracing]:
        for anchor in self._anchors(known, joker, tiles, held):
            yield known.adding(joker.bit(_STAYS), anchor)

    def _replace(
        self, known: _Tracing, joker: TableJoker, tiles: list[Tile], held: Collection[TableJoker]
    ) -> Iterator[_Tracing]:
        if known.duties & joker.bit(Duty.REPLACED):
            return
        for tile in tiles:
            is_free = known.origins.get(tile, RACK) == RACK and tile not in known.replacements
            if tile in joker.meanings and self.rack[tile] and is_free:
                replaced = known.adding(joker.bit(Duty.REPLACED), {tile: RACK}, (tile,))
                for anchor in self._anchors(replaced, joker, tiles, held):
                    yield replaced.adding(0, anchor)

    def _anchors(
        self, known: _Tracing, joker: TableJoker, tiles: list[Tile], held: Collection[TableJoker]
    ) -> list[dict[Tile, int]]:
        """The claims by which the row holds another tile of the joker's old meld."""
        has_twin = any(other is not joker and other.row == joker.row for other in held)
        # Under the lock, two jokers can't vouch for each other and leave their meld behind.
        if joker.row in known.origins.values() or (
            has_twin and Duty.MELD_TOGETHER not in self.asked
        ):
            return [{}]
        old = self.before[joker.row]
        return [{tile: joker.row} for tile in tiles if tile in old and tile not in known.origins]

    def _new(
        self,
        known: _Tracing,
        tiles: list[Tile],
        held: Collection[TableJoker],
        rack_jokers: int,
        watched: Collection[Tile],
    ) -> Iterator[_Tracing]:
        """The tracings under which the row is a new meld, if a freed joker needs it to be."""
        in_new_meld = self.bits(Duty.IN_NEW_MELD, held)
        if not in_new_meld & ~known.duties:
            return
        starts = [known.adding(in_new_meld, {})]
        if Duty.WITH_RACK_TILES in self.asked:
            lacking = RACK_TILES_NEEDED - rack_jokers - list(known.origins.values()).count(RACK)
            open_to = [tile for tile in tiles if self.rack[tile] and tile not in known.origins]
            duties = in_new_meld | self.bits(Duty.WITH_RACK_TILES, held)
            starts += [
                known.adding(duties, dict.fromkeys(pair, RACK))
                for pair in combinations(open_to, max(lacking, 0))
            ]
        joker_rows = [joker.row for joker in held]
        at_most = Counter(joker_rows + [old for t in tiles for old in self._rows_of.get(t, ())])
        for start in starts:
            if not _is_new([*joker_rows, *start.origins.values()]):
                continue
            tracings, wishes = [start], []
            for tile in tiles:
                if tile in start.origins:
                    continue
                origins = self._rows_of.get(tile, [])
                harmless = [old for old in origins if at_most[old] <= MOST_FROM_ONE_MELD]
                if harmless == origins:
                    continue
                if harmless and tile not in watched:
                    wishes.append((tile, (*harmless, RACK)))
                    continue
                tracings = [
                    tracing.adding(0, {tile: origin})
                    for tracing in tracings
                    for origin in (*origins, *[RACK][: self.rack[tile]])
                    if _is_new([*joker_rows, *tracing.origins.values(), origin])
                ]
            yield from (tracing._replace(wishes=tuple(wishes)) for tracing in tracings)


def _is_new(origins: list[int]) -> bool:
    return all(old == RACK or origins.count(old) <= MOST_FROM_ONE_MELD for old in origins)
