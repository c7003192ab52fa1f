"""Deleting a match from every file that has it, with the names of those who played only in it."""

import json
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection

from companion.folder import RECORDINGS
from companion.history.summary import Summary
from companion.storage import matches
from companion.storage.codec import decode
from companion.storage.contents import Contents
from companion.storage.database import DamageError, copy, diagnosed, put, rows, transaction
from companion.storage.snapshots import Snapshots
from engine.game.players import name_key

_NAMELESS_NOTES = ("seasons",)  # whose text may be spelt like a name, but is none


def erase(db: Connection, match: Summary) -> None:
    """In any sound file of today's format, under whichever names it has there."""
    names = set(match.named)
    for stored in matches.summaries(db, "WHERE uid = ?", match.uid):
        names |= set(stored.named)
        db.execute("DELETE FROM matches WHERE id = ?", (stored.id,))
        db.execute("DELETE FROM events WHERE match = ?", (stored.id,))
    staying = {name_key(name) for other in matches.summaries(db) for name in other.named}
    gone = [name for name in names if name_key(name) not in staying]
    for name, text in rows(db, "notes"):
        if name in _NAMELESS_NOTES or not any(json.dumps(player) in text for player in gone):
            continue
        db.execute("DELETE FROM notes WHERE name = ?", (name,))
        if name == "preferences":
            kept = {
                key: [each for each in value if each not in gone]
                if isinstance(value, list)
                else value
                for key, value in json.loads(text).items()
            }
            put(db, "notes", name, json.dumps(kept))


def erase_copies(games: Path, match: Summary) -> None:
    """From the snapshots, the files that were set aside and the recordings."""
    snapshots = Snapshots(games)
    for path in filter(Path.exists, (snapshots.latest, *(each.path for each in snapshots.dated()))):
        try:
            with transaction(path) as db:
                erase(db, match)
        except DamageError:
            _rewrite(path, match)
    with diagnosed(games.parent):
        for reason in ("damaged", "replaced"):
            for path in games.parent.glob(f"{games.stem}-{reason}-*{games.suffix}"):
                _rewrite(path, match)
        for path in [
            *_recordings(games.parent / RECORDINGS, match),
            *snapshots.folder.glob("*.part"),
        ]:
            path.unlink(missing_ok=True)


def _rewrite(path: Path, match: Summary) -> None:
    """A file that can't be edited is replaced, if it has to be, by all else that can be read."""
    traces = [matches.sortable(match.started), *match.named, *map(json.dumps, match.named)]
    with diagnosed(path):
        content = path.read_bytes()
    if any(trace.encode() in content for trace in traces):
        with closing(Contents.read(path).rebuilt()) as db:
            db.execute("PRAGMA secure_delete = ON")
            # Damage may have cost it its id.
            began = matches.summaries(db, "WHERE started = ?", matches.sortable(match.started))
            for each in (*began, match):
                erase(db, each)
            copy(db, path)


def _recordings(folder: Path, match: Summary) -> list[Path]:
    """Those made before matches had ids are known by the export in the record beside them."""
    found = list(folder.glob(f"{match.uid}-*"))
    for record in folder.glob("????-??-??-*.json"):
        with suppress(ValueError, LookupError, TypeError):
            first = json.loads(record.read_bytes())["match"]["events"][0]
            if decode(first).at == match.started:
                found += [*folder.glob(f"{record.stem}.avi"), record]
    return found
