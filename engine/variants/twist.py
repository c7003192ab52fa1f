"""The melds of Twist, whose double, mirror and colour-change jokers give a row its shape.

A row is first spread into slots, one for each number of a run or colour of a group: a double fills
two. A mirror folds the row, so that a slot holds the two tiles that face each other. What is left
is read as a run or a group.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from engine.melds import SHORTEST_MELD, Meld, Melds, tile_at
from engine.messages import Message
from engine.tiles import (
    COLOUR_CHANGE,
    DOUBLE,
    JOKERS,
    MIRROR,
    NUMBERS,
    Colour,
    Row,
    Tile,
    sorted_tiles,
    without,
)

MOST_ORDERS = 3000  # that are tried for one row: all of them, up to three jokers and a mirror


@dataclass(frozen=True, slots=True)
class TwistMeld(Meld):
    """A meld with one of the three special jokers. A run's `colour` is that of its lowest tile.

    A mirrored meld lies as it lay, and its `places` are those of one side. A double means the
    lower of its two tiles, a colour change its number in any colour, and a mirror itself.
    """

    span: int
    worth: int
    meanings: tuple[frozenset[Tile], ...]

    @property
    def places(self) -> range:
        return range(self.number, self.number + self.span)

    @property
    def ends_high(self) -> bool:
        return self.places[-1] > NUMBERS[-1]

    @property
    def value(self) -> int:
        return self.worth

    @property
    def joker_meanings(self) -> tuple[frozenset[Tile], ...]:
        return self.meanings


class _Slot(NamedTuple):
    held: tuple[int, ...]  # the indices in the row of the tiles that fill it
    tile: Tile | None  # the numbered one among them
    changes: bool  # the colour, so it has none of its own


class TwistMelds(Melds):
    jokers = JOKERS

    def arranged(self, row: Row) -> Row:
        if self.is_meld(row) or not any(tile.kind for tile in row):
            return super().arranged(row)
        numbered = sorted((t for t in row if not t.is_joker), key=lambda t: (t.number, t.face))
        if MIRROR in row:
            side = list(dict.fromkeys(numbered))
            numbered = [*side, MIRROR, *without(numbered, side)[::-1]]
        orders = islice(_with_jokers(tuple(numbered), without(row, numbered)), MOST_ORDERS)
        return next((order for order in orders if self._read(order)), row)

    def _read(self, row: Row) -> Sequence[Meld]:
        if not any(tile.kind for tile in row):
            return super()._read(row)
        if len(row) < SHORTEST_MELD or all(tile.is_joker for tile in row):
            return []
        slots = _slots(row)
        if isinstance(slots, Message):
            return []
        melds = [*_groups(row, slots), *self._runs(row, slots)]
        if MIRROR in row:
            melds += self._runs(row, slots[::-1])
        elif not isinstance(falling := _slots(row[::-1]), Message):
            melds += self._runs(row[::-1], falling)
        return list(dict.fromkeys(melds))

    def _runs(self, row: Row, slots: list[_Slot]) -> Iterator[TwistMeld]:
        if (colours := _colours(slots)) is None:
            return
        for start in self._starts(slots):
            faces = [
                frozenset(tile_at(colour, place) for colour in inks)
                for place, inks in enumerate(colours, start)
            ]
            worth = sum(
                len(slot.held) * tile_at(Colour.RED, place).number
                for place, slot in enumerate(slots, start)
            )
            first = next(slot.tile.colour for slot in slots if slot.tile)
            yield TwistMeld(row, first, start, len(slots), worth, _meanings(row, slots, faces))

    def _starts(self, slots: list[_Slot]) -> list[int]:
        """The places at which the slots can begin to count upwards."""
        return [
            start
            for start in range(self.places.start, self.places.stop - len(slots) + 1)
            if all(
                slot.tile is tile_at(slot.tile.colour, place)
                for place, slot in enumerate(slots, start)
                if slot.tile
            )
        ]

    def _fault(self, row: Row) -> Message:
        is_plain = not any(tile.kind for tile in row)
        if is_plain or len(row) < SHORTEST_MELD or all(tile.is_joker for tile in row):
            return super()._fault(row)
        if isinstance(slots := _slots(row), Message):
            return slots
        numbered = [slot.tile for slot in slots if slot.tile]
        if len(numbered) > 1 and len({tile.number for tile in numbered}) == 1:
            return _group_fault(row, numbered)
        if self._starts(slots) or self._starts(slots[::-1]):
            return _colour_fault(row, slots)
        for way in (slots, slots[::-1]):
            if len({slot.tile.number - at for at, slot in enumerate(way) if slot.tile}) == 1:
                return Message(
                    "run-past-end", "A run goes from 1 to 13, and its jokers would go past that."
                )
        if DOUBLE in row:
            return Message(
                "twist-out-of-step",
                "A run counts up or down as it lies, and a double joker takes two numbers.",
            )
        return Message(
            "twist-out-of-step",
            "A run with this joker counts up or down as it lies, with no number left out.",
        )


def _with_jokers(row: Row, jokers: Row) -> Iterator[Row]:
    """Each way to put the jokers into the row, those at its high end first."""
    if not jokers:
        yield row
        return
    for at in range(len(row), -1, -1):
        yield from _with_jokers((*row[:at], jokers[0], *row[at:]), jokers[1:])


def _slots(row: Row) -> list[_Slot] | Message:
    """Those of the row, or of one side of its mirror; or else why the sides don't reflect."""
    spread = [at for at, tile in enumerate(row) for _ in range(1 + (tile is DOUBLE))]
    columns: list[tuple[int, ...]] = [(at,) for at in spread]
    if row.count(MIRROR) > 1:
        return Message("two-mirrors", "A meld has one mirror joker at most.")
    if MIRROR in row:
        half = len(spread) // 2
        if len(spread) % 2 == 0 or row[spread[half]] is not MIRROR:
            return Message(
                "mirror-off-centre", "A mirror joker lies in the middle, with as much on each side."
            )
        columns = list(zip(spread[:half], spread[:half:-1], strict=True))
    slots = []
    for held in columns:
        tiles = [row[at] for at in held]
        numbered = [tile for tile in tiles if not tile.is_joker]
        if len(set(numbered)) > 1:
            return Message(
                "mirror-differs",
                "A mirror's two sides reflect each other, and {left} faces {right}.",
                left=tiles[0],
                right=tiles[1],
            )
        slots.append(_Slot(held, numbered[0] if numbered else None, COLOUR_CHANGE in tiles))
    return slots


def _groups(row: Row, slots: list[_Slot]) -> Iterator[TwistMeld]:
    numbered = [slot.tile for slot in slots if slot.tile]
    number = numbered[0].number
    colours = {tile.colour for tile in numbered if tile.number == number}
    if COLOUR_CHANGE in row or len(colours) < len(numbered) or len(slots) > len(Colour):
        return
    missing = frozenset(Tile(colour, number) for colour in Colour if colour not in colours)
    faces = [frozenset({slot.tile}) if slot.tile else missing for slot in slots]
    meanings = _meanings(row, slots, faces, in_group=True)
    yield TwistMeld(row, None, number, 1, number * sum(len(s.held) for s in slots), meanings)


def _colours(slots: list[_Slot]) -> list[set[Colour]] | None:
    """Those that each slot of a run can have, or None if its colours break the rules."""
    cuts = [-1, *(at for at, slot in enumerate(slots) if slot.changes), len(slots)]
    stretches = [range(start + 1, stop) for start, stop in pairwise(cuts)]
    known = [
        {tile.colour for at in stretch if (tile := slots[at].tile) and tile.colour}
        for stretch in stretches
    ]
    if any(len(inks) > 1 for inks in known) or any(a & b for a, b in pairwise(known)):
        return None
    colours = [set(Colour) for _ in slots]
    for index, stretch in enumerate(stretches):
        beside = set[Colour]().union(*known[max(index - 1, 0) : index + 2])
        for at in stretch:
            colours[at] = known[index] or set(Colour) - beside
    return colours


def _meanings(
    row: Row, slots: list[_Slot], faces: list[frozenset[Tile]], *, in_group: bool = False
) -> tuple[frozenset[Tile], ...]:
    """For each joker, given the tiles that each slot can stand for."""

    def meaning(index: int) -> frozenset[Tile]:
        own = [each for slot, each in zip(slots, faces, strict=True) if index in slot.held]
        if row[index] is DOUBLE and in_group:
            return frozenset(sorted_tiles(own[0] | own[1])[:-1])
        return own[0] if own else frozenset({MIRROR})

    return tuple(meaning(index) for index, tile in enumerate(row) if tile.is_joker)


def _group_fault(row: Row, numbered: list[Tile]) -> Message:
    if COLOUR_CHANGE in row:
        return Message("change-in-group", "A colour-change joker belongs in a run, never a group.")
    if twice := [tile for tile in numbered if numbered.count(tile) > 1]:
        return Message(
            "colour-twice",
            "A group takes each colour once, and this has {tiles} more than once.",
            tiles=twice[0],
        )
    if DOUBLE in row:
        return Message("group-too-long", "A group has four colours, and a double joker takes two.")
    return Message("group-too-long", "A group has four colours at most on each side of a mirror.")


def _colour_fault(row: Row, slots: list[_Slot]) -> Message:
    inks = [slot.tile.colour if slot.tile else None for slot in slots]
    if COLOUR_CHANGE in row and len(set(inks) - {None}) == 1:
        return Message(
            "colour-unchanged", "After a colour-change joker, the run goes on in another colour."
        )
    return Message(
        "colour-changed", "A run changes colour at each colour-change joker, and nowhere else."
    )
