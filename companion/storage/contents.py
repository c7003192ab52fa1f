"""All that can be read in a file of games, of any format and however damaged."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count, takewhile
from pathlib import Path
from typing import Any, Self

from companion.storage import matches
from companion.storage.codec import STORED_FORMAT, Entry
from companion.storage.database import (
    APPLICATION_ID,
    BUSY_TIMEOUT,
    DamageError,
    checksum,
    diagnosed,
    empty,
    put,
)
from companion.storage.matches import Match, entry_in
from engine.errors import BadInput
from engine.game import apply
from engine.game.players import with_name_changed
from engine.messages import Message

_LATER_FORMATS = range(STORED_FORMAT + 1, 1000)  # any other number is damage
_OLD_NOTES = ("length of ", "renamed")  # how the names begin that only formats 1 and 2 have
_WRITE_VERSION = 18  # the header's byte; above 2 SQLite reports no damage, but refuses to write
_PAGE_COUNT = slice(28, 32)


@dataclass
class Contents:
    events: dict[tuple[int, int], str] = field(default_factory=dict)  # by match and place
    uids: dict[int, str] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    highest: int = 0  # the number of any match that it has ever held
    is_sound: bool = False
    is_old: bool = False

    @classmethod
    def read(cls, source: Path | bytes) -> Self:
        """A file that is missing holds nothing. One from a newer release is refused."""
        found = cls()
        path = source if isinstance(source, Path) else Path()
        if not path.exists():
            return found
        with suppress(DamageError), diagnosed(path), closing(_opened(source)) as db:
            found._take_from(db, path)
            found._examine(db, path)
        with diagnosed(path):
            content = source.read_bytes() if isinstance(source, Path) else source
        found.is_sound = found.is_sound and content[_WRITE_VERSION] <= 2
        if not found.is_sound:
            with suppress(DamageError), diagnosed(path), closing(_with_new_page_1(content)) as db:
                found._take_from(db, path)
        return found

    def _take_from(self, db: sqlite3.Connection, path: Path) -> None:
        db.execute("PRAGMA writable_schema = ON")  # to read a file that is cut short
        disputed = set()
        for match, place, text, crc in _readable(db, "events", 4, path):
            # Formats 1 and 2 sum only the text, so a changed bit can move it to another's place.
            is_intact = crc in (checksum((match, place, text)), zlib.crc32(str(text).encode()))
            is_placed = type(match) is type(place) is int and match > 0
            if is_intact and is_placed and self.events.setdefault((match, place), text) != text:
                disputed.add((match, place))
        for key in disputed:
            del self.events[key]
        for *row, crc in _readable(db, "matches", 5, path):
            if crc == checksum(row):
                self.uids[row[0]] = row[1]
        for name, text, crc in _readable(db, "notes", 3, path):
            if isinstance(name, str) and crc in (None, checksum((name, text))):
                with suppress(ValueError, TypeError, RecursionError):
                    self.notes[name] = json.loads(text)

    def _examine(self, db: sqlite3.Connection, path: Path) -> None:
        def ask(question: str) -> Any:
            return db.execute(question).fetchone()[0]

        with closing(empty()) as model:
            tables = "SELECT sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY name"
            is_current = db.execute(tables).fetchall() == model.execute(tables).fetchall()
        version, own = ask("PRAGMA user_version"), (STORED_FORMAT,) if is_current else (1, 2)
        if ask("PRAGMA application_id") != APPLICATION_ID:
            return
        # A number one bit away from the format that the tables have is damage too.
        if version in _LATER_FORMATS and all((version ^ each).bit_count() > 1 for each in own):
            raise _newer(path, version)
        self.is_old, self.highest = not is_current, matches.highest_number(db)
        numbers = {number for (number,) in db.execute("SELECT id FROM matches")}
        self.is_sound = (
            version in own
            and ask("PRAGMA integrity_check(1)") == "ok"
            and ask("SELECT count(*) FROM events") == sum(len(self._texts(n)) for n in numbers)
            and ask("SELECT count(*) FROM notes") == len(self.notes)
            and numbers == set(self._numbers)
            and (self.is_old or numbers == set(self.uids))
        )

    @property
    def _numbers(self) -> list[int]:
        return sorted(match for match, place in self.events if place == 0)

    def _texts(self, match: int) -> list[str]:
        """Up to the first that is missing."""
        return list(takewhile(bool, (self.events.get((match, place), "") for place in count())))

    def lacks_some_of(self, other: Self) -> bool:
        numbers = {uid: number for number, uid in self.uids.items()}
        for (match, place), text in other.events.items():
            own = self.events.get((numbers.get(other.uids.get(match, ""), 0), place))
            is_lacked = own != text and (not own or entry_in(own) != entry_in(text))
            if is_lacked and match in other.uids:
                return True
        return False

    def fill_from(self, earlier: Self) -> bool:
        """Take what is missing from an earlier copy of the same file, if that is what it is."""
        if any(self.events.get(key, text) != text for key, text in earlier.events.items()):
            return False
        self.events, self.uids = earlier.events | self.events, earlier.uids | self.uids
        # Format 2's notes have no checksum, so its backup's are the ones to believe.
        self.notes = self.notes | earlier.notes if earlier.is_old else earlier.notes | self.notes
        self.highest = max(self.highest, earlier.highest)
        return True

    def replayed(self) -> dict[int, Match]:
        """Each match as far as it can be followed. One that stops short makes the file unsound."""
        found = {}
        for number in self._numbers:
            log: list[Entry] = []
            game, texts = None, self._texts(number)
            with suppress(ValueError, TypeError, RecursionError):
                for entry in map(entry_in, texts):
                    game = apply(game, entry.event)
                    log.append(entry)
            self.is_sound &= len(log) == len(texts)
            if game:
                found[number] = Match(log, game, self.uids.get(number) or self._uid(number, log))
        return found

    def _uid(self, number: int, log: list[Entry]) -> str:
        """From the names with which the match began: format 2 noted each [match, old, new]."""
        start = log[0]
        with suppress(ValueError, TypeError):
            for match, old, new in reversed(self.notes.get("renamed", [])):
                if match == number:
                    start = Entry(start.at, with_name_changed(start.event, new, old))
        return matches.derived_uid([start])

    def rebuilt(self) -> sqlite3.Connection:
        """A sound database of today's format, in memory."""
        db = empty()
        db.execute("INSERT INTO sqlite_sequence VALUES ('matches', ?)", (self.highest,))
        for number, match in self.replayed().items():
            matches.insert(db, match, number)
        for name, note in self.notes.items():
            if not name.startswith(_OLD_NOTES):
                put(db, "notes", name, json.dumps(note))
        return db


def _opened(source: Path | bytes) -> sqlite3.Connection:
    db = sqlite3.connect(source if isinstance(source, Path) else ":memory:", timeout=BUSY_TIMEOUT)
    if isinstance(source, bytes) and source:
        db.deserialize(source)
    db.text_factory = lambda text: text.decode(errors="replace")
    # The last argument names a view. No format has one, and one could be made to run for ever.
    db.set_authorizer(lambda *asked: sqlite3.SQLITE_DENY if asked[-1] else sqlite3.SQLITE_OK)
    return db


def _with_new_page_1(content: bytes) -> sqlite3.Connection:
    """That page says where the tables lie. Format 1 has no backup to fall back on if it is lost."""
    with closing(empty()) as db:
        page = bytearray(db.serialize()[: db.execute("PRAGMA page_size").fetchone()[0]])
    page[_PAGE_COUNT] = bytes(4)  # so that SQLite goes by the file's length
    return _opened(bytes(page) + content[len(page) :])


def _readable(db: sqlite3.Connection, table: str, width: int, path: Path) -> Iterator[Any]:
    """Never through an index, and if a damaged page stops the query, from the other end too."""
    for way in ("ASC", "DESC"):
        with suppress(DamageError), diagnosed(path):
            for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid {way}"):
                yield (*row, *[None] * width)[:width]
            return


def _newer(path: Path, version: int) -> BadInput:
    if not path.name:  # it was handed in as bytes
        return BadInput(Message("newer-games", "That file is from a newer Tilesight."))
    return BadInput(
        Message(
            "newer-store",
            "{path} was saved by a newer Tilesight (format {version}; this one reads {newest}) "
            "and has been left untouched. Upgrade, or choose another folder with --data-dir.",
            path=path,
            version=version,
            newest=STORED_FORMAT,
        )
    )
