"""Every match as a log of events, with summaries so that history never has to replay one."""

import json
import logging
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any, TypeVar

from companion.history import records
from companion.history.summary import Summary
from companion.storage import erasing, matches
from companion.storage.addresses import Addresses
from companion.storage.contents import Contents
from companion.storage.database import DamageError, NotSaved, copy, empty, put, rows, transaction
from companion.storage.matches import Added, Keep, Match
from companion.storage.recovery import take_up
from companion.storage.snapshots import Reason, Snapshot, Snapshots, fingerprint
from engine.errors import MEGABYTE, BadInput
from engine.game import Game
from engine.game.players import name_key
from engine.messages import Message, phrase

FILE = "games.sqlite3"
COPIED_PER_TURN = MEGABYTE  # so a file of n megabytes gets a snapshot every n turns
BACKDATED = 3 * 10**9  # nanoseconds; more than the coarsest step of a file system's clock

Returned = TypeVar("Returned")

logger = logging.getLogger(__name__)


class Store:
    """Each write is on the disk when it returns, or else raises NotSaved and changes nothing.

    The file is opened afresh each time, so it may be moved or replaced at any moment.
    """

    def __init__(self, folder: Path, *, check: bool = False) -> None:
        """The whole file is checked once a day, if anything else has touched it, or if asked."""
        self.path = folder / FILE
        self.snapshots = Snapshots(self.path)
        self.notice = ""  # for the user, after the file was found damaged, gone or replaced
        self.openings = 0  # when this grows, what was loaded before may no longer be so
        self._addresses = Addresses(folder)
        self._in_play: tuple[int, Match] | None = None  # the match that was last appended to
        self._turns_since_snapshot = 0
        self._left_as = fingerprint(self.path)
        if check or not (self.snapshots.is_up_to_date and self.snapshots.has_todays):
            self._open()

    def begin(self, match: Match) -> int:
        return self._change(lambda db: matches.insert(db, match))

    def add(self, given: Sequence[Match], keep: Keep | None = None) -> list[Added]:
        """Matches from elsewhere. Those that the store has already are not doubled."""
        if keep is Keep.FILE:
            self._transact(lambda _: self.snapshots.take(Reason.IMPORTED))
        return self._change(lambda db: [matches.add(db, match, keep) for match in given])

    def replace(self, changed: Mapping[int, Match]) -> None:
        def write(db: Connection) -> None:
            for number, match in changed.items():
                matches.write(db, number, match)

        self._change(write)

    def append(self, number: int, before: Match, after: Match) -> None:
        is_summary_due = _outline(after.game) != _outline(before.game)

        def write(db: Connection) -> None:
            if not matches.holds(db, number, before):
                raise NotSaved(
                    Message(
                        "match-changed",
                        "That was not saved: the saved match has changed meanwhile. Look again.",
                    )
                )
            if is_summary_due:
                matches.write(db, number, after, len(before.log))
            else:
                matches.write_events(db, number, after, len(before.log))

        self._transact(write)
        self._in_play = number, after
        self._turns_since_snapshot += 1
        size = self._left_as[0] if self._left_as else 0
        if is_summary_due or self._turns_since_snapshot * COPIED_PER_TURN >= size:
            self._take_snapshot()

    def load(self, number: int) -> Match:
        if match := self._transact(lambda db: matches.read(db, number)):
            return match
        raise BadInput(Message("no-such-match", "There is no match number {match}.", match=number))

    def has(self, number: int) -> bool:
        return bool(self._summaries("WHERE id = ?", number))

    def delete(self, number: int) -> None:
        """From its copies first, so that none can bring it back if the disk is full."""
        for match in self._summaries("WHERE id = ?", number):
            gone = self._transact(partial(erasing.leaving_with, match=match))
            erasing.erase_copies(self.path, match, gone)
            self._change(partial(erasing.erase, match=match))

    def summaries(self, limit: int = -1, offset: int = 0) -> list[Summary]:
        """The newest first."""
        return self._summaries("ORDER BY started DESC, id DESC LIMIT ? OFFSET ?", limit, offset)

    def players(self) -> list[str]:
        """Everyone in the history, those who played last first."""
        return list(records.spellings(self.summaries()).values())

    def matches_of(self, player: str) -> list[int]:
        summaries = reversed(self.summaries())
        return [each.id for each in summaries if name_key(player) in map(name_key, each.named)]

    def note(self, name: str) -> Any:
        """What was kept under this name, or None."""
        found = self._transact(lambda db: list(rows(db, "notes WHERE name = ?", name)))
        return self._addresses.put_into(name, json.loads(found[0][1])) if found else None

    def keep(self, name: str, value: object) -> None:
        """One row, which is not written at all if it is there already."""
        text = json.dumps(self._addresses.taken_from(name, value))

        def write(db: Connection) -> None:
            if list(rows(db, "notes WHERE name = ?", name)) != [[name, text]]:
                put(db, "notes", name, text)

        self._transact(write)

    def as_one_file(self) -> bytes:
        return self._transact(lambda db: db.serialize())

    def go_back(self, snapshot: Snapshot) -> None:
        if not Contents.read(snapshot.path).is_sound:
            raise BadInput(
                Message(
                    "snapshot-damaged",
                    "That snapshot is damaged or gone. Choose another, or add what is left of it.",
                )
            )
        self._transact(lambda _: self.snapshots.take(Reason.WENT_BACK))
        with transaction(snapshot.path) as db:
            copy(db, self.snapshots.latest)
            copy(db, self.path.resolve())
        self._in_play, self.notice = None, ""
        self._open()

    def update_snapshot(self) -> None:
        """For when more than a turn is at stake, and before the app stops."""
        with suppress(BadInput):
            self._transact(lambda _: None)  # a file that was replaced must be noticed first
            if not self.snapshots.is_up_to_date:
                self._take_snapshot()

    def _summaries(self, clauses: str, *values: object) -> list[Summary]:
        return self._transact(lambda db: list(matches.summaries(db, clauses, *values)))

    def _change(self, work: Callable[[Connection], Returned]) -> Returned:
        outcome = self._transact(work)
        self._in_play = None
        self.update_snapshot()
        return outcome

    def _transact(self, work: Callable[[Connection], Returned]) -> Returned:
        """A file that is damaged, or not as it was left, is first taken up anew."""
        if fingerprint(self.path) == self._left_as:
            with suppress(DamageError):
                return self._do(work)
        self._open()
        return self._do(work)

    def _do(self, work: Callable[[Connection], Returned]) -> Returned:
        with transaction(self.path) as db:
            outcome, has_changed = work(db), db.total_changes
        if has_changed:
            self._leave()
        return outcome

    def _leave(self) -> None:
        """Backdated, so that anybody else's write gives the file another time, however soon."""
        with suppress(OSError):
            os.utime(self.path, ns=(time.time_ns() - BACKDATED,) * 2)
        self._left_as = fingerprint(self.path)

    def _open(self) -> None:
        if self._in_play:
            with suppress(DamageError, BadInput):
                self._add_to_snapshot(*self._in_play)
        if notice := take_up(self.path):
            self.notice = notice
            logger.warning(notice)
        self._addresses = Addresses(self.path.parent)
        self.openings += 1
        self._in_play = None
        self._leave()
        self._take_snapshot()
        if not self.snapshots.has_todays and self.summaries(1):
            self._take_snapshot(Reason.DAILY)

    def _add_to_snapshot(self, number: int, match: Match) -> None:
        """Whatever has happened to the file, the turns that are still in memory are not lost."""
        if not self.snapshots.latest.exists():
            with closing(empty()) as db:
                copy(db, self.snapshots.latest)
        with transaction(self.snapshots.latest) as db:
            if not matches.holds(db, number, match):
                matches.write(db, number, match)

    def _take_snapshot(self, reason: Reason | None = None) -> None:
        """A full disk is no reason to refuse what has been saved."""
        self._turns_since_snapshot = 0
        try:
            self.snapshots.take(reason)
        except NotSaved:
            logger.warning(phrase("No snapshot of the games could be made. Is the disk full?"))


def _outline(game: Game) -> tuple[object, ...]:
    """Changes whenever the summary does, and costs nothing to compare."""
    return id(game.results), game.players, game.is_ended, game.goal
