"""The camera's picture with its rows outlined, and what to do about the camera."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal

import flet as ft

from companion.cameras.host import NO_PHONE, NO_PICTURE, OPENING, Viewfinder
from companion.layout import Layout
from companion.screens.flet_support.live_canvas import live_canvas
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import POLL
from companion.screens.kit.language import component
from companion.screens.kit.page_state import PageState
from companion.screens.kit.picture import Point, fitted, place_at
from engine.messages import joined, phrase
from vision.live.zones import Polygon, Zones, rectangle

Zone = Literal["play", "discard"]

SMALLEST_AREA = 0.05  # of the picture's sides; a shorter drag was meant as a tap
# The others may name a stream's host or a file, which are matters of the computer.
PUBLIC_PROBLEMS = (None, OPENING, NO_PICTURE, NO_PHONE)
PROMPTS: dict[Zone, str] = {
    "play": phrase("Drag across the picture to mark where the melds lie."),
    "discard": phrase("Drag across the picture to mark where the discards go."),
}


@component
def live_view(
    viewfinder: Viewfinder,
    width: float,
    height: float,
    *,
    on_tile_tap: Callable[[int], object] | None = None,
    on_tap: Callable[[Point], object] | None = None,
    marking: Zone | None = None,
    on_marked: Callable[[Zones], object] | None = None,
    over: Callable[[float, float], list[ft.Control]] | None = None,
    caption: Callable[[], str] | None = None,
) -> ft.Control:
    """Keeps itself up to date. A tap gives the tile's id, or for `on_tap` its own place.

    While `marking`, a drag gives the areas with that one marked. Both callbacks may be coroutines.
    `over` gives layers to draw on the picture, from its width and height, and `caption` words to go
    under it, where they hide nothing.
    """
    drag, set_drag = ft.use_state(tuple[Point, ...]())
    surroundings = partial(_surroundings, viewfinder, PageState.current().is_computer)
    _redraw_at_changes(lambda: (surroundings(), viewfinder.view() if over else None))
    aspect, note, is_recording = surroundings()
    if aspect is None:
        return _framed(_no_picture(note or phrase("No camera is chosen.")), width, height)
    room = width
    width, height = fitted(aspect, width, height)

    def share(at: ft.Offset) -> Point:
        return min(max(at.x / width, 0), 1), min(max(at.y / height, 0), 1)

    async def tapped(event: ft.TapEvent[ft.GestureDetector]) -> None:
        view, settled = viewfinder.view(), viewfinder.settled
        if on_tap and event.local_position:
            await _call(on_tap, share(event.local_position))
        elif on_tile_tap and event.local_position and view and settled:
            layout = Layout.seen_in(
                view, settled.ids if len(settled.ids) == len(view.tiles) else ()
            )
            if place := place_at(layout, share(event.local_position), aspect):
                await _call(on_tile_tap, layout[place].id)

    async def dragged(event: ft.DragEndEvent[ft.GestureDetector]) -> None:
        set_drag(())
        area = drag and _area(drag[0], share(event.local_position))
        if marking and on_marked and area:
            await _call(on_marked, replace(viewfinder.zones, **{marking: area}))

    layers = [live_canvas(width, height, phrase("The table as the camera sees it"))]
    if over:
        layers += over(width, height)
    if len(drag) == 2:
        layers.append(_band(drag[0], drag[1], width, height))
    if is_recording:
        layers.append(_recording_mark())
    if note:
        layers.append(_note(note))
    # Without drag handlers, a drag on the picture scrolls the page as it does anywhere else.
    touch = ft.GestureDetector(ft.Stack(layers), exclude_from_semantics=True, drag_interval=30)
    if marking:
        touch.on_pan_down = lambda event: set_drag((share(event.local_position),))
        touch.on_pan_update = lambda event: set_drag((*drag[:1], share(event.local_position)))
        touch.on_pan_end = dragged
    else:
        touch.on_tap_up = tapped
    picture = _framed(touch, width, height)
    if marking:
        words: ft.Control = w.strong(PROMPTS[marking], 16, theme.ACCENT)
    elif caption:
        words = w.text(caption(), 16)
    else:
        return picture
    return ft.Container(w.column(w.middle(picture), w.announced(words), gap=8), width=room)


def _redraw_at_changes(read: Callable[[], object]) -> None:
    """Have the component that is being drawn drawn again whenever `read` gives something new."""
    _, set_read = ft.use_state(read())
    polling, _ = ft.use_state(set[asyncio.Task[None]]())

    async def poll() -> None:
        with suppress(RuntimeError):  # raised by a page whose session has expired
            while True:
                await asyncio.sleep(POLL)
                set_read(read())

    def stop() -> None:
        while polling:
            polling.pop().cancel()

    # Flet forgets a clean-up that the effect returns as soon as the component is drawn again.
    ft.use_effect(lambda: polling.add(asyncio.create_task(poll())), [], cleanup=stop)


def _surroundings(viewfinder: Viewfinder, is_computer: bool) -> tuple[float | None, str, bool]:
    """The picture's shape if there is one, what is wrong with it, and whether it is recorded."""
    status = viewfinder.status
    note = status.problem or joined(*status.advice)
    if not is_computer and status.problem not in PUBLIC_PROBLEMS:
        note = phrase("The camera gives no picture. The computer's own screen says why.")
    return viewfinder.aspect if viewfinder.has_picture else None, note, status.is_recording


def _area(start: Point, end: Point) -> Polygon | None:
    """The rectangle between two corners, if it is large enough to be meant."""
    (left, right), (top, bottom) = map(sorted, zip(start, end, strict=True))
    if min(right - left, bottom - top) < SMALLEST_AREA:
        return None
    return rectangle(left, top, right, bottom)


async def _call(callback: Callable[..., object], *args: object) -> None:
    if asyncio.iscoroutine(outcome := callback(*args)):
        await outcome


def _framed(content: ft.Control, width: float, height: float) -> ft.Control:
    return ft.Container(
        content,
        width=width,
        height=height,
        bgcolor="#12201B",
        border_radius=16,
        clip_behavior=ft.ClipBehavior.ANTI_ALIAS,
        alignment=ft.Alignment.CENTER,
    )


def _no_picture(why: str) -> ft.Control:
    icon = ft.Icon(ft.Icons.VIDEOCAM_OFF_OUTLINED, size=40, color="#A7B2AB")
    words = ft.Text(why, style=theme.lettering(17, "#ECEFE8"), text_align=ft.TextAlign.CENTER)
    column = ft.Column([icon, words], tight=True, horizontal_alignment=ft.CrossAxisAlignment.CENTER)
    return ft.Container(column, padding=20)


def _note(note: str) -> ft.Control:
    words = ft.Text(note, style=theme.lettering(16, "#FBE3A8"), text_align=ft.TextAlign.CENTER)
    return ft.Container(
        ft.Semantics(content=words, live_region=True, container=True),
        bgcolor="#D9111715",
        padding=10,
        left=0,
        right=0,
        bottom=0,
    )


def _recording_mark() -> ft.Control:
    words = ft.Text(phrase("Recording"), style=theme.lettering(14, "#FFFFFF", heavy=True))
    padding = ft.Padding.symmetric(vertical=2, horizontal=10)
    return ft.Container(words, bgcolor="#B3261E", padding=padding, border_radius=12, left=8, top=8)


def _band(start: Point, end: Point, width: float, height: float) -> ft.Control:
    return ft.Container(
        left=min(start[0], end[0]) * width,
        top=min(start[1], end[1]) * height,
        width=abs(start[0] - end[0]) * width,
        height=abs(start[1] - end[1]) * height,
        bgcolor="#337FD8FF",
        border=ft.Border.all(2, "#7FD8FF"),
    )
