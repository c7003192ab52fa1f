"""Every match as a log of events, with summaries so that history never has to replay one."""

import json
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from companion.storage import logs, records
from companion.storage.addresses import Addresses
from companion.storage.codec import Entry
from companion.storage.database import (
    DamageError,
    NotSaved,
    Returned,
    changes_made,
    on_both,
    transaction,
)
from companion.storage.records import Record
from companion.storage.recovery import back_up, rescue
from engine.errors import BadInput
from engine.game import Game, fold
from engine.game.players import check_names, name_key, with_name_changed
from engine.messages import Message, phrase

FILE = "games.sqlite3"
RENAMED_NOTE = "renamed"  # each [match, old, new], so that an earlier export is still recognised

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Summary:
    id: int
    started: datetime
    rules: str
    rounds: int
    ended: bool
    points: dict[str, int]  # the leader first


class Store:
    """Each write is on the disk when it returns, or else raises NotSaved and changes nothing.

    The file is opened afresh each time, so it may be mended, moved or replaced at any moment.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.notice = ""  # for the user, after the file was found damaged, gone or older
        self.after_loss: Callable[[], object] = lambda: None  # to write again what is in memory
        self._addresses = Addresses(folder)
        self._has_backup = True
        self._changes = 0  # how many the file had had, when it was last used
        self._transact(lambda db: None)

    def add(self, log: Sequence[Entry], game: Game) -> int:
        return self._transact(lambda db: logs.write(db, None, log, game))

    def replace(self, match: int, log: Sequence[Entry], game: Game) -> int:
        return self._transact(lambda db: logs.write(db, match, log, game))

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
        log = list(map(logs.entry_in, self._transact(lambda db: logs.read(db, match))))
        if not log:
            raise BadInput(
                Message("no-such-match", "There is no match number {match}.", match=match)
            )
        return log, fold(entry.event for entry in log)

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
        ranked = "SELECT player, points FROM standings WHERE match = ? ORDER BY place, rowid"

        def read(db: Connection) -> list[Any]:
            rows = db.execute(newest, (limit, offset)).fetchall()
            return [(*row, db.execute(ranked, row[:1]).fetchall()) for row in rows]

        return [
            Summary(match, datetime.fromisoformat(at), rules, rounds, bool(ended), dict(points))
            for match, at, rules, rounds, ended, points in self._transact(read)
        ]

    def records(self, limit: int | None = None) -> list[Record]:
        """Of all who have scored a round, the best first."""
        scored = [each for each in records.by_player(self._transact(records.sums)) if each.rounds]
        scored.sort(key=lambda r: (-r.matches_won, -r.rounds_won, -r.matches, r.player))
        return scored[:limit]

    def players(self) -> list[str]:
        """Everyone in the history, those who played last first."""
        return [each.player for each in records.by_player(self._transact(records.sums))]

    def matches_of(self, player: str) -> list[int]:
        rows = self._rows("SELECT match, player FROM standings ORDER BY match, player")
        return list({match: 1 for match, name in rows if name_key(name) == name_key(player)})

    def rename(self, old: str, new: str, matches: Sequence[int]) -> None:
        """In all of these matches or in none. With a known name, two records become one."""
        check_names([new])
        if name_key(old) != name_key(new) and set(matches) & set(self.matches_of(new)):
            raise BadInput(
                Message(
                    "played-together",
                    "{old} and {new} played in the same match, so they can't have one name.",
                    old=old,
                    new=new,
                )
            )
        changed = {match: _with_name(self.load(match)[0], old, new) for match in matches}
        past = [*(self.note(RENAMED_NOTE) or ()), *((match, old, new) for match in matches)]

        def write(db: Connection) -> None:
            for match, (log, game) in changed.items():
                logs.write(db, match, log, game)
            db.execute("REPLACE INTO notes VALUES (?, ?)", (RENAMED_NOTE, json.dumps(past)))

        self._transact(write)

    def as_renamed(self, match: int, log: list[Entry], game: Game) -> tuple[list[Entry], Game]:
        """An export of that match, with the names that it has here now."""
        for where, old, new in self.note(RENAMED_NOTE) or ():
            if where == match:
                with suppress(BadInput):  # it has a player of the new name too
                    log, game = _with_name(log, old, new)
        return log, game

    def note(self, name: str) -> Any:
        """What was kept under this name, or None. A note that can't be read is forgotten."""
        rows = self._rows("SELECT json FROM notes WHERE name = ?", name)
        with suppress(ValueError, IndexError, TypeError):
            return self._addresses.put_into(name, json.loads(rows[0][0]))

    def keep(self, name: str, value: object) -> None:
        """One row, which is not written at all if it is there already."""
        upsert = """
            INSERT INTO notes VALUES (?, ?)
            ON CONFLICT (name) DO UPDATE SET json = excluded.json WHERE json != excluded.json"""
        self._rows(upsert, name, json.dumps(self._addresses.taken_from(name, value)))

    def _rows(self, statement: str, *values: object) -> list[Any]:
        return self._transact(lambda db: db.execute(statement, values).fetchall())

    def _transact(self, work: Callable[[Connection], Returned]) -> Returned:
        """Where the file is damaged, gone or older, the work is done once that is mended."""
        with suppress(DamageError):
            if changes_made(self.path) >= self._changes:
                return self._do(work)
        self._mend()
        self.after_loss()
        return self._do(work)

    def _do(self, work: Callable[[Connection], Returned]) -> Returned:
        if self._has_backup:
            outcome = on_both(self.path, work)
        else:
            with transaction(self.path) as db:
                outcome = work(db)
        self._changes = changes_made(self.path)
        return outcome

    def _mend(self) -> None:
        notice = rescue(self.path)
        if not notice and changes_made(self.path) < self._changes:
            notice = Message(
                "games-set-back",
                "{path} was deleted or replaced by an older copy while Tilesight was running.",
                path=self.path,
            )
        self.notice, self._changes = notice or self.notice, 0
        try:
            self._addresses.move_out_of(self.path)
            back_up(self.path)
            self._has_backup = True
        except BadInput as error:  # a full disk is no reason to shut anyone out of their history
            logger.warning(
                phrase(
                    "Until Tilesight is started again, it keeps no backup: {cause}",
                    cause=error.message,
                )
            )
            self._has_backup = False


def _with_name(log: list[Entry], old: str, new: str) -> tuple[list[Entry], Game]:
    log = [Entry(entry.at, with_name_changed(entry.event, old, new)) for entry in log]
    return log, fold(entry.event for entry in log)


def _catch_up(db: Connection, match: int, log: Sequence[Entry], game: Game) -> None:
    """Write the whole log, unless the file has something under its number that it lacks."""
    stored = list(map(logs.entry_in, logs.read(db, match)))
    if stored != list(log[: len(stored)]):
        raise NotSaved(
            Message(
                "match-changed",
                "That was not saved. Another copy of Tilesight changed this match, or the file of "
                "games was replaced. To keep this one, export it, restart and import it.",
            )
        )
    logs.write(db, match, log, game)


def _outline(game: Game) -> tuple[object, ...]:
    """Changes whenever the summary does, and costs nothing to compare."""
    return id(game.results), game.players, game.is_ended
