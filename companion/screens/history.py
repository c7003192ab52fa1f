"""Past matches and players' records, with export and import."""

from functools import partial

import flet as ft

from companion.match import exchange
from companion.match.ledger import Ledger
from companion.match.store import Record, Summary
from companion.screens import scoreboard
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.visit import FileWanted, Screen
from companion.screens.rule_books import title_of
from companion.screens.scoring import ScoringScreen
from engine.words import counted, listed

PAGE = 8  # matches
MOST_RECORDS = 20
WIDEST = 1080  # pixels


class HistoryScreen(Screen):
    def __init__(self, host: Host, offset: int = 0) -> None:
        self.host = host
        self.offset = offset
        self.summaries = host.evening.store.summaries(PAGE + 1, offset)
        self.records = host.evening.store.records(MOST_RECORDS)

    def draw(self) -> ft.Control:
        host = self.host

        def turn_to(label: str, offset: int) -> ft.Control:
            return c.button(label, lambda: host.visit.go(HistoryScreen(host, offset)))

        matches = w.card(
            w.heading("Matches"),
            *(
                list(map(self._match, self.summaries[:PAGE]))
                or [w.quiet("None has been played yet.")]
            ),
            w.flow(
                turn_to("Newer", self.offset - PAGE) if self.offset else None,
                turn_to("Older", self.offset + PAGE) if len(self.summaries) > PAGE else None,
                c.file_button(
                    "Import a match",
                    FileWanted(self._import, exchange.MOST_BYTES),
                    ft.Icons.UPLOAD_ROUNDED,
                ),
            ),
            gap=10,
        )
        nobody = w.quiet("Records appear once a round is scored.")
        records = w.card(w.heading("Records"), *(list(map(_record, self.records)) or [nobody]))
        notice = w.notice(host.evening.store.notice) if host.evening.store.notice else None
        return w.centred(
            w.column(c.titled("History", host.go_home), notice, w.beside(matches, records)), WIDEST
        )

    def _match(self, summary: Summary) -> ft.Control:
        started = summary.started.astimezone()
        points = ", ".join(f"{name} {scoreboard.signed(n)}" for name, n in summary.points.items())
        facts = [
            f"{started.day} {started:%b %Y}",
            counted(summary.rounds, "round"),
            title_of(summary.rules),
        ]
        about = " · ".join(facts + ["unfinished"] * (not summary.ended))
        words = w.column(w.strong(points, 17), w.quiet(about), gap=2, expand=True)
        onward = ft.Icon(ft.Icons.CHEVRON_RIGHT_ROUNDED, color=theme.QUIET)
        box = ft.Container(w.line(words, onward), bgcolor=theme.WELL, padding=12, border_radius=14)
        return c.tappable(box, f"{points}. {about}", partial(self._open, summary.id), 14)

    def _open(self, match: int) -> None:
        self.host.visit.go(PastMatchScreen(self.host, self.host.evening.ledger(match)))

    async def _import(self, content: bytes, name: str) -> None:
        parsed = await self.host.visit.wait_for(
            "Importing…", partial(exchange.parse_match, content)
        )
        self._open(exchange.add_match(self.host.evening.store, *parsed))


class PastMatchScreen(Screen):
    def __init__(self, host: Host, ledger: Ledger) -> None:
        self.host = host
        self.ledger = ledger

    def draw(self) -> ft.Control:
        host, game = self.host, self.ledger.game
        width = min(host.visit.width, WIDEST)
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
            rounds = scoreboard.rounds_card(
                game, width if host.visit.narrow else width / 2 - 8, self._edit
            )
        title = c.titled(f"{started.day} {started:%B %Y}", self._back)
        left = w.column(scoreboard.standings_card(game), actions)
        return w.centred(w.column(title, w.beside(left, rounds)), WIDEST)

    def _back(self) -> None:
        self.host.visit.go(HistoryScreen(self.host))

    def _edit(self, number: int) -> None:
        back = partial(self.host.visit.go, self)
        self.host.visit.go(ScoringScreen(self.host, self.ledger, number, back))

    def _resume(self) -> None:
        self.host.evening.resume(self.host.evening.ledger(self.ledger.id))
        self.host.go_to_match()

    def _delete(self) -> None:
        self.host.evening.delete(self.ledger.id)
        self._back()


def export_buttons(host: Host, ledger: Ledger) -> list[ft.Control]:
    async def scores() -> None:
        await host.visit.download(
            exchange.file_name(ledger, "csv"), exchange.scores_csv(ledger.game)
        )

    async def match() -> None:
        await host.visit.download(exchange.file_name(ledger, "json"), exchange.match_json(ledger))

    icon = ft.Icons.DOWNLOAD_ROUNDED
    return [c.button("Scores (CSV)", scores, icon), c.button("Match (JSON)", match, icon)]


def _record(record: Record) -> ft.Control:
    matches = f"{record.matches_won} of {record.matches} match{'es' * (record.matches != 1)}"
    rounds = f"{record.rounds_won} of {counted(record.rounds, 'round')}"
    share = ft.ProgressBar(
        record.rounds_won / record.rounds, bar_height=6, border_radius=3, bgcolor=theme.WELL
    )
    words = f"Won {matches} and {rounds}"
    return w.spoken(
        w.column(w.strong(record.player), w.quiet(words), share, gap=4), f"{record.player}: {words}"
    )
