"""A learner's rack and hints: on their own phone, or on the shared screen when asked for."""

from functools import partial

import flet as ft

from companion.cameras.feed import Feed
from companion.match.app_state import AppState
from companion.match.commands import ShowRack
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Screen
from companion.screens.learning.ladder import Ladder
from companion.screens.learning.review import review_button
from companion.screens.scoring.scoreboard import standings_card
from engine.errors import BadInput
from engine.game import Game

WIDEST = 720  # pixels


class _LearnerScreen(Screen):
    def __init__(self, app: AppState, feed: Feed, player: str, *, on_phone: bool) -> None:
        self.app = app
        self.player = player
        self.on_phone = on_phone
        self.ladder = Ladder(feed, WIDEST)

    def watching(self) -> object:
        return self.game, self.app.view.preferences.learners, self.app.view.racks_shown

    @property
    def game(self) -> Game | None:
        return self.app.view.match.game if self.app.view.match else None

    def help(self) -> ft.Control:
        try:
            learner = self.app.learner_rack(self.player, on_phone=self.on_phone)
        except BadInput as refusal:
            return w.notice(refusal.message, theme.PLAIN)
        game = self.game
        assert game is not None
        if (state := game.round) is None:
            back = partial(PageState.current().go, self)
            reviews = (review_button(learner, each.round, back) for each in game.results[-1:])
            waiting = w.notice("Your rack can be shown once a round starts.", theme.PLAIN)
            return w.column(waiting, standings_card(game) if game.results else None, *reviews)
        return self.ladder.draw(
            learner, state, lambda rack: self.app.submit(ShowRack(self.player, self.on_phone, rack))
        )


class PhoneScreen(_LearnerScreen):
    """It belongs to whoever held the seat when it was opened, and to nobody after them."""

    def __init__(self, app: AppState, feed: Feed, seat: int) -> None:
        super().__init__(app, feed, app.in_seat(seat) or "", on_phone=True)
        self.seat = seat

    def draw(self) -> ft.Control:
        if self.app.in_seat(self.seat) != self.player:
            words = "This link has ended. Ask for a new code at the main screen."
            return w.centred(w.column(c.titled("Tilesight", None), w.notice(words)), WIDEST)
        state = self.game.round if self.game else None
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
        super().__init__(host.app, host.services.feed, player, on_phone=False)
        self.host = host
        self.asked_in: object = None  # the turn for which the rack was uncovered

    def draw(self) -> ft.Control:
        state = self.game.round if self.game else None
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
