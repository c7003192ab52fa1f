"""Tiles as text: read as people type them, written in one form."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from engine.errors import BadInput, quoted
from engine.tiles import FACES, JOKER, NUMBERS, Colour, Row, Table, Tile, tiles_of

LONGEST_TEXT = 20_000  # characters; the biggest set spelt out in words takes a tenth of this

_COLOURS = {
    **{name: colour for colour in Colour for name in (colour.value, colour.word)},
    "y": Colour.ORANGE,
    "yellow": Colour.ORANGE,
}
_COLOUR = "|".join(sorted(_COLOURS, key=len, reverse=True))
_NUMBER = "[0-9]{1,3}"
_PLACE = f"{_NUMBER}|joker|j"
_TILES = re.compile(
    rf"""(?:(?P<joker>joker|j)
          |(?P<spelt>{_COLOUR})\s*(?P<places>(?:{_PLACE})(?:-(?:{_PLACE})){{2,}})
          |(?P<colour>{_COLOUR})\s*(?P<first>{_NUMBER})
             (?:\s*-\s*(?:(?P=colour)\s*)?(?P<last>{_NUMBER}))?
          |(?P<first_ahead>{_NUMBER})(?:\s*-\s*(?P<last_ahead>{_NUMBER}))?
             \s*(?P<colour_behind>{_COLOUR})
        )(?=[\s,]|$)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_AS_WRITTEN = {tile.notation: tile for tile in FACES}
_WORD = re.compile(r"[^\s,]+")
_ROW_BREAK = re.compile(r"[|;\n\r]")
# What word processors and phones put in place of a hyphen, and marks that can't be seen.
_PLAIN = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212", "-" * 6, "\ufeff\u200b\u200e\u200f")


def parse_tile(text: str) -> Tile:
    tiles = parse_row(text)
    if len(tiles) != 1:
        raise BadInput(f"{quoted(text)} is not one tile. Write it like r7, red 7 or J.")
    return tiles[0]


def parse_row(text: str) -> Row:
    """Every tile of the text, whatever rows it has: this also reads a rack."""
    return tiles_of(parse_table(text))


def parse_table(text: str) -> Table:
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"That is too long to be tiles: over {LONGEST_TEXT:,} characters.")
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    rows = (_parse_line(line) for line in _ROW_BREAK.split(plain))
    return tuple(row for row in rows if row)


def format_row(row: Iterable[Tile]) -> str:
    return " ".join(map(str, row))


def format_table(table: Iterable[Row]) -> str:
    return " | ".join(map(format_row, table))


def row_as_list(row: Iterable[Tile]) -> list[str]:
    """For JSON."""
    return [tile.notation for tile in row]


def table_as_lists(table: Iterable[Row]) -> list[list[str]]:
    return [row_as_list(row) for row in table]


def _parse_line(line: str) -> Row:
    with suppress(KeyError):
        return tuple([_AS_WRITTEN[word] for word in line.split()])
    tiles: list[Tile] = []
    place = 0
    while word := _WORD.search(line, place):
        match = _TILES.match(line, word.start())
        if not match:
            raise _no_tile(word[0])
        tiles += _tiles_in(match)
        place = match.end()
    return tuple(tiles)


def _tiles_in(match: re.Match[str]) -> list[Tile]:
    if match["joker"]:
        return [JOKER]
    colour = _COLOURS[(match["spelt"] or match["colour"] or match["colour_behind"]).lower()]
    if match["spelt"]:  # as the hints name a run: "red 3-4-joker"
        places = [int(place) if place.isdigit() else None for place in match["places"].split("-")]
    else:
        first = int(match["first"] or match["first_ahead"])
        last = int(match["last"] or match["last_ahead"] or first)
        step = 1 if first <= last else -1
        places = [*range(first, last + step, step)]
    if any(number not in NUMBERS for number in places if number is not None):
        raise _no_tile(match[0])
    return [Tile(colour, number) if number else JOKER for number in places]


def _no_tile(word: str) -> BadInput:
    return BadInput(
        f"{quoted(word)} is not a tile. Write a colour (k black, b blue, r red, o orange) "
        "and a number from 1 to 13, like r7, or J for a joker."
    )
