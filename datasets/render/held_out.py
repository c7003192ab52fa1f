"""Sets of tiles that training never sees, to measure on."""

from dataclasses import replace

from datasets.render.paint import Paint, hsv
from datasets.render.style import Joker, Mark, Relief, Style


def _set_inks(blue: Paint, red: Paint, orange: Paint) -> tuple[Paint, ...]:
    return hsv(0, 0, 0.12), blue, red, orange


# Each is in a family of fonts that training never sees.
HELD_OUT = {
    "large-print": Style(
        font="tiresias_lpfont_bold",
        body=hsv(45, 0.04, 0.97),
        numeral_height=0.62,
        numeral_place=0.39,
        stroke=0,
        relief=Relief.NONE,
        logo="",
        mark=Mark.LINE,
        seed=1,
    ),
    "look-alike": Style(
        font="Manrope-ExtraBold",
        inks=_set_inks(hsv(150, 0.85, 0.5), hsv(2, 0.9, 0.85), hsv(48, 0.95, 0.9)),
        aspect=1.34,
        thickness=0.3,
        numeral_height=0.36,
        engraving=0.7,
        relief=Relief.DIMPLE,
        logo="",
        mark=Mark.DOT,
        joker=Joker.STAR,
        seed=2,
    ),
    "travel": Style(
        font="PTN77F",
        body=hsv(50, 0.02, 0.96),
        inks=_set_inks(hsv(228, 0.8, 0.5), hsv(335, 0.85, 0.8), hsv(28, 0.9, 0.95)),
        aspect=1.3,
        seam=0.08,
        numeral_height=0.45,
        numeral_place=0.36,
        relief=Relief.RIBS,
        logo="",
        joker=Joker.CROWN,
        seed=3,
    ),
    "yellowed": Style(
        font="PTF75F",
        body=hsv(42, 0.38, 0.88),
        inks=_set_inks(hsv(190, 0.75, 0.55), hsv(5, 0.8, 0.7), hsv(30, 0.9, 0.88)),
        aspect=1.52,
        numeral_height=0.28,
        numeral_place=0.28,
        engraving=0.5,
        relief=Relief.RIBS,
        logo="",
        mark=Mark.FULL_STOP,
        joker=Joker.SUN,
        seed=4,
    ),
    "centred": Style(
        font="Sora-Bold",
        numeral_height=0.38,
        numeral_place=0.48,
        stroke=0,
        relief=Relief.FRAME,
        logo="",
        mark=Mark.LINE,
        joker=Joker.JESTER,
        seed=5,
    ),
    "small-print": Style(font="Cantarell-Bold", numeral_height=0.25, stretch=1.0, seed=6),
}

# Two of those, in inks that can be named only against each other.
UNUSUAL_INKS = {
    "dark orange": replace(
        HELD_OUT["large-print"],
        inks=_set_inks(hsv(210, 0.95, 0.66), hsv(356, 0.86, 0.8), hsv(11, 0.8, 0.86)),
        seed=8,
    ),
    "worn": replace(
        HELD_OUT["yellowed"],
        inks=(hsv(36, 0.8, 0.2), hsv(150, 0.12, 0.27), hsv(12, 0.85, 0.39), hsv(33, 0.88, 0.62)),
        seed=9,
    ),
}

# A set with green in place of orange, which only teaching can tell from its blue.
ODD_INKS = Style(
    font="Manrope-ExtraBold",
    inks=_set_inks(hsv(225, 0.8, 0.6), hsv(345, 0.8, 0.6), hsv(115, 0.8, 0.55)),
    relief=Relief.RIBS,
    seed=7,
)
