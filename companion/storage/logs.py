"""A match's rows in the database: its log, each entry with a checksum, and its summary."""

import json
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from sqlite3 import Connection

from companion.storage.codec import FORMAT, Entry, decode, encode, format_of
from companion.storage.database import DamageError
from engine.game import Game, standings

LENGTH_NOTE = "length of "  # and a match's number; the first release keeps and checks these
EVENTS = "SELECT match, number, CAST(json AS BLOB), crc FROM events"


def read(db: Connection, match: int) -> list[bytes]:
    """Each entry as it was written. Raises DamageError if any has changed."""
    texts: list[bytes] = []
    for _, number, text, crc in db.execute(f"{EVENTS} WHERE match = ? ORDER BY number", (match,)):
        if number != len(texts) or not is_intact(text, crc):
            raise DamageError(f"Event {len(texts)} of match {match} is not as it was written")
        texts.append(text)
    return texts


def holds(db: Connection, match: int, log: Sequence[Entry]) -> bool:
    """Whether the stored log is this one, going by its length and its two ends."""
    ask = "SELECT number, json FROM events WHERE match = ? ORDER BY number {} LIMIT 1"
    ends = [db.execute(ask.format(way), (match,)).fetchone() for way in ("ASC", "DESC")]
    return ends == [(0, _text(log[0])), (len(log) - 1, _text(log[-1]))]


def is_intact(text: bytes | None, crc: object) -> bool:
    return text is not None and zlib.crc32(text) == crc


def entry_in(text: bytes) -> Entry:
    return decode(json.loads(text))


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
    db.execute("DELETE FROM notes WHERE name = ?", (f"{LENGTH_NOTE}{match}",))


def insert(db: Connection, match: int, number: int, entry: Entry) -> None:
    text = _text(entry)
    row = match, number, text, zlib.crc32(text.encode())
    db.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)
    needed = format_of([entry])
    if needed > FORMAT and needed > db.execute("PRAGMA user_version").fetchone()[0]:
        db.execute(f"PRAGMA user_version = {needed}")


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


def _text(entry: Entry) -> str:
    return json.dumps(encode(entry), separators=(",", ":"))
