"""The one button from which every correction starts, and what it offers just now."""

from collections.abc import Callable, Iterator
from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.descriptions import move_in_words
from companion.match.view import Phase
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Sheet
from companion.screens.learning.repair import RepairScreen
from companion.screens.table.editing import table_editor
from companion.screens.table.following import open_seats
from companion.screens.table.mending import MendingScreen
from companion.screens.table.seats import recount_pool, recount_rack
from companion.screens.table.table_view import TableView
from companion.screens.table.turns import open_turns
from engine.game import events
from engine.messages import phrase, plural_phrase

BEING_PLAYED = (Phase.REARRANGING, Phase.READY, Phase.FAULT)

_Icons = ft.Icons


def open_wrong(host: Host) -> None:
    def draw(table: TableView) -> list[ft.Control]:
        parts = [w.menu(*_kinds(table))]
        if answers := list(_at_once(table)):
            last = table.round.last_turn
            said = w.text(phrase("{move}.", move=move_in_words(last))) if last else None
            is_new = table.match.phase in BEING_PLAYED
            parts.insert(0, w.column(None if is_new else said, w.flow(*answers, gap=6), gap=6))
        return [*parts]

    open_for_turn(host, phrase("What is wrong?"), draw, 560)


def open_for_turn(
    host: Host, title: str, draw: Callable[[TableView], list[ft.Control]], width: float
) -> Sheet:
    """A sheet that is drawn from the turn as it is then, since play goes on under it."""

    def drawn() -> list[ft.Control]:
        match = host.view.match
        return draw(TableView(host, match, match.turn)) if match and match.turn else []

    host.page_state.open(sheet := Sheet(title, drawn, width))
    return sheet


def abandon(host: Host) -> None:
    again = host.press(do.RecordEvent(events.RoundAbandoned()))
    words = phrase("This round will not be scored.")
    c.confirm(phrase("Deal again?"), words, phrase("Yes, deal again"), again)


def _at_once(table: TableView) -> Iterator[ft.Control]:
    """The corrections of one tap, all of which are about the latest move."""
    host, match = table.host, table.match
    close = host.page_state.close

    def corrected() -> None:
        close()
        table.say_effects()

    if match.undo:
        undo = phrase("Undo {what}", what=match.undo)
        yield c.button(undo, host.press(do.Undo(), close), _Icons.UNDO_ROUNDED, c.Weight.MAIN)
    if match.redo:
        redo = phrase("Redo {what}", what=match.redo)
        yield c.button(redo, host.press(do.Redo(), close), _Icons.REDO_ROUNDED)
    for label, command in _whose_play(table):
        yield c.button(label, host.press(command, corrected))
    if match.phase in BEING_PLAYED and table.play.table_changed:
        yield c.button(phrase("Put it back"), host.press(do.PutBack(), close))


def _whose_play(table: TableView) -> Iterator[tuple[str, do.Command]]:
    """For a turn that passed too early, or a draw that nobody recorded."""
    state, phase = table.round, table.match.phase
    last = state.last_turn.move if state.last_turn else None
    if phase in BEING_PLAYED:
        credited = state.to_play
    elif phase in (Phase.THINKING, Phase.ROUND_OVER) and isinstance(
        last, events.Played | events.Discarded
    ):
        credited = last.player
    else:
        return
    if isinstance(last, events.Played | events.Discarded):
        yield phrase("Still {player}'s turn", player=last.player), do.ReopenTurn()
    if not table.idle:
        return
    # If that player had the turn before, either it ended too early or a lap has gone by.
    before = last.player if isinstance(last, events.Turn) and credited == state.to_play else None
    for name in state.players:
        if name != credited and not (name == before and isinstance(last, events.Played)):
            yield phrase("It was {player}", player=name), do.GivePlay(name)
    if before and before != credited and len(state.players) == 2:
        lap = phrase("{other} drew, then {player}", other=credited, player=before)
        yield lap, do.GivePlay(before, onward=True)


def _kinds(table: TableView) -> Iterator[ft.Control]:
    host, state = table.host, table.round
    go = host.page_state.go

    def repair() -> None:
        go(RepairScreen(host.viewfinder, state.rules, host.go_to_match))

    def kind(title: str, icon: ft.IconData, action: Callable[[], object]) -> ft.Control:
        return c.button(title, action, icon, c.Weight.LISTED)

    if table.has_picture or table.play.table_changed:
        yield kind(phrase("A tile"), _Icons.STYLE_OUTLINED, partial(_ask_which_tile, host))
    elif state.down:
        yield kind(phrase("A tile"), _Icons.STYLE_OUTLINED, lambda: go(MendingScreen(host)))
    yield kind(phrase("A number of tiles"), _Icons.PIN_OUTLINED, partial(_ask_which_count, host))
    if state.length:
        turns = partial(open_turns, host)
        yield kind(phrase("An earlier turn"), _Icons.FORMAT_LIST_NUMBERED_ROUNDED, turns)
    if table.match.following:
        yield kind(phrase("Who sits where"), _Icons.CHAIR_OUTLINED, partial(open_seats, host))
    yield kind(phrase("Repair the table"), _Icons.BUILD_OUTLINED, repair)
    yield kind(phrase("Deal again"), _Icons.SHUFFLE_ROUNDED, partial(abandon, host))


def _ask_which_tile(host: Host) -> None:
    def draw(table: TableView) -> list[ft.Control]:
        editor = table_editor(table)
        missed = c.button(phrase("Add a row that the camera missed"), editor.add_tiles, size=15)
        mend = c.button(
            phrase("Mend the record"), lambda: host.page_state.go(MendingScreen(host)), size=15
        )
        return [
            tiles.felt(editor.layout, sheet_width(sheet), tap=editor.ask_about, largest=40),
            w.flow(missed if table.has_picture else None, mend if table.round.down else None),
        ]

    sheet = open_for_turn(host, phrase("Tap the tile that is wrong"), draw, 800)


def _ask_which_count(host: Host) -> None:
    def draw(table: TableView) -> list[ft.Control]:
        state, item = table.round, partial(c.button, weight=c.Weight.LISTED)

        def count(who: str, tiles: int) -> str:
            return plural_phrase("{who}: {count} tile", "{who}: {count} tiles", tiles, who=who)

        racks = (
            item(count(name, size), partial(recount_rack, host, state, name))
            for name, size in state.racks.items()
        )
        pool = item(count(phrase("Pool"), state.pool), partial(recount_pool, host, state))
        return [w.menu(*racks, pool)]

    open_for_turn(host, phrase("Which number is wrong?"), draw, 420)
