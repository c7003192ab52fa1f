"""Tiles that were recorded by their number alone. They lie on the table too, with blank faces."""

from functools import partial

import flet as ft

from companion.match import commands as do
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.tile_art import TALLNESS
from companion.screens.table.mending import MendingScreen
from companion.screens.table.table_view import TableView
from engine.game import amendments
from engine.messages import phrase, plural_phrase

BLANK_WIDTH = 24  # pixels
MOST_BLANKS = 12


def counted_tiles(table: TableView) -> ft.Control | None:
    """Tiles that are being tapped in may be these, and not the move of the player to play."""
    state, layout, seen = table.round, table.play.layout, table.host.view.stamp
    if not state.unseen:
        return None

    def name_them() -> None:
        table.host.app.submit(do.RecordEvent(amendments.table_mended(state, layout.table)), seen)

    more = len(layout.tiles) - sum(map(len, state.table))
    if more == state.unseen or (0 < more < state.unseen and len(layout.rows) > len(state.table)):
        button = c.button(phrase("I have just tapped them in"), name_them, size=15)
    else:
        mend = partial(table.host.page_state.go, MendingScreen(table.host))
        button = c.button(phrase("Tap them in"), mend, size=15)
    words = plural_phrase(
        "{count} tile played, but not tapped in",
        "{count} tiles played, but not tapped in",
        state.unseen,
    )
    if w.is_a_phone():
        return w.line(w.text(words, 14, expand=True), button)
    blanks = w.flow(*(_blank() for _ in range(min(state.unseen, MOST_BLANKS))), gap=2)
    return w.flow(blanks, w.text(words, 15), button, gap=10)


def _blank() -> ft.Control:
    return ft.Container(
        width=BLANK_WIDTH,
        height=BLANK_WIDTH * TALLNESS,
        bgcolor="#FDF7E7",
        border=ft.Border.all(1, theme.QUIET),
        border_radius=4,
    )
