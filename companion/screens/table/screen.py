"""The table screen's layout."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.cameras.names import PHONE
from companion.layout import Layout
from companion.match.view import Phase
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.tile_panel import unsure_notice
from companion.screens.kit.undo import undo_and_redo
from companion.screens.setup.camera import open_camera
from companion.screens.setup.phones import show_camera_code
from companion.screens.table.banner import banner
from companion.screens.table.counted import counted_tiles
from companion.screens.table.discards import discard_card
from companion.screens.table.editing import table_editor
from companion.screens.table.following import (
    open_round_notice,
    question_notice,
    seat_labels,
    seat_notice,
)
from companion.screens.table.live_view import live_view
from companion.screens.table.menu import toolbar
from companion.screens.table.prompts import prompts, prompts_height
from companion.screens.table.seats import seats
from companion.screens.table.table_view import TableView
from engine.messages import phrase, plural_phrase
from engine.tiles import tiles_of, without

SIDE_SHARE = 0.29  # of the page's width, for the picture and the players
BANNER_HEIGHT = 92  # pixels
GAP = 14  # pixels


def draw_table(table: TableView) -> ft.Control:
    host, page_state, editor = table.host, table.host.page_state, table_editor(table)
    notes, labels = _notes(table, editor), partial(seat_labels, host, table.match)
    discards = [discard_card(table)] if table.has_discard_pile and not table.round.is_over else []
    if page_state.narrow:
        return w.column(
            toolbar(table),
            banner(table, page_state.width),
            *notes,
            prompts(table),
            undo_and_redo(host.app),
            *discards,
            _felt(table, editor, page_state.width, None),
            seats(table),
            picture(host, editor, page_state.width, labels),
        )
    side = max(300, page_state.width * SIDE_SHARE)
    width = page_state.width - side - GAP
    cards = (72 + GAP) * (len(notes) + len(discards))
    taken = BANNER_HEIGHT + prompts_height(table, width) + 2 * GAP + cards
    height = max(page_state.height - 2 * page_state.margin - taken, 180)
    main = w.column(
        ft.Container(banner(table, width), height=BANNER_HEIGHT),
        _felt(table, editor, width, height),
        *notes,
        *discards,
        prompts(table),
        gap=GAP,
    )
    tools = w.column(toolbar(table), undo_and_redo(host.app), gap=0)
    aside = w.column(tools, picture(host, editor, side, labels), seats(table), gap=8)
    return w.line(
        w.grow(w.grouped(main)), ft.Container(w.grouped(aside), width=side), gap=GAP, top=True
    )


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
    return notes


def _felt(table: TableView, editor: Editor, width: float, height: float | None) -> ft.Control:
    play, state, phase = table.play, table.round, table.match.phase
    largest = 34 if table.host.page_state.narrow else 72
    if phase in (Phase.PUTTING_BACK, Phase.SWEPT, Phase.DEALING):
        recorded, empty = Layout.of(state.table), phrase("The table should be empty")
        return tiles.felt(recorded, width, height=height, largest=largest, empty=empty)
    if play.table_changed:
        marks = tiles.marks_on(
            play.layout, without(play.layout.tiles, tiles_of(state.table)), state.table
        )
    elif (last := state.last_turn) and last.previous:
        marks = tiles.marks_on(play.layout, last.played, last.previous.table)
    else:
        marks = {}
    unseen = plural_phrase(
        "{count} tile played, but not tapped in",
        "{count} tiles played, but not tapped in",
        play.unseen,
    )
    add = c.button(phrase("Add tiles"), editor.add_tiles, ft.Icons.ADD_ROUNDED, c.Weight.ON_FELT)
    return tiles.felt(
        play.layout,
        width,
        height=height,
        tap=editor.ask_about,
        faulty=play.verdict.faulty_rows if phase is Phase.FAULT else (),
        marks=marks,
        largest=largest,
        empty=unseen if play.unseen else tiles.NO_TILES,
        extra=None if table.has_picture else add,
    )


def picture(
    host: Host,
    editor: Editor,
    width: float,
    over: Callable[[float, float], list[ft.Control]] | None = None,
) -> ft.Control | None:
    if not host.has_camera:
        return None

    async def tapped(tile_id: int) -> None:
        if place := next((place for place, laid in editor.layout if laid.id == tile_id), None):
            await host.page_state.perform(partial(editor.ask_about, place))

    camera = host.view.camera
    view = w.middle(
        live_view(host.viewfinder, width, width * 9 / 16, on_tile_tap=tapped, over=over)
    )
    mend = c.button(phrase("Camera settings"), partial(open_camera, host), weight=c.Weight.SLIGHT)
    phones = host.platform.phones
    is_kept_out = camera.source == PHONE and phones and not phones.are_let_in
    if is_kept_out and host.is_computer:  # as after a restart
        let_in = partial(show_camera_code, host)
        mend = c.button(phrase("Let the phone in"), let_in, weight=c.Weight.MAIN)
    return w.column(view, mend if camera.problem else None, gap=6)
