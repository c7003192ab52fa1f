"""How one set of tiles looks, and random sets for training."""

from dataclasses import dataclass
from enum import Enum, auto

from datasets.render.fonts import BUILT_IN, TRAINING_FAMILIES
from datasets.render.paint import Paint, Rng, hsv, mixed, pick

IVORY = hsv(45, 0.1, 0.95)


class Relief(Enum):
    NONE = auto()
    DISH = auto()  # around the numeral
    DIMPLE = auto()  # below it
    FRAME = auto()
    RIBS = auto()  # held out of training


class Mark(Enum):
    """What tells 6 from 9."""

    PLACE = auto()
    DOT = auto()
    FULL_STOP = auto()
    LINE = auto()


class Joker(Enum):
    FACE = auto()
    SUN = auto()
    STAR = auto()
    CROWN = auto()
    JESTER = auto()
    SYMBOL = auto()  # a picture from a symbol font


@dataclass(frozen=True, kw_only=True)
class Style:
    """Heights are shares of the tile's height; other lengths are in tile widths."""

    font: str = BUILT_IN
    body: Paint = IVORY
    inks: tuple[Paint, ...] = (  # in the order of Colour
        hsv(220, 0.1, 0.13),
        hsv(210, 0.9, 0.7),
        hsv(354, 0.85, 0.82),
        hsv(30, 0.85, 0.97),
    )
    aspect: float = 1.42
    thickness: float = 0.17
    corner: float = 0.07
    bevel: float = 0.07
    seam: float = 0.25  # how much darker the very edge is
    numeral_height: float = 0.32
    numeral_place: float = 0.33  # of its middle, from the top
    stretch: float = 0.9
    stroke: int = 1  # added weight, in pixels of the glyph
    spacing: float = 0.06  # between two digits, in numeral heights
    slant: float = 0.0  # forwards, as a share of the height
    wobble: float = 0.0  # how far digits stray from the font, in numeral heights
    barred_seven: bool = False
    engraving: float = 0.0  # how much the numeral glints
    relief: Relief = Relief.DISH
    depth: float = 0.5  # how strongly relief shows
    logo: str = "Tilesight"
    logo_printed: bool = False
    badge: str = ""  # printed below the numeral in its ink
    ringed: bool = False  # a printed ring around the numeral
    mark: Mark = Mark.PLACE
    marks_all: bool = False
    joker: Joker = Joker.FACE
    red_jokers: bool = False  # the plain ones, as in a set of Twist; otherwise any of two inks
    seed: int = 0  # for the joker's features and the digits' wobble


def _inks(rng: Rng) -> tuple[Paint, ...]:
    """One set's orange may be another's red, but within a set the orange is always yellower."""
    between = rng.uniform
    blue = between(*pick(rng, ((200, 222), (200, 222), (215, 245), (180, 203), (125, 185))))
    orange = between(*pick(rng, ((21, 36), (21, 36), (24, 42), (38, 56), (38, 56), (9, 22))))
    red = between(*pick(rng, ((-12, 4), (-12, 4), (-12, 4), (-38, -8), (0, 12))))
    inks = (
        hsv(between(0, 360), between(0, 0.22), between(0.04, 0.3)),
        hsv(blue, between(0.55, 1), between(0.33, 0.88)),
        hsv(min(red, orange - between(11, 20)), between(0.62, 0.98), between(0.5, 0.97)),
        hsv(orange, between(0.68, 1), between(0.7, 1)),
    )
    age = rng.random()
    if age < 0.22:  # grime in the engraving
        grime = hsv(between(25, 45), between(0.3, 0.85), between(0.12, 0.32))
        share = between(0.25, 0.62)
        return tuple(mixed(ink, grime, share * between(0.75, 1.1)) for ink in inks)
    if age < 0.3:  # rubbed pale
        return tuple(mixed(ink, IVORY, between(0.1, 0.35)) for ink in inks)
    return inks


def _word(rng: Rng) -> str:
    return "".join(rng.choice(list("abcdehikmnorstuy"), int(rng.integers(4, 10)))).capitalize()


def random_style(rng: Rng) -> Style:
    between = rng.uniform
    height = between(0.22, 0.4) if rng.random() < 0.6 else between(0.4, 0.72)
    highest = max(0.25, height / 2 + 0.07)
    place = between(highest, 0.52 if rng.random() < 0.3 else max(0.38, highest + 0.02))
    marks = [Mark.DOT, Mark.FULL_STOP, Mark.LINE, Mark.LINE] + [Mark.PLACE] * 6 * (place < 0.43)
    roomy = place + height / 2 < 0.62
    reliefs = [Relief.NONE, Relief.NONE, Relief.FRAME] + [Relief.DISH, Relief.DIMPLE] * 2 * roomy
    return Style(
        font=pick(rng, pick(rng, TRAINING_FAMILIES)),
        body=hsv(between(28, 58), 0.48 * rng.random() ** 2, between(0.78, 1)),
        inks=_inks(rng),
        aspect=between(1.25, 1.6),
        thickness=between(0.1, 0.36),
        corner=between(0.02, 0.16),
        bevel=between(0.02, 0.11),
        seam=0.45 * rng.random() ** 1.5,
        numeral_height=height,
        numeral_place=place,
        stretch=between(0.68, 1.2),
        stroke=pick(rng, (0, 0, 0, 1, 1, 2, 3)),
        spacing=between(0.01, 0.16),
        slant=between(0, 0.2) * (rng.random() < 0.08),
        wobble=between(0.01, 0.04) * (rng.random() < 0.5),
        barred_seven=rng.random() < 0.05,
        engraving=between(0.2, 1) * (rng.random() < 0.4),
        relief=pick(rng, reliefs),
        depth=between(0.15, 1.2),
        logo=_word(rng) * (place + height / 2 < 0.7 and rng.random() < 0.55),
        logo_printed=rng.random() < 0.15,
        badge=pick(rng, "●○♥★◆▲♣■") * (roomy and rng.random() < 0.18),
        ringed=height < 0.33 and rng.random() < 0.06,
        mark=pick(rng, marks),
        marks_all=rng.random() < 0.08,
        joker=pick(rng, (*Joker, Joker.FACE, Joker.FACE, Joker.FACE, Joker.SYMBOL)),
        seed=int(rng.integers(2**31)),
    )
