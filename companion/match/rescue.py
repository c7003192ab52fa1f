"""Finding damage in the file of games, and putting a sound file in a damaged one's place."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from companion.folder import damaged_name
from companion.match import logs
from companion.match.codec import Entry
from companion.match.database import DamageError, connect, diagnosed
from engine.errors import BadInput
from engine.game import Game, apply


def examine(path: Path) -> int:
    """Read all of the file, and say how many matches it holds. Raises DamageError."""
    with closing(connect(path)) as db, diagnosed(path):
        if (found := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise DamageError(found)
        matches = db.execute("SELECT id FROM matches").fetchall()
        for (match,) in matches:
            logs.read(db, match)
        return len(matches)


def rescue(path: Path) -> str:
    """Copy all that can be read to a new file, set the old one aside, and say so.

    The old file stays in place until the copy is whole, so a full disk or a kill costs nothing.
    """
    draft, rescued = _draft(path), 0
    with diagnosed(path):
        for leftover in (draft, _journal(draft)):
            leftover.unlink(missing_ok=True)
        with closing(connect(draft)) as new, new, closing(_read_only(path)) as old:
            for match, log, game in _readable_matches(old):
                logs.write(new, match, log, game)
                rescued += 1
            notes = _readable(
                old, "SELECT * FROM notes WHERE name NOT LIKE ?", f"{logs.LENGTH_NOTE}%"
            )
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


def _read_only(path: Path) -> sqlite3.Connection:
    # With an empty authority, which SQLite insists on even for a file on another computer.
    address = quote(path.absolute().as_posix())
    db = sqlite3.connect(f"file:///{address.removeprefix('/')}?immutable=1", uri=True)
    with suppress(sqlite3.Error):
        db.execute("PRAGMA writable_schema = ON")  # lets SQLite read a file that is cut short
    return db


def _readable(db: sqlite3.Connection, statement: str, *values: object) -> Iterator[Any]:
    with suppress(sqlite3.Error, UnicodeError):
        yield from db.execute(statement, values)


def _intact_events(db: sqlite3.Connection) -> dict[tuple[int, int], bytes]:
    """By match and number. A query stops at a damaged page, so they are sought from all sides."""
    queries = [_readable(db, f"{logs.EVENTS} ORDER BY rowid {way}") for way in ("ASC", "DESC")]
    for (match,) in _readable(db, "SELECT id FROM matches"):
        queries.append(_readable(db, f"{logs.EVENTS} WHERE match = ? ORDER BY number", match))
    return {
        (match, number): text
        for match, number, text, crc in chain(*queries)
        if type(match) is int and logs.is_intact(text, crc)
    }


def _readable_matches(db: sqlite3.Connection) -> Iterator[tuple[int, list[Entry], Game]]:
    """Each match, as far as its log can be read."""
    events = _intact_events(db)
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
