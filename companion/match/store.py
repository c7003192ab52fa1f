"""Every match as a log of events, with summaries so that history never has to replay one."""

import json
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from companion.match.codec import Entry, encode
from companion.match.database import DamageError, connect, diagnosed, set_aside
from companion.match.rescue import entries, read_only, readable, rescue
from engine.errors import BadInput
from engine.game import Game, fold, standings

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
        try:
            self._db = connect(self.path)
        except DamageError:
            self._start_afresh()

    def close(self) -> None:
        self._db.close()

    def add(self, log: Sequence[Entry], game: Game) -> int:
        return self._transact(lambda: self._write(None, log, game))

    def append(
        self, match: int, log: Sequence[Entry], entry: Entry, before: Game, game: Game
    ) -> None:
        """Store the entry that follows the log, and took the game from `before` to `game`."""

        def write() -> None:
            stored = self._db.execute("SELECT max(number) FROM events WHERE match = ?", (match,))
            last = stored.fetchone()[0]
            if last is None or last < len(log) - 1:
                # Damage has cost the file some entries, but the log in memory is whole.
                self._write(match, [*log, entry], game)
                return
            self._insert(match, len(log), entry)
            if _outline(game) != _outline(before):
                self._summarise(match, log, game)

        self._transact(write)

    def restore(self, match: int, log: Sequence[Entry], game: Game) -> None:
        self._transact(lambda: self._write(match, log, game))

    def load(self, match: int) -> tuple[list[Entry], Game]:
        def read() -> tuple[list[Entry], Game]:
            log = list(entries(self._db, match))
            if not log:
                raise BadInput(f"There is no match number {match}.")
            try:
                return log, fold(entry.event for entry in log)
            except BadInput as error:
                raise DamageError(str(error)) from error

        return self._transact(read)

    def delete(self, match: int) -> None:
        self._transact(lambda: self._erase(match))

    def started_at(self, moment: datetime) -> list[int]:
        return [
            row[0] for row in self._rows("SELECT id FROM matches WHERE started = ?", _utc(moment))
        ]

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
        with suppress(ValueError, IndexError, TypeError):
            return json.loads(self._rows("SELECT json FROM notes WHERE name = ?", name)[0][0])

    def keep(self, name: str, value: object) -> None:
        self._rows("REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def _rows(self, statement: str, *values: object) -> list[Any]:
        return self._transact(lambda: self._db.execute(statement, values).fetchall())

    def _transact(self, work: Callable[[], Outcome]) -> Outcome:
        try:
            with diagnosed(self.path), self._db:
                return work()
        except DamageError:
            self._db.close()
            try:
                self._start_afresh()
            except BadInput:
                self._db = sqlite3.connect(self.path)  # so that a later write can try again
                raise
        with diagnosed(self.path), self._db:
            return work()

    def _write(self, match: int | None, log: Sequence[Entry], game: Game) -> int:
        if match is not None:
            self._erase(match)
        match = self._summarise(match, log, game)
        for number, entry in enumerate(log):
            self._insert(match, number, entry)
        return match

    def _erase(self, match: int) -> None:
        self._db.execute("DELETE FROM matches WHERE id = ?", (match,))
        self._db.execute("DELETE FROM events WHERE match = ?", (match,))
        self._db.execute("DELETE FROM standings WHERE match = ?", (match,))

    def _insert(self, match: int, number: int, entry: Entry) -> None:
        text = json.dumps(encode(entry), separators=(",", ":"))
        row = match, number, text, zlib.crc32(text.encode())
        self._db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)

    def _summarise(self, match: int | None, log: Sequence[Entry], game: Game) -> int:
        summary = match, _utc(log[0].at), game.rules.name, len(game.results), game.is_ended
        match = self._db.execute("REPLACE INTO matches VALUES (?, ?, ?, ?, ?)", summary).lastrowid
        assert match is not None
        self._db.execute("DELETE FROM standings WHERE match = ?", (match,))
        for each in standings(game):
            rounds = sum(points is not None for points in each.rounds)
            row = match, each.player, each.place, each.wins, each.points, rounds
            self._db.execute("INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?)", row)
        return match

    def _start_afresh(self) -> None:
        """Set the damaged file aside, and copy into a new one all that can still be read."""
        aside = set_aside(self.path)
        self._db = connect(self.path)
        rescued = set()
        with diagnosed(self.path), self._db, closing(read_only(aside)) as old:
            for match, log, game in rescue(old):
                rescued.add(self._write(match, log, game))
            self._db.executemany("REPLACE INTO notes VALUES (?, ?)", readable(old, "* FROM notes"))
        self.notice = (
            f"The file of saved games was damaged, and has been set aside as {aside.name} in "
            f"{aside.parent}. Matches rescued, in whole or in part: {len(rescued)}."
        )
        self.after_damage()


def _outline(game: Game) -> tuple[object, ...]:
    """Changes whenever the summary does, and costs nothing to compare."""
    return id(game.results), game.players, game.is_ended


def _utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
