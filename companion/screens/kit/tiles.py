"""Tiles, rows and tables, drawn."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

import flet as ft

from companion.layout import Layout, Place
from companion.screens.flet_support.localisation import keeping_order
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, handler
from companion.screens.kit.tile_art import TALLNESS, tile_svg
from engine.messages import phrase
from engine.tiles import Row, Tile
from engine.words import row_in_words

SEAM = 2  # pixels between the tiles of a row
LINE_GAP = 8  # pixels
ROW_GAP = 0.55  # tile widths between rows side by side, or they read as one from across the table
ROW_PADDING = 5  # pixels, with the row's outline
SMALLEST = 30  # pixels of width; a longer row wraps instead
NO_TILES = phrase("No tiles on the table yet")

Marks = Mapping[Place, str]  # the colour of a tile's ring


def tile(
    face: Tile,
    size: float = 40,
    action: Action | None = None,
    *,
    ring: str | None = None,
    unsure: bool = False,
    name: str | None = None,
) -> ft.Control:
    name = name or (phrase("{tile}, unsure", tile=face) if unsure else face.words)
    art: ft.Control = ft.Image(
        tile_svg(face), width=size, height=size * TALLNESS, exclude_from_semantics=True
    )
    keeping_order(art)
    if ring := theme.DOUBT_MARK if unsure else ring:
        border = ft.Border.all(max(3, size / 18), ring)
        # A tint would dull the inks of the many tiles that are merely new.
        tint = None if ring == theme.NEW_MARK else ft.Colors.with_opacity(0.16, ring)
        outline = ft.BoxDecoration(bgcolor=tint, border=border, border_radius=size * 0.15)
        art = ft.Container(art, foreground_decoration=outline)
    if unsure:
        query = ft.Container(
            ft.Icon(ft.Icons.QUESTION_MARK_ROUNDED, size=size * 0.36, color="#3A2800"),
            width=size * 0.45,
            height=size * 0.45,
            alignment=ft.Alignment.CENTER,
            bgcolor=theme.DOUBT_MARK,
            border_radius=size * 0.15,
            right=0,
            bottom=0,
        )
        art = ft.Stack([art, query])
    if action is None:
        return art
    touch = ft.GestureDetector(art, on_tap=handler(action), mouse_cursor=ft.MouseCursor.CLICK)
    return ft.Semantics(content=touch, label=name, button=True, container=True)


def row(tiles: Row | Layout, size: float = 34, marked: Iterable[Tile] = ()) -> ft.Control:
    """A row to look at. Each marked tile has a ring."""
    layout = tiles if isinstance(tiles, Layout) else Layout.of([tiles])
    marks, words = marks_on(layout, marked), row_in_words(layout.tiles)
    drawn = [tile(t.tile, size, ring=marks.get(place), unsure=t.unsure) for place, t in layout]
    return ft.Semantics(content=w.flow(*drawn, gap=SEAM), label=words, container=True)


def marks_on(
    layout: Layout,
    tiles: Iterable[Tile],
    old_rows: Collection[Row] = (),
    ring: str = theme.NEW_MARK,
) -> Marks:
    """A ring for one copy of each tile, sought first in the rows that are not as they were."""
    wanted, table, marks = Counter(tiles), layout.table, {}
    for place, each in sorted(layout, key=lambda found: table[found[0].row] in old_rows):
        if wanted[each.tile] > 0:
            wanted[each.tile] -= 1
            marks[place] = ring
    return marks


def felt(
    layout: Layout,
    width: float,
    *,
    height: float | None = None,
    tap: Callable[[Place], object] | None = None,
    faulty: Collection[int] = (),
    marks: Marks | None = None,
    largest: float = 44,
    empty: str = NO_TILES,
) -> ft.Control:
    """A table on green felt, with its tiles as large as the room allows."""
    padding = 12
    room = None if height is None else height - 2 * padding
    lengths = [len(laid) for laid in layout.rows]
    size = fitting(lengths, width - 2 * padding, room, largest)
    rows = [
        _meld(layout, index, size, tap, index in faulty, marks or {})
        for index in range(len(layout.rows))
    ]
    content = w.flow(*(rows or [w.text(empty, 17, theme.ON_FELT)]), gap=LINE_GAP)
    content.spacing = ROW_GAP * size
    content.alignment = ft.MainAxisAlignment.CENTER
    # The strut gives a least height: a table too full for it grows rather than hide a row.
    strut = ft.Container(height=room or 56, width=0)
    return ft.Container(
        keeping_order(w.line(strut, w.grow(content), gap=0)),
        bgcolor=theme.FELT,
        padding=padding,
        border_radius=w.RADIUS,
    )


def fitting(lengths: Sequence[int], width: float, height: float | None, largest: float) -> float:
    """The greatest tile width at which rows of these lengths, flowing like words, fit."""
    for size in range(int(largest), SMALLEST, -2):
        spans = [length * (size + SEAM) + 2 * ROW_PADDING for length in lengths]
        lines, left = 0, 0.0
        for span in spans:
            lines, left = (lines, left) if span <= left else (lines + 1, width)
            left -= span + ROW_GAP * size
        needed = lines * (size * TALLNESS + 2 * ROW_PADDING + LINE_GAP) - LINE_GAP
        if max(spans, default=0) <= width and (height is None or needed <= height):
            return size
    return min(SMALLEST, largest)


def _meld(
    layout: Layout,
    index: int,
    size: float,
    tap: Callable[[Place], object] | None,
    faulty: bool,
    marks: Marks,
) -> ft.Control:
    words = row_in_words(tuple(each.tile for each in layout.rows[index]))
    drawn: list[ft.Control] = []
    for column, each in enumerate(layout.rows[index]):
        place = Place(index, column)
        action = partial(tap, place) if tap else None
        drawn.append(tile(each.tile, size, action, ring=marks.get(place), unsure=each.unsure))
    outlined = ft.Container(
        w.flow(*drawn, gap=SEAM),
        padding=ROW_PADDING - 3,
        border_radius=size * 0.15 + ROW_PADDING,
        border=ft.Border.all(3, theme.FAULT_MARK if faulty else ft.Colors.TRANSPARENT),
        bgcolor=theme.FAULT_MARK if faulty else None,
    )
    return ft.Semantics(
        content=outlined,
        label=phrase("{row}, at fault", row=words) if faulty else words,
        container=True,
    )
