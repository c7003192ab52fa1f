"""A match in the database: its log, its summary, and how a copy from elsewhere is recognised."""

import json
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from enum import StrEnum
from hashlib import sha256
from itertools import chain, count
from sqlite3 import Connection
from typing import NamedTuple

from companion.history.summary import Summary
from companion.storage.codec import Entry, decode, encode
from companion.storage.database import DamageError, put, rows
from engine.errors import BadInput
from engine.game import Game, events, fold
from engine.game.players import name_key, with_name_changed

_DERIVED = "x"  # begins the id of a match that was stored before matches had ids
_COPY = "_"  # and a number end the id of a match that is kept in two versions
_SEATING = events.MatchStarted | events.PlayersChanged


class Match(NamedTuple):
    log: list[Entry]
    game: Game
    uid: str


class Keep(StrEnum):
    """What to do with a file that tells another story of a stored match."""

    FILE = "file"
    BOTH = "both"


class Outcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    SAME = "same"
    OLDER = "older"  # the stored match goes on from where the given one stops
    DIVERGED = "diverged"  # each has something that the other lacks, so nothing was changed


class Added(NamedTuple):
    id: int
    outcome: Outcome


def new_uid() -> str:
    return secrets.token_hex(8)


def derived_uid(log: list[Entry]) -> str:
    """From when the match began and with whom, so that every device derives the same."""
    known_by = "\n".join((sortable(log[0].at), *_first_players(log)))
    return _DERIVED + sha256(known_by.encode()).hexdigest()[:15]


def sortable(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def entry_in(text: str) -> Entry:
    return decode(json.loads(text))


def read(db: Connection, number: int) -> Match | None:
    for _, uid, _, _ in rows(db, "matches WHERE id = ?", number):
        found = list(rows(db, "events WHERE match = ? ORDER BY number", number))
        if not found or found[-1][1] != len(found) - 1:
            raise DamageError(f"Match {number} lacks events")
        log = [entry_in(text) for _, _, text in found]
        return Match(log, fold(entry.event for entry in log), uid)
    return None


def holds(db: Connection, number: int, match: Match) -> bool:
    """Whether the stored match is this one, going by its id and its last event."""
    uids = [uid for _, uid, _, _ in rows(db, "matches WHERE id = ?", number)]
    last = rows(db, "events WHERE match = ? ORDER BY number DESC LIMIT 1", number)
    ends = [(place + 1, entry_in(text)) for _, place, text in last]
    return (uids, ends) == ([match.uid], [(len(match.log), match.log[-1])])


def summaries(db: Connection, clauses: str = "", *values: object) -> Iterator[Summary]:
    return (Summary.model_validate_json(row[-1]) for row in rows(db, f"matches {clauses}", *values))


def write(db: Connection, number: int, match: Match, start: int = 0) -> None:
    """The events from `start` on, in place of any that match has there, and the summary."""
    db.execute("DELETE FROM events WHERE match = ? AND number >= ?", (number, start))
    write_events(db, number, match, start)
    summary = Summary.of(number, *match).model_dump_json()
    put(db, "matches", number, match.uid, sortable(match.log[0].at), summary)


def write_events(db: Connection, number: int, match: Match, start: int) -> None:
    for place, entry in enumerate(match.log[start:], start):
        put(db, "events", number, place, json.dumps(encode(entry), separators=(",", ":")))


def insert(db: Connection, match: Match, number: int = 0) -> int:
    """As another match, under that number or the next."""
    family = match.uid.partition(_COPY)[0]
    uids = chain([match.uid], (f"{family}{_COPY}{copy}" for copy in count(2)))
    uid = next(each for each in uids if not any(rows(db, "matches WHERE uid = ?", each)))
    number = number or highest_number(db) + 1
    write(db, number, match._replace(uid=uid))
    return number


def highest_number(db: Connection) -> int:
    """Of all that the file has ever held."""
    return int(db.execute("SELECT total(seq) FROM sqlite_sequence").fetchone()[0])


def add(db: Connection, given: Match, keep: Keep | None = None) -> Added:
    """Add a match from elsewhere, or bring it up to date. Only `keep` lets anything be lost."""
    diverged = None
    for number, *_ in rows(db, "matches WHERE started = ?", sortable(given.log[0].at)):
        stored = read(db, number)
        if stored is None or not _is_same_match(stored, given):
            continue
        here = _named_as_in(stored, given)._replace(uid=stored.uid)
        if _begins_with(stored.log, here.log):
            return Added(number, Outcome.OLDER if stored.log[len(here.log) :] else Outcome.SAME)
        if _begins_with(here.log, stored.log):
            write(db, number, here)
            return Added(number, Outcome.UPDATED)
        diverged = diverged or (number, here)
    if diverged is None or keep is Keep.BOTH:
        return Added(insert(db, given), Outcome.ADDED)
    if keep is Keep.FILE:
        write(db, *diverged)
    return Added(diverged[0], Outcome.UPDATED if keep else Outcome.DIVERGED)


def renamed(match: Match, names: Mapping[str, str]) -> Match:
    """All at once, by way of names that nobody has, so that two players may swap."""
    steps = [(old, f"\0{index}") for index, old in enumerate(names)]
    steps += [(f"\0{index}", new) for index, new in enumerate(names.values())]
    log = match.log
    for old, new in steps:
        log = [Entry(entry.at, with_name_changed(entry.event, old, new)) for entry in log]
    return Match(log, fold(entry.event for entry in log), match.uid)


def _is_same_match(one: Match, other: Match) -> bool:
    """Of two that began in the same second."""
    if one.uid.partition(_COPY)[0] == other.uid.partition(_COPY)[0]:
        return True
    is_derived = one.uid.startswith(_DERIVED) or other.uid.startswith(_DERIVED)
    return is_derived and _first_players(one.log) == _first_players(other.log)


def _named_as_in(stored: Match, given: Match) -> Match:
    """Two names that sat down in the same place at the same moment are one player, renamed."""
    names: dict[str, str] = {}
    for ours, theirs in zip(stored.log, given.log, strict=False):
        if ours.at != theirs.at:
            break
        if isinstance(ours.event, _SEATING) and isinstance(theirs.event, _SEATING):
            names = dict(zip(theirs.event.players, ours.event.players, strict=False)) | names
    with suppress(BadInput):  # it has a player of the new name too
        given = renamed(given, {old: new for old, new in names.items() if old != new})
    return given


def _start(log: list[Entry]) -> events.MatchStarted:
    """Without the title and summary of its rules, whose wording may differ between releases."""
    start = log[0].event
    assert isinstance(start, events.MatchStarted)
    return replace(start, rules=replace(start.rules, name="-", summary="-"))


def _first_players(log: list[Entry]) -> list[str]:
    return [name_key(name) for name in _start(log).players]


def _begins_with(log: list[Entry], first: list[Entry]) -> bool:
    return _start(log) == _start(first) and log[1 : len(first)] == first[1:]
