"""Numbers by finger or by keyboard, with no field to focus and no phone's keyboard in the way."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.match.score_sheet import Key
from companion.screens.flet_support.localisation import keeping_order
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action
from engine.messages import phrase

KEY_HEIGHT = 51  # pixels
GAP = 6  # pixels
ENTER = ("Enter", "Numpad Enter")

# By Flutter's labels, which are those of the unshifted keys.
_LABELLED = {
    "+": Key.PLUS,
    "=": Key.PLUS,
    "Add": Key.PLUS,
    "-": Key.SIGN,
    "Subtract": Key.SIGN,
    "J": Key.JOKER,
    "Backspace": Key.BACK,
    **{digit: digit for digit in "0123456789"},
}


def key_labelled(label: str) -> str | None:
    return _LABELLED.get(label.removeprefix("Numpad "))


def display(number: str, name: str, select: Action, *, is_active: bool) -> ft.Control:
    caret = ft.Container(width=2, height=28, bgcolor=theme.ACCENT) if is_active else None
    figures = w.line(w.strong(number, 28 if len(number) < 5 else 18), caret, gap=2)
    figures.alignment = ft.MainAxisAlignment.CENTER
    box = ft.Container(
        keeping_order(figures),
        width=88,
        height=KEY_HEIGHT,
        bgcolor=theme.PAPER if is_active else None,
        border=ft.Border.all(2.5, theme.ACCENT)
        if is_active
        else ft.Border.all(1, ft.Colors.OUTLINE),
        border_radius=14,
    )
    return c.tappable(box, c.chosen_if(is_active, name), select, 14)


def keys(press: Callable[[str], object], extra: Key, main: ft.Control) -> ft.Control:
    faces: dict[str, tuple[ft.Control, str]] = {
        Key.BACK: (ft.Icon(ft.Icons.BACKSPACE_OUTLINED, color=theme.INK), phrase("Rub out")),
        Key.PLUS: (w.strong("+", 24), phrase("Plus")),
        Key.JOKER: (w.strong(phrase("Joker"), 16), phrase("Plus a joker")),
        Key.SIGN: (w.strong("\u2212", 24), phrase("Minus")),
    }

    def key(meaning: str) -> ft.Control:
        face, name = faces.get(meaning) or (w.strong(meaning, 24), meaning)
        cap = ft.Container(
            face,
            height=KEY_HEIGHT,
            alignment=ft.Alignment.CENTER,
            bgcolor=ft.Colors.with_opacity(0.08 if meaning.isdecimal() else 0.04, theme.INK),
            border_radius=14,
            margin=GAP / 2,
        )
        return w.grow(c.tappable(cap, name, partial(press, meaning), 14))

    rows = ((*"123", Key.BACK), (*"456", Key.PLUS), (*"789", extra))
    last = w.line(key("0"), ft.Container(main, expand=3, margin=GAP / 2), gap=0)
    return keeping_order(w.column(*(w.line(*map(key, row), gap=0) for row in rows), last, gap=0))
