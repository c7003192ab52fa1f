"""Tiles, and the rows and tables that they form."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain
from operator import attrgetter

from engine.messages import Message

NUMBERS = range(1, 14)


class Colour(StrEnum):
    """The four inks. A value is the colour's letter in the notation."""

    BLACK = "k"
    BLUE = "b"
    RED = "r"
    ORANGE = "o"

    @cached_property
    def word(self) -> str:
        return {
            Colour.BLACK: Message("colour", "black"),
            Colour.BLUE: Message("colour", "blue"),
            Colour.RED: Message("colour", "red"),
            Colour.ORANGE: Message("colour", "orange"),
        }[self]


_JOKER_WORDS = {  # by the letter that follows J in the notation
    "": Message("tile", "joker"),
    "D": Message("tile", "double joker"),
    "M": Message("tile", "mirror joker"),
    "C": Message("tile", "colour-change joker"),
}


@dataclass(frozen=True, eq=False, init=False)
class Tile:
    """A numbered tile, or a joker, which has no colour and the number 0.

    There is one object for each face, so that comparing and hashing tiles costs next to nothing.
    """

    colour: Colour | None
    number: int
    kind: str  # the letter of one of Twist's jokers

    def __new__(cls, colour: Colour | None, number: int, kind: str = "") -> "Tile":
        if (colour, number, kind) not in _TILES:
            numbers, kinds = (NUMBERS, [""]) if colour else (range(1), [*_JOKER_WORDS])
            if number not in numbers or kind not in kinds:
                raise ValueError(f"There is no tile with colour {colour} and number {number}")
            tile = super().__new__(cls)
            vars(tile).update(colour=colour and Colour(colour), number=int(number), kind=kind)
            _TILES[colour, number, kind] = tile
        return _TILES[colour, number, kind]

    def __reduce__(self) -> tuple[type["Tile"], tuple[Colour | None, int, str]]:
        return Tile, (self.colour, self.number, self.kind)

    @cached_property
    def is_joker(self) -> bool:
        """Of any kind."""
        return self.colour is None

    @cached_property
    def face(self) -> int:
        """Its place in FACES."""
        return FACES.index(self)

    @cached_property
    def words(self) -> str:
        """The tile as a player says it: "red 7", "joker"."""
        if self.colour is None:
            return _JOKER_WORDS[self.kind]
        return Message("tile", "{colour} {number}", colour=self.colour.word, number=self.number)

    @cached_property
    def notation(self) -> str:
        return f"{self.colour}{self.number}" if self.colour else f"J{self.kind}"

    def __repr__(self) -> str:
        return self.notation


_TILES: dict[tuple[Colour | None, int, str], Tile] = {}

NUMBERED = tuple(Tile(colour, number) for colour in Colour for number in NUMBERS)
JOKERS = JOKER, DOUBLE, MIRROR, COLOUR_CHANGE = (
    Tile(None, 0),
    Tile(None, 0, "D"),
    Tile(None, 0, "M"),
    Tile(None, 0, "C"),
)

# Every face of any game, once. Vectors of probabilities or weights have this order.
FACES = (*NUMBERED, *JOKERS)

Row = tuple[Tile, ...]
Table = tuple[Row, ...]


def tiles_of(table: Iterable[Row]) -> Row:
    return tuple(chain.from_iterable(table))


def jokers_in(tiles: Iterable[Tile]) -> Row:
    return tuple([tile for tile in tiles if tile.is_joker])


def sorted_tiles(tiles: Iterable[Tile]) -> Row:
    """By colour and then number, jokers last."""
    return tuple(sorted(tiles, key=attrgetter("face")))


def without(tiles: Iterable[Tile], others: Iterable[Tile]) -> Row:
    """The tiles, in their order, less one copy for each of the others that is among them."""
    left = list(tiles)
    for tile in others:
        if tile in left:
            left.remove(tile)
    return tuple(left)


def from_either_end(table: Iterable[Row]) -> Counter[Row]:
    """The rows, in a form that is the same in whatever order and direction they are read."""
    return Counter(min(row, row[::-1], key=str) for row in table)
