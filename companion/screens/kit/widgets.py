"""Words, buttons and cards, large enough for any eyes and any finger."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from functools import partial
from typing import TypeVar

import flet as ft

from companion.screens.kit import theme
from companion.screens.kit.visit import Action, Sheet, Visit, handler

CARD_PADDING = 18  # pixels
RADIUS = 20  # pixels

Choice = TypeVar("Choice")
Parts = Iterable[ft.Control | None]
Tone = tuple[ft.ColorValue, ft.ColorValue]


class Weight(Enum):
    MAIN = auto()  # the one thing to do next
    BIG = auto()  # the table's one big button, which must stand out from the felt
    USUAL = auto()
    LISTED = auto()  # USUAL, as a line of a menu
    SLIGHT = auto()
    IVORY = auto()  # MAIN, on felt
    ON_FELT = auto()


def text(
    words: str, size: float = 17, colour: ft.ColorValue = theme.INK, *, expand: bool = False
) -> ft.Control:
    return _said(ft.Text(words, style=theme.lettering(size, colour)), expand)


def quiet(words: str, size: float = 15) -> ft.Control:
    return text(words, size, theme.QUIET)


def strong(
    words: str,
    size: float = 18,
    colour: ft.ColorValue = theme.INK,
    *,
    expand: bool = False,
    one_line: bool = False,
) -> ft.Semantics:
    drawn = ft.Text(words, style=theme.lettering(size, colour, heavy=True))
    if one_line:
        drawn.max_lines, drawn.overflow = 1, ft.TextOverflow.ELLIPSIS
    return _said(drawn, expand)


def heading(words: str, size: float = 22, colour: ft.ColorValue = theme.INK) -> ft.Semantics:
    drawn = strong(words, size, colour)
    drawn.header = True
    return drawn


def announced(words: ft.Control) -> ft.Control:
    """Text that a screen reader speaks as soon as it appears or changes."""
    assert isinstance(words, ft.Semantics)
    words.live_region = True
    return words


def column(*parts: ft.Control | None, gap: float = 12, expand: bool = False) -> ft.Column:
    stretch = ft.CrossAxisAlignment.STRETCH
    return ft.Column(
        _present(parts),
        spacing=gap,
        horizontal_alignment=stretch,
        tight=True,
        expand=expand or None,
    )


def line(
    *parts: ft.Control | None, gap: float = 10, top: bool = False, expand: bool = False
) -> ft.Row:
    across = ft.CrossAxisAlignment.START if top else ft.CrossAxisAlignment.CENTER
    return ft.Row(_present(parts), spacing=gap, vertical_alignment=across, expand=expand or None)


def flow(*parts: ft.Control | None, gap: float = 8) -> ft.Row:
    centre = ft.CrossAxisAlignment.CENTER
    return ft.Row(
        _present(parts), spacing=gap, run_spacing=gap, wrap=True, vertical_alignment=centre
    )


def grow(part: ft.Control | None = None, share: int = 1) -> ft.Control:
    return ft.Container(part, expand=share)


def grouped(part: ft.Control) -> ft.Control:
    """So that a screen reader finishes one column before it starts the next."""
    return ft.Semantics(content=part, container=True)


def beside(*parts: ft.Control, gap: float = 16) -> ft.Control:
    """Equal columns on a laptop; one under the other on a phone."""
    if Visit.current().narrow:
        return column(*parts, gap=gap)
    return line(*(grow(grouped(part)) for part in parts), gap=gap, top=True)


def card(
    *parts: ft.Control | None, gap: float = 12, ground: ft.ColorValue = theme.CARD
) -> ft.Container:
    return ft.Container(
        column(*parts, gap=gap),
        bgcolor=ground,
        padding=CARD_PADDING,
        border_radius=RADIUS,
        border=ft.Border.all(1, theme.LINE if ground is theme.CARD else ground),
    )


def section(title: str, *parts: ft.Control | None) -> ft.Control:
    """One of a sheet's several matters, with its title nearer to it than to the one before."""
    return ft.Container(column(strong(title, 16), *parts, gap=8), padding=ft.Padding.only(bottom=8))


def notice(words: str, tone: Tone = theme.DOUBT, *actions: ft.Control | None) -> ft.Control:
    icons = {theme.GOOD: ft.Icons.CHECK_CIRCLE_ROUNDED, theme.FAULT: ft.Icons.ERROR_ROUNDED}
    ground, ink = tone
    icon = ft.Icon(icons.get(tone, ft.Icons.INFO_ROUNDED), color=ink)  # type: ignore[arg-type]
    said = announced(text(words, 16, ink, expand=True))
    if Visit.current().narrow and any(actions):
        content: ft.Control = column(line(icon, said), flow(*actions), gap=8)
    else:
        content = line(icon, said, *actions)
    return ft.Container(
        content,
        bgcolor=ground,
        padding=ft.Padding.symmetric(vertical=10, horizontal=14),
        border_radius=14,
    )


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
    return ft.Button(
        words,
        icon=icon,
        style=style,
        height=size * 3,
        disabled=action is None,
        on_click=handler(action),
    )


def icon_button(name: str, icon: ft.IconData, action: Action | None) -> ft.Control:
    return ft.IconButton(
        ft.Icon(icon, semantics_label=name, size=26),
        width=48,
        height=48,
        disabled=action is None,
        on_click=handler(action),
    )


def file_button(
    label: str,
    receive: Callable[[bytes, str], object],
    icon: ft.IconData = ft.Icons.PHOTO_CAMERA_ROUNDED,
    weight: Weight = Weight.USUAL,
    *,
    name: str | None = None,
    photo: bool = True,
) -> ft.Control:
    visit = Visit.current()
    chooser = button(label, partial(setattr, visit, "on_file", receive), icon, weight, name=name)
    kind = ft.FilePickerFileType.IMAGE if photo else ft.FilePickerFileType.ANY
    # iOS opens a file chooser only from within the tap itself, so the browser has to do it.
    chooser.action = ft.PickFiles(
        visit.picker, file_type=kind, with_data=True, cancel_upload_on_window_blur=False
    )
    return chooser


def tappable(part: ft.Control, name: str, action: Action, radius: float = RADIUS) -> ft.Control:
    """Anything, as a button of that name."""
    named = ft.Semantics(content=part, label=name, button=True, exclude_semantics=True)
    return ft.Container(named, on_click=handler(action), ink=True, border_radius=radius)


def choices(
    options: Mapping[Choice, str], chosen: Choice, choose: Callable[[Choice], object], of: str = ""
) -> ft.Control:
    """One of a few, all in view. `of` says what is chosen, where the labels alone don't."""

    def option(value: Choice, label: str) -> ft.Control:
        on = value == chosen
        name = (f"{of}: {label}" if of else label) + (", chosen" if on else "")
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

    number = ft.Container(strong(str(value), 22), width=44, alignment=ft.Alignment.CENTER)
    fewer = icon_button(f"{name}: fewer", ft.Icons.REMOVE_CIRCLE_OUTLINE_ROUNDED, to(value - 1))
    more = icon_button(f"{name}: more", ft.Icons.ADD_CIRCLE_OUTLINE_ROUNDED, to(value + 1))
    if not tens:
        return line(text(name, 16, expand=True), fewer, number, more, gap=0)
    ten_fewer = button("\u221210", to(value - 10), name=f"{name}: ten fewer")
    ten_more = button("+10", to(value + 10), name=f"{name}: ten more")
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
    arrow = icon_button("Back", ft.Icons.ARROW_BACK_ROUNDED, back) if back else None
    size = 24 if Visit.current().narrow else 30
    return line(arrow, grow(heading(title, size)), *actions, gap=4)


def middle(part: ft.Control) -> ft.Control:
    return ft.Row([part], alignment=ft.MainAxisAlignment.CENTER)


def centred(part: ft.Control, widest: float) -> ft.Control:
    return middle(ft.Container(part, width=min(widest, Visit.current().width)))


def spoken(part: ft.Control, words: str) -> ft.Control:
    """Something that a screen reader should say as one sentence."""
    return ft.Semantics(content=part, label=words, container=True, exclude_semantics=True)


def confirm(question: str, explanation: str, yes: str, action: Action) -> None:
    visit = Visit.current()

    def agreed() -> object:
        visit.close()
        return action()

    def draw() -> list[ft.Control]:
        answers = flow(button(yes, agreed, weight=Weight.MAIN), button("Not now", visit.close))
        return [text(explanation), answers]

    visit.open(Sheet(question, draw))


def _said(words: ft.Text, expand: bool) -> ft.Semantics:
    """Flutter would merge loose text into the page's own label, where nobody hears it."""
    return ft.Semantics(content=words, container=True, expand=expand or None)


def _present(parts: Parts) -> list[ft.Control]:
    return [part for part in parts if part is not None]
