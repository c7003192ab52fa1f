"""Reading logs back, from a sound file or from what is left of a damaged one."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.match.codec import Entry, decode
from companion.match.database import DamageError
from engine.errors import BadInput
from engine.game import Game, apply, fold


def entries(db: sqlite3.Connection, match: int) -> Iterator[Entry]:
    ask = "SELECT number, CAST(json AS BLOB), crc FROM events WHERE match = ? ORDER BY number"
    for expected, (number, text, crc) in enumerate(db.execute(ask, (match,))):
        if number != expected or zlib.crc32(text or b"") != crc:
            raise DamageError(f"Event {expected} of match {match} is not as it was written")
        try:
            yield decode(json.loads(text))
        except ValueError as error:
            raise DamageError(str(error)) from error


def read_only(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)
    with suppress(sqlite3.Error):
        db.execute("PRAGMA writable_schema = ON")  # lets SQLite read a file that is cut short
    return db


def readable(db: sqlite3.Connection, what: str) -> Iterator[Any]:
    with suppress(sqlite3.Error, UnicodeError):
        yield from db.execute(f"SELECT {what}")


def rescue(db: sqlite3.Connection) -> Iterator[tuple[int, list[Entry], Game]]:
    """Each match, as far as its log can be read."""
    sources = ("id FROM matches", "DISTINCT match FROM events", "DISTINCT match FROM standings")
    found = {row[0] for source in sources for row in readable(db, source) if type(row[0]) is int}
    for match in sorted(found):
        log: list[Entry] = []
        game = None
        with suppress(sqlite3.Error, UnicodeError, DamageError, BadInput):
            for entry in entries(db, match):
                game = apply(game, entry.event) if game else fold([entry.event])
                log.append(entry)
        if game:
            yield match, log, game
