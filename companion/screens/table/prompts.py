"""What the players can do now: the big button, and the few choices that go with it."""

from functools import partial

import flet as ft

from companion.following.turn import EXTRA_TIME
from companion.match import commands as do
from companion.match.view import Phase
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import ticking
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.table import faults
from companion.screens.table.following import racks_laid
from companion.screens.table.table_view import TableView
from companion.screens.table.turns import count_keys
from companion.screens.table.wrong import abandon
from engine.game import events
from engine.messages import phrase, plural_phrase
from engine.rules.describe import blocked_in_words

BIG = 24  # the big button's type, in pixels


def big_button(table: TableView) -> tuple[str, Action | None]:
    """Its words and what it does. The space bar does the same."""
    state, end = table.round, table.ending(do.EndTurn())
    if table.turn.is_waiting:
        return phrase("Waiting for the table…"), None
    match table.match.phase:
        case Phase.ROUND_OVER | Phase.SWEPT:
            return phrase("Score the round"), table.press(do.OpenScoreSheet())
        case Phase.PAUSED:
            return phrase("Carry on"), table.press(do.Pause(False))
        case Phase.THINKING if isinstance(table.idle, events.Drew):
            return phrase("{player} draws a tile", player=state.to_play), end
        case Phase.THINKING if table.idle:
            return phrase("{player} passes", player=state.to_play), end
        case Phase.THINKING | Phase.REARRANGING | Phase.READY:
            return phrase("End turn"), end
    return "", None


def cards(table: TableView) -> list[ft.Control]:
    """What the turn is waiting for, where that takes more than a button."""
    late = [_time_is_up(table)] if table.turn.is_out_of_time else []
    match table.match.phase:
        case Phase.FAULT:
            return [faults.fault_card(table), *late]
        case Phase.PUTTING_BACK:
            return [faults.putting_back_card(table)]
        case Phase.MISMATCH:
            return [faults.mismatch_card(table)]
        case Phase.DEALING:
            in_play = phrase("These tiles are in play")
            begin = c.button(in_play, table.press(do.CarryOn()), weight=c.Weight.SLIGHT)
            words = phrase("Tiles are still face up. Nothing counts as a turn yet.")
            return [w.notice(words, theme.PLAIN, begin)]
        case Phase.SWEPT:
            back = c.button(phrase("Put the tiles back"), table.press(do.PutBack()))
            return [w.flow(back, c.button(phrase("Deal again"), partial(abandon, table.host)))]
        case Phase.ROUND_OVER:
            state, following = table.round, table.match.following
            why = [w.notice(blocked_in_words(state.rules), theme.PLAIN)] if state.is_blocked else []
            return [*why, racks_laid(following, state)] if following else why
    return late


def turn_buttons(table: TableView) -> ft.Control | None:
    label, action = big_button(table)
    if not label:
        return None
    if table.match.following and table.match.phase is not Phase.PAUSED:
        return _by_itself(table, label, action)
    size = 18 if w.is_a_phone() else BIG
    big: ft.Control = c.button(label, action, weight=c.Weight.BIG, size=size)
    if table.turn.is_counting_down:
        draw = partial(_countdown, table, action, size)
        big = ticking("countdown", partial(_seconds_to_pass, table), draw)
    if w.is_on_its_side():
        return w.column(big, _beside_it(table, 14), gap=4)
    return w.line(w.grow(big), _beside_it(table, 15 if w.is_a_phone() else 20), gap=8)


def _by_itself(table: TableView, label: str, action: Action | None) -> ft.Control:
    """Nothing here asks for a press, though one still works."""
    size = 14 if w.is_a_phone() else 18
    button = c.button(label, action, size=size + 1)
    if w.is_on_its_side() or table.match.phase is Phase.ROUND_OVER:
        return button
    eye = ft.Icon(ft.Icons.VISIBILITY_ROUNDED, color=theme.ACCENT)
    words = w.text(phrase("Following by itself. Just play."), size, theme.QUIET, expand=True)
    return w.line(eye, words, button)


def _seconds_to_pass(table: TableView) -> int:
    match = table.host.view.match
    return max((match and match.turn and match.turn.passes_in) or 0, 1)


def _countdown(table: TableView, action: Action | None, size: float) -> ft.Control:
    state, seconds = table.round, _seconds_to_pass(table)
    label = phrase(
        "{player} is next in {seconds}", player=state.after_player(state.to_play), seconds=seconds
    )
    if table.play.count >= state.racks[state.to_play]:
        label = phrase("The round ends in {seconds}", seconds=seconds)
    name = phrase("End turn. {countdown}", countdown=label)
    return c.button(label, action, ft.Icons.TIMELAPSE_ROUNDED, c.Weight.BIG, size=size, name=name)


def _beside_it(table: TableView, size: float) -> ft.Control | None:
    phase = table.match.phase
    if table.turn.is_counting_down:
        return c.button(phrase("Not yet"), table.press(do.HoldTurn()), size=size)
    if table.has_picture or not table.idle:
        return None
    if phase in (Phase.THINKING, Phase.REARRANGING, Phase.READY):
        label = phrase("Played more") if phase is Phase.READY else phrase("Played tiles")
        return c.button(label, partial(ask_how_many, table), size=size)
    return None


def _time_is_up(table: TableView) -> ft.Control:
    state = table.round
    label = plural_phrase("{count} more second", "{count} more seconds", round(EXTRA_TIME))
    more = c.button(label, table.press(do.AddTime()), size=14)
    if table.match.phase is Phase.FAULT or not table.idle:
        return w.question(phrase("Time is up. End the turn, or allow more?"), more)
    words = phrase("{player}'s time is up. Did they draw?", player=state.to_play)
    if not state.pool:
        words = phrase("{player}'s time is up. Do they pass?", player=state.to_play)
    return w.question(words, more)


def ask_how_many(table: TableView) -> None:
    host, state = table.host, table.round
    entered = table.play.count if table.play.verdict.legal else 0
    held = state.racks[state.to_play] - entered
    presses = {n: host.press(do.CountPlay(n), host.page_state.close) for n in range(1, held + 1)}

    def draw() -> list[ft.Control]:
        checked = phrase("To have the turn checked, use Add tiles on the table instead.")
        return [count_keys(presses), w.quiet(checked)]

    title = phrase("How many did {player} play?", player=state.to_play)
    if entered:
        title = phrase("How many more did {player} play?", player=state.to_play)
    host.page_state.open(Sheet(title, draw))
