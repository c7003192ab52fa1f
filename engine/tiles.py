"""Tiles, and the rows and tables that they form."""

from dataclasses import dataclass
from enum import StrEnum

NUMBERS = range(1, 14)


class Colour(StrEnum):
    """The four inks. A value is the colour's letter in the notation."""

    BLACK = "k"
    BLUE = "b"
    RED = "r"
    ORANGE = "o"

    @property
    def word(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, slots=True)
class Tile:
    """A numbered tile, or the joker, which has no colour and the number 0."""

    colour: Colour | None
    number: int

    def __post_init__(self) -> None:
        if self.number not in (NUMBERS if self.colour else (0,)):
            raise ValueError(f"There is no tile with colour {self.colour} and number {self.number}")

    @property
    def is_joker(self) -> bool:
        return self.colour is None

    @property
    def words(self) -> str:
        """The tile as a player says it: "red 7", "joker"."""
        return f"{self.colour.word} {self.number}" if self.colour else "joker"

    def __str__(self) -> str:
        return f"{self.colour}{self.number}" if self.colour else "J"

    __repr__ = __str__


JOKER = Tile(None, 0)

# Each of the 53 faces once. Vectors of odds over the faces have this order.
FACES = (*(Tile(colour, number) for colour in Colour for number in NUMBERS), JOKER)

Row = tuple[Tile, ...]
Table = tuple[Row, ...]
