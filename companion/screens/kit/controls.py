"""What takes a tap or a key: buttons, switches and fields, large enough for any finger."""

from collections.abc import Awaitable, Callable, Mapping
from enum import Enum, auto
from functools import partial
from typing import TypeVar

import flet as ft

from companion.screens.kit import theme
from companion.screens.kit.page_state import Action, FileWanted, PageState, Sheet, handler
from companion.screens.kit.widgets import (
    RADIUS,
    column,
    flow,
    grow,
    heading,
    line,
    quiet,
    strong,
    text,
)
from engine.messages import joined, phrase
from vision import photo_file

Choice = TypeVar("Choice")


class Weight(Enum):
    MAIN = auto()  # the one thing to do next
    BIG = auto()  # the table's one big button, which must stand out from the felt
    USUAL = auto()
    LISTED = auto()  # USUAL, as a line of a menu
    SLIGHT = auto()
    IVORY = auto()  # MAIN, on felt
    ON_FELT = auto()


def button(
    label: str,
    action: Action | None,
    icon: ft.IconData | None = None,
    weight: Weight = Weight.USUAL,
    *,
    size: float = 16,
    name: str | None = None,
) -> ft.Button:
    """Greyed out if it has no action. `name` tells a screen reader what the label leaves out."""
    ground, ink = {
        Weight.MAIN: (theme.ACCENT, theme.ON_ACCENT),
        Weight.BIG: ("#F4BE45", "#2B1E00"),
        Weight.USUAL: (ft.Colors.with_opacity(0.08, theme.INK), theme.INK),
        Weight.LISTED: (theme.WELL, theme.INK),
        Weight.SLIGHT: (ft.Colors.TRANSPARENT, theme.ACCENT),
        Weight.IVORY: ("#FDF7E7", "#14382C"),
        Weight.ON_FELT: ("#26FFFFFF", "#FFFFFF"),
    }[weight]
    if action is None and weight is Weight.ON_FELT:
        ink = "#66FFFFFF"
    elif action is None:
        ground = ground if weight is Weight.SLIGHT else ft.Colors.with_opacity(0.06, theme.INK)
        ink = ft.Colors.with_opacity(0.4, theme.INK)
    style = ft.ButtonStyle(
        bgcolor=ground,
        color=ink,
        icon_color=ink,
        icon_size=size * 1.35,
        elevation=0,
        alignment=ft.Alignment.CENTER_LEFT if weight is Weight.LISTED else None,
        shadow_color=ft.Colors.TRANSPARENT,
        shape=ft.RoundedRectangleBorder(radius=size * 0.85),
        padding=ft.Padding.symmetric(horizontal=size * (0.6 if weight is Weight.SLIGHT else 1)),
        visual_density=ft.VisualDensity.STANDARD,
    )
    words = ft.Text(label, style=theme.lettering(size, ink, heavy=True), semantics_label=name)
    words.text_align = ft.TextAlign.START if weight is Weight.LISTED else ft.TextAlign.CENTER
    return ft.Button(
        words,
        icon=icon,
        style=style,
        height=size * 3,
        disabled=action is None,
        on_click=handler(action),
    )


def icon_button(
    name: str, icon: ft.IconData, action: Action | None, colour: str | None = None
) -> ft.IconButton:
    return ft.IconButton(
        ft.Icon(icon, semantics_label=name, size=26, color=colour),
        width=48,
        height=48,
        disabled=action is None,
        on_click=handler(action),
    )


def file_button(
    label: str,
    wanted: FileWanted,
    icon: ft.IconData,
    weight: Weight = Weight.USUAL,
    *,
    name: str | None = None,
    kind: ft.FilePickerFileType = ft.FilePickerFileType.ANY,
) -> ft.Control:
    """With no label, it is only its icon."""
    page_state = PageState.current()
    want = partial(setattr, page_state, "wanted", wanted)
    chooser = (
        button(label, want, icon, weight, name=name)
        if label
        else icon_button(name or "", icon, want)
    )
    # iOS opens a file chooser only from within the tap itself, so the browser has to do it.
    chooser.action = ft.PickFiles(
        page_state.picker, file_type=kind, cancel_upload_on_window_blur=False
    )
    return chooser


def photo_button(
    label: str,
    receive: Callable[[bytes, str], Awaitable[None]],
    weight: Weight = Weight.USUAL,
    *,
    name: str | None = None,
) -> ft.Control:
    wanted, icon = FileWanted(receive, photo_file.MOST_BYTES), ft.Icons.PHOTO_CAMERA_ROUNDED
    return file_button(label, wanted, icon, weight, name=name, kind=ft.FilePickerFileType.IMAGE)


def tappable(part: ft.Control, name: str, action: Action, radius: float = RADIUS) -> ft.Control:
    """Anything, as a button of that name."""
    named = ft.Semantics(content=part, label=name, button=True, exclude_semantics=True)
    return ft.Container(named, on_click=handler(action), ink=True, border_radius=radius)


def list_entry(
    content: ft.Control, name: str, action: Action, ground: ft.ColorValue = theme.WELL
) -> ft.Control:
    box = ft.Container(content, bgcolor=ground, padding=12, border_radius=14)
    return tappable(box, name, action, 14)


def menu_entry(
    title: str, words: str, icon: ft.IconData, action: Action, ground: ft.ColorValue = theme.WELL
) -> ft.Control:
    """A way to somewhere else. `words` say what is there, or how it is set."""
    label = column(strong(title, 18), quiet(words, 14) if words else None, gap=0, expand=True)
    badge = ft.Container(ft.Icon(icon, color=theme.ACCENT, size=26), width=34)
    return list_entry(line(badge, label), title, action, ground)


def chosen_if(is_chosen: bool, name: str) -> str:
    """A control's name for a screen reader."""
    return phrase("{name}, chosen", name=name) if is_chosen else name


def choices(
    options: Mapping[Choice, str], chosen: Choice, choose: Callable[[Choice], object], of: str = ""
) -> ft.Control:
    """One of a few, all in view. `of` says what is chosen, where the labels alone don't."""

    def option(value: Choice, label: str) -> ft.Control:
        on = value == chosen
        name = chosen_if(on, joined(of, label, between=": "))
        weight = Weight.MAIN if on else Weight.USUAL
        return button(label, partial(choose, value), None, weight, size=15, name=name)

    return flow(*(option(value, label) for value, label in options.items()), gap=6)


def toggle(label: str, on: bool, turn: Callable[[bool], object]) -> ft.Control:
    switch = ft.Switch(value=on, on_change=handler(partial(turn, not on)))
    return ft.MergeSemantics(
        line(ft.Text(label, style=theme.lettering(16, theme.INK), expand=True), switch)
    )


def stepper(
    name: str, value: int, allowed: range, change: Callable[[int], object], *, tens: bool = False
) -> ft.Control:
    def to(number: int) -> Action | None:
        return partial(change, number) if number in allowed else None

    step, width = allowed.step, max(44, 15 * len(str(value)))
    number = ft.Container(strong(str(value), 22), width=width, alignment=ft.Alignment.CENTER)
    fewer = icon_button(
        phrase("{name}: fewer", name=name), ft.Icons.REMOVE_CIRCLE_OUTLINE_ROUNDED, to(value - step)
    )
    more = icon_button(
        phrase("{name}: more", name=name), ft.Icons.ADD_CIRCLE_OUTLINE_ROUNDED, to(value + step)
    )
    if not tens:
        return line(text(name, 16, expand=True), fewer, number, more, gap=0)
    ten_fewer = button("\u221210", to(value - 10), name=phrase("{name}: ten fewer", name=name))
    ten_more = button("+10", to(value + 10), name=phrase("{name}: ten more", name=name))
    return column(
        text(name, 16), line(ten_fewer, grow(), fewer, number, more, grow(), ten_more, gap=0)
    )


def entry(
    label: str,
    value: str,
    typed: Callable[[str], object],
    *,
    key: str,
    on_enter: Action | None = None,
) -> ft.TextField:
    """A line to type on. `typed` only takes note: to redraw at each key would fight the typist."""
    return ft.TextField(
        value=value,
        label=label,
        key=key,
        text_style=theme.lettering(18, theme.INK),
        label_style=theme.lettering(16, theme.QUIET),
        expand=True,
        border=ft.OutlineInputBorder(border_radius=14, side=ft.BorderSide(1, ft.Colors.OUTLINE)),
        on_change=lambda event: typed(event.control.value),
        on_submit=handler(on_enter),
    )


def titled(title: str, back: Action | None, *actions: ft.Control | None) -> ft.Control:
    PageState.current().back = back
    arrow = icon_button(phrase("Back"), ft.Icons.ARROW_BACK_ROUNDED, back) if back else None
    size = 24 if PageState.current().narrow else 30
    return line(arrow, grow(heading(title, size)), *actions, gap=4)


def confirm(question: str, explanation: str, yes: str, action: Action) -> None:
    page_state = PageState.current()

    def agreed() -> object:
        page_state.close()
        return action()

    def draw() -> list[ft.Control]:
        answers = flow(
            button(yes, agreed, weight=Weight.MAIN), button(phrase("Not now"), page_state.close)
        )
        return [text(explanation), answers]

    page_state.open(Sheet(question, draw))
