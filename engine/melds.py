"""Runs and groups: what a row means, or why it means nothing."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from engine.tiles import JOKER, NUMBERS, Colour, Row, Tile
from engine.words import listed

SHORTEST_MELD = 3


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
    def value(self) -> int:
        size = len(self.tiles)
        return size * self.number + (size * (size - 1) // 2 if self.is_run else 0)

    @property
    def joker_meanings(self) -> tuple[frozenset[Tile], ...]:
        """For each joker, the tiles that it can stand for."""
        places = [place for place, tile in enumerate(self.tiles) if tile.is_joker]
        if self.is_run:
            return tuple(frozenset({Tile(self.colour, self.number + place)}) for place in places)
        missing = frozenset(Tile(colour, self.number) for colour in Colour) - set(self.tiles)
        return (missing,) * len(places)


@lru_cache(maxsize=4096)
def readings(row: Row) -> tuple[Meld, ...]:
    """The melds that a row can be, the most valuable first.

    Other orders of its tiles count only if it is no meld as it lies.
    """
    melds = _as_it_lies(row) or _in_any_order(row)
    return tuple(sorted(melds, key=lambda meld: -meld.value))


def is_meld(row: Row) -> bool:
    return bool(readings(tuple(row)))


def meld_value(row: Row) -> int:
    """What the row counts towards an initial meld; 0 if it is no meld."""
    return readings(row)[0].value if is_meld(row) else 0


def is_out_of_order(row: Row) -> bool:
    """Whether the row is a meld only once its tiles are put in another order."""
    return is_meld(row) and not _as_it_lies(row)


def in_order(row: Row) -> Row:
    """The row as it is best laid: a run rising. A row that reads several ways is left alone."""
    melds = readings(row)
    if not melds or (len(melds) > 1 and not is_out_of_order(row)):
        return row
    return melds[0].tiles


def row_fault(row: Row) -> str | None:
    """Why the row is no meld, in a sentence; None if it is one."""
    if is_meld(row):
        return None
    numbered = [tile for tile in row if not tile.is_joker]
    if len(row) < SHORTEST_MELD:
        return "A meld needs at least three tiles."
    if not numbered:
        return "A meld needs at least one numbered tile."
    twice = [tile.words for tile, count in Counter(numbered).items() if count > 1]
    if len({tile.number for tile in numbered}) == 1:
        if twice:
            return f"A group takes each colour once, and this has {listed(twice)} more than once."
        if len(numbered) > 1:
            return "A group has four tiles at most."
    if len({tile.colour for tile in numbered}) > 1:
        return _mixed_fault(numbered)
    if twice:
        return f"A run takes each number once, and this has {listed(twice)} more than once."
    return _run_fault(numbered, len(row) - len(numbered))


def _as_it_lies(row: Row) -> list[Meld]:
    numbered = [tile for tile in row if not tile.is_joker]
    if len(row) < SHORTEST_MELD or not numbered:
        return []
    melds = []
    colours = {tile.colour for tile in numbered}
    one_number = len({tile.number for tile in numbered}) == 1
    if one_number and len(colours) == len(numbered) and len(row) <= len(Colour):
        melds.append(Meld(row, None, numbered[0].number))
    if len(colours) == 1:
        for tiles in dict.fromkeys((row, row[::-1])):
            starts = {tile.number - place for place, tile in enumerate(tiles) if not tile.is_joker}
            if len(starts) == 1 and min(starts) in NUMBERS[: max(len(NUMBERS) - len(row) + 1, 0)]:
                melds.append(Meld(tiles, numbered[0].colour, min(starts)))
    return melds


def _in_any_order(row: Row) -> list[Meld]:
    numbered = [tile for tile in row if not tile.is_joker]
    by_number = {tile.number: tile for tile in numbered}
    colours = {tile.colour for tile in numbered}
    if len(row) < SHORTEST_MELD or len(colours) != 1 or len(by_number) < len(numbered):
        return []
    lowest = max(NUMBERS[0], max(by_number) - len(row) + 1)
    highest = min(min(by_number), NUMBERS[-1] - len(row) + 1)
    return [
        Meld(
            tuple(by_number.get(start + place, JOKER) for place in range(len(row))),
            numbered[0].colour,
            start,
        )
        for start in range(lowest, highest + 1)
    ]


def _mixed_fault(numbered: list[Tile]) -> str:
    colour, of_colour = Counter(tile.colour for tile in numbered).most_common(1)[0]
    number, of_number = Counter(tile.number for tile in numbered).most_common(1)[0]
    if 2 * max(of_colour, of_number) <= len(numbered) or colour is None:
        return "A meld is a run of one colour or a group of one number, and this is neither."
    if of_colour >= of_number:
        odd = [tile.words for tile in numbered if tile.colour != colour]
        rule, like = "A run has one colour", colour.word
    else:
        odd = [tile.words for tile in numbered if tile.number != number]
        rule, like = "A group has one number", f"{'an' if number in (8, 11) else 'a'} {number}"
    return f"{rule}, and {listed(odd)} {'is' if len(odd) == 1 else 'are'} not {like}."


def _run_fault(numbered: list[Tile], jokers: int) -> str:
    numbers = {tile.number for tile in numbered}
    if len(numbered) + jokers > len(NUMBERS):
        return "A run has thirteen tiles at most."
    gaps = [number for number in range(min(numbers), max(numbers)) if number not in numbers]
    if {NUMBERS[0], NUMBERS[-1]} <= numbers and len(gaps) > len(numbers):
        return "A run ends at 13: the 1 is low only."
    missing = listed(Tile(numbered[0].colour, number).words for number in gaps)
    too_few = f", with only {'one joker' if jokers == 1 else f'{jokers} jokers'}" if jokers else ""
    return f"A run has no gaps, and this lacks {missing}{too_few}."
