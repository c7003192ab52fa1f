"""Past matches and players' records, and importing a match."""

from functools import partial

import flet as ft

from companion.match import commands as do
from companion.screens.history.past_match import PastMatchScreen
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import FileWanted, Screen, Sheet
from companion.screens.scoring.wording import day_of
from companion.screens.setup.rule_books import title_of
from companion.storage import exchange
from companion.storage.codec import Entry
from companion.storage.records import Points, Record
from companion.storage.store import Summary
from engine.game import Game, standings
from engine.game.players import name_key, tidy_name
from engine.messages import joined, phrase, plural_phrase
from engine.words import scored, signed

PAGE = 8  # matches
FIRST_RECORDS = 12
WIDEST = 1080  # pixels


class HistoryScreen(Screen):
    def __init__(self, host: Host, offset: int = 0) -> None:
        self.host = host
        self.offset = offset
        self.summaries = host.app.store.summaries(PAGE + 1, offset)
        self.records = host.app.store.records()
        self.records_shown = FIRST_RECORDS

    def draw(self) -> ft.Control:
        host, notice = self.host, self.host.storage_notice
        older, newer = (partial(self._turn_to, self.offset + by) for by in (PAGE, -PAGE))
        wanted = FileWanted(self._import, exchange.MOST_BYTES)
        matches = w.card(
            w.heading(phrase("Matches")),
            *map(self._match, self.summaries[:PAGE]),
            None if self.summaries else w.quiet(phrase("None has been played yet.")),
            w.flow(
                c.button(phrase("Newer"), newer) if self.offset else None,
                c.button(phrase("Older"), older) if len(self.summaries) > PAGE else None,
                c.file_button(phrase("Import a match"), wanted, ft.Icons.UPLOAD_ROUNDED)
                if host.is_computer
                else None,
            ),
            gap=10,
        )
        more = partial(setattr, self, "records_shown", 4 * self.records_shown)
        records = w.card(
            w.heading(phrase("Records")),
            *map(self._record, self.records[: self.records_shown]),
            None if self.records else w.quiet(phrase("Records appear once a round is scored.")),
            w.flow(c.button(phrase("More players"), more))
            if len(self.records) > self.records_shown
            else None,
            gap=14,
        )
        title = c.titled(phrase("History"), host.go_home)
        body = w.beside(matches, records)
        return w.centred(w.column(title, w.notice(notice) if notice else None, body), WIDEST)

    def _turn_to(self, offset: int) -> None:
        self.host.page_state.go(HistoryScreen(self.host, offset))

    def _match(self, summary: Summary) -> ft.Control:
        points = _points(summary.points)
        about = joined(
            day_of(summary.started),
            plural_phrase("{count} round", "{count} rounds", summary.rounds),
            title_of(summary.rules),
            "" if summary.ended else phrase("unfinished"),
            between=" · ",
        )
        words = w.column(w.strong(points, 17), w.quiet(about), gap=2, expand=True)
        onward = ft.Icon(ft.Icons.CHEVRON_RIGHT_ROUNDED, color=theme.QUIET)
        name = joined(points, about, between=". ")
        return c.list_entry(w.line(words, onward), name, partial(self._open, summary.id))

    def _open(self, match: int) -> None:
        self.host.page_state.go(PastMatchScreen(self.host, match, partial(self._turn_to, 0)))

    def _record(self, record: Record) -> ft.Control:
        won = phrase(
            "Won {matches} and {rounds}",
            matches=plural_phrase(
                "{won} of {count} match",
                "{won} of {count} matches",
                record.matches,
                won=record.matches_won,
            ),
            rounds=plural_phrase(
                "{won} of {count} round",
                "{won} of {count} rounds",
                record.rounds,
                won=record.rounds_won,
            ),
        )
        points = list(map(_points_in_words, record.points))
        share = ft.ProgressBar(
            record.rounds_won / record.rounds, bar_height=6, border_radius=3, bgcolor=theme.WELL
        )
        lines = (w.text(each, 16) for each in points)
        card = w.column(w.strong(record.player, 20), *lines, w.quiet(won), share, gap=3)
        said = joined(record.player, joined(won, *points, between=". "), between=": ")
        pencil = c.icon_button(
            phrase("Rename {player}", player=record.player),
            ft.Icons.EDIT_OUTLINED,
            partial(self._rename, record.player),
        )
        return w.line(w.grow(w.spoken(card, said)), pencil, top=True)

    def _rename(self, old: str) -> None:
        host, typed = self.host, old

        def note(text: str) -> None:
            nonlocal typed
            typed = text

        def save() -> None:
            new, matches = tidy_name(typed), tuple(host.app.store.matches_of(old))
            rename = host.press(
                do.RenamePlayer(old, new, matches), partial(self._turn_to, self.offset)
            )
            if name_key(new) == name_key(old) or not host.app.store.matches_of(new):
                rename()
                return
            question = phrase("Is {new} the same player as {old}?", old=old, new=new)
            c.confirm(
                question,
                phrase(
                    "{new} has a record already. The two become one, and can't be parted again.",
                    new=new,
                ),
                phrase("Yes, rename"),
                rename,
            )

        def draw() -> list[ft.Control]:
            return [
                w.quiet(phrase("The name changes in every match.")),
                w.line(c.entry(phrase("Name"), typed, note, key="new name", on_enter=save)),
                c.button(phrase("Save"), save, weight=c.Weight.MAIN),
            ]

        host.page_state.open(Sheet(phrase("Rename {player}", player=old), draw))

    async def _import(self, content: bytes, name: str) -> None:
        parse = partial(exchange.parse_match, content)
        log, game = await self.host.page_state.wait_for(phrase("Importing…"), parse)
        try:
            self._add(log, game)
        except exchange.Diverged as diverged:
            self._ask_which(diverged.match, log, game)

    def _add(self, log: list[Entry], game: Game, keep: exchange.Keep | None = None) -> None:
        self._open(self.host.app.import_match(log, game, keep))

    def _ask_which(self, match: int, log: list[Entry], game: Game) -> None:
        stored = self.host.app.ledger(match).game

        def draw() -> list[ft.Control]:
            add = partial(self._add, log, game)
            return [
                w.text(phrase("This match is in the history, but it went on differently there.")),
                w.section(phrase("In the history"), w.text(_outline(stored))),
                w.section(phrase("In the file"), w.text(_outline(game))),
                w.flow(
                    c.button(phrase("Keep the history's"), self.host.page_state.close),
                    c.button(phrase("Take the file's"), partial(add, exchange.Keep.FILE)),
                    c.button(phrase("Keep both"), partial(add, exchange.Keep.BOTH)),
                ),
            ]

        self.host.page_state.open(Sheet(phrase("Which is right?"), draw))


def _points(points: dict[str, int]) -> str:
    return joined(*(scored(name, total) for name, total in points.items()), between=", ")


def _outline(game: Game) -> str:
    points = _points({each.player: each.points for each in standings(game)})
    return plural_phrase(
        "{points} after {count} round",
        "{points} after {count} rounds",
        len(game.results),
        points=points,
    )


def _points_in_words(points: Points) -> str:
    sign = "\u2212" if points.average < 0 else "+"
    average = phrase("{sign}{size:.1f}", sign=sign, size=abs(points.average))
    sums = plural_phrase(
        "{total} point, {average} a round",
        "{total} points, {average} a round",
        abs(points.total),
        total=signed(points.total),
        average=average,
    )
    return (
        phrase("International, where low is good: {sums}", sums=sums)
        if points.low_score_wins
        else sums
    )
