"""The SQLite file and its backup: opening them, and telling damage from other trouble.

The backup is a second file to which every change is made too. Every question is put to both, so
damage to either shows as two answers, before one of them is believed.
"""

import sqlite3
import struct
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from companion.storage.codec import FORMAT, NEWEST_FORMAT
from engine.errors import BadInput
from engine.messages import Message

APPLICATION_ID = 0x54696C65  # "Tile"
BUSY_TIMEOUT = 1.0  # seconds to wait for another program's lock; the event loop waits too

_MAGIC = b"SQLite format 3\0"
# The magic, the kind of journal, the count of changes, user_version and application_id.
_HEADER = struct.Struct(">16s2xB5xI32xI4xI")
_JOURNALS = (1, 2)  # with any other, SQLite would only refuse to write
SCHEMA = f"""
BEGIN;
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    rules TEXT NOT NULL,
    rounds INTEGER NOT NULL,
    ended INTEGER NOT NULL
);
CREATE INDEX matches_by_start ON matches (started, id);
CREATE TABLE events (
    match INTEGER NOT NULL,
    number INTEGER NOT NULL,
    json TEXT NOT NULL,
    crc INTEGER NOT NULL,
    PRIMARY KEY (match, number)
);
CREATE TABLE standings (
    match INTEGER NOT NULL,
    player TEXT NOT NULL,
    place INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    points INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    PRIMARY KEY (match, player)
);
CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_PRIMARY = 0xFF  # the bits of an extended result code that give its kind
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)

Returned = TypeVar("Returned")


class NotSaved(BadInput):
    """The store is sound, but can't be used just now. Nothing was changed."""


class DamageError(Exception):
    """The file does not hold what was written to it."""


def backup_of(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-backup")


def on_both(path: Path, work: Callable[[sqlite3.Connection], Returned]) -> Returned:
    """Do the work on the file and on its backup, which must agree before and after."""
    backup = backup_of(path)
    if changes_made(path) != changes_made(backup):
        raise DamageError("One of the file and its backup is older")
    with transaction(backup, is_durable=False) as spare:
        expected = work(spare)
        with transaction(path) as db:
            if work(db) != expected:
                raise DamageError("The file and its backup disagree")
        # The change is made. A backup that fails to follow is seen to be older, and made anew.
        with suppress(sqlite3.Error):
            spare.commit()
        spare.rollback()
    return expected


@contextmanager
def transaction(path: Path, *, is_durable: bool = True) -> Iterator[sqlite3.Connection]:
    """All that is written to the file within is kept, or none."""
    changes_made(path)
    with diagnosed(path), closing(sqlite3.connect(path, timeout=BUSY_TIMEOUT)) as db, db:
        # A rollback journal keeps everything in one file, which can be copied or set aside
        # whole. EXTRA also syncs the journal's removal, which is the moment of the commit.
        db.execute(f"PRAGMA synchronous = {'EXTRA' if is_durable else 'OFF'}")
        db.execute("PRAGMA fullfsync = ON")
        yield db


def changes_made(path: Path) -> int:
    """SQLite's count of the file's commits. Refuses a file that this release can't use.

    The header is read by hand, because SQLite may write to a file just by opening it.
    """
    with diagnosed(path):
        try:
            with path.open("rb") as file:
                header = file.read(_HEADER.size)
        except FileNotFoundError:
            raise DamageError("It is gone") from None
    magic, journal, changes, version, application = _HEADER.unpack(header.ljust(_HEADER.size))
    if (magic, application) != (_MAGIC, APPLICATION_ID) or journal not in _JOURNALS or not version:
        raise DamageError("It is not Tilesight's file")
    if version > NEWEST_FORMAT:
        raise BadInput(
            Message(
                "newer-store",
                "{path} was saved by a newer Tilesight (format {version}; this one reads {newest}) "
                "and has been left untouched. Upgrade, or choose another folder with --data-dir.",
                path=path,
                version=version,
                newest=NEWEST_FORMAT,
            )
        )
    return int(changes)


@contextmanager
def diagnosed(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into DamageError, or into words that give a way forward."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.InterfaceError):
        raise  # a mistake in the program says nothing against the file
    except OSError as error:
        raise NotSaved(_not_saved(path, sqlite3.SQLITE_CANTOPEN)) from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # An error with no code is Python's own, for stored text that is not UTF-8.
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
        case sqlite3.SQLITE_CONSTRAINT:
            return Message(
                "not-saved",
                "That was not saved. Another copy of Tilesight changed this match. Restart.",
            )
    # SQLite gives one code for a journal that it has no room for and one that it may not make.
    return Message(
        "not-saved",
        "That was not saved. {path} can't be written. "
        "Free some space, make it writable, or use another --data-dir.",
        path=path,
    )
