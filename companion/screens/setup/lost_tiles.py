"""Saying which tiles the set has lost."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.layout import Layout
from companion.screens.kit import controls as c
from companion.screens.kit import tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.page_state import Action, PageState, Sheet
from engine.messages import phrase, plural_phrase
from engine.rules import Rules
from engine.tiles import Row


def lost_tiles_label(lost: Row) -> str:
    if not lost:
        return phrase("Lost tiles")
    return plural_phrase("{count} lost tile", "{count} lost tiles", len(lost))


def ask_for_lost_tiles(
    lost: Callable[[], Row], change: Callable[[Row], object], rules: Rules
) -> None:
    page_state = PageState.current()

    def draw() -> list[ft.Control]:
        editor = Editor(
            Layout.of([lost()]),
            lambda layout: change(layout.tiles),
            is_rack=True,
            melds=rules.melds,
        )
        found: Action | None = partial(change, ()) if lost() else None
        return [
            w.text(phrase("Tiles that your set lacks are left out of the pool's count.")),
            tiles.row(lost(), 40) if lost() else w.quiet(phrase("The set is complete.")),
            w.flow(
                c.button(phrase("Tap in lost tiles"), editor.add_tiles),
                c.button(phrase("All found"), found),
            ),
        ]

    page_state.open(Sheet(phrase("Lost tiles"), draw))
