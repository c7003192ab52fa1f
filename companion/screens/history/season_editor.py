"""Naming a season, and saying which days it has and how it is ranked."""

from collections.abc import Callable
from datetime import date
from functools import partial

import flet as ft

from companion.history import seasons
from companion.history.records import RankedBy
from companion.history.seasons import Season
from companion.screens.history.wording import RANKINGS
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Sheet
from engine.game.players import tidy_name
from engine.messages import phrase

_FIRST = {
    RankedBy.MATCHES: phrase("Matches won"),
    RankedBy.ROUNDS: phrase("Rounds won"),
    RankedBy.POINTS: phrase("Points"),
}


class SeasonEditor:
    def __init__(
        self, host: Host, old: Season | None, then: Callable[[Season | None], object]
    ) -> None:
        self._store, self._old, self._then = host.app.store, old, then
        season = old or Season("", date.today())
        self._typed = {
            "name": season.name,
            "first": str(season.first_day),
            "last": str(season.last_day or ""),
        }
        self._ranked_by = season.ranked_by
        self.sheet = Sheet(phrase("Change the season") if old else phrase("New season"), self._draw)

    def _draw(self) -> list[ft.Control]:
        def field(key: str, label: str) -> ft.Control:
            note = partial(self._typed.__setitem__, key)
            entry = c.entry(label, self._typed[key], note, key=f"season {key}", on_enter=self._save)
            return ft.Container(w.line(entry), padding=ft.Padding.only(top=4))

        rank = partial(setattr, self, "_ranked_by")
        remove = partial(
            c.confirm,
            phrase("Remove this season?"),
            phrase("Its matches stay in the history."),
            phrase("Remove it"),
            partial(self._keep, None),
        )
        return [
            w.quiet(phrase("A season has every match that began on its days, past ones too.")),
            field("name", phrase("Name of the season")),
            field("first", phrase("First day")),
            field("last", phrase("Last day, if it has one")),
            w.section(
                phrase("What counts first"),
                c.choices(_FIRST, self._ranked_by, rank),
                w.quiet(RANKINGS[self._ranked_by]),
            ),
            w.flow(
                c.button(phrase("Save"), self._save, weight=c.Weight.MAIN),
                c.button(phrase("Remove"), remove) if self._old else None,
            ),
        ]

    def _save(self) -> None:
        name, first, last = self._typed.values()
        days = seasons.parse_day(first), seasons.parse_day(last) if last.strip() else None
        self._keep(Season(tidy_name(name), *days, self._ranked_by))

    def _keep(self, season: Season | None) -> None:
        kept = [
            each for each in seasons.restored(self._store.note(seasons.NOTE)) if each != self._old
        ]
        if season:
            seasons.check(season, kept)
            kept.append(season)
        self._store.keep(seasons.NOTE, seasons.stored(kept))
        self._store.update_snapshot()
        self._then(season)
