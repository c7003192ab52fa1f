"""Tiles and rows as players say them, and the making of sentences."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Literal
from unicodedata import bidirectional, category

from engine.messages import Message, joined
from engine.tiles import Row, Tile

LEFT_TO_RIGHT = "\u200e"


def listed(items: Iterable[str], last: Literal["and", "or"] = "and") -> str:
    """As in "a, b and c"."""
    *others, final = list(items) or [""]
    if not others:
        return final
    first = joined(*others, between=", ")
    if last == "or":
        return Message("list", "{first} or {final}", first=first, final=final)
    return Message("list", "{first} and {final}", first=first, final=final)


def did_you_mean(word: str, known: Collection[str]) -> Message:
    """For a key that is none of those known: the nearest, or else all of them."""
    for nearest in get_close_matches(word, list(known), n=1):
        return Message("did-you-mean", "Did you mean {word}?", word=nearest)
    return Message("did-you-mean", "Use {words}.", words=listed(known, "or"))


def tiles_in_words(tiles: Iterable[Tile]) -> str:
    """As in "red 7, blue 2 and joker"."""
    return listed(tile.words for tile in tiles)


def row_in_words(row: Row) -> str:
    """As in "red 3-4-joker", "black-blue-red 7s", or "red 3, blue 9" for a row of neither kind."""
    numbered = [tile for tile in row if not tile.is_joker]
    colours = {tile.colour.word for tile in row if tile.colour}
    # "red 3-9" is how a whole run is typed, so it can't also name just those two tiles.
    is_gapped_pair = len(numbered) == len(row) == 2 and abs(row[0].number - row[1].number) != 1
    if len(colours) == 1 and len(row) > 1 and not is_gapped_pair:
        places = (str(tile.number) if tile.colour else tile.words for tile in row)
        numbers = joined(*places, between="-")
        return Message("run", "{colour} {numbers}", colour=colours.pop(), numbers=numbers)
    if len(colours) > 1 and len({tile.number for tile in numbered}) == 1:
        inks = joined(
            *(tile.colour.word if tile.colour else tile.words for tile in row), between="-"
        )
        return Message("group", "{colours} {number}s", colours=inks, number=numbered[0].number)
    return joined(*(tile.words for tile in row), between=", ")


def is_one_line(text: str) -> bool:
    """Whether it is free of controls, surrogates, and line and paragraph separators."""
    return not any(category(char) in ("Cc", "Cs", "Zl", "Zp") for char in text)


def signed(points: int) -> str:
    """As in "+12", with a true minus sign for a loss."""
    return f"{points:+}".replace("-", "\u2212") if points else "0"


def scored(name: str, points: int) -> str:
    """As in "Ann +12". After a name written from the right, a mark keeps the sign in front."""
    is_from_right = any(bidirectional(char) in ("R", "AL") for char in name)
    return f"{name}{LEFT_TO_RIGHT * is_from_right} {signed(points)}"
