"""Whose turn it is, and how long they have."""

import math

import flet as ft

from companion.match.phase import Phase
from companion.match.play import Play
from companion.match.umpire import Umpire
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import ticking
from companion.screens.kit.page_state import PageState
from companion.screens.scoring import scoreboard
from engine.words import counted

HURRY = 10  # seconds
LETTER_WIDTH = 0.58  # of the type's size


def banner(umpire: Umpire, play: Play) -> ft.Control:
    headline, status = _words(umpire, play)
    narrow = PageState.current().narrow
    room = PageState.current().width * (1 if narrow else 0.6) - (
        0 if umpire.turn.seconds_left is None else 120
    )
    size = max(min(34 if narrow else 54, room / (LETTER_WIDTH * len(headline))), 20)
    about = play.round.gone_out or play.round.to_play
    said = w.column(w.announced(w.heading(headline, size)), w.quiet(status, 17), gap=0)
    return w.line(
        None
        if PageState.current().narrow
        else scoreboard.avatar(about, scoreboard.colours(umpire.game)[about], 68),
        w.grow(said),
        None if play.round.is_over else _clock(umpire),
        gap=18,
    )


def _words(umpire: Umpire, play: Play) -> tuple[str, str]:
    state = play.round
    turn = f"{state.to_play}'s turn"
    match umpire.phase:
        case Phase.ROUND_OVER if state.gone_out:
            return f"{state.gone_out} is out!", "Rummikub! The others count what is left."
        case Phase.ROUND_OVER:
            return "Nobody can go on", "The pool is empty. The lowest rack wins."
        case Phase.PAUSED:
            return "Paused", f"It will be {turn}."
        case Phase.DEALING:
            return "Sweep up and deal", f"{state.to_play} starts once the table is clear."
        case Phase.SWEPT:
            return "The table was cleared", "Is the round over? These tiles were on it."
        case Phase.PUTTING_BACK:
            return "Put it back", "This is the table as it was."
        case Phase.REARRANGING:
            return turn, "Moving tiles…"
        case Phase.FAULT:
            return turn, "Something is not right."
        case Phase.READY:
            count = len(play.verdict.played) + play.unseen
            return turn, f"Legal: {counted(count, 'tile')} played." if count else "Legal."
    if state.rules.has_discards:
        return turn, "Draw, meld if you wish, and discard."
    if state.to_play not in state.opened and state.rules.initial_meld:
        return turn, f"Needs {state.rules.initial_meld} for the initial meld."
    return turn, "Play a tile, or draw." if state.pool else "Play a tile, or pass."


def _clock(umpire: Umpire) -> ft.Control | None:
    def seconds() -> int:
        return math.ceil(umpire.turn.seconds_left or 0)

    def draw() -> ft.Control:
        colour = ft.Colors.ERROR if seconds() <= HURRY else theme.INK
        size = 32 if PageState.current().narrow else 54
        digits = w.strong(f"{seconds() // 60}:{seconds() % 60:02}", size, colour)
        box = ft.Container(digits, width=size * 2.9, alignment=ft.Alignment.CENTER_RIGHT)
        return w.spoken(box, f"{counted(seconds(), 'second')} left")

    return None if umpire.turn.seconds_left is None else ticking("clock", seconds, draw)
