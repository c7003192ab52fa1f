"""Finding damage in the file of games, and putting a sound file in a damaged one's place."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from companion.folder import damaged_name
from companion.storage import logs
from companion.storage.codec import Entry
from companion.storage.database import SCHEMA, DamageError, diagnosed, transaction
from engine.errors import BadInput
from engine.game import Game, apply

PAGE_COUNT = slice(28, 32)  # where it stands in SQLite's header

Events = dict[tuple[int, int], bytes]  # by match and number


def examine(path: Path) -> int:
    """Read all of the file, and say how many matches it holds. Raises DamageError."""
    with transaction(path) as db, closing(_empty()) as summarised:
        if (found := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise DamageError(found)
        matches = db.execute("SELECT DISTINCT match FROM events").fetchall()
        for (match,) in matches:
            if loaded := logs.replayed(db, match):
                logs.summarise(summarised, match, loaded[0][0].at, loaded[1])
        for table in ("matches", "standings"):
            stored, due = (set(each.execute(f"SELECT * FROM {table}")) for each in (db, summarised))
            if stored != due:
                raise DamageError(f"The table {table} does not follow from the logs")
        return len(matches)


def rescue(path: Path) -> str:
    """Copy all that can be read to a new file, set the old one aside, and say so.

    The old file stays in place until the copy is whole, so a full disk or a kill costs nothing.
    """
    draft, rescued = _draft(path), 0
    with diagnosed(path):
        for leftover in (draft, _journal(draft)):
            leftover.unlink(missing_ok=True)
        events: Events = {}
        notes: list[Any] = []
        for old in _views(path.read_bytes()):
            events |= _intact_events(old)
            kept = "SELECT name, json FROM notes WHERE name NOT LIKE ?"
            notes += _readable(old, kept, f"{logs.LENGTH_NOTE}%")
        with transaction(draft) as new:
            for match, log, game in _readable_matches(events):
                logs.write(new, match, log, game)
                rescued += 1
            new.executemany("INSERT OR IGNORE INTO notes VALUES (?, ?)", notes)
        _move(path, aside := damaged_name(path))
    finish_rescue(path)
    return (
        f"The file of saved games was damaged, and has been set aside as {aside.name} in "
        f"{aside.parent}. Matches rescued, in whole or in part: {rescued}."
    )


def finish_rescue(path: Path) -> None:
    """Its last step, which is left to the next start if the app is killed just before it."""
    with diagnosed(path):
        if _draft(path).exists() and not path.exists():
            _move(_draft(path), path)


def _draft(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-rescued")


def _journal(path: Path) -> Path:
    return Path(f"{path}-journal")


def _move(path: Path, to: Path) -> None:
    """A journal left behind would be played back into whichever file next had the name."""
    if _journal(path).exists():
        _journal(path).replace(_journal(to))
    path.rename(to)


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


def _readable(db: sqlite3.Connection, statement: str, *values: object) -> Iterator[Any]:
    with suppress(sqlite3.Error, UnicodeError):
        yield from db.execute(statement, values)


def _intact_events(db: sqlite3.Connection) -> Events:
    """A query stops at a damaged page, so they are sought from all sides."""
    queries = [_readable(db, f"{logs.EVENTS} ORDER BY rowid {way}") for way in ("ASC", "DESC")]
    for (match,) in _readable(db, "SELECT id FROM matches"):
        queries.append(_readable(db, f"{logs.EVENTS} WHERE match = ? ORDER BY number", match))
    return {
        (match, number): text
        for match, number, text, crc in chain(*queries)
        if type(match) is int and logs.is_intact(text, crc)
    }


def _readable_matches(events: Events) -> Iterator[tuple[int, list[Entry], Game]]:
    """Each match, as far as its log can be read."""
    for match in sorted({match for match, _ in events}):
        log: list[Entry] = []
        game = None
        with suppress(DamageError, BadInput):
            while text := events.get((match, len(log))):
                entry = logs.entry_in(text)
                game = apply(game, entry.event)
                log.append(entry)
        if game:
            yield match, log, game
