"""Past matches and players' records, of all time or of a season."""

from functools import partial

import flet as ft

from companion.history import seasons, spreadsheets
from companion.history.records import Points, Record
from companion.history.seasons import Season
from companion.history.summary import Summary
from companion.match import commands as do
from companion.screens.history import printed_records, wording
from companion.screens.history.past_match import PastMatchScreen, opening_page
from companion.screens.history.saved_games import SavedGames
from companion.screens.history.season_editor import SeasonEditor
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen, Sheet
from companion.screens.scoring.wording import day_of
from companion.screens.setup.rule_books import title_of
from engine.game.players import name_key, tidy_name
from engine.messages import joined, phrase, plural_phrase
from engine.words import signed

PAGE = 8  # matches
FIRST_RECORDS = 16
WIDEST = 1080  # pixels


class HistoryScreen(Screen):
    def __init__(self, host: Host, season: Season | None = None, offset: int = 0) -> None:
        store = host.app.store
        self.host, self.season, self.offset = host, season, offset
        self.seasons = seasons.restored(store.note(seasons.NOTE))
        self.summaries = season.matches(store.summaries()) if season else store.summaries()
        self.records = seasons.table(season, self.summaries)
        self.records_shown = FIRST_RECORDS
        self.saved_games = SavedGames(host, self._open)

    def draw(self) -> ft.Control:
        host, notice = self.host, self.host.storage_notice
        saved = self.saved_games.draw() if host.is_computer else None
        matches, records = self._matches(), self._records()
        body = (
            w.column(*((records, matches) if self.season else (matches, records)), saved, gap=16)
            if host.page_state.narrow
            else w.beside(w.column(matches, saved, gap=16), records)
        )
        snapshots = c.button(phrase("Snapshots"), self.saved_games.list_snapshots, size=15)
        page = w.column(
            c.titled(phrase("History"), host.go_home),
            w.notice(notice, theme.DOUBT, snapshots) if notice else None,
            self._seasons(),
            body,
        )
        return w.centred(page, WIDEST)

    def _seasons(self) -> ft.Control:
        def edit(season: Season | None) -> None:
            self.host.page_state.open(SeasonEditor(self.host, season, self._turn_to).sheet)

        names: dict[Season | None, str] = {None: phrase("All time")}
        names |= {each: each.name for each in self.seasons}
        row = c.choices(names, self.season, self._turn_to, phrase("Season"))
        assert isinstance(row, ft.Row)
        slight = partial(c.button, weight=c.Weight.SLIGHT, size=15)
        if self.season:
            row.controls.append(slight(phrase("Change the season"), partial(edit, self.season)))
        row.controls.append(slight(phrase("New season"), partial(edit, None), ft.Icons.ADD_ROUNDED))
        return row

    def _matches(self) -> ft.Control:
        older, newer = (
            partial(self._turn_to, self.season, self.offset + by) for by in (PAGE, -PAGE)
        )
        turning = [
            c.button(phrase("Newer"), newer) if self.offset else None,
            c.button(phrase("Older"), older) if self.summaries[self.offset + PAGE :] else None,
            self.saved_games.import_button() if self.host.is_computer else None,
        ]
        return w.card(
            w.heading(phrase("Matches")),
            *map(self._match, self.summaries[self.offset : self.offset + PAGE]),
            None if self.summaries else w.quiet(phrase("None has been played yet.")),
            w.flow(*turning) if any(turning) else None,
            gap=10,
        )

    def _records(self) -> ft.Control:
        season, more = self.season, partial(setattr, self, "records_shown", 4 * self.records_shown)
        about = joined(
            wording.days_of(season) if season else "", wording.ranking_of(season), between=" · "
        )
        return w.card(
            w.column(
                w.heading(season.name if season else phrase("Records")), w.quiet(about), gap=2
            ),
            self._exports() if self.records and self.host.is_computer else None,
            *map(self._record, self.records[: self.records_shown]),
            None if self.records else w.quiet(phrase("Records appear once a round is scored.")),
            w.flow(c.button(phrase("More players"), more))
            if len(self.records) > self.records_shown
            else None,
            gap=14,
        )

    def _exports(self) -> ft.Control:
        page_state, icons = self.host.page_state, ft.Icons

        async def table() -> None:
            content = spreadsheets.table_csv(self.records, page_state.language)
            await page_state.download("tilesight-records.csv", content)

        async def rounds() -> None:
            content = spreadsheets.rounds_csv(self.summaries, page_state.language)
            await page_state.download("tilesight-rounds.csv", content)

        to_print = c.button(phrase("Print"), lambda: None, icons.PRINT_ROUNDED, size=14)
        address = printed_records.address(self.season, page_state.language)
        html = partial(printed_records.page, self.season, self.summaries, page_state.language)
        return w.flow(
            opening_page(self.host, to_print, address, html),
            c.button(phrase("Table (CSV)"), table, icons.DOWNLOAD_ROUNDED, size=14),
            c.button(phrase("Every round (CSV)"), rounds, icons.DOWNLOAD_ROUNDED, size=14),
            gap=6,
        )

    def _turn_to(self, season: Season | None, offset: int = 0) -> None:
        self.host.page_state.go(HistoryScreen(self.host, season, offset))

    def _match(self, summary: Summary) -> ft.Control:
        points = wording.points_of(summary.points)
        about = joined(
            joined(day_of(summary.started), wording.time_of(summary.started), between=", "),
            wording.length_of(summary.seconds),
            plural_phrase("{count} round", "{count} rounds", summary.rounds),
            title_of(summary.rules),
            "" if summary.ended else phrase("unfinished"),
            between=" · ",
        )
        words = w.column(w.strong(points, 17), w.quiet(about), gap=2, expand=True)
        onward = ft.Icon(ft.Icons.CHEVRON_RIGHT_ROUNDED, color=theme.QUIET)
        name = joined(points, about, between=". ")
        return c.list_entry(w.line(words, onward), name, partial(self._open, summary.id))

    def _open(self, match: int | None) -> None:
        if match is None:
            self._turn_to(None)
        else:
            back = partial(self._turn_to, self.season)
            self.host.page_state.go(PastMatchScreen(self.host, match, back))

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
        lines = (w.quiet(each) for each in points)
        card = w.column(w.strong(record.player, 20), w.text(won, 15), *lines, share, gap=3)
        place = phrase("Place {place}", place=record.place)
        said = joined(record.player, joined(won, *points, place, between=". "), between=": ")
        number = w.strong(str(record.place), 20, theme.ACCENT if record.place == 1 else theme.QUIET)
        card_and_place = w.line(ft.Container(number, width=28), w.grow(card), gap=6, top=True)
        pencil = c.icon_button(
            phrase("Rename {player}", player=record.player),
            ft.Icons.EDIT_OUTLINED,
            partial(self._rename, record.player),
        )
        return w.line(w.grow(w.spoken(card_and_place, said)), pencil, top=True)

    def _rename(self, old: str) -> None:
        host, typed = self.host, old

        def note(text: str) -> None:
            nonlocal typed
            typed = text

        def save() -> None:
            new, matches = tidy_name(typed), tuple(host.app.store.matches_of(old))
            rename = host.press(
                do.RenamePlayer(old, new, matches), partial(self._turn_to, self.season, self.offset)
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
