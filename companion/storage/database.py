"""The SQLite file: its tables, each row's checksum, and telling damage from other trouble."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from companion.storage.codec import STORED_FORMAT
from engine.errors import BadInput
from engine.messages import Message

APPLICATION_ID = 0x54696C65  # "Tile"
BUSY_TIMEOUT = 1.0  # seconds to wait for another program's lock; the event loop waits too

# `events` is made third in every format, and so begins on the same page.
SCHEMA = f"""
CREATE TABLE matches (id INTEGER PRIMARY KEY AUTOINCREMENT, uid, started, json, crc);
CREATE INDEX matches_by_start ON matches (started, id);
CREATE TABLE events (match, number, json, crc, PRIMARY KEY (match, number));
CREATE TABLE notes (name PRIMARY KEY, json, crc);
CREATE UNIQUE INDEX matches_by_uid ON matches (uid);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {STORED_FORMAT};
"""
_PRIMARY = 0xFF  # the bits of an extended result code that give its kind
_DAMAGE = (
    *(sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR),
    *(sqlite3.SQLITE_TOOBIG, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_AUTH),
)


class NotSaved(BadInput):
    """The store is sound, but can't be used just now. Nothing was changed."""


class DamageError(Exception):
    """The file does not hold what was written to it."""


def empty() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:")
    db.executescript(SCHEMA)
    return db


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """All that is written to the file within is kept, or none."""
    with diagnosed(path), closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT)) as db, db:
        # A rollback journal keeps everything in one file, which can be copied or set aside
        # whole. EXTRA also syncs the journal's removal, which is the moment of the commit.
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA fullfsync = ON")
        db.execute("PRAGMA secure_delete = ON")
        yield db


def copy(db: sqlite3.Connection, target: Path) -> None:
    """Replace the target, all or nothing, with a file that only this user can read."""
    draft = target.with_name(f"{target.name}.part")
    with diagnosed(target):
        target.parent.mkdir(0o700, parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        try:
            draft.touch(0o600)
            db.commit()
            db.execute("BEGIN")  # with the lock held: `backup` would wait for it without end
            db.execute("PRAGMA schema_version")
            with transaction(draft) as new:
                new.execute("PRAGMA journal_mode = OFF")
                db.backup(new)
            # A journal left behind would be played back into whichever file next had the name.
            Path(f"{target}-journal").unlink(missing_ok=True)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def checksum(row: Iterable[object]) -> int:
    return zlib.crc32("\n".join(map(str, row)).encode())


def put(db: sqlite3.Connection, table: str, *row: object) -> None:
    db.execute(f"REPLACE INTO {table} VALUES ({'?, ' * len(row)}?)", (*row, checksum(row)))


def rows(db: sqlite3.Connection, source: str, *values: object) -> Iterator[list[Any]]:
    """Of a table, with any clauses. Raises DamageError for a row that is not as it was put."""
    for *row, crc in db.execute(f"SELECT * FROM {source}", values).fetchall():
        if crc != checksum(row):
            raise DamageError(f"A row of {source} has changed")
        yield row


@contextmanager
def diagnosed(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into DamageError, or into words that give a way forward."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.InterfaceError):
        raise  # a mistake in the program says nothing against the file
    except OSError as error:
        raise NotSaved(_not_saved(path, sqlite3.SQLITE_CANTOPEN)) from error
    except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
        # An error with no code is Python's own, for text that is not UTF-8 or a length past belief.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & _PRIMARY
        if code in _DAMAGE:
            raise DamageError(str(error)) from error
        raise NotSaved(_not_saved(path, code)) from error


def _not_saved(path: Path, code: int) -> Message:
    match code:
        case sqlite3.SQLITE_FULL:
            return Message(
                "not-saved", "That was not saved. The disk is full. Free some space and try again."
            )
        case sqlite3.SQLITE_IOERR:
            return Message(
                "not-saved",
                "That was not saved. The disk is full or failing. Free some space and try again.",
            )
        case sqlite3.SQLITE_BUSY:
            return Message(
                "not-saved",
                "That was not saved. Another program is using {path}. Close it and try again.",
                path=path,
            )
    # SQLite gives one code for a journal that it has no room for and one that it may not make.
    return Message(
        "not-saved",
        "That was not saved. {path} can't be written. "
        "Free some space, make it writable, or use another --data-dir.",
        path=path,
    )
