"""The table screen's layout."""

from functools import partial

import flet as ft

from companion.cameras.sources import PHONE
from companion.layout import Layout
from companion.match.phase import Phase
from companion.match.play import Play
from companion.match.umpire import Umpire
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.tile_panel import unsure_notice
from companion.screens.setup.camera import open_camera
from companion.screens.setup.phones import show_camera_code
from companion.screens.table.banner import banner
from companion.screens.table.discards import discard_card
from companion.screens.table.live_view import live_view
from companion.screens.table.menu import toolbar
from companion.screens.table.prompts import Prompts
from companion.screens.table.seats import seats
from engine.tiles import tiles_of, without
from engine.words import counted

SIDE_SHARE = 0.29  # of the page's width, for the picture and the players
BANNER_HEIGHT = 92  # pixels
GAP = 14  # pixels


def draw_table(host: Host, umpire: Umpire, play: Play) -> ft.Control:
    page_state, prompts = host.page_state, Prompts(host, umpire, play)
    editor = Editor(play.layout, umpire.edit)
    notes = [w.notice(umpire.turn.problem, theme.FAULT)] if umpire.turn.problem else []
    notes += unsure_notice(editor) if umpire.phase is not Phase.DEALING else []
    if (
        play.round.rules.has_discards
        and umpire.turn.has_camera
        and not host.services.feed.zones.discard
    ):
        mark = c.button("Mark it", partial(open_camera, host, "discard"), size=14)
        notes.append(w.notice("Show the camera where the discards go.", theme.DOUBT, mark))
    discards = [discard_card(umpire, play)] if play.round.rules.has_discards else []
    if page_state.narrow:
        return w.column(
            toolbar(host, umpire),
            banner(umpire, play),
            *notes,
            prompts.draw(),
            *discards,
            _felt(host, umpire, play, editor, page_state.width, None),
            seats(umpire, play.round),
            _picture(host, editor, page_state.width),
        )
    side = max(300, page_state.width * SIDE_SHARE)
    width = page_state.width - side - GAP
    taken = (
        BANNER_HEIGHT + prompts.height(width) + 2 * GAP + (72 + GAP) * (len(notes) + len(discards))
    )
    height = max(page_state.height - 2 * page_state.margin - taken, 180)
    main = w.column(
        ft.Container(banner(umpire, play), height=BANNER_HEIGHT),
        _felt(host, umpire, play, editor, width, height),
        *notes,
        *discards,
        prompts.draw(),
        gap=GAP,
    )
    aside = w.column(
        ft.Container(toolbar(host, umpire), height=BANNER_HEIGHT),
        _picture(host, editor, side),
        seats(umpire, play.round),
        gap=GAP,
    )
    return w.line(
        w.grow(w.grouped(main)), ft.Container(w.grouped(aside), width=side), gap=GAP, top=True
    )


def _felt(
    host: Host, umpire: Umpire, play: Play, editor: Editor, width: float, height: float | None
) -> ft.Control:
    state, phase = play.round, umpire.phase
    largest = 34 if host.page_state.narrow else 72
    if phase in (Phase.PUTTING_BACK, Phase.SWEPT, Phase.DEALING):
        recorded = Layout.of(state.table)
        empty = "The table should be empty"
        return tiles.felt(recorded, width, height=height, largest=largest, empty=empty)
    if play.table_changed:
        marks = tiles.marks_on(
            play.layout, without(play.layout.tiles, tiles_of(state.table)), state.table
        )
    elif (last := state.last_turn) and last.previous:
        marks = tiles.marks_on(play.layout, last.played, last.previous.table)
    else:
        marks = {}
    unseen = f"{counted(state.unseen, 'tile')} played, but not tapped in"
    add = c.button("Add tiles", editor.add_tiles, ft.Icons.ADD_ROUNDED, c.Weight.ON_FELT)
    return tiles.felt(
        play.layout,
        width,
        height=height,
        tap=editor.ask_about,
        faulty=play.verdict.faulty_rows if phase is Phase.FAULT else (),
        marks=marks,
        largest=largest,
        empty=unseen if state.unseen else "No tiles on the table yet",
        extra=None if umpire.turn.has_camera else add,
    )


def _picture(host: Host, editor: Editor, width: float) -> ft.Control | None:
    if not host.has_camera:
        return None

    async def tapped(index: int) -> None:
        if place := next((place for place, piece in editor.layout if piece.seen == index), None):
            await host.page_state.perform(partial(editor.ask_about, place))

    feed = host.services.feed
    view = w.middle(live_view(feed, width, width * 9 / 16, on_tile_tap=tapped))
    mend = c.button("Camera settings", partial(open_camera, host), weight=c.Weight.SLIGHT)
    if feed.status.source == PHONE and not host.services.phones.are_let_in:  # as after a restart
        mend = c.button("Let the phone in", partial(show_camera_code, host), weight=c.Weight.MAIN)
    return w.column(view, mend if feed.status.problem else None, gap=6)
