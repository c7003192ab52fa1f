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


def leaving_with(db: Connection, match: Summary) -> list[str]:
    """Its players who are in no other match, under whichever names they have in this file."""
    everything = list(matches.summaries(db))
    staying = {
        name_key(name) for each in everything if each.uid != match.uid for name in each.named
    }
    own = (name for each in (match, *everything) if each.uid == match.uid for name in each.named)
    return [name for name in own if name_key(name) not in staying]


def erase(db: Connection, match: Summary) -> None:
    """From any sound file of today's format."""
    gone = leaving_with(db, match)
    db.execute(
        "DELETE FROM events WHERE match IN (SELECT id FROM matches WHERE uid = ?)", (match.uid,)
    )
    db.execute("DELETE FROM matches WHERE uid = ?", (match.uid,))
    for name, text in rows(db, "notes"):
        if name in _NAMELESS_NOTES or not any(json.dumps(player) in text for player in gone):
            continue
        db.execute("DELETE FROM notes WHERE name = ?", (name,))
        if name == "preferences":
            kept = {key: _without(value, gone) for key, value in json.loads(text).items()}
            put(db, "notes", name, json.dumps(kept))


def _without(preference: object, names: list[str]) -> object:
    """Players are named in a preference as a list, or as the keys of a mapping."""
    if isinstance(preference, dict):
        return {name: value for name, value in preference.items() if name not in names}
    if isinstance(preference, list):
        return [each for each in preference if each not in names]
    return preference


def erase_copies(games: Path, match: Summary, gone: list[str]) -> None:
    """From the snapshots, the files that were set aside and the recordings."""
    snapshots = Snapshots(games)
    for path in filter(Path.exists, (snapshots.latest, *(each.path for each in snapshots.dated()))):
        try:
            with transaction(path) as db:
                erase(db, match)
        except DamageError:
            _rewrite(path, match, gone)
    with diagnosed(games.parent):
        for reason in ("damaged", "replaced"):
            for path in games.parent.glob(f"{games.stem}-{reason}-*{games.suffix}"):
                _rewrite(path, match, gone)
        drafts = snapshots.folder.glob("*.part")  # left by a kill
        for path in (*_recordings(games.parent / RECORDINGS, match), *drafts):
            path.unlink(missing_ok=True)


def _rewrite(path: Path, match: Summary, gone: list[str]) -> None:
    """A file that can't be edited is replaced, if it has to be, by all else that can be read."""
    traces = [matches.sortable(match.started), *gone, *map(json.dumps, gone)]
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
