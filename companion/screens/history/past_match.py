"""One match of the history: its scores, and what can be done with it."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.history.spreadsheets import scores_csv
from companion.history.summary import seconds_played
from companion.match import commands as do
from companion.screens.history.wording import length_of, time_of
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen, handler
from companion.screens.review.buttons import reviews_button
from companion.screens.scoring import printed_sheet, scoreboard, wording
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.storage import exchange
from companion.storage.ledger import Ledger
from engine.messages import joined, phrase
from engine.words import listed

WIDEST = 900  # pixels


class PastMatchScreen(Screen):
    def __init__(self, host: Host, match: int, back: Action) -> None:
        self.host = host
        self.back = back
        self.ledger = host.app.ledger(match)

    def draw(self) -> ft.Control:
        host, game = self.host, self.ledger.game
        width = min(host.page_state.width, WIDEST)
        delete = partial(
            c.confirm,
            phrase("Delete this match?"),
            phrase(
                "The match of {players} will be gone for good, also from the snapshots, "
                "and so will its recordings.",
                players=listed(game.players),
            ),
            phrase("Delete it"),
            self._delete,
        )
        resume = c.button(
            phrase("Continue this match"), self._resume, weight=c.Weight.MAIN, size=15
        )
        actions = w.flow(
            None if game.is_ended else resume,
            reviews_button(host, game, partial(host.page_state.go, self)),
            sheet_button(host, self.ledger.id),
            *export_buttons(host, self.ledger),
            c.button(phrase("Delete"), delete, ft.Icons.DELETE_OUTLINE_ROUNDED, size=15)
            if host.is_computer
            else None,
        )
        began = phrase("Began at {time}", time=time_of(self.ledger.started))
        length = length_of(seconds_played(self.ledger.log, game))
        page = w.column(
            c.titled(wording.day_of(self.ledger.started), self.back),
            w.quiet(joined(began, length, between=" · ")),
            scoreboard.standings_card(game, width),
            actions,
            scoreboard.rounds_card(game, width, self._edit)
            if game.results
            else w.quiet(phrase("No round was scored.")),
        )
        return w.centred(page, WIDEST)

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
    if not host.is_computer:
        return []

    async def scores() -> None:
        await host.page_state.download(
            exchange.file_name(ledger, "csv"),
            scores_csv(ledger.game, host.page_state.language),
        )

    async def match() -> None:
        await host.page_state.download(
            exchange.file_name(ledger, "json"), exchange.match_json(ledger)
        )

    def send(share: Callable[[str, bytes], None]) -> None:
        share(exchange.file_name(ledger, "json"), exchange.match_json(ledger))

    icon, sharing = ft.Icons.DOWNLOAD_ROUNDED, []
    if share := host.platform.share:
        label = phrase("Share the match")
        sharing = [c.button(label, partial(send, share), ft.Icons.SHARE_ROUNDED, size=15)]
    return [
        *sharing,
        c.button(phrase("Scores (CSV)"), scores, icon, size=15),
        c.button(phrase("Match (JSON)"), match, icon, size=15),
    ]


def sheet_button(
    host: Host, match: int, weight: c.Weight = c.Weight.USUAL, size: float = 15
) -> ft.Control | None:
    if not host.is_computer:
        return None
    language = PageState.current().language
    button = c.button(
        phrase("Print or save the sheet"), lambda: None, ft.Icons.PRINT_ROUNDED, weight, size=size
    )
    return opening_page(
        host,
        button,
        printed_sheet.address(match, language),
        lambda: printed_sheet.page(host.app.ledger(match), language),
    )


def opening_page(host: Host, button: ft.Button, address: str, html: Callable[[], str]) -> ft.Button:
    """A server has the page at that address. With none, the page is made here."""
    if show := host.platform.show_page:
        button.on_click = handler(lambda: show(html()))
    else:  # a browser opens a tab only from within the tap itself
        button.action = ft.OpenUrl(address, target=ft.UrlTarget.BLANK)
    return button
