"""Tiles as SVG. Each ink has a shape of its own, so that no tile is told by its colour alone."""

from functools import cache

from engine.tiles import COLOUR_CHANGE, DOUBLE, JOKER, MIRROR, Colour, Tile

TALLNESS = 1.4  # a tile's height over its width

INKS = {
    Colour.BLACK: "#20242A",
    Colour.BLUE: "#1463C7",
    Colour.RED: "#CE1F33",
    Colour.ORANGE: "#D67400",
}

# Square, ring, heart and triangle, each about its own centre.
_SHAPES = {
    Colour.BLACK: '<rect x="-7" y="-7" width="14" height="14" rx="2" fill="{ink}"/>',
    Colour.BLUE: '<circle r="6.3" fill="none" stroke="{ink}" stroke-width="4"/>',
    Colour.RED: '<path d="M0 8.5C-15-2-6-13 0-4.5C6-13 15-2 0 8.5Z" fill="{ink}"/>',
    Colour.ORANGE: '<path d="M0-8.5L9.5 7.5H-9.5Z" fill="{ink}"/>',
}

# Each digit's width and the line of its pen, on a height of 32.
_DIGITS = {
    "0": (19, "M9.5 0C3 0 0 6 0 16S3 32 9.5 32S19 26 19 16S16 0 9.5 0Z"),
    "1": (8, "M0 6L8 0V32"),
    "2": (19, "M1 6C2 2 6 0 9.5 0C15 0 18 4 18 8.5C18 16 6 23 0 32H19"),
    "3": (19, "M1 4Q4 0 9 0C20 0 21 15 8 15C23 14 22 32 9 32Q3 32 0 28"),
    "4": (20, "M15 32V0L0 23H20"),
    "5": (19, "M17 0H3L1.5 14.5Q5 12 9 12C22 12 22 32 9 32Q3 32 0 28"),
    "6": (19, "M16 1.5C6-3 0 5 0 18C0 27 3 32 9.5 32C22 32 22 13 10 13Q2 13 0 20"),
    "7": (19, "M0 0H19L6 32"),
    "8": (19, "M9.5 15C-2 15-2 0 9.5 0S21 15 9.5 15C-3 15-3 32 9.5 32S22 15 9.5 15Z"),
    "9": (19, "M3 30.5C13 35 19 27 19 14C19 5 16 0 9.5 0C-3 0-3 19 9 19Q17 19 19 12"),
}
_DIGIT_GAP = 10

_BODY = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 84">'
    '<rect y="4" width="60" height="80" rx="9" fill="#C9B891"/>'
    '<rect x=".5" y=".5" width="59" height="78" rx="8.5" fill="#FDF7E7" stroke="#DDD0B0"/>'
    "{face}</svg>"
)
_PEN = 'fill="none" stroke="{ink}" stroke-linecap="round" stroke-linejoin="round"'
_SMILE = '<path d="M-10 4Q0 16 10 4M-7-7V-4M7-7V-4"/>'


def _head(x: float, y: float, size: float, ink: str, shape: str = '<circle r="19"/>') -> str:
    pen = f'{_PEN.format(ink=ink)} stroke-width="{3.2 / size**0.7:.1f}"'
    return f'<g transform="translate({x} {y}) scale({size})" {pen}>{shape}{_SMILE}</g>'


def _sign(line: str, ink: str) -> str:
    return f'<path d="{line}" {_PEN.format(ink=ink)} stroke-width="3.5"/>'


# Twist's three have the inks that its boxes are said to give them, and each a picture of its own.
_PLAIN, _DOUBLE, _MIRROR = "#7A35A8", INKS[Colour.BLUE], INKS[Colour.ORANGE]
_QUARTERS = (
    "M0-19A19 19 0 0 0-19 0",
    "M0-19A19 19 0 0 1 19 0",
    "M19 0A19 19 0 0 1 0 19",
    "M0 19A19 19 0 0 1-19 0",
)
_FOUR_INKS = "".join(
    f'<path d="{arc}" stroke="{ink}" stroke-width="6.5" stroke-linecap="butt"/>'
    for arc, ink in zip(_QUARTERS, INKS.values(), strict=True)
)
_JOKERS = {
    JOKER: _head(30, 32, 1, _PLAIN)
    + '<path d="M30 57L32.5 62.5L38.5 63L34 67L35.5 73L30 70L24.5 73L26 67L21.5 63L27.5 62.5Z" '
    f'fill="{_PLAIN}"/>',
    DOUBLE: _head(30, 22, 0.78, _DOUBLE) + _head(30, 57, 0.78, _DOUBLE),
    MIRROR: _head(30, 30, 1, _MIRROR)
    + _sign("M30 56V73M23 58L13 64.5L23 71ZM37 58L47 64.5L37 71Z", _MIRROR),
    COLOUR_CHANGE: _head(30, 31, 1, INKS[Colour.BLACK], _FOUR_INKS)
    + _sign("M16 65H30", INKS[Colour.RED])
    + _sign("M30 65H44M38 59L44 65L38 71", INKS[Colour.BLUE]),
}


@cache
def tile_svg(tile: Tile) -> str:
    if tile.colour is None:
        return _BODY.format(face=_JOKERS[tile])
    shape = f'<g transform="translate(30 63)">{_SHAPES[tile.colour]}</g>'
    return _BODY.format(face=(_numeral(tile.number) + shape).format(ink=INKS[tile.colour]))


def _numeral(number: int) -> str:
    digits = [_DIGITS[digit] for digit in str(number)]
    left = (60 - sum(width + _DIGIT_GAP for width, _ in digits) + _DIGIT_GAP) / 2
    paths = []
    for width, line in digits:
        paths.append(f'<path transform="translate({left} 13)" d="{line}"/>')
        left += width + _DIGIT_GAP
    return f'<g {_PEN} stroke-width="6.2">{"".join(paths)}</g>'
