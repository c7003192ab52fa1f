"""The draw, the discard and the trump, in the games that have them."""

from dataclasses import replace
from functools import partial
from typing import Any

import flet as ft

from companion.match.play import Play
from companion.match.umpire import Umpire
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import choose_tile
from companion.screens.kit.page_state import Action
from engine.game.events import Source
from engine.rules import Trump


def discard_card(umpire: Umpire, play: Play) -> ft.Control:
    state = play.round

    def change(**told: Any) -> None:
        umpire.turn.change_play(replace(play, **told))

    def source(kind: Source, label: str) -> ft.Control:
        face = {Source.DISCARD: state.discards[-1:], Source.TRUMP: (state.trump,)}.get(kind, ())
        shown = [tiles.tile(tile, 30) for tile in face if tile]
        ground, ink = theme.GOOD if play.source is kind else theme.PLAIN
        name = " ".join([f"Drew from the {label.lower()}", *(t.words for t in face if t)])
        return _chip(
            [w.strong(label, 15, ink), *shown],
            ground,
            name + ", chosen" * (play.source is kind),
            partial(change, source=kind),
        )

    sources = [source(Source.POOL, "Pool")]
    if state.discards:
        sources.append(source(Source.DISCARD, "Discard"))
    if state.trump and state.rules.trump is not Trump.NEVER:
        sources.append(source(Source.TRUMP, "Trump"))
    pick = partial(choose_tile, "Which tile was discarded?", lambda tile: change(discard=tile))
    thrown = [tiles.tile(play.discard, 30) if play.discard else w.strong("Choose", 15)]
    name = f"Discarded {play.discard.words}" if play.discard else "Choose the discard"
    melded = c.stepper(
        "Melded", play.unseen, range(state.racks[state.to_play] + 2), lambda n: change(unseen=n)
    )
    return ft.Container(
        w.flow(
            ft.Row([w.quiet("Drew"), *sources], tight=True, spacing=6),
            ft.Row(
                [w.quiet("Discarded"), _chip(thrown, theme.WELL, name, pick)], tight=True, spacing=6
            ),
            None
            if umpire.turn.has_camera or play.table_changed
            else ft.Container(melded, width=200),
            gap=16,
        ),
        bgcolor=theme.CARD,
        padding=ft.Padding.symmetric(horizontal=14, vertical=9),
        border_radius=16,
        border=ft.Border.all(1, theme.LINE),
    )


def _chip(parts: list[ft.Control], ground: ft.ColorValue, name: str, action: Action) -> ft.Control:
    edge = ft.Border.all(2, theme.ACCENT if ground == theme.GOOD[0] else ground)
    box = ft.Container(
        ft.Row(parts, tight=True, spacing=6),
        bgcolor=ground,
        border=edge,
        height=52,
        padding=ft.Padding.symmetric(horizontal=10),
        border_radius=12,
    )
    return c.tappable(box, name, action, 12)
