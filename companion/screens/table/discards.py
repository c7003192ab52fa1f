"""The draw, the discard and the trump, in the games that have them."""

from dataclasses import replace
from functools import partial
from typing import Any

import flet as ft

from companion.match import commands as do
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import choose_tile
from companion.screens.kit.page_state import Action
from companion.screens.table.table_view import TableView
from engine.game.events import Source
from engine.messages import joined, phrase
from engine.rules import Trump


def discard_card(table: TableView) -> ft.Control:
    play, state, seen = table.play, table.round, table.host.view.stamp

    def change(**told: Any) -> None:
        table.host.app.submit(
            replace(do.TellDiscard(play.source, play.discard, play.unseen), **told), seen
        )

    def source(kind: Source, label: str, drew: str) -> ft.Control:
        face = {Source.DISCARD: state.discards[-1:], Source.TRUMP: (state.trump,)}.get(kind, ())
        shown = [tiles.tile(tile, 30) for tile in face if tile]
        ground, ink = theme.GOOD if play.source is kind else theme.PLAIN
        name = joined(drew, *(tile.words for tile in face if tile))
        return _chip(
            [w.strong(label, 15, ink), *shown],
            ground,
            c.chosen_if(play.source is kind, name),
            partial(change, source=kind),
        )

    sources = [source(Source.POOL, phrase("Pool"), phrase("Drew from the pool"))]
    if state.discards:
        sources.append(source(Source.DISCARD, phrase("Discard"), phrase("Drew from the discard")))
    if state.trump and state.rules.trump is not Trump.NEVER:
        sources.append(source(Source.TRUMP, phrase("Trump"), phrase("Drew from the trump")))
    pick = partial(
        choose_tile, phrase("Which tile was discarded?"), lambda tile: change(discard=tile)
    )
    thrown = [tiles.tile(play.discard, 30) if play.discard else w.strong(phrase("Choose"), 15)]
    name = (
        phrase("Discarded {tile}", tile=play.discard)
        if play.discard
        else phrase("Choose the discard")
    )
    melded = c.stepper(
        phrase("Melded"),
        play.unseen,
        range(state.racks[state.to_play] + 2),
        lambda n: change(unseen=n),
    )
    narrow, drew = w.is_a_phone(), w.quiet(phrase("Drew"))
    parts = (
        w.column(drew, w.flow(*sources, gap=6), gap=4)
        if narrow
        else ft.Row([drew, *sources], tight=True, spacing=6),
        ft.Row(
            [w.quiet(phrase("Discarded")), _chip(thrown, theme.WELL, name, pick)],
            tight=True,
            spacing=6,
        ),
        None
        if table.has_picture or (play.table_changed and not play.unseen)
        else ft.Container(melded, width=230),
    )
    return ft.Container(
        w.column(*parts, gap=8) if narrow else w.flow(*parts, gap=16),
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
