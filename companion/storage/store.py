"""Every match as a log of events, with summaries so that history never has to replay one."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any, TypeVar

from companion.storage import logs
from companion.storage.codec import Entry
from companion.storage.database import DamageError, NotSaved, transaction
from companion.storage.recovery import finish_rescue, rescue
from engine.errors import BadInput
from engine.game import Game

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
    """Each write is on the disk when it returns, or else raises NotSaved and changes nothing.

    The file is opened afresh each time, so it may be mended, moved or replaced at any moment.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.notice = ""  # for the user, after the file was found damaged or gone
        self.after_loss: Callable[[], object] = lambda: None  # to write again what is in memory
        finish_rescue(self.path)
        self._transact(lambda db: None, is_first=True)

    def add(self, log: Sequence[Entry], game: Game) -> int:
        return self._transact(lambda db: logs.write(db, None, log, game))

    def append(
        self, match: int, log: Sequence[Entry], entry: Entry, before: Game, game: Game
    ) -> None:
        """Store the entry that follows the log, and took the game from `before` to `game`."""

        def write(db: Connection) -> None:
            if not logs.holds(db, match, log):
                _catch_up(db, match, [*log, entry], game)
                return
            logs.insert(db, match, len(log), entry)
            if _outline(game) != _outline(before):
                logs.summarise(db, match, log[0].at, game)

        self._transact(write)

    def restore(self, match: int, log: Sequence[Entry], game: Game) -> None:
        self._transact(lambda db: _catch_up(db, match, log, game))

    def load(self, match: int) -> tuple[list[Entry], Game]:
        if loaded := self._transact(lambda db: logs.replayed(db, match)):
            return loaded
        raise BadInput(f"There is no match number {match}.")

    def delete(self, match: int) -> None:
        self._transact(lambda db: logs.erase(db, match))

    def started_at(self, moment: datetime) -> list[int]:
        rows = self._rows("SELECT id FROM matches WHERE started = ?", logs.sortable(moment))
        return [match for (match,) in rows]

    def summaries(self, limit: int, offset: int = 0) -> list[Summary]:
        """The newest first."""
        newest = """
            SELECT id, started, rules, rounds, ended FROM matches
            ORDER BY started DESC, id DESC LIMIT ? OFFSET ?"""
        return self._transact(
            lambda db: [_summary(db, *row) for row in db.execute(newest, (limit, offset))]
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
        return self._transact(lambda db: db.execute(statement, values).fetchall())

    def _transact(
        self, work: Callable[[Connection], Outcome], *, is_first: bool = False
    ) -> Outcome:
        """Where the file is damaged or gone, the work is done on the one that takes its place."""
        if is_first or os.path.lexists(self.path):
            with suppress(DamageError), transaction(self.path) as db:
                return work(db)
            self.notice = rescue(self.path)
        else:
            finish_rescue(self.path)
            with transaction(self.path):
                self.notice = f"{self.path} was moved or deleted, so a new one has been begun."
        self.after_loss()
        with transaction(self.path) as db:
            return work(db)


def _catch_up(db: Connection, match: int, log: Sequence[Entry], game: Game) -> None:
    """Write the whole log, unless the file has something under its number that it lacks."""
    stored = list(map(logs.entry_in, logs.read(db, match)))
    if stored != list(log[: len(stored)]):
        raise NotSaved(
            "That was not saved. Another copy of Tilesight changed this match, or the file of "
            "games was replaced. To keep this one, export it, restart and import it."
        )
    logs.write(db, match, log, game)


def _summary(
    db: Connection, match: int, started: str, rules: str, rounds: int, ended: int
) -> Summary:
    ranked = "SELECT player, points FROM standings WHERE match = ? ORDER BY place, rowid"
    points = dict(db.execute(ranked, (match,)))
    try:
        return Summary(match, datetime.fromisoformat(started), rules, rounds, bool(ended), points)
    except (TypeError, ValueError) as error:
        raise DamageError(str(error)) from error


def _outline(game: Game) -> tuple[object, ...]:
    """Changes whenever the summary does, and costs nothing to compare."""
    return id(game.results), game.players, game.is_ended
