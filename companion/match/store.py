"""Every match as a log of events, with summaries so that history never has to replay one."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from companion.match import logs
from companion.match.codec import Entry
from companion.match.database import DamageError, connect, diagnosed
from companion.match.rescue import finish_rescue, rescue
from engine.errors import BadInput
from engine.game import Game, fold

FILE = "games.sqlite3"

Outcome = TypeVar("Outcome")


@dataclass(frozen=True, slots=True)
class Summary:
    id: int
    started: datetime
    rules: str
    rounds: int
    ended: bool
    points: dict[str, int]  # the leader first


@dataclass(frozen=True, slots=True)
class Record:
    """One player over all matches."""

    player: str
    matches: int
    matches_won: int  # of those that were ended
    rounds: int
    rounds_won: int


class Store:
    """Each write is on the disk when it returns, or else raises NotSaved and changes nothing."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.notice = ""  # for the user, after damage was found
        self.after_damage: Callable[[], object] = lambda: None  # to write again what is in memory
        self._transact(lambda: None)  # a file that can't be used is refused at the start

    def close(self) -> None:
        if db := vars(self).pop("_db", None):
            db.close()

    def add(self, log: Sequence[Entry], game: Game) -> int:
        return self._transact(lambda: logs.write(self._db, None, log, game))

    def append(
        self, match: int, log: Sequence[Entry], entry: Entry, before: Game, game: Game
    ) -> None:
        """Store the entry that follows the log, and took the game from `before` to `game`."""

        def write() -> None:
            stored = self._db.execute("SELECT max(number) FROM events WHERE match = ?", (match,))
            last = stored.fetchone()[0]
            if last is None or last < len(log) - 1:
                # Damage has cost the file some entries, but the log in memory is whole.
                logs.write(self._db, match, [*log, entry], game)
                return
            logs.insert(self._db, match, len(log), entry)
            if _outline(game) != _outline(before):
                logs.summarise(self._db, match, log[0].at, game)

        self._transact(write)

    def restore(self, match: int, log: Sequence[Entry], game: Game) -> None:
        self._transact(lambda: logs.write(self._db, match, log, game))

    def load(self, match: int) -> tuple[list[Entry], Game]:
        def read() -> tuple[list[Entry], Game]:
            log = list(map(logs.entry_in, logs.read(self._db, match)))
            if not log:
                raise BadInput(f"There is no match number {match}.")
            try:
                return log, fold(entry.event for entry in log)
            except BadInput as error:
                raise DamageError(str(error)) from error

        return self._transact(read)

    def delete(self, match: int) -> None:
        self._transact(lambda: logs.erase(self._db, match))

    def started_at(self, moment: datetime) -> list[int]:
        rows = self._rows("SELECT id FROM matches WHERE started = ?", logs.sortable(moment))
        return [match for (match,) in rows]

    def summaries(self, limit: int, offset: int = 0) -> list[Summary]:
        """The newest first."""
        newest = "SELECT * FROM matches ORDER BY started DESC, id DESC LIMIT ? OFFSET ?"
        ranked = "SELECT player, points FROM standings WHERE match = ? ORDER BY place, rowid"

        def summary(match: int, started: str, rules: str, rounds: int, ended: int) -> Summary:
            points = dict(self._db.execute(ranked, (match,)))
            try:
                return Summary(
                    match, datetime.fromisoformat(started), rules, rounds, bool(ended), points
                )
            except (TypeError, ValueError) as error:
                raise DamageError(str(error)) from error

        return self._transact(
            lambda: [summary(*row) for row in self._db.execute(newest, (limit, offset)).fetchall()]
        )

    def records(self, limit: int) -> list[Record]:
        ask = """
            SELECT player, count(*), sum(ended AND place = 1), sum(s.rounds), sum(wins)
            FROM standings s JOIN matches ON id = match WHERE s.rounds > 0
            GROUP BY player ORDER BY 3 DESC, 5 DESC, 2 DESC, player LIMIT ?"""
        return [Record(*row) for row in self._rows(ask, limit)]

    def note(self, name: str) -> Any:
        """What was kept under this name, or None. A note that can't be read is forgotten."""
        rows = self._rows("SELECT json FROM notes WHERE name = ?", name)
        with suppress(ValueError, IndexError, TypeError):
            return json.loads(rows[0][0])

    def keep(self, name: str, value: object) -> None:
        self._rows("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def _rows(self, statement: str, *values: object) -> list[Any]:
        return self._transact(lambda: self._db.execute(statement, values).fetchall())

    @cached_property
    def _db(self) -> sqlite3.Connection:
        finish_rescue(self.path)
        return connect(self.path)

    def _transact(self, work: Callable[[], Outcome]) -> Outcome:
        """Where the work meets damage, it is done again on the rescued file."""
        with suppress(DamageError), diagnosed(self.path), self._db:
            return work()
        self.close()
        self.notice = rescue(self.path)
        self.after_damage()
        with diagnosed(self.path), self._db:
            return work()


def _outline(game: Game) -> tuple[object, ...]:
    """Changes whenever the summary does, and costs nothing to compare."""
    return id(game.results), game.players, game.is_ended
