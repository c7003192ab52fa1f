"""Whose turn it is, and how long they have."""

import flet as ft

from companion.match.app_state import AppState
from companion.match.view import MatchView, Phase, TurnView
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import ticking
from companion.screens.kit.page_state import PageState
from companion.screens.scoring import scoreboard
from companion.screens.table.table_view import TableView
from engine.messages import phrase, plural_phrase, translated

HURRY = 10  # seconds
LETTER_WIDTH = 0.58  # of the type's size
CLOCK_SIZE, NARROW_CLOCK_SIZE = 68, 32  # pixels; to be read from across the table
FIGURE_WIDTH = 0.65  # of the clock's size
AVATAR_SIZE, GAP = 68, 18  # pixels


def banner(table: TableView, width: float) -> ft.Control:
    page_state, state = PageState.current(), table.round
    headline, status = turn_in_words(table.match, table.turn)
    timer = None if state.is_over else clock(table.host.app)
    room = width - (0 if page_state.narrow else AVATAR_SIZE + GAP)
    if timer:
        room -= _clock_width(table.turn.seconds_left or 0) + GAP
    letters = len(translated(headline, page_state.language))
    size = max(min(34 if page_state.narrow else 54, room / (LETTER_WIDTH * letters)), 20)
    mover = table.match.following and table.match.following.mover
    about = state.gone_out or mover or state.to_play
    said = w.column(w.announced(w.heading(headline, size)), w.quiet(status, 17), gap=0)
    avatar = scoreboard.avatar(about, scoreboard.colours(table.match.game)[about], AVATAR_SIZE)
    return w.line(None if page_state.narrow else avatar, w.grow(said), timer, gap=GAP)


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
            return phrase("Nobody can go on"), phrase("The pool is empty. The lowest rack wins.")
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
            return whose, phrase("Moving tiles…")
        case Phase.FAULT:
            return whose, phrase("Something is not right.")
        case Phase.READY if count:
            return whose, plural_phrase(
                "Legal: {count} tile played.", "Legal: {count} tiles played.", count
            )
        case Phase.READY:
            return whose, phrase("Legal.")
    if task := state.rules.turn.task(opening=state.to_play not in state.opened):
        return whose, task
    return whose, phrase("Play a tile, or draw.") if state.pool else phrase("Play a tile, or pass.")


def clock(app: AppState) -> ft.Control | None:
    """The turn's timer, if it has one. It keeps itself up to date."""

    def seconds() -> int | None:
        match = app.view.match
        return match.turn.seconds_left if match and match.turn else None

    def draw() -> ft.Control:
        left = seconds() or 0
        colour = ft.Colors.ERROR if left <= HURRY else theme.INK
        digits = w.strong(_minutes_and_seconds(left), _clock_size(), colour)
        box = ft.Container(digits, width=_clock_width(left), alignment=ft.Alignment.CENTER_RIGHT)
        return w.spoken(box, plural_phrase("{count} second left", "{count} seconds left", left))

    return None if seconds() is None else ticking("clock", seconds, draw)


def _minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


def _clock_size() -> float:
    return NARROW_CLOCK_SIZE if PageState.current().narrow else CLOCK_SIZE


def _clock_width(seconds: int) -> float:
    return _clock_size() * FIGURE_WIDTH * len(_minutes_and_seconds(seconds))
