"""When the file of games and its backup disagree: finding which is sound, and making both so."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from companion.folder import damaged_name, write_private
from companion.storage import logs
from companion.storage.codec import Entry
from companion.storage.database import (
    SCHEMA,
    DamageError,
    NotSaved,
    backup_of,
    changes_made,
    diagnosed,
    transaction,
)
from engine.errors import BadInput
from engine.game import Game, apply
from engine.messages import Message

# Where these stand in SQLite's header.
CHANGE_COUNT = slice(24, 28)
PAGE_COUNT = slice(28, 32)
_SCHEMA_ROWS = "sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat%'"  # but for ANALYZE's

Matches = dict[int, list[bytes]]  # each one's entries as they were written, by its number


@dataclass(frozen=True)
class _Copy:
    """All that can be read in one file."""

    matches: Matches
    notes: dict[str, str]
    changes: int | None  # None unless the file is sound

    @property
    def trust(self) -> int:
        return -1 if self.changes is None else self.changes


def examine(path: Path) -> int:
    """Read all of the file, and say how many matches it holds. Raises DamageError."""
    with transaction(path) as db, closing(_empty()) as due:
        if (found := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise DamageError(found)
        matches = db.execute("SELECT DISTINCT match FROM events").fetchall()
        for (match,) in matches:
            texts = logs.read(db, match)
            log, game = _replayed(texts)
            if game is None or len(log) < len(texts):
                raise DamageError(f"Event {len(log)} of match {match} can't be replayed")
            logs.summarise(due, match, log[0].at, game)
        for rows in (_SCHEMA_ROWS, "* FROM matches", "* FROM standings"):
            if set(db.execute(f"SELECT {rows}")) != set(due.execute(f"SELECT {rows}")):
                raise DamageError(f"SELECT {rows} does not give what follows from the logs")
        if not all(_is_note(*row) for row in db.execute("SELECT name, json FROM notes")):
            raise DamageError("A note is not as it was written")
        return len(matches)


def rescue(path: Path) -> str:
    """Leave a sound file with every match that it or its backup has, and say what that took.

    A file that is sound and lacks nothing is not touched. Any other is set aside, and only once
    the backup holds all that could be read, so a full disk or a kill costs nothing.
    """
    backup = backup_of(path)
    own, spare = _read(path), _read(backup)
    better, worse = (own, spare) if own.trust >= spare.trust else (spare, own)
    matches = _united(better.matches, worse.matches)
    if own.changes is not None and matches == own.matches:
        return ""
    content, saved = _rebuilt(matches, worse.notes | better.notes, better.trust + 1)
    is_new = not (path.exists() or backup.exists())
    _put(backup, content)
    aside = _set_aside(path, "damaged" if own.changes is None else "replaced")
    _put(path, content)
    return "" if is_new else _account(aside, own, spare, saved)


def back_up(path: Path) -> None:
    """Make the backup anew from a sound file."""
    with diagnosed(path):
        _put(backup_of(path), path.read_bytes())


def _account(aside: Path | None, own: _Copy, spare: _Copy, saved: int) -> Message:
    if aside is None:
        return Message(
            "games-gone",
            "The file of saved games was moved or deleted, and has been made again from its "
            "backup. Matches in it: {saved}.",
            saved=saved,
        )
    place = {"name": aside.name, "folder": aside.parent, "saved": saved}
    if own.changes is not None:
        return Message(
            "games-replaced",
            "The file of saved games had been replaced by one that lacks some of your games, so "
            "those have been added from the backup. Matches in it now: {saved}. The file as it "
            "was found is {name} in {folder}.",
            **place,
        )
    if spare.changes is not None:
        return Message(
            "games-restored",
            "The file of saved games was damaged, and has been set aside as {name} in {folder}. "
            "Matches restored from its backup: {saved}.",
            **place,
        )
    return Message(
        "games-rescued",
        "The file of saved games was damaged, and has been set aside as {name} in {folder}. "
        "Matches rescued, in whole or in part: {saved}.",
        **place,
    )


def _read(path: Path) -> _Copy:
    try:
        examine(path)
        changes = changes_made(path)
    except DamageError:
        changes = None
    with diagnosed(path):
        content = path.read_bytes() if path.exists() else b""
    claims: dict[tuple[Any, Any], set[bytes]] = defaultdict(set)
    notes: dict[str, str] = {}
    for db in _views(content):
        # From both ends, as a query stops at a damaged page, and never through an index.
        for way in ("ASC", "DESC"):
            for match, number, text, crc in _readable(db, f"{logs.EVENTS} ORDER BY rowid {way}"):
                if type(match) is int and logs.is_intact(text, crc):
                    claims[match, number].add(text)
        kept = f"SELECT name, json FROM notes WHERE name NOT LIKE '{logs.LENGTH_NOTE}%'"
        notes |= dict(row for row in _readable(db, kept) if _is_note(*row))
    matches: Matches = {match: [] for match, number in claims if number == 0}
    for match, texts in matches.items():
        while len(claims[match, len(texts)]) == 1:  # of two, nothing tells which belongs here
            texts += claims[match, len(texts)]
    return _Copy({match: texts for match, texts in matches.items() if texts}, notes, changes)


def _united(better: Matches, worse: Matches) -> Matches:
    """The better file's matches, and what the other has beyond them."""
    united = dict(better)
    free = count(max((*better, *worse), default=0) + 1)
    for match, texts in worse.items():
        held = better.get(match, [])
        if held and _started(held) == _started(texts):
            united[match] = texts if texts[: len(held)] == held else held
        elif not any(each[: len(texts)] == texts for each in better.values()):
            united[next(free) if held else match] = texts
    return united


def _started(texts: list[bytes]) -> object:
    return json.loads(texts[0])["at"]


def _rebuilt(matches: Matches, notes: dict[str, str], changes: int) -> tuple[bytes, int]:
    """A new file's content, and how many matches are in it."""
    with closing(_empty()) as db:
        for match, texts in matches.items():
            log, game = _replayed(texts)
            if game:
                logs.write(db, match, log, game)
        db.executemany("INSERT INTO notes VALUES (?, ?)", notes.items())
        db.commit()
        content = bytearray(db.serialize())
        content[CHANGE_COUNT] = (changes % 2**32).to_bytes(4)  # so that old copies count as older
        return bytes(content), db.execute("SELECT count(*) FROM matches").fetchone()[0]


def _replayed(texts: list[bytes]) -> tuple[list[Entry], Game | None]:
    """As far as the log can be followed."""
    log: list[Entry] = []
    game = None
    with suppress(ValueError):
        for text in texts:
            entry = logs.entry_in(text)
            game = apply(game, entry.event)
            log.append(entry)
    return log, game


def _is_note(name: object, text: Any) -> bool:
    try:
        json.loads(text)
    except (ValueError, TypeError):
        return False
    return isinstance(name, str)


def _put(path: Path, content: bytes) -> None:
    """A journal left behind would be played back into whichever file next had the name."""
    with diagnosed(path):
        _journal(path).unlink(missing_ok=True)
    try:
        write_private(path.resolve(), content)
    except BadInput as error:
        raise NotSaved(error.message) from error


def _set_aside(path: Path, reason: str) -> Path | None:
    if not path.exists():
        return None
    aside = damaged_name(path, reason)
    with diagnosed(path):
        if _journal(path).exists():
            _journal(path).replace(_journal(aside))
        path.rename(aside)
    with suppress(OSError):
        aside.chmod(0o600)  # the first release kept a stream's password in it
    return aside


def _journal(path: Path) -> Path:
    return Path(f"{path}-journal")


def _empty() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.executescript(SCHEMA)
    return db


def _views(content: bytes) -> Iterator[sqlite3.Connection]:
    """The file as it is, and with a new first page: that one says where every table lies."""
    with closing(_empty()) as empty:
        size = empty.execute("PRAGMA page_size").fetchone()[0]
        first_page = bytearray(empty.serialize()[:size])
    first_page[PAGE_COUNT] = bytes(4)  # so that SQLite goes by the file's length
    for version in (content, bytes(first_page) + content[size:]):
        with closing(sqlite3.connect(":memory:")) as db:
            with suppress(sqlite3.Error, MemoryError):  # the second, for an empty file
                db.deserialize(version)
                db.execute("PRAGMA writable_schema = ON")  # to read a file that is cut short
            yield db


def _readable(db: sqlite3.Connection, statement: str) -> Iterator[Any]:
    with suppress(sqlite3.Error, UnicodeError):
        yield from db.execute(statement)
