"""Tiles as text: read as people type them, written in one form."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from engine.errors import BadInput, quoted
from engine.melds import SHORTEST_MELD
from engine.messages import Message
from engine.tiles import FACES, JOKERS, NUMBERS, Colour, Row, Table, Tile, tiles_of

LONGEST_TEXT = 20_000  # characters; the biggest set spelt out in words takes a tenth of this

_COLOURS = {
    **{name: colour for colour in Colour for name in (colour.value, colour.word)},
    "y": Colour.ORANGE,
    "yellow": Colour.ORANGE,
}
_COLOUR = "|".join(sorted(_COLOURS, key=len, reverse=True))
_NUMBER = "[0-9]{1,3}"
_JOKERS = {"joker": JOKERS[0]} | {tile.notation.lower(): tile for tile in JOKERS}
_JOKER = "|".join(sorted(_JOKERS, key=len, reverse=True))
_KIND_IN_WORDS = re.compile(
    r"""(?<![a-z])(?:(?P<jd>double)|(?P<jm>mirror)|(?P<jc>(?:colou?r[ -]?)?change))
        (?:[ -]?joker)?(?![a-z])""",
    re.VERBOSE | re.IGNORECASE,
)
_PLACE = f"{_NUMBER}|{_JOKER}"
_INK = f"{_COLOUR}|{_JOKER}"
_TILE = rf"(?:{_COLOUR})\s*{_NUMBER}|{_JOKER}"
_TILES = re.compile(
    rf"""(?:(?P<inks>(?:(?:{_INK})[\s,-]+){{2,16}}(?={_NUMBER}['\u2019]?s)
             |(?:(?:{_INK})-){{1,15}}(?:{_INK})\s+)(?P<shared>{_NUMBER})['\u2019]?s?
          |(?P<joker>{_JOKER})
          |(?P<spelt>{_COLOUR})\s*
             (?P<places>(?:{_PLACE})(?:-(?:{_PLACE})){{2,}}|
                {_NUMBER}-(?:{_JOKER})|(?:{_JOKER})-{_NUMBER})
          |(?P<colour>{_COLOUR})\s*(?P<first>{_NUMBER})
             (?:\s*-\s*(?:(?P=colour)\s*)?(?P<last>{_NUMBER}))?(?!\s*-)
          |(?P<first_ahead>{_NUMBER})(?:\s*-\s*(?P<last_ahead>{_NUMBER}))?
             \s*(?P<colour_behind>{_COLOUR})
          |(?P<chain>(?:{_TILE})(?:\s*-\s*(?:{_TILE})){{2,}})
        )(?=[\s,]|$)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_BARE_NUMBERS = re.compile(rf"(?=.*[0-9])(?:{_PLACE})(?:-(?:{_PLACE}))*", re.IGNORECASE)
_LETTERS = re.compile("[a-z]+")
_AS_WRITTEN = {tile.notation: tile for tile in FACES}
_WORD = re.compile(r"[^\s,]+")
_ROW_BREAK = re.compile(r"[|;\n\r]|(?<=\w)\.(?!\S)")
_AND = re.compile(r"(?<![^\s,])(?:and|&)(?=\s+\w)", re.IGNORECASE)
_ARTICLE = re.compile(r"(?<![^\s,])(?:an?|the|your)(?=\s+\w)", re.IGNORECASE)
# What word processors and phones put in place of a hyphen, and marks that can't be seen.
_PLAIN = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212", "-" * 6, "\ufeff\u200b\u200e\u200f")


def parse_tile(text: str) -> Tile:
    tiles = parse_row(text)
    if len(tiles) != 1:
        raise BadInput(
            Message(
                "not-one-tile",
                "{text} is not one tile. Write it like r7, red 7 or J.",
                text=quoted(text),
            )
        )
    return tiles[0]


def parse_row(text: str) -> Row:
    """Every tile of the text, whatever rows it has: this also reads a rack."""
    return tiles_of(parse_table(text))


def parse_table(text: str) -> Table:
    if len(text) > LONGEST_TEXT:
        raise BadInput(
            Message(
                "tiles-too-long",
                "That is too long to be tiles: over {most:,} characters.",
                most=LONGEST_TEXT,
            )
        )
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return tuple(row for line in _ROW_BREAK.split(plain) for row in _rows_in(line) if row)


def format_row(row: Iterable[Tile]) -> str:
    return " ".join(map(str, row))


def format_table(table: Iterable[Row]) -> str:
    return " | ".join(map(format_row, table))


def row_as_list(row: Iterable[Tile]) -> list[str]:
    """For JSON."""
    return [tile.notation for tile in row]


def table_as_lists(table: Iterable[Row]) -> list[list[str]]:
    return [row_as_list(row) for row in table]


def _rows_in(line: str) -> list[Row]:
    """One row, unless the line lists melds as the hints do: "red 1-2-3 and blue 4-5-6"."""
    with suppress(KeyError):
        return [tuple([_AS_WRITTEN[word] for word in line.split()])]
    line, is_list = _AND.subn(",", _ARTICLE.sub("", line))
    line = _KIND_IN_WORDS.sub(lambda kind: str(kind.lastgroup), line)
    try:
        items = _items_in(line)
    except BadInput:
        items = _items_in(_with_every_colour(line))
    if is_list and all(len(item) >= SHORTEST_MELD for item in items):
        return items
    return [tiles_of(items)]


def _items_in(line: str) -> list[Row]:
    items, place = [], 0
    while word := _WORD.search(line, place):
        match = _TILES.match(line, word.start())
        if not match:
            raise _no_tile(word[0])
        items.append(tuple(_tiles_in(match)))
        place = match.end()
    return items


def _with_every_colour(line: str) -> str:
    """For numbers that share a colour: "red 3 4 5", or else all through the line "3 4 5 red"."""
    words = _WORD.findall(re.sub(r"\s*-\s*", "-", line))
    first = next((word for word in words if word.lower() not in _JOKERS), "")
    step = -1 if _BARE_NUMBERS.fullmatch(first) else 1
    done: list[str] = []
    shared = last_named = ""
    for word in words[::step]:
        named = next((name for name in _LETTERS.findall(word.lower()) if name in _COLOURS), "")
        if shared and _BARE_NUMBERS.fullmatch(word):
            if done[-1].lower() == shared:
                done.pop()
            word = f"{shared} {word}"
        elif named:
            # After "r1 r2", a 3 has more likely lost its colour than meant to share one.
            shared = named if word.isalpha() or named != last_named else ""
            last_named = named
        done.append(word)
    return ",".join(done[::step])


def _tiles_in(match: re.Match[str]) -> list[Tile]:
    if match["joker"]:
        return [_JOKERS[match["joker"].lower()]]
    if match["chain"]:
        return [*tiles_of(_items_in(match["chain"].replace("-", " ")))]
    if match["inks"]:  # as the hints name a group: "black-joker-red 7s"
        inks, number = _LETTERS.findall(match["inks"].lower()), int(match["shared"])
        if number not in NUMBERS or _COLOURS.keys().isdisjoint(inks):
            raise _no_tile(match[0])
        return [_JOKERS.get(ink) or Tile(_COLOURS[ink], number) for ink in inks]
    colour = _COLOURS[(match["spelt"] or match["colour"] or match["colour_behind"]).lower()]
    if match["spelt"]:  # as the hints name a run: "red 3-4-joker"
        places = match["places"].lower().split("-")
    else:
        first = int(match["first"] or match["first_ahead"])
        last = int(match["last"] or match["last_ahead"] or first)
        step = 1 if first <= last else -1
        places = [*map(str, range(first, last + step, step))]
    if any(int(place) not in NUMBERS for place in places if place not in _JOKERS):
        raise _no_tile(match[0])
    return [_JOKERS.get(place) or Tile(colour, int(place)) for place in places]


def _no_tile(word: str) -> BadInput:
    return BadInput(
        Message(
            "not-a-tile",
            "{word} is not a tile. Write a colour (k black, b blue, r red, o orange) "
            "and a number from 1 to 13, like r7, or J for a joker.",
            word=quoted(word),
        )
    )
