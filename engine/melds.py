"""Runs and groups: what a row means, or why it means nothing.

In some games a 1 may also follow 13. It then has the place 14 in its run, and still counts 1.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import ClassVar

from engine.messages import Message
from engine.tiles import JOKER, NUMBERED, NUMBERS, Colour, Row, Tile, jokers_in
from engine.words import listed, tiles_in_words

SHORTEST_MELD = 3
HIGH_ONE = NUMBERS[-1] + 1  # the place of a 1 that follows 13


def tile_at(colour: Colour | None, place: int) -> Tile:
    return Tile(colour, NUMBERS[0] if place == HIGH_ONE else place)


@dataclass(frozen=True, slots=True)
class Meld:
    """One way to read a row as a run or a group."""

    tiles: Row  # a run rises; a group lies as it lay
    colour: Colour | None  # of a run; a group has none
    number: int  # a run's lowest, or a group's

    @property
    def is_run(self) -> bool:
        return self.colour is not None

    @property
    def places(self) -> range:
        """Those of a run's tiles, or the one that a group's share."""
        return range(self.number, self.number + (len(self.tiles) if self.is_run else 1))

    @property
    def ends_high(self) -> bool:
        """Whether its last tile is, or stands for, a 1 after 13."""
        return self.colour is not None and self.number + len(self.tiles) > HIGH_ONE

    @property
    def value(self) -> int:
        if self.is_run:
            return sum(self.places) - NUMBERS[-1] * self.ends_high
        return len(self.tiles) * self.number

    @property
    def jokers(self) -> Row:
        return jokers_in(self.tiles)

    @property
    def joker_meanings(self) -> tuple[frozenset[Tile], ...]:
        """For each joker, the tiles that it can stand for."""
        places = [place for place, tile in enumerate(self.tiles, self.number) if tile.is_joker]
        if self.is_run:
            return tuple(frozenset({tile_at(self.colour, place)}) for place in places)
        missing = frozenset(Tile(colour, self.number) for colour in Colour) - set(self.tiles)
        return (missing,) * len(places)


@dataclass(frozen=True, eq=False)
class Melds:
    """Which rows are melds in a game. Get one from `Rules.melds` or `Melds.ending_at`."""

    places: range  # that a run may cover
    jokers: ClassVar[Row] = (JOKER,)  # each kind once

    @classmethod
    @cache
    def ending_at(cls, last_place: int) -> "Melds":
        """There is one object for each, so that it is a quick key for a cache."""
        return cls(range(NUMBERS[0], last_place + 1))

    def __reduce__(self) -> tuple[object, ...]:
        return self.ending_at, (self.places[-1],)

    @property
    def faces(self) -> Row:
        return (*NUMBERED, *self.jokers)

    @lru_cache(maxsize=8192)  # noqa: B019
    def readings(self, row: Row) -> tuple[Meld, ...]:
        """The melds that a row can be, the most valuable first."""
        return tuple(sorted(self._read(row), key=lambda meld: -meld.value))

    def is_meld(self, row: Row) -> bool:
        return bool(self.readings(tuple(row)))

    def value(self, row: Row) -> int:
        """What the row counts towards an initial meld; 0 if it is no meld."""
        melds = self.readings(row)
        return melds[0].value if melds else 0

    def is_out_of_order(self, row: Row) -> bool:
        """Whether the row is a meld only once its tiles are put in another order."""
        melds = self.readings(tuple(row))
        return bool(melds) and melds[0].tiles not in (row, row[::-1])

    def in_order(self, row: Row) -> Row:
        """As it is best laid: a run rising. A row that reads several ways is left alone."""
        melds = self.readings(row)
        if not melds or (len(melds) > 1 and not self.is_out_of_order(row)):
            return row
        return melds[0].tiles

    def arranged(self, row: Row) -> Row:
        """In an order in which it is a meld as it lies, if it has one and isn't already."""
        return self.in_order(row) if self.is_out_of_order(row) else row

    def fault(self, row: Row) -> Message | None:
        """Why the row is no meld, in a sentence; None if it is one."""
        return None if self.is_meld(row) else self.foreign(row) or self._fault(row)

    def foreign(self, tiles: Iterable[Tile]) -> Message | None:
        """Why one of these tiles has no part in this game, if any hasn't."""
        for tile in tiles:
            if tile.is_joker and tile not in self.jokers:
                return Message(
                    "joker-of-twist",
                    "{notation}, the {joker}, is a tile of Twist: choose the rules twist.",
                    notation=tile.notation,
                    joker=tile,
                )
        return None

    def _read(self, row: Row) -> Sequence[Meld]:
        """Other orders of its tiles count only if it is no meld as it lies."""
        if len(row) < SHORTEST_MELD or any(tile.kind for tile in row):
            return []
        return _as_it_lies(row, self.places) or _in_any_order(row, self.places)

    def _fault(self, row: Row) -> Message:
        return _fault(row, self.places)


CLASSIC = Melds.ending_at(NUMBERS[-1])
HIGH_ONES = Melds.ending_at(HIGH_ONE)


def _fault(row: Row, places: range) -> Message:
    numbered = [tile for tile in row if not tile.is_joker]
    if len(row) < SHORTEST_MELD:
        return Message("meld-too-short", "A meld needs at least three tiles.")
    if not numbered:
        return Message("only-jokers", "A meld needs at least one numbered tile.")
    twice = [tile for tile, count in Counter(numbered).items() if count > 1]
    if len({tile.number for tile in numbered}) == 1:
        if twice:
            return Message(
                "colour-twice",
                "A group takes each colour once, and this has {tiles} more than once.",
                tiles=tiles_in_words(twice),
            )
        if len(numbered) > 1:
            return Message("group-too-long", "A group has four tiles at most.")
    if len({tile.colour for tile in numbered}) > 1:
        return _mixed_fault(numbered)
    if twice:
        return Message(
            "number-twice",
            "A run takes each number once, and this has {tiles} more than once.",
            tiles=tiles_in_words(twice),
        )
    return _run_fault(numbered, len(row) - len(numbered), places)


def _as_it_lies(row: Row, places: range) -> list[Meld]:
    numbered = [tile for tile in row if not tile.is_joker]
    if not numbered:
        return []
    melds = []
    colours = {tile.colour for tile in numbered}
    one_number = len({tile.number for tile in numbered}) == 1
    if one_number and len(colours) == len(numbered) and len(row) <= len(Colour):
        melds.append(Meld(row, None, numbered[0].number))
    if len(colours) == 1:
        for tiles in dict.fromkeys((row, row[::-1])):
            starts = {tile.number - place for place, tile in enumerate(tiles) if not tile.is_joker}
            if HIGH_ONE in places and tiles[-1].number == NUMBERS[0]:
                starts = starts - {tiles[-1].number - len(row) + 1} | {HIGH_ONE - len(row) + 1}
            if len(starts) == 1 and 0 < min(starts) <= places.stop - len(row):
                melds.append(Meld(tiles, numbered[0].colour, min(starts)))
    return melds


def _in_any_order(row: Row, places: range) -> list[Meld]:
    numbered = [tile for tile in row if not tile.is_joker]
    if len({tile.colour for tile in numbered}) != 1:
        return []
    return [
        Meld(
            tuple(by_place.get(start + place, JOKER) for place in range(len(row))),
            numbered[0].colour,
            start,
        )
        for by_place in _placings(numbered, places)
        if len(by_place) == len(numbered)
        for start in range(
            max(NUMBERS[0], max(by_place) - len(row) + 1),
            min(*by_place, places.stop - len(row)) + 1,
        )
    ]


def _placings(numbered: list[Tile], places: range) -> Iterator[dict[int, Tile]]:
    """The tiles by their places in a run: as numbered, and with a 1 moved to follow 13."""
    yield {tile.number: tile for tile in numbered}
    lowest, *others = sorted(numbered, key=lambda tile: tile.number)
    if HIGH_ONE in places and lowest.number == NUMBERS[0]:
        yield {tile.number: tile for tile in others} | {HIGH_ONE: lowest}


def _mixed_fault(numbered: list[Tile]) -> Message:
    colour, of_colour = Counter(tile.colour for tile in numbered).most_common(1)[0]
    number, of_number = Counter(tile.number for tile in numbered).most_common(1)[0]
    if 2 * max(of_colour, of_number) <= len(numbered) or colour is None:
        return Message(
            "neither-run-nor-group",
            "A meld is a run of one colour or a group of one number, and this is neither.",
        )
    if of_colour >= of_number:
        odd = [tile for tile in numbered if tile.colour != colour]
        return Message.plural(
            "odd-colour",
            "A run has one colour, and {tiles} is not {colour}.",
            "A run has one colour, and {tiles} are not {colour}.",
            len(odd),
            tiles=tiles_in_words(odd),
            colour=colour.word,
        )
    odd = [tile for tile in numbered if tile.number != number]
    if number in (8, 11):
        return Message.plural(
            "odd-number",
            "A group has one number, and {tiles} is not an {number}.",
            "A group has one number, and {tiles} are not an {number}.",
            len(odd),
            tiles=tiles_in_words(odd),
            number=number,
        )
    return Message.plural(
        "odd-number",
        "A group has one number, and {tiles} is not a {number}.",
        "A group has one number, and {tiles} are not a {number}.",
        len(odd),
        tiles=tiles_in_words(odd),
        number=number,
    )


def _run_fault(numbered: list[Tile], jokers: int, places: range) -> Message:
    if len(numbered) + jokers > len(places):
        if HIGH_ONE in places:
            return Message("run-too-long", "A run has fourteen tiles at most.")
        return Message("run-too-long", "A run has thirteen tiles at most.")
    numbers = {tile.number for tile in numbered}
    gaps = min(
        (
            [place for place in range(min(placed), max(placed)) if place not in placed]
            for placed in _placings(numbered, places)
        ),
        key=len,
    )
    if {NUMBERS[0], NUMBERS[-1]} <= numbers and len(gaps) > len(numbers):
        if HIGH_ONE not in places:
            return Message("one-is-low", "A run ends at 13: the 1 is low only.")
        if NUMBERS[1] in numbers:
            return Message("round-the-corner", "A 1 may follow 13, but the run ends there.")
    missing = listed(Tile(numbered[0].colour, number).words for number in gaps)
    if not jokers:
        return Message("run-has-gaps", "A run has no gaps, and this lacks {tiles}.", tiles=missing)
    return Message.plural(
        "too-few-jokers",
        "A run has no gaps, and this lacks {tiles}, with only one joker.",
        "A run has no gaps, and this lacks {tiles}, with only {count} jokers.",
        jokers,
        tiles=missing,
    )
