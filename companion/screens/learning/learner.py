"""A learner's rack and hints: on their own phone, or on the shared screen when asked for."""

from functools import partial

import flet as ft

from companion.cameras.feed import Feed
from companion.match.evening import Evening
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Screen
from companion.screens.learning.ladder import Ladder
from companion.screens.learning.review import review_button
from companion.screens.scoring.scoreboard import standings_card
from engine.errors import BadInput

WIDEST = 720  # pixels


class _LearnerScreen(Screen):
    def __init__(self, evening: Evening, feed: Feed, player: str, *, on_phone: bool) -> None:
        self.evening = evening
        self.player = player
        self.on_phone = on_phone
        self.ladder = Ladder(feed, WIDEST)

    def watching(self) -> object:
        umpire = self.evening.umpire
        return umpire and umpire.game, self.evening.preferences.learners

    def help(self) -> ft.Control:
        try:
            desk = self.evening.desk(self.player, on_phone=self.on_phone)
        except BadInput as refusal:
            return w.notice(str(refusal), theme.PLAIN)
        game = self.evening.running().game
        if (state := game.round) is None:
            back = partial(PageState.current().go, self)
            reviews = (review_button(desk, each.round, back) for each in game.results[-1:])
            waiting = w.notice("Your rack can be shown once a round starts.", theme.PLAIN)
            return w.column(waiting, standings_card(game) if game.results else None, *reviews)
        return self.ladder.draw(desk, state)


class PhoneScreen(_LearnerScreen):
    """It belongs to whoever held the seat when it was opened, and to nobody after them."""

    def __init__(self, evening: Evening, feed: Feed, seat: int) -> None:
        super().__init__(evening, feed, evening.in_seat(seat) or "", on_phone=True)
        self.seat = seat

    def draw(self) -> ft.Control:
        if self.evening.in_seat(self.seat) != self.player:
            words = "This link has ended. Ask for a new code at the main screen."
            return w.centred(w.column(c.titled("Tilesight", None), w.notice(words)), WIDEST)
        state = self.evening.running().game.round
        turn = ""
        if state and not state.is_over:
            turn = "Your turn" if state.to_play == self.player else f"{state.to_play}'s turn"
        mine = state is not None and state.to_play == self.player
        title = c.titled(
            self.player, None, w.strong(turn, 17, theme.ACCENT if mine else theme.QUIET)
        )
        return w.centred(w.column(title, self.help()), WIDEST)


class SharedLearnerScreen(_LearnerScreen):
    def __init__(self, host: Host, player: str) -> None:
        super().__init__(host.evening, host.services.feed, player, on_phone=False)
        self.host = host
        self.asked_in: object = None  # the turn for which the rack was uncovered

    def draw(self) -> ft.Control:
        umpire = self.evening.umpire
        state = umpire.game.round if umpire else None
        turn = (state.deal, state.last_turn) if state else ()

        def uncover() -> None:
            self.asked_in = turn

        covered = w.card(
            w.heading(f"For {self.player}'s eyes only"),
            w.text(
                "Turn the screen away from the others. The rack is hidden again when the turn ends."
            ),
            c.button("Show my rack", uncover, ft.Icons.VISIBILITY_ROUNDED, c.Weight.MAIN, size=20),
        )
        title = c.titled(f"Hints for {self.player}", self.host.go_to_match)
        return w.centred(w.column(title, self.help() if self.asked_in == turn else covered), WIDEST)
