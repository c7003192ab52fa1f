"""Past matches and players' records, and importing a match."""

from functools import partial

import flet as ft

from companion.screens.history.past_match import PastMatchScreen
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import FileWanted, Screen
from companion.screens.setup.rule_books import title_of
from companion.storage import exchange
from companion.storage.store import Record, Summary
from engine.words import counted, scored

PAGE = 8  # matches
MOST_RECORDS = 20
WIDEST = 1080  # pixels


class HistoryScreen(Screen):
    def __init__(self, host: Host, offset: int = 0) -> None:
        self.host = host
        self.offset = offset
        self.summaries = host.app.store.summaries(PAGE + 1, offset)
        self.records = host.app.store.records(MOST_RECORDS)

    def draw(self) -> ft.Control:
        host = self.host

        def turn_to(label: str, offset: int) -> ft.Control:
            return c.button(label, lambda: host.page_state.go(HistoryScreen(host, offset)))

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
        notice = w.notice(host.view.notice) if host.view.notice else None
        return w.centred(
            w.column(c.titled("History", host.go_home), notice, w.beside(matches, records)), WIDEST
        )

    def _match(self, summary: Summary) -> ft.Control:
        started = summary.started.astimezone()
        points = ", ".join(scored(name, n) for name, n in summary.points.items())
        facts = [
            f"{started.day} {started:%b %Y}",
            counted(summary.rounds, "round"),
            title_of(summary.rules),
        ]
        about = " · ".join(facts + ["unfinished"] * (not summary.ended))
        words = w.column(w.strong(points, 17), w.quiet(about), gap=2, expand=True)
        onward = ft.Icon(ft.Icons.CHEVRON_RIGHT_ROUNDED, color=theme.QUIET)
        return c.list_entry(
            w.line(words, onward), f"{points}. {about}", partial(self._open, summary.id)
        )

    def _open(self, match: int) -> None:
        host = self.host

        def back() -> None:
            host.page_state.go(HistoryScreen(host))

        host.page_state.go(PastMatchScreen(host, match, back))

    async def _import(self, content: bytes, name: str) -> None:
        parsed = await self.host.page_state.wait_for(
            "Importing…", partial(exchange.parse_match, content)
        )
        self._open(exchange.add_match(self.host.app.store, *parsed))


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
