"""The score pad's turn timer: one large key, which whoever has finished a turn presses."""

from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.view import MatchView
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.clock import clock_face
from companion.screens.kit.frame import ticking
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.scoring import scoreboard
from companion.screens.setup.rule_books import TIMERS, time_in_words
from engine.messages import joined, phrase

CLOCK_SHARE = 0.24  # of the key's width, for the size of its figures


def next_turn(host: Host, match: MatchView) -> Action | None:
    """What the key does, and the space bar. Nothing while a round is being scored."""
    game, seconds = match.game, host.view.preferences.pad_seconds
    if not (seconds and match.sheet) or match.sheet.ending_is_known:
        return None
    timer = match.pad_timer
    player = match.sheet.round.after_player(timer.player) if timer else game.next_starter
    return host.press(do.TimeTurn(player, seconds))


def turn_timer(host: Host, match: MatchView, width: float) -> ft.Control | None:
    if match.sheet is None or match.sheet.ending_is_known:
        return None
    timer, seconds = match.pad_timer, host.view.preferences.pad_seconds
    tool, choose = partial(c.button, size=15), partial(_choose, host)
    if (press := next_turn(host, match)) is None:
        return tool(phrase("Turn timer"), choose, ft.Icons.TIMER_OUTLINED)
    player = timer.player if timer else match.game.next_starter
    whose = phrase("{player}'s turn", player=player)
    how = phrase("Tap for the next player") if timer else phrase("Tap to start the timer")
    if timer and timer.is_paused:
        how = phrase("Paused")

    def left() -> int:
        now = host.view.match and host.view.match.pad_timer
        return now.seconds_left if now else seconds

    def face() -> ft.Control:
        return clock_face(left(), width * CLOCK_SHARE * (0.6 if w.is_on_its_side() else 1))

    key = ft.Container(
        w.column(
            w.middle(
                w.loose(
                    w.strong(
                        whose, w.size_to_fit(whose, width - 24, 16, 28), "#FFFFFF", one_line=True
                    )
                )
            ),
            w.middle(ticking("clock", left, face)),
            w.middle(
                w.loose(
                    w.strong(how, w.size_to_fit(how, width - 24, 12, 16), "#FFFFFF", one_line=True)
                )
            ),
            gap=2,
        ),
        bgcolor=scoreboard.colours(match.game)[player],
        padding=12,
        border_radius=w.RADIUS,
    )
    is_paused = bool(timer and timer.is_paused)
    pause = tool(
        phrase("Carry on") if is_paused else phrase("Pause"),
        host.press(do.Pause(not is_paused)) if timer else None,
        ft.Icons.PLAY_ARROW_ROUNDED if is_paused else ft.Icons.PAUSE_ROUNDED,
    )
    length = tool(
        time_in_words(seconds), choose, ft.Icons.TIMER_OUTLINED, name=phrase("Turn timer")
    )
    return w.column(
        c.tappable(key, joined(whose, how, between=". "), press),
        w.line(w.grow(pause), w.grow(length), gap=6),
        gap=6,
    )


def _choose(host: Host) -> None:
    def give(player: str, seconds: int) -> None:
        host.app.submit(do.TimeTurn(player, seconds))
        host.page_state.close()

    def allow(seconds: int) -> None:
        """A turn that is being timed keeps its time, unless the timer is put away."""
        host.app.submit(do.Prefer({"pad_seconds": seconds}))
        if not seconds:
            give("", 0)
        host.page_state.close()

    def draw() -> list[ft.Control]:
        match, seconds = host.view.match, host.view.preferences.pad_seconds
        parts = [w.section(phrase("Time for a turn"), c.choices(TIMERS, seconds, allow))]
        if match and seconds:
            names = {name: name for name in match.game.players}
            now = match.pad_timer.player if match.pad_timer else ""
            whose = c.choices(names, now, lambda name: give(name, seconds), phrase("To play"))
            parts.append(w.section(phrase("Whose turn is it?"), whose))
        return parts

    host.page_state.open(Sheet(phrase("Turn timer"), draw))
