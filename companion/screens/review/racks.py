"""A rack in review: the tiles that were certainly on it, and those that may have been."""

import flet as ft

from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.tile_art import TALLNESS
from engine.messages import plural_phrase
from engine.review import Held
from engine.tiles import Row

FACE_DOWN = "#E6DCC3"
FEW = 3  # tiles drawn later; a list of which most were tells nobody anything


def held_rack(name: str, colour: str, held: Held, size: float, marked: Row = ()) -> ft.Control:
    count = plural_phrase("{who}: {count} tile", "{who}: {count} tiles", held.size, who=name)
    parts = [tiles.row(held.certain, size, marked)] if held.certain else []
    if 0 < held.drawn_later <= max(held.unknown, FEW):
        words = plural_phrase(
            "All but {count} of these, which was drawn later:",
            "All but {count} of these, which were drawn later:",
            held.drawn_later,
        )
        parts += [w.quiet(words, 14), ft.Container(tiles.row(held.doubtful, size), opacity=0.7)]
    elif held.unknown:
        words = plural_phrase("{count} unknown tile", "{count} unknown tiles", held.unknown)
        backs = (_face_down(size) for _ in range(held.unknown))
        parts.append(w.spoken(w.flow(*backs, gap=tiles.SEAM), words))
    return w.column(w.strong(count, 16, colour), *parts, gap=4)


def _face_down(size: float) -> ft.Control:
    return ft.Container(
        width=size,
        height=size * TALLNESS,
        bgcolor=FACE_DOWN,
        border=ft.Border.all(1, theme.LINE),
        border_radius=size * 0.15,
    )
