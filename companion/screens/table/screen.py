"""The table screen's layout."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.cameras.names import PHONE
from companion.match.view import Phase
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.tile_panel import unsure_notice
from companion.screens.setup.camera import open_camera
from companion.screens.setup.phones import show_camera_code
from companion.screens.table.banner import banner
from companion.screens.table.counted import counted_tiles
from companion.screens.table.discards import discard_card
from companion.screens.table.editing import table_editor
from companion.screens.table.felt import SHOWS_THE_RECORD, last_move, melds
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
TOOLS_HEIGHT = 48  # pixels

Over = Callable[[float, float], list[ft.Control]]  # layers for a picture of that width and height


class TableLayout:
    """All is in view at once: the felt takes the height that the rest leaves, and reports it."""

    def __init__(self) -> None:
        self.felt_height: float = LOWEST_FELT
        self.overflow = 0.0  # pixels by which the page is higher than the window
        self.shows_picture: bool | None = None  # on a phone, in place of the melds; None if unsaid

    def draw(self, table: TableView) -> ft.Control:
        page_state, editor = table.host.page_state, table_editor(table)
        height = page_state.height - 2 * page_state.margin
        asked = [*cards(table), *_notes(table, editor)]
        if table.has_discard_pile and not table.round.is_over:
            asked.append(discard_card(table))
        if w.is_on_its_side():
            return self._on_its_side(table, editor, asked, height)
        if page_state.narrow:
            return self._upright(table, editor, asked, height)
        return self._wide(table, editor, asked, height)

    def _wide(
        self, table: TableView, editor: Editor, asked: list[ft.Control], height: float
    ) -> ft.Control:
        host = table.host
        side = max(280, host.page_state.width * SIDE_SHARE)
        width = host.page_state.width - side - GAP
        main = w.column(
            banner(table, width),
            self._felt(table, editor, width),
            _stacked(asked),
            w.line(wrong_button(host, 20), w.grow(turn_buttons(table)), gap=GAP),
            gap=10,
        )
        main.height = height + self.overflow
        view = picture(host, editor, side, partial(seat_labels, host, table.match))
        left = height - TOOLS_HEIGHT - 8 - (side * 9 / 16 + 8 if view else 0)
        aside = w.column(w.line(*tools(table), gap=0), view, seat_list(table, left), gap=8)
        return w.line(
            w.grow(w.grouped(main)), ft.Container(w.grouped(aside), width=side), gap=GAP, top=True
        )

    def _upright(
        self, table: TableView, editor: Editor, asked: list[ft.Control], height: float
    ) -> ft.Control:
        width = table.host.page_state.width
        page = w.column(
            banner(table, width),
            seat_chips(table, width),
            self._felt(table, editor, width),
            _stacked(asked),
            _buttons(table),
            gap=PHONES_GAP,
        )
        page.height = height + self.overflow
        return page

    def _on_its_side(
        self, table: TableView, editor: Editor, asked: list[ft.Control], height: float
    ) -> ft.Control:
        whole = table.host.page_state.width
        side = max(whole * PHONES_SIDE_SHARE, 240)
        width = whole - side - PHONES_GAP
        main = w.column(banner(table, width), self._felt(table, editor, width), gap=PHONES_GAP)
        main.height = height + self.overflow
        news = w.column(_stacked(asked), seat_chips(table, side), gap=PHONES_GAP)
        aside = w.grouped(w.above(news, _buttons(table), gap=PHONES_GAP))
        return w.line(
            w.grow(w.grouped(main)),
            ft.Container(aside, width=side, height=height),
            gap=PHONES_GAP,
            top=True,
        )

    def _felt(self, table: TableView, editor: Editor, width: float) -> ft.Control:
        host, inner, height = table.host, width - 2 * FELT_PADDING, self.felt_height
        corner: list[ft.Control] = []
        if not table.has_picture and table.match.phase not in SHOWS_THE_RECORD:
            add, icon = phrase("Add tiles"), ft.Icons.ADD_ROUNDED
            corner.append(c.button(add, editor.add_tiles, icon, c.Weight.ON_FELT, size=14))
        shown = None
        if w.is_a_phone() and host.has_camera:
            # Until there are melds to draw, the picture helps more: the camera is being aimed.
            is_on = not table.play.layout.rows if self.shows_picture is None else self.shows_picture
            corner.append(self._picture_switch(is_on))
            labels = partial(seat_labels, host, table.match)
            shown = _live(host, editor, inner, height, labels) if is_on else None
        taken = 130 * (not table.has_picture) + 48 * (w.is_a_phone() and host.has_camera)
        top = w.line(
            ft.Container(height=42 if w.is_a_phone() else 48, width=4),
            w.grow(last_move(table, inner - taken)),
            *corner,
            gap=2,
        )

        def resized(event: ft.LayoutSizeChangeEvent[ft.LayoutControl]) -> None:
            self.felt_height = max(event.height, LOWEST_FELT)
            self.overflow = max(self.overflow + LOWEST_FELT - event.height, 0)
            host.page_state.redraw()

        room = ft.Container(
            shown or melds(table, editor, inner, height),
            expand=True,
            alignment=ft.Alignment.CENTER,
            on_size_change=resized,
        )
        return ft.Container(
            w.column(top, room, gap=2),
            bgcolor=theme.FELT,
            padding=ft.Padding.only(
                left=FELT_PADDING, right=FELT_PADDING, bottom=FELT_PADDING, top=FELT_PADDING / 2
            ),
            border_radius=w.RADIUS,
            expand=True,
        )

    def _picture_switch(self, is_on: bool) -> ft.Control:
        name = phrase("Show the melds") if is_on else phrase("Show the picture")
        icon = ft.Icons.GRID_VIEW_ROUNDED if is_on else ft.Icons.VIDEOCAM_ROUNDED
        switch = c.icon_button(
            name, icon, partial(setattr, self, "shows_picture", not is_on), "#FFFFFF"
        )
        switch.height = 42
        return switch


def _stacked(asked: list[ft.Control]) -> ft.Control:
    """It is there even if empty: Flet makes what follows anew, and loses taps, if that moves up."""
    stack = w.column(*asked, gap=PHONES_GAP)
    stack.visible = bool(asked)
    return stack


def _buttons(table: TableView) -> ft.Control:
    """At the foot of a phone, under the thumb."""
    standing = w.line(wrong_button(table.host, 16), *tools(table), gap=2)
    return w.column(turn_buttons(table), standing, gap=PHONES_GAP)


def _notes(table: TableView, editor: Editor) -> list[ft.Control]:
    host, sight = table.host, table.host.view.camera.sight
    notes = [w.notice(table.turn.problem, theme.FAULT)] if table.turn.problem else []
    notes += filter(None, [question_notice(host, table.match) or seat_notice(host, table.match)])
    notes += filter(None, [open_round_notice(host, table.match), counted_tiles(table)])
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
