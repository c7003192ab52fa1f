"""Whose turn it is, and how long they have."""

import flet as ft

from companion.match.app_state import AppState
from companion.match.view import MatchView, Phase, TurnView
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.clock import clock_face, clock_width
from companion.screens.kit.frame import ticking
from companion.screens.scoring import scoreboard
from companion.screens.table.table_view import TableView
from engine.messages import phrase, plural_phrase

GAP = 12  # pixels
NOBODYS_TURN = (Phase.PAUSED, Phase.DEALING, Phase.SWEPT)


def banner(table: TableView, width: float) -> ft.Control:
    """In the player's colour, which is seen to change from further away than a name is read."""
    state, is_small = table.round, w.is_a_phone()
    headline, status = turn_in_words(table.match, table.turn)
    padding, clock_size = (12, 36) if is_small else (22, 76)
    timer = None if state.is_over else clock(table.host.app, clock_size)
    room = width - 2 * padding
    if timer:
        room -= clock_width(table.turn.seconds_left or 0, clock_size) + GAP
    size = w.size_to_fit(headline, room, 20, 44 if is_small else 76)
    is_progress = status == table.turn.opening_progress
    said = w.column(
        w.announced(w.heading(headline, size, "#FFFFFF")),
        w.strong(status, (15 if is_small else 24) * (1.7 if is_progress else 1), "#FFFFFF"),
        gap=0,
    )
    mover = table.match.following and table.match.following.mover
    about = state.gone_out or mover or state.to_play
    is_nobodys = table.match.phase in NOBODYS_TURN or state.is_blocked
    return ft.Container(
        w.line(w.grow(said), timer, gap=GAP),
        bgcolor=theme.NOBODYS if is_nobodys else scoreboard.colours(table.match.game)[about],
        padding=ft.Padding(padding, padding * 0.25, padding, padding * 0.45),
        border_radius=w.RADIUS,
    )


def turn_in_words(match: MatchView, turn: TurnView) -> tuple[str, str]:
    """A headline, and a sentence to go under it."""
    state, count = turn.play.round, turn.play.count
    whose, following = phrase("{player}'s turn", player=state.to_play), match.following
    if following and match.phase is not Phase.FAULT:
        mover = following.mover or state.to_play
        is_sure = following.is_named and mover == state.to_play
        if not is_sure or (following.is_guess and not following.mover):
            whose = phrase("{player}'s turn?", player=mover)
    match match.phase:
        case Phase.ROUND_OVER if state.gone_out:
            out = phrase("{player} is out!", player=state.gone_out)
            return out, phrase("Rummikub! The others count what is left.")
        case Phase.ROUND_OVER:
            return phrase("Nobody can go on"), phrase("The pool is empty.")
        case Phase.PAUSED:
            return phrase("Paused"), phrase("It will be {player}'s turn.", player=state.to_play)
        case Phase.DEALING:
            starts = phrase("{player} starts once the table is clear.", player=state.to_play)
            return phrase("Sweep up and deal"), starts
        case Phase.SWEPT:
            ask = phrase("Is the round over? These tiles were on it.")
            return phrase("The table was cleared"), ask
        case Phase.PUTTING_BACK:
            return phrase("Put it back"), phrase("This is the table as it was.")
        case Phase.MISMATCH:
            return whose, phrase("The table and the record differ.")
        case Phase.REARRANGING:
            return whose, turn.opening_progress or phrase("Moving tiles…")
        case Phase.FAULT:
            return whose, phrase("Something is not right.")
        case Phase.READY if count:
            return whose, plural_phrase(
                "Legal: {count} tile played.", "Legal: {count} tiles played.", count
            )
        case Phase.READY:
            return whose, phrase("Legal.")
    if task := turn.play.task:
        return whose, task
    return whose, phrase("Play a tile, or draw.") if state.pool else phrase("Play a tile, or pass.")


def clock(app: AppState, size: float = 32) -> ft.Control | None:
    """The turn's timer, if it has one. It keeps itself up to date."""

    def seconds() -> int | None:
        match = app.view.match
        return match.turn.seconds_left if match and match.turn else None

    if seconds() is None:
        return None
    return ticking("clock", seconds, lambda: clock_face(seconds() or 0, size))
