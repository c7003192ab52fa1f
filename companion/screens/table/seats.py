"""Each player's tiles and score, and the pool. A tap corrects a count."""

from functools import partial

import flet as ft

from companion.match import commands as do
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Sheet
from companion.screens.scoring import scoreboard
from companion.screens.table.table_view import TableView
from engine.game import Round, events, standings
from engine.messages import joined, phrase, plural_phrase
from engine.words import signed


def seats(table: TableView) -> ft.Control:
    host, game, state = table.host, table.match.game, table.round
    points = {each.player: each.points for each in standings(game)}
    colours = scoreboard.colours(game)
    crowded = len(state.players) > 4
    at_least = bool(table.match.following and table.match.following.counts_are_low)

    def seat(name: str) -> ft.Control:
        ground, ink = (
            theme.GOOD if name == state.to_play and not state.is_over else (theme.CARD, theme.INK)
        )
        meld = phrase("Has melded") if name in state.opened else phrase("Not melded yet")
        score = signed(points[name])
        title = w.strong(name, 19 if crowded else 23, ink, one_line=True)
        row = w.line(
            scoreboard.avatar(name, colours[name]),
            w.column(title, w.quiet(meld, 14, one_line=True), gap=0, expand=True),
            _figure(score, phrase("points"), 28 if crowded else 36, ink) if game.results else None,
            _count(state.racks[name], ink, crowded, "+" * at_least),
        )
        spoken = plural_phrase(
            "{player}: {count} tile. {melded}. Score {score}",
            "{player}: {count} tiles. {melded}. Score {score}",
            state.racks[name],
            player=name,
            melded=meld,
            score=score,
        )
        if at_least:
            spoken = joined(spoken, phrase("It may be more: draws can't be seen."), between=". ")
        return c.tappable(
            _box(row, ground, crowded), spoken, partial(_recount_rack, host, state, name), 16
        )

    icon = ft.Container(ft.Icon(ft.Icons.LAYERS_ROUNDED, color=theme.QUIET, size=28), width=38)
    pool = w.line(
        icon,
        w.strong(
            phrase("Pool, at most") if at_least else phrase("Pool"), 19, theme.QUIET, expand=True
        ),
        _count(state.pool, theme.QUIET, crowded),
        gap=12,
    )
    return w.column(
        *map(seat, state.players),
        c.tappable(
            _box(pool, theme.PAPER, crowded),
            plural_phrase("Pool: {count} tile", "Pool: {count} tiles", state.pool),
            partial(_recount_pool, host, state),
            16,
        ),
        gap=6 if crowded else 8,
    )


def _count(number: int, ink: ft.ColorValue, crowded: bool, mark: str = "") -> ft.Control:
    return _figure(
        f"{number}{mark}", plural_phrase("tile", "tiles", number), 24 if crowded else 30, ink
    )


def _figure(number: str, unit: str, size: float, ink: ft.ColorValue) -> ft.Control:
    parts: list[ft.Control] = [w.strong(number, size, ink), w.quiet(unit, 12)]
    centre = ft.CrossAxisAlignment.CENTER
    stack = ft.Column(parts, spacing=0, tight=True, horizontal_alignment=centre)
    return ft.Container(stack, width=max(44, len(number) * size * 0.66))


def _box(content: ft.Control, ground: ft.ColorValue, crowded: bool) -> ft.Control:
    edge = (
        ft.Border.all(2, theme.ACCENT) if ground == theme.GOOD[0] else ft.Border.all(1, theme.LINE)
    )
    padding = ft.Padding.symmetric(horizontal=14)
    height = 54 if crowded else 68
    return ft.Container(
        content, bgcolor=ground, border=edge, border_radius=16, padding=padding, height=height
    )


def _recount_rack(host: Host, state: Round, name: str) -> None:
    page_state, size, opened = PageState.current(), state.racks[name], name in state.opened
    seen = host.view.stamp

    def change(new_size: int, has_opened: bool) -> None:
        nonlocal size, opened
        size, opened = new_size, has_opened

    def save() -> None:
        host.app.submit(do.RecordEvent(events.RackCounted(name, size, opened)), seen)
        page_state.close()

    def draw() -> list[ft.Control]:
        allowed = range(state.racks[name] + state.pool + 1)
        return [
            c.stepper(phrase("Tiles on the rack"), size, allowed, lambda to: change(to, opened)),
            c.toggle(phrase("Has made the initial meld"), opened, lambda so: change(size, so)),
            c.button(phrase("Save"), save, weight=c.Weight.MAIN),
        ]

    page_state.open(Sheet(phrase("{player}'s tiles", player=name), draw))


def _recount_pool(host: Host, state: Round) -> None:
    page_state, size, seen = PageState.current(), state.pool, host.view.stamp

    def change(to: int) -> None:
        nonlocal size
        size = to

    def save(count: int) -> None:
        host.app.submit(do.RecordEvent(events.PoolCounted(count)), seen)
        page_state.close()

    def draw() -> list[ft.Control]:
        return [
            c.stepper(
                phrase("Tiles in the pool"), size, range(state.rules.tile_count), change, tens=True
            ),
            w.line(
                w.grow(c.button(phrase("Save"), partial(save, size), weight=c.Weight.MAIN)),
                c.button(phrase("It is empty"), partial(save, 0)),
            ),
        ]

    page_state.open(Sheet(phrase("The pool"), draw))
