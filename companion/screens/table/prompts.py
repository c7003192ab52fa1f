"""What the players can do now: the big button, and the few choices that go with it."""

import math
from functools import partial

import flet as ft

from companion.following.turn import EXTRA_TIME
from companion.match import commands as do
from companion.match.descriptions import move_in_words
from companion.match.view import FollowingView, Phase
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import ticking
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.table import faults
from companion.screens.table.following import racks_laid
from companion.screens.table.menu import abandon
from companion.screens.table.table_view import TableView
from companion.screens.table.turns import count_keys
from engine.game import events
from engine.hints import steps_between
from engine.messages import phrase, plural_phrase

BIG = 25  # the big button's type, in pixels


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


def prompts_height(table: TableView, width: float) -> float:
    """About how many pixels they take on a laptop, so that the felt can have the rest."""
    play, wrapped = table.play, faults.whose_play_overflow(table.play, width)
    match table.match.phase:
        case Phase.FAULT:
            shown = play.verdict.faults[: faults.MOST_FAULTS_SHOWN + 1]
            letters = table.host.page_state.width / 17  # to a line
            lines = (math.ceil(len(fault.message) / letters) for fault in shown)
            return (
                152
                + 72 * table.turn.is_out_of_time
                + wrapped
                + sum(8 + 24 * count for count in lines)
            )
        case Phase.PUTTING_BACK:
            return 100 + 104 * min(len(steps_between(play.layout.table, play.round.table)), 3)
        case Phase.MISMATCH:
            return (170 if play.round.unseen else 220) + 51 * (play.uncounted > 0)
        case Phase.ROUND_OVER if table.match.following:
            return 56 + 42 * len(play.round.players)
    return (51 if table.match.following else 3 * BIG) + (
        72 if table.turn.is_out_of_time else 56 + wrapped
    )


def prompts(table: TableView) -> ft.Control:
    match table.match.phase:
        case Phase.FAULT:
            late = _time_is_up(table) if table.turn.is_out_of_time else None
            return w.column(faults.fault_card(table), late, gap=4)
        case Phase.PUTTING_BACK:
            return faults.putting_back_card(table)
        case Phase.MISMATCH:
            return faults.mismatch_card(table)
        case Phase.DEALING:
            in_play = phrase("These tiles are in play")
            begin = c.button(in_play, table.press(do.CarryOn()), weight=c.Weight.SLIGHT)
            words = phrase("Tiles are still face up. Nothing counts as a turn yet.")
            return w.notice(words, theme.PLAIN, begin)
    narrow = table.host.page_state.narrow
    label, action = big_button(table)
    size = 21 if narrow else BIG
    following = table.match.following
    if following and table.match.phase is not Phase.PAUSED:
        return _by_itself(table, following, c.button(label, action, size=17))
    big: ft.Control = c.button(label, action, weight=c.Weight.BIG, size=size)
    if table.turn.is_counting_down:
        draw = partial(_countdown, table, action, size)
        big = ticking("countdown", partial(_seconds_to_pass, table), draw)
    if narrow:
        return w.column(big, _beside_it(table), _under_it(table), gap=8)
    under = ft.Container(_under_it(table) or ft.Container(height=48))
    return w.column(w.line(w.grow(big), _beside_it(table)), under, gap=8)


def _by_itself(table: TableView, following: FollowingView, button: ft.Control) -> ft.Control:
    """Nothing here asks for a press, though one still works."""
    eye = ft.Icon(ft.Icons.VISIBILITY_ROUNDED, color=theme.ACCENT)
    how = phrase("Following by itself. Just play.")
    if table.host.view.camera.is_dropping_frames:
        how = phrase("This computer can't keep up, so a turn may be missed.")
    words = w.text(how, 17, theme.QUIET, expand=True)
    under = ft.Container(_under_it(table) or ft.Container(height=48))
    is_over = table.match.phase is Phase.ROUND_OVER
    if table.host.page_state.narrow:
        above = racks_laid(following, table.round) if is_over else w.line(eye, words)
        return w.column(above, button, under, gap=8)
    if is_over:
        return w.column(racks_laid(following, table.round), w.line(w.grow(under), button), gap=8)
    return w.column(w.line(eye, words, button), under, gap=8)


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


def _beside_it(table: TableView) -> ft.Control | None:
    phase = table.match.phase
    usual = partial(c.button, size=17 if table.host.page_state.narrow else BIG)
    if table.turn.is_counting_down:
        return usual(phrase("Not yet"), table.press(do.HoldTurn()))
    if phase is Phase.SWEPT:
        return usual(phrase("Deal again"), partial(abandon, table.host))
    if table.has_picture or not table.idle:
        return None
    if phase in (Phase.THINKING, Phase.REARRANGING, Phase.READY):
        label = phrase("Played more") if phase is Phase.READY else phrase("Played tiles")
        return usual(label, partial(ask_how_many, table))
    return None


def _under_it(table: TableView) -> ft.Control | None:
    state, phase = table.round, table.match.phase
    if table.turn.is_out_of_time:
        return _time_is_up(table)
    if phase in (Phase.READY, Phase.REARRANGING):
        return faults.whose_play(table, state.to_play)
    if phase is Phase.SWEPT:
        back = table.press(do.PutBack())
        return w.flow(c.button(phrase("Put the tiles back"), back, weight=c.Weight.SLIGHT))
    last = state.last_turn
    if phase is Phase.PAUSED or last is None:
        return None
    words = phrase("{move}.", move=move_in_words(last))
    if table.match.following and table.match.following.is_guess:
        words = phrase("It seems that {move}.", move=move_in_words(last))
    said = w.quiet(words, 16)
    if isinstance(last.move, events.Played | events.Discarded):
        return faults.whose_play(table, last.move.player, said)
    return ft.Container(said, height=48, alignment=ft.Alignment.CENTER_LEFT)


def _time_is_up(table: TableView) -> ft.Control:
    state = table.round
    label = plural_phrase("{count} more second", "{count} more seconds", round(EXTRA_TIME))
    more = c.button(label, table.press(do.AddTime()), size=14)
    if table.match.phase is Phase.FAULT or not table.idle:
        return w.notice(phrase("Time is up. End the turn, or allow more?"), theme.DOUBT, more)
    words = phrase("{player}'s time is up. Did they draw?", player=state.to_play)
    if not state.pool:
        words = phrase("{player}'s time is up. Do they pass?", player=state.to_play)
    return w.notice(words, theme.DOUBT, more)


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
