"""The page itself: the screen, and the sheet, the note and the wait that may lie over it."""

import asyncio
import logging
from collections.abc import Callable

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.visit import Action, Screen, Sheet, Visit, handler

SHEET_MARGIN = 8  # pixels
GLANCE = 0.1  # seconds between looks at what a screen is watching

log = logging.getLogger(__name__)


def show(
    visit: Visit, *, each_glance: Action = lambda: None, on_return: Action = lambda: None
) -> None:
    """Draw the visit's screen, and keep it up to date for as long as the page lives."""
    page = visit.page

    async def watch() -> None:
        seen = None
        while True:
            await asyncio.sleep(GLANCE)
            if page.session.connection is None:
                continue
            if visit.screen and (now := visit.screen.watching()) != seen:
                seen = now
                visit.redraw()
            for tick in list(visit.tickers.values()):
                tick()
            each_glance()

    def returned() -> None:
        # Flet's updater dies if it writes to a socket that is just closing.
        page.session.start_updates_scheduler()  # type: ignore[no-untyped-call]
        visit.tabbing = False
        on_return()
        visit.redraw()

    page.on_resize = lambda: visit.redraw()
    page.on_keyboard_event = visit.pressed
    page.on_connect = returned
    page.render(frame, visit)
    watcher = asyncio.create_task(watch())
    page.on_close = lambda: watcher.cancel()


@ft.component
def ticking(name: str, read: Callable[[], object], draw: Callable[[], ft.Control]) -> ft.Control:
    """A part, such as a clock, that is redrawn alone whenever `read` gives something new."""
    _, set_value = ft.use_state(read())
    Visit.current().tickers[name] = lambda: set_value(read())
    return draw()


def sheet_width(sheet: Sheet) -> float:
    """The pixels that a sheet's content has."""
    page_width = Visit.current().page.width or 0
    return w.inside_card(min(sheet.width, page_width - 2 * SHEET_MARGIN))


@ft.component
def frame(visit: Visit) -> ft.Control:
    _, set_drawing = ft.use_state(object())
    visit.redraw = lambda: set_drawing(object())
    visit.tickers.clear()
    try:
        return _layers(visit)
    except Exception:  # Flet would stop drawing this page for good
        log.exception("A screen could not be drawn")
        visit.go(_Mishap())
        return _layers(visit)


class _Mishap(Screen):
    def draw(self) -> ft.Control:
        visit = Visit.current()
        words = w.text("That screen could not be shown. Every recorded turn is safe.")
        back = c.button("Start again", visit.way_out, weight=c.Weight.MAIN)
        return w.centred(w.card(w.heading("Something went wrong"), words, back), 520)


def _layers(visit: Visit) -> ft.Control:
    assert visit.screen is not None
    content = ft.Container(visit.screen.draw(), width=visit.width, margin=visit.margin)
    scroller = ft.Column(
        [ft.Row([content], alignment=ft.MainAxisAlignment.CENTER)],
        scroll=ft.ScrollMode.AUTO,
        key=visit.screen.place,
    )
    # A sheet is drawn here rather than as a dialog, so that it follows the game and survives a
    # reload. What lies under it is hidden from screen readers, as a dialog would have it.
    under = ft.Semantics(content=scroller, exclude_semantics=visit.sheet is not None)
    layers: list[ft.Control] = [ft.Container(under, key="screen", bgcolor=theme.PAPER)]
    if visit.sheet:
        layers.append(_sheet(visit, visit.sheet))
    if visit.note or visit.busy:
        layers.append(_note(visit))
    return ft.Stack(layers, fit=ft.StackFit.EXPAND, expand=True)


def _sheet(visit: Visit, sheet: Sheet) -> ft.Control:
    close = c.icon_button("Close", ft.Icons.CLOSE_ROUNDED, visit.close)
    paper = ft.Container(
        w.column(w.line(w.grow(w.heading(sheet.title)), close), *sheet.draw()),
        width=sheet_width(sheet) + w.CARD_FRAME,
        padding=ft.Padding.only(
            left=w.CARD_PADDING, top=10, right=w.CARD_PADDING, bottom=w.CARD_PADDING
        ),
        margin=SHEET_MARGIN,
        bgcolor=theme.CARD,
        border=ft.Border.all(1, theme.LINE),
        border_radius=24,
    )
    # A tap beside the sheet closes it, so one on the sheet has to be caught.
    caught = ft.GestureDetector(paper, on_tap=lambda: None, exclude_from_semantics=True)
    where = ft.MainAxisAlignment.END if visit.narrow else ft.MainAxisAlignment.CENTER
    scroller = ft.Column(
        [w.middle(caught)], scroll=ft.ScrollMode.AUTO, alignment=where, key=sheet.title
    )
    scrim = ft.Container(scroller, bgcolor="#99000000")
    return ft.GestureDetector(
        scrim, on_tap=handler(visit.close), exclude_from_semantics=True, key="sheet"
    )


def _note(visit: Visit) -> ft.Control:
    ring = ft.ProgressRing(width=20, height=20, stroke_width=3, color=theme.PAPER)
    words = w.text(visit.busy or visit.note, 17, theme.PAPER, expand=True)
    bubble = ft.Container(
        w.line(ring if visit.busy else None, w.announced(words)),
        bgcolor=theme.INK,
        padding=16,
        border_radius=16,
        width=min(visit.width, 560),
    )
    row = ft.Row([bubble], alignment=ft.MainAxisAlignment.CENTER)
    return ft.Container(row, top=12, left=0, right=0, key="note", ignore_interactions=True)
