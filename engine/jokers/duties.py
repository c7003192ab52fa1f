"""What each joker of the old table needs, and whether some traced rows can all have their way."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import IntFlag
from itertools import permutations, product
from operator import contains
from typing import NamedTuple

from engine.melds import CLASSIC, Meld, Melds
from engine.rules import JokerRelease, JokerReuse, Rules
from engine.tiles import JOKER, Row, Table, Tile, jokers_in, sorted_tiles

RACK = -1  # where a tile came from, if not from the row of that index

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


STAYS = Duty.REPLACED | Duty.IN_NEW_MELD | Duty.WITH_RACK_TILES
# As plain numbers: multiplying the PLACED bits of some jokers by one gives their bits of that duty.
_WHERE_PLACED = int(Duty.IN_NEW_MELD | Duty.WITH_RACK_TILES)
_REPLACED, _TOGETHER = int(Duty.REPLACED), int(Duty.MELD_TOGETHER)


@dataclass(frozen=True, eq=False, slots=True)
class TableJoker:
    row: int
    meanings: frozenset[Tile]
    shift: int  # the duties of all jokers share one integer
    tile: Tile = JOKER

    def bit(self, duty: Duty) -> int:
        return int(duty) << self.shift


class Way(NamedTuple):
    """One tracing of a row: the duties that it meets, and the copies that it needs for that."""

    duties: int
    rack_jokers: int
    claims: Claims
    wishes: tuple[Wish, ...] = ()


def duties_of(rules: Rules) -> Duty:
    """What the rules ask of each joker, beyond lying on the table still."""
    return rules.turn.joker_duties & (
        Duty.REPLACED * (rules.joker_release is JokerRelease.RACK_TILE)
        | Duty.IN_NEW_MELD * (rules.joker_reuse is not JokerReuse.ANY_MELD)
        | Duty.WITH_RACK_TILES * (rules.joker_reuse is JokerReuse.TWO_RACK_TILES)
        | Duty.MELD_TOGETHER * rules.locked_joker_melds
        | Duty(0)
    )


def ways_to_read(table: Table, melds: Melds) -> list[dict[int, Meld]]:
    """Each choice of one reading for every row whose jokers would gain by differing over it."""
    choices = {
        index: readings
        for index, row in enumerate(table)
        if len(jokers_in(row)) > 1 and len(readings := melds.readings(row)) > 1
    }
    return [dict(zip(choices, chosen, strict=True)) for chosen in product(*choices.values())]


def joker_meanings(row: Row, melds: Melds = CLASSIC) -> list[frozenset[Tile]]:
    """For each joker as the row lies, every tile that it could stand for."""
    meanings: list[frozenset[Tile]] = [frozenset()] * len(jokers_in(row))
    for meld in melds.readings(row):
        falls = meld.tiles != row and meld.tiles == row[::-1]
        read = meld.joker_meanings[::-1] if falls else meld.joker_meanings
        meanings = [known | more for known, more in zip(meanings, read, strict=True)]
    return meanings


class JokerDuties:
    """The duties that come from one table, for a player with these rack tiles.

    A row is read as `read_as` says, by its index, or else in whichever way suits each joker.
    """

    def __init__(
        self,
        before: Table,
        rack: Row,
        asked: Duty,
        melds: Melds = CLASSIC,
        read_as: Mapping[int, Meld] | None = None,
    ) -> None:
        self.before, self.melds = before, melds
        self.rack = Counter(rack)
        self.asked = asked | Duty.PLACED
        self.jokers: list[TableJoker] = []
        self.rows_of: dict[Tile, list[int]] = {}
        for index, row in enumerate(before):
            for tile in row:
                self.rows_of.setdefault(tile, []).append(index)
            if jokers := jokers_in(row):
                meld = read_as.get(index) if read_as else None
                meanings = meld.joker_meanings if meld else joker_meanings(row, melds)
                for joker, own in zip(meld.jokers if meld else jokers, meanings, strict=True):
                    self.jokers.append(TableJoker(index, own, len(Duty) * len(self.jokers), joker))
        self.required = self.bits(self.asked)
        self.placed = self.bits(Duty.PLACED)

    def bits(self, duty: Duty, jokers: Collection[TableJoker] | None = None) -> int:
        return sum(joker.bit(duty) for joker in (self.jokers if jokers is None else jokers))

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
                    self.rows_of.get(tile, []) + [RACK] * played.count(tile), len(needs[tile])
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
