"""The page itself: the screen, and the sheet, the note and the wait that may lie over it."""

import asyncio
import logging
from collections.abc import Callable

import flet as ft

from companion.screens.flet_support.browser_history import BrowserHistory
from companion.screens.flet_support.sessions import is_connected, revive
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.device_setting import DeviceSetting
from companion.screens.kit.language import component, offer_languages
from companion.screens.kit.page_state import Action, PageState, Screen, Sheet, handler
from engine.messages import phrase

SHEET_MARGIN = 8  # pixels
POLL = 0.1  # seconds between looks at what a screen is watching

log = logging.getLogger(__name__)


def show(
    page_state: PageState, *, each_poll: Action = lambda: None, on_return: Action = lambda: None
) -> None:
    """Draw the page_state's screen, and keep it up to date for as long as the page lives."""
    page = page_state.page
    offer_languages(page_state)
    _offer_text_sizes(page_state)
    history = BrowserHistory(page, page_state.go_back)

    async def watch() -> None:
        seen, has_failed = None, False
        while True:
            await asyncio.sleep(POLL)
            if not is_connected(page):
                continue
            if error := revive(page):
                log.error("A page could not be brought up to date", exc_info=error)
                if has_failed:
                    page_state.go(_Mishap())
                page_state.redraw()
            has_failed = error is not None
            screen, sheet = page_state.screen, page_state.sheet
            if (now := (screen and screen.watching(), sheet and sheet.watching())) != seen:
                seen = now
                page_state.redraw()
            for tick in list(page_state.tickers.values()):
                tick()
            each_poll()
            if page_state.screen:
                place = page_state.screen.place if page_state.back else None
                history.follow(place, has_sheet=page_state.sheet is not None)

    def returned() -> None:
        revive(page)
        page_state.tabbing = False
        on_return()
        page_state.redraw()

    page.on_resize = lambda: page_state.redraw()
    page.on_keyboard_event = page_state.pressed
    page.on_connect = returned
    page.render(frame, page_state)
    watcher = asyncio.create_task(watch())
    page.on_close = lambda: watcher.cancel()


@component
def ticking(name: str, read: Callable[[], object], draw: Callable[[], ft.Control]) -> ft.Control:
    """A part, such as a clock, that is redrawn alone whenever `read` gives something new."""
    _, set_value = ft.use_state(read())
    PageState.current().tickers[name] = lambda: set_value(read())
    return draw()


def pinned(body: ft.Control, foot: ft.Control | None, gap: float = 8) -> ft.Control:
    """For a screen to draw: the body scrolls, and the foot stays in view under it."""
    page_state = PageState.current()
    return ft.Container(w.above(body, foot, gap), height=page_state.height - 2 * page_state.margin)


def _offer_text_sizes(page_state: PageState) -> None:
    """The whole page is enlarged, so that every layout still fits its words."""

    def enlarge(size: str) -> None:
        page_state.text_size = float(size)

    sizes = {"1": phrase("Usual"), "1.2": phrase("Larger"), "1.4": phrase("Largest")}
    DeviceSetting(page_state, "text-size", phrase("Text on this device"), sizes, "1", enlarge)


def sheet_width(sheet: Sheet) -> float:
    """The pixels that a sheet's content has."""
    room = PageState.current().whole_width - 2 * SHEET_MARGIN
    return w.inside_card(room if w.is_on_its_side() else min(sheet.width, room))


@component
def frame(page_state: PageState) -> ft.Control:
    _, set_drawing = ft.use_state(object())
    page_state.redraw = lambda: set_drawing(object())
    page_state.tickers.clear()
    page_state.typing = None
    page_state.back = None
    try:
        return _layers(page_state)
    except Exception:  # a page that is just opening would never get a screen
        log.exception("A screen could not be drawn")
        page_state.go(_Mishap())
        return _layers(page_state)


class _Mishap(Screen):
    def draw(self) -> ft.Control:
        page_state = PageState.current()
        words = w.text(phrase("That screen could not be shown. Every recorded turn is safe."))
        back = c.button(phrase("Start again"), page_state.way_out, weight=c.Weight.MAIN)
        return w.centred(w.card(w.heading(phrase("Something went wrong")), words, back), 520)


def _layers(page_state: PageState) -> ft.Control:
    assert page_state.screen is not None
    content = ft.Container(
        page_state.screen.draw(), width=page_state.width, margin=page_state.margin
    )
    scroller = ft.Column(
        [w.middle(content)], scroll=ft.ScrollMode.AUTO, key=page_state.screen.place
    )
    # A sheet is drawn here rather than as a dialog, so that it follows the game and survives a
    # reload. What lies under it is hidden from screen readers, as a dialog would have it.
    under = ft.Semantics(content=scroller, exclude_semantics=page_state.sheet is not None)
    layers: list[ft.Control] = [ft.Container(under, key="screen", bgcolor=theme.PAPER)]
    if page_state.sheet:
        layers.append(_sheet(page_state, page_state.sheet))
    if page_state.note or page_state.busy:
        layers.append(_note(page_state))
    if page_state.zoom == 1:
        return ft.Stack(layers, fit=ft.StackFit.EXPAND, expand=True)
    enlarged = ft.Stack(
        layers,
        fit=ft.StackFit.EXPAND,
        left=0,
        top=0,
        width=page_state.whole_width,
        height=page_state.height,
        scale=ft.Scale(page_state.zoom, alignment=ft.Alignment.TOP_LEFT),
        key="enlarged",
    )
    return ft.Stack([enlarged], fit=ft.StackFit.EXPAND, expand=True)


def _sheet(page_state: PageState, sheet: Sheet) -> ft.Control:
    close = c.icon_button(phrase("Close"), ft.Icons.CLOSE_ROUNDED, page_state.close)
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
    where = ft.MainAxisAlignment.END if page_state.narrow else ft.MainAxisAlignment.CENTER
    scroller = ft.Column(
        [w.middle(caught)], scroll=ft.ScrollMode.AUTO, alignment=where, key=sheet.title
    )
    scrim = ft.Container(scroller, bgcolor="#99000000")
    return ft.GestureDetector(
        scrim, on_tap=handler(page_state.close), exclude_from_semantics=True, key="sheet"
    )


def _note(page_state: PageState) -> ft.Control:
    ring = ft.ProgressRing(width=20, height=20, stroke_width=3, color=theme.PAPER)
    words = w.text(page_state.busy or page_state.note, 17, theme.PAPER, expand=True)
    bubble = ft.Container(
        w.line(ring if page_state.busy else None, w.announced(words)),
        bgcolor=theme.INK,
        padding=16,
        border_radius=16,
        width=min(page_state.width, 560),
    )
    row = ft.Row([bubble], alignment=ft.MainAxisAlignment.CENTER)
    return ft.Container(row, top=12, left=0, right=0, key="note", ignore_interactions=True)
