"""The SQLite file: opening it, and telling damage from other trouble."""

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from companion.storage.codec import FORMAT
from engine.errors import BadInput

APPLICATION_ID = 0x54696C65  # "Tile"

_MAGIC = b"SQLite format 3\0"
_HEADER = struct.Struct(">16s44xI4xI")  # the magic, user_version and application_id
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


class NotSaved(BadInput):
    """The store is sound, but can't be used just now. Nothing was changed."""


class DamageError(Exception):
    """The file does not hold what was written to it."""


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """The file, made if need be. All that is written to it within is kept, or none."""
    with diagnosed(path):
        _check_header(path)
        with closing(sqlite3.connect(path, timeout=1)) as db, db:
            # A rollback journal keeps everything in one file, which can be copied or set aside
            # whole. EXTRA also syncs the journal's removal, which is the moment of the commit.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")
            if db.execute("PRAGMA user_version").fetchone() == (0,):
                db.executescript(SCHEMA)
            yield db


@contextmanager
def diagnosed(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into DamageError, or into words that give a way forward."""
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.InterfaceError):
        raise  # a mistake in the program says nothing against the file
    except OSError as error:
        raise _not_saved(path, sqlite3.SQLITE_CANTOPEN) from error
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # An error with no code is Python's own, for stored text that is not UTF-8.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & _PRIMARY
        if code in _DAMAGE:
            raise DamageError(str(error)) from error
        raise _not_saved(path, code) from error


def _not_saved(path: Path, code: int) -> NotSaved:
    advice = {
        sqlite3.SQLITE_FULL: "The disk is full. Free some space and try again",
        sqlite3.SQLITE_IOERR: "The disk is full or failing. Free some space and try again",
        sqlite3.SQLITE_BUSY: f"Another program is using {path}. Close it and try again",
        sqlite3.SQLITE_CONSTRAINT: "Another copy of Tilesight changed this match. Restart",
    }
    # SQLite gives one code for a journal that it has no room for and one that it may not make.
    usual = f"{path} can't be written. Free some space, make it writable, or use another --data-dir"
    return NotSaved(f"That was not saved. {advice.get(code, usual)}.")


def _check_header(path: Path) -> None:
    """Read by hand, because SQLite may write to a file just by opening it."""
    try:
        with path.open("rb") as file:
            header = file.read(_HEADER.size)
    except FileNotFoundError:
        return
    if not header:
        return
    magic, version, application = _HEADER.unpack(header.ljust(_HEADER.size))
    if (magic, application) != (_MAGIC, APPLICATION_ID) or not version:
        raise DamageError("It is not Tilesight's file")
    if version > FORMAT:
        raise BadInput(
            f"{path} was saved by a newer Tilesight (format {version}; this one reads {FORMAT}) "
            "and has been left untouched. Upgrade, or choose another folder with --data-dir."
        )
