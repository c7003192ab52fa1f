"""One match of the history: its scores, and what can be done with it."""

from functools import partial

import flet as ft

from companion.match import commands as do
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Screen
from companion.screens.scoring import scoreboard
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.storage import exchange
from companion.storage.ledger import Ledger
from engine.words import listed

WIDEST = 1080  # pixels


class PastMatchScreen(Screen):
    def __init__(self, host: Host, match: int, back: Action) -> None:
        self.host = host
        self.back = back
        self.ledger = host.app.ledger(match)

    def draw(self) -> ft.Control:
        host, game = self.host, self.ledger.game
        width = min(host.page_state.width, WIDEST)
        started = self.ledger.started.astimezone()
        delete = partial(
            c.confirm,
            "Delete this match?",
            f"The match of {listed(game.players)} will be gone for good.",
            "Delete it",
            self._delete,
        )
        actions = w.flow(
            None
            if game.is_ended
            else c.button("Continue this match", self._resume, weight=c.Weight.MAIN),
            *export_buttons(host, self.ledger),
            c.button("Delete", delete, ft.Icons.DELETE_OUTLINE_ROUNDED),
        )
        rounds: ft.Control = w.quiet("No round was scored.")
        if game.results:
            rounds = scoreboard.rounds_card(game, w.half(width), self._edit)
        title = c.titled(f"{started.day} {started:%B %Y}", self.back)
        left = w.column(scoreboard.standings_card(game), actions)
        return w.centred(w.column(title, w.beside(left, rounds)), WIDEST)

    def _edit(self, number: int) -> None:
        host, match = self.host, self.ledger.id

        def back() -> None:
            host.page_state.go(PastMatchScreen(host, match, self.back))

        host.page_state.go(PastRoundScreen(host, match, number, back))

    def _resume(self) -> None:
        self.host.switch_match(partial(do.ResumeMatch, self.ledger.id))

    def _delete(self) -> None:
        self.host.app.submit(do.DeleteMatch(self.ledger.id))
        self.back()


def export_buttons(host: Host, ledger: Ledger) -> list[ft.Control]:
    async def scores() -> None:
        await host.page_state.download(
            exchange.file_name(ledger, "csv"), exchange.scores_csv(ledger.game)
        )

    async def match() -> None:
        await host.page_state.download(
            exchange.file_name(ledger, "json"), exchange.match_json(ledger)
        )

    icon = ft.Icons.DOWNLOAD_ROUNDED
    return [c.button("Scores (CSV)", scores, icon), c.button("Match (JSON)", match, icon)]
