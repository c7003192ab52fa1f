"""A season: a name for the matches that began between two days, and how its table is ranked."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import TypeAdapter, ValidationError

from companion.history.records import RankedBy, Record, ranked
from companion.history.summary import Summary
from engine.errors import BadInput, quoted
from engine.game.players import name_key
from engine.messages import Message
from engine.words import is_one_line

NOTE = "seasons"
LONGEST_NAME = 40  # characters

_YEAR_FIRST = re.compile(r"(2\d{3})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ])\s*(\d\d?)[-/. ]+(2\d{3})")


@dataclass(frozen=True, slots=True)
class Season:
    name: str
    first_day: date
    last_day: date | None = None  # None while it runs
    ranked_by: RankedBy = RankedBy.MATCHES

    def matches(self, history: Iterable[Summary]) -> list[Summary]:
        first, last = self.first_day, self.last_day or date.max
        return [each for each in history if first <= each.started.astimezone().date() <= last]


_STORED = TypeAdapter(tuple[Season, ...])


def restored(note: object) -> tuple[Season, ...]:
    with suppress(ValidationError):
        return _STORED.validate_python(note)
    return ()


def stored(seasons: Iterable[Season]) -> Any:
    """The latest first."""
    ordered = sorted(seasons, key=lambda season: season.first_day, reverse=True)
    return _STORED.dump_python(tuple(ordered), mode="json")


def named(name: str, seasons: Iterable[Season]) -> Season | None:
    return next((each for each in seasons if name_key(each.name) == name_key(name)), None)


def table(season: Season | None, matches: Sequence[Summary]) -> list[Record]:
    return ranked(matches, season.ranked_by if season else RankedBy.MATCHES)


def check(season: Season, others: Sequence[Season]) -> None:
    if not (name_key(season.name) and is_one_line(season.name)) or len(season.name) > LONGEST_NAME:
        raise BadInput(
            Message(
                "season-name",
                "Give the season a name of 1 to {most} characters.",
                most=LONGEST_NAME,
            )
        )
    if named(season.name, others):
        raise BadInput(
            Message(
                "season-taken", "There is a season called {name} already.", name=quoted(season.name)
            )
        )
    if season.last_day and season.last_day < season.first_day:
        raise BadInput(Message("season-backwards", "The season would end before it begins."))


def parse_day(typed: str) -> date:
    """2026-01-31, 31.1.2026, and 31/1/2026 or 1/31/2026 where only one reading is a date."""
    readings: Sequence[tuple[str, ...]] = []
    if found := _YEAR_FIRST.fullmatch(typed.strip()):
        readings = [found.groups()]
    elif found := _YEAR_LAST.fullmatch(typed.strip()):
        first, between, second, year = found.groups()
        readings = [(year, second, first)] + [(year, first, second)] * (between != ".")
    days = set()
    for reading in readings:
        with suppress(ValueError):
            days.add(date(*map(int, reading)))
    if len(days) != 1:
        raise BadInput(
            Message(
                "bad-day",
                "{typed} is not one day for certain. Write the year, the month and the day, "
                "as in 2026-01-31.",
                typed=quoted(typed),
            )
        )
    return days.pop()
