"""The table screen's layout."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.cameras.names import PHONE
from companion.following.play import same_rows
from companion.layout import Layout
from companion.match.view import Phase
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.frame import pinned
from companion.screens.kit.page_state import PageState
from companion.screens.kit.tile_panel import unsure_notice
from companion.screens.setup.camera import open_camera
from companion.screens.setup.phones import show_camera_code
from companion.screens.table.banner import banner
from companion.screens.table.counted import counted_tiles
from companion.screens.table.discards import discard_card
from companion.screens.table.editing import table_editor
from companion.screens.table.felt import SHOWS_THE_RECORD, height_of, last_move, melds
from companion.screens.table.following import (
    open_round_notice,
    question_notice,
    seat_labels,
    seat_notice,
)
from companion.screens.table.live_view import live_view
from companion.screens.table.menu import tools, wrong_button
from companion.screens.table.prompts import cards, turn_buttons
from companion.screens.table.seats import seat_chips, seat_list
from companion.screens.table.table_view import TableView
from engine.messages import phrase

SIDE_SHARE = 0.27  # of the page's width, for the picture and the players
PHONES_SIDE_SHARE = 0.39  # the same on a phone on its side, where the buttons are there too
GAP, PHONES_GAP = 14, 6  # pixels
FELT_PADDING = 10  # pixels
LOWEST_FELT = 130  # pixels for the melds; the page scrolls rather than give them less
ROW_HEIGHT = 56  # pixels for a row of buttons, with its gap
ICON_WIDTH = 60  # pixels for a button's icon and edges
NARROWEST_MOVE = 200  # pixels for the last move's words; for more, a button gives up its own

Over = Callable[[float, float], list[ft.Control]]  # layers for a picture of that width and height


class TableLayout:
    """All is in view at once: the other parts report their heights, and the felt has the rest."""

    def __init__(self) -> None:
        # Pixels, as guessed until they are reported.
        self.heights = {"head": 140.0, "last move": 48.0, "foot": 0.0, "buttons": 108.0}
        self.shows_picture: bool | None = None  # on a phone, in place of the melds; None if unsaid
        self.recorded = Layout()  # as it last lay, so that it can be put back in its places

    def draw(self, table: TableView) -> ft.Control:
        host, editor = table.host, table_editor(table)
        whole, height = host.page_state.width, host.page_state.height - 2 * host.page_state.margin
        if not table.play.table_changed:
            self.recorded = table.play.layout
        elif not same_rows(self.recorded.table, table.round.table):
            self.recorded = Layout.of(table.round.table)
        counted = None if table.match.phase is Phase.MISMATCH else counted_tiles(table)
        asked = _asked(table, editor, None if w.is_on_its_side() else counted)

        if w.is_on_its_side():
            side, gap = max(whole * PHONES_SIDE_SHARE, 240), PHONES_GAP
            width = whole - side - gap
            main = self._around_felt(table, editor, banner(table, width), counted, width, height)
            news = w.column(asked, seat_chips(table, side), gap=gap)
            aside: ft.Control = ft.Container(w.above(news, _buttons(table), gap), height=height)
        elif host.page_state.narrow:
            head = w.column(banner(table, whole), seat_chips(table, whole), gap=PHONES_GAP)
            foot: ft.Control = ft.Container(
                w.column(asked), padding=ft.Padding.only(bottom=PHONES_GAP * asked.visible)
            )
            left = height - self.heights["buttons"]
            main = self._around_felt(table, editor, head, foot, whole, left)
            return pinned(main, self._measured("buttons", _buttons(table)), gap=0)
        else:
            side, gap = max(whole * SIDE_SHARE, 280), GAP
            width = whole - side - gap
            buttons = w.line(wrong_button(host, 20), w.grow(turn_buttons(table)), gap=gap)
            foot = w.column(asked, buttons, gap=PHONES_GAP)
            main = self._around_felt(table, editor, banner(table, width), foot, width, height)
            aside = _picture_and_seats(table, editor, side, height)
        return w.line(
            w.grow(w.grouped(main)), ft.Container(w.grouped(aside), width=side), gap=gap, top=True
        )

    def _around_felt(
        self,
        table: TableView,
        editor: Editor,
        head: ft.Control,
        foot: ft.Control | None,
        width: float,
        height: float,
    ) -> ft.Control:
        """If the melds need more than is left, it is higher than the window, and that scrolls."""
        host, inner = table.host, width - 2 * FELT_PADDING
        gap = PHONES_GAP if w.is_a_phone() else FELT_PADDING
        taken = self.heights["head"] + gap + self.heights["last move"] + 1.5 * FELT_PADDING
        taken += self.heights["foot"] + gap if foot else 0
        room = max(height - taken, LOWEST_FELT)
        # Until there are melds to draw, the picture helps more: the camera is being aimed.
        is_wanted = not table.play.layout.rows if self.shows_picture is None else self.shows_picture
        has_switch = w.is_a_phone() and host.has_camera
        if has_switch and is_wanted:
            shown = _live(host, editor, inner, room, partial(seat_labels, host, table.match))
        else:
            shown = melds(table, editor, self.recorded, inner, room)
            is_record = table.match.phase in SHOWS_THE_RECORD
            room = height_of(self.recorded if is_record else table.play.layout, inner, room)
        top = _top_of_felt(
            table, editor, inner, self._picture_switch(is_wanted) if has_switch else None
        )
        middle = ft.Container(shown, expand=True, alignment=ft.Alignment.CENTER)
        felt = ft.Container(
            w.column(self._measured("last move", top), middle, gap=0),
            bgcolor=theme.FELT,
            padding=ft.Padding(FELT_PADDING, FELT_PADDING / 2, FELT_PADDING, FELT_PADDING),
            border_radius=w.RADIUS,
            expand=True,
        )
        parts = self._measured("head", head), felt, self._measured("foot", foot) if foot else None
        page = w.column(*parts, gap=gap)
        page.height = taken + room
        return page

    def _measured(self, name: str, part: ft.Control) -> ft.Control:
        page_state = PageState.current()

        def resized(event: ft.LayoutSizeChangeEvent[ft.LayoutControl]) -> None:
            if event.height != self.heights[name]:
                self.heights[name] = event.height
                page_state.redraw()

        return ft.Container(part, on_size_change=resized)

    def _picture_switch(self, is_on: bool) -> ft.Control:
        name = phrase("Show the melds") if is_on else phrase("Show the picture")
        icon = ft.Icons.GRID_VIEW_ROUNDED if is_on else ft.Icons.VIDEOCAM_ROUNDED
        switch = c.icon_button(
            name, icon, partial(setattr, self, "shows_picture", not is_on), "#FFFFFF"
        )
        switch.height = 42
        return switch


def _top_of_felt(
    table: TableView, editor: Editor, width: float, switch: ft.Control | None
) -> ft.Control:
    add: ft.Control | None = None
    width -= ICON_WIDTH * bool(switch)
    if not (table.has_picture or table.round.is_over or table.match.phase in SHOWS_THE_RECORD):
        label, icon = phrase("Add tiles"), ft.Icons.ADD_ROUNDED
        taken = w.width_of(label, 14) + ICON_WIDTH
        add = c.button(label, editor.add_tiles, icon, c.Weight.ON_FELT, size=14)
        if table.round.last_turn and width - taken < NARROWEST_MOVE:
            add, taken = c.icon_button(label, icon, editor.add_tiles, "#FFFFFF"), ICON_WIDTH
        width -= taken
    said = last_move(table, width)
    strut = ft.Container(height=44 if w.is_a_phone() else 48, width=4)
    return w.line(strut, w.grow(said), add, switch, gap=2)


def _picture_and_seats(table: TableView, editor: Editor, width: float, height: float) -> ft.Control:
    host, left = table.host, height - ROW_HEIGHT
    if view := picture(host, editor, width, partial(seat_labels, host, table.match)):
        left -= width * 9 / 16 + 8 + ROW_HEIGHT * bool(host.view.camera.problem)
    return w.column(w.line(*tools(table), gap=0), view, seat_list(table, left), gap=8)


def _asked(table: TableView, editor: Editor, counted: ft.Control | None) -> ft.Control:
    """It is there even if empty: Flet makes what follows anew, and loses taps, if that moves up."""
    parts = [*cards(table), *_notes(table, editor), *filter(None, [counted])]
    if table.has_discard_pile and not table.round.is_over:
        parts.append(discard_card(table))
    stack = w.column(*parts, gap=PHONES_GAP)
    stack.visible = bool(parts)
    return stack


def _buttons(table: TableView) -> ft.Control:
    """At the foot of a phone, under the thumb."""
    standing = w.line(wrong_button(table.host, 16), *tools(table), gap=2)
    return w.column(turn_buttons(table), standing, gap=PHONES_GAP)


def _notes(table: TableView, editor: Editor) -> list[ft.Control]:
    host, sight = table.host, table.host.view.camera.sight
    notes = [w.notice(table.turn.problem, theme.FAULT)] if table.turn.problem else []
    notes += filter(None, [question_notice(host, table.match) or seat_notice(host, table.match)])
    notes += filter(None, [open_round_notice(host, table.match)])
    notes += unsure_notice(editor) if table.match.phase is not Phase.DEALING else []
    if sight and table.has_discard_pile and sight.discards is None:
        mark = c.button(phrase("Mark it"), partial(open_camera, host, "discard"), size=14)
        notes.append(w.notice(phrase("Show the camera where the discards go."), theme.DOUBT, mark))
    if sight and sight.with_rows_outside(table.round.table) != sight.layout:
        mark = c.button(phrase("Mark it again"), partial(open_camera, host, "play"), size=14)
        words = phrase("Some melds lie outside the marked area, so a change to them won't be seen.")
        notes.append(w.notice(words, theme.DOUBT, mark))
    if table.match.following and host.view.camera.is_dropping_frames:
        notes.append(w.notice(phrase("This device can't keep up, so a turn may be missed.")))
    if w.is_a_phone() and host.has_camera:  # the picture, which would say these, may be put away
        if host.view.camera.problem:
            notes.append(w.notice(phrase("There is no picture."), theme.DOUBT, _mend_camera(host)))
        notes += map(w.notice, host.viewfinder.status.advice[:1])
    return notes


def picture(
    host: Host, editor: Editor, width: float, over: Over | None = None
) -> ft.Control | None:
    if not host.has_camera:
        return None
    view = _live(host, editor, width, width * 9 / 16, over)
    return w.column(view, _mend_camera(host) if host.view.camera.problem else None, gap=6)


def _live(host: Host, editor: Editor, width: float, height: float, over: Over | None) -> ft.Control:
    async def tapped(tile_id: int) -> None:
        if place := next((place for place, laid in editor.layout if laid.id == tile_id), None):
            await host.page_state.perform(partial(editor.ask_about, place))

    return w.middle(live_view(host.viewfinder, width, height, on_tile_tap=tapped, over=over))


def _mend_camera(host: Host) -> ft.Control:
    phones = host.platform.phones
    is_kept_out = host.view.camera.source == PHONE and phones and not phones.are_let_in
    if is_kept_out and host.is_computer:  # as after a restart
        let_in = partial(show_camera_code, host)
        return c.button(phrase("Let the phone in"), let_in, weight=c.Weight.MAIN)
    return c.button(phrase("Camera settings"), partial(open_camera, host), weight=c.Weight.SLIGHT)
