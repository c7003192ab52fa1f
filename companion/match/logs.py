"""A match's rows in the database: its log, each entry with a checksum, and its summary."""

import json
import zlib
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from sqlite3 import Connection

from companion.match.codec import Entry, decode, encode
from companion.match.database import DamageError
from engine.game import Game, standings


def entries(db: Connection, match: int) -> Iterator[Entry]:
    for text in _checked(db, match):
        try:
            yield decode(json.loads(text))
        except ValueError as error:
            raise DamageError(str(error)) from error


def check(db: Connection, match: int) -> None:
    if not list(_checked(db, match)):
        raise DamageError(f"Match {match} has no events")


def _checked(db: Connection, match: int) -> Iterator[bytes]:
    ask = "SELECT number, CAST(json AS BLOB), crc FROM events WHERE match = ? ORDER BY number"
    for expected, (number, text, crc) in enumerate(db.execute(ask, (match,))):
        if number != expected or zlib.crc32(text or b"") != crc:
            raise DamageError(f"Event {expected} of match {match} is not as it was written")
        yield text


def write(db: Connection, match: int | None, log: Sequence[Entry], game: Game) -> int:
    """The whole match, in place of the one with that number, or under a new number."""
    if match is not None:
        erase(db, match)
    match = summarise(db, match, log[0].at, game)
    for number, entry in enumerate(log):
        insert(db, match, number, entry)
    return match


def erase(db: Connection, match: int) -> None:
    db.execute("DELETE FROM matches WHERE id = ?", (match,))
    db.execute("DELETE FROM events WHERE match = ?", (match,))
    db.execute("DELETE FROM standings WHERE match = ?", (match,))


def insert(db: Connection, match: int, number: int, entry: Entry) -> None:
    text = json.dumps(encode(entry), separators=(",", ":"))
    row = match, number, text, zlib.crc32(text.encode())
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)


def summarise(db: Connection, match: int | None, started: datetime, game: Game) -> int:
    summary = match, sortable(started), game.rules.name, len(game.results), game.is_ended
    match = db.execute("REPLACE INTO matches VALUES (?, ?, ?, ?, ?)", summary).lastrowid
    assert match is not None
    db.execute("DELETE FROM standings WHERE match = ?", (match,))
    for each in standings(game):
        rounds = sum(points is not None for points in each.rounds)
        row = match, each.player, each.place, each.wins, each.points, rounds
        db.execute("INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?)", row)
    return match


def sortable(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")
