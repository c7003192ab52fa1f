"""A move, drawn as tiles step by step."""

from collections.abc import Callable, Sequence
from functools import partial

import flet as ft

from companion.layout import Layout
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from engine.hints import Hint, Step
from engine.tiles import Table

TILE = 30  # pixels


def steps(
    sequence: Sequence[Step],
    chosen: int | None = None,
    choose: Callable[[int], object] | None = None,
    under_chosen: ft.Control | None = None,
) -> ft.Control:
    drawn = []
    for index, step in enumerate(sequence):
        box = _step(index + 1, step, index == chosen)
        name = f"Step {index + 1}: {step.text}"
        drawn.append(c.tappable(box, name, partial(choose, index), 14) if choose else box)
        if index == chosen and under_chosen:
            drawn.append(under_chosen)
    return w.column(*drawn, gap=8)


def move(hint: Hint, before: Table, width: float) -> ft.Control:
    return w.column(steps(hint.steps), *outcome(hint, before, width))


def outcome(hint: Hint, before: Table, width: float) -> list[ft.Control]:
    after = Layout.of(hint.table)
    marks = tiles.marks_on(after, hint.played, before)
    return [w.quiet("The table afterwards"), tiles.felt(after, width, marks=marks, largest=34)]


def _step(number: int, step: Step, chosen: bool) -> ft.Control:
    def sign(icon: ft.IconData) -> ft.Control:
        return ft.Icon(icon, color=theme.QUIET, size=20)

    starts = [tiles.row(row, TILE) for row in step.used]
    if step.from_rack and starts:
        starts += [sign(ft.Icons.ADD_ROUNDED), tiles.row(step.from_rack, TILE, step.from_rack)]
    ends = [tiles.row(row, TILE, step.from_rack) for row in step.made]
    arrow = sign(ft.Icons.ARROW_FORWARD_ROUNDED) if starts and ends else None
    badge = ft.Container(
        w.strong(str(number), 15, theme.ON_ACCENT),
        width=28,
        height=28,
        alignment=ft.Alignment.CENTER,
        bgcolor=theme.ACCENT,
        border_radius=14,
    )
    rows = w.flow(*starts, arrow, *ends, gap=6)
    rows.spacing = TILE * tiles.ROW_GAP
    picture = ft.Semantics(content=rows, exclude_semantics=True)
    return ft.Container(
        w.line(badge, w.column(w.text(step.text), picture, gap=8, expand=True), top=True),
        bgcolor=theme.WELL,
        padding=10,
        border_radius=14,
        border=ft.Border.all(2, theme.ACCENT if chosen else theme.WELL),
    )
