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


@dataclass(frozen=True, eq=False, init=False)
class Tile:
    """A numbered tile, or the joker, which has no colour and the number 0.

    There is one object for each face, so that comparing and hashing tiles costs next to nothing.
    """

    colour: Colour | None
    number: int

    def __new__(cls, colour: Colour | None, number: int) -> "Tile":
        if (colour, number) not in _TILES:
            if number not in (NUMBERS if colour else (0,)):
                raise ValueError(f"There is no tile with colour {colour} and number {number}")
            tile = super().__new__(cls)
            vars(tile).update(colour=colour and Colour(colour), number=int(number))
            _TILES[colour, number] = tile
        return _TILES[colour, number]

    def __reduce__(self) -> tuple[type["Tile"], tuple[Colour | None, int]]:
        return Tile, (self.colour, self.number)

    @cached_property
    def is_joker(self) -> bool:
        return self.colour is None

    @cached_property
    def face(self) -> int:
        """Its place in FACES."""
        return FACES.index(self)

    @cached_property
    def words(self) -> str:
        """The tile as a player says it: "red 7", "joker"."""
        if self.colour is None:
            return Message("tile", "joker")
        return Message("tile", "{colour} {number}", colour=self.colour.word, number=self.number)

    @cached_property
    def notation(self) -> str:
        return f"{self.colour}{self.number}" if self.colour else "J"

    def __repr__(self) -> str:
        return self.notation


_TILES: dict[tuple[Colour | None, int], Tile] = {}

JOKER = Tile(None, 0)

# Each of the 53 faces once. Vectors of probabilities over the faces have this order.
FACES = (*(Tile(colour, number) for colour in Colour for number in NUMBERS), JOKER)

Row = tuple[Tile, ...]
Table = tuple[Row, ...]


def tiles_of(table: Iterable[Row]) -> Row:
    return tuple(chain.from_iterable(table))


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
