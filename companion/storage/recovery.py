"""Taking up a file of games that is new, of an old format, damaged, gone or somebody's own copy."""

from contextlib import closing, suppress
from pathlib import Path

from companion.folder import damaged_name, write_private
from companion.storage import matches
from companion.storage.addresses import Addresses
from companion.storage.contents import Contents
from companion.storage.database import copy, diagnosed
from companion.storage.snapshots import Reason, Snapshots
from engine.messages import Message, joined

OLD_BACKUP = "games-backup.sqlite3"  # format 2 made every change to it too


def take_up(path: Path) -> str:
    """Leave a sound file of today's format, and say what the user has to know of that.

    A sound file is never added to from a snapshot. Each step replaces one file whole, so after a
    kill or on a full disk the next start does what is left.
    """
    snapshots, found, notice = Snapshots(path), Contents.read(path), ""
    if found.is_old or not found.is_sound or path.with_name(OLD_BACKUP).exists():
        notice = _rebuild(path, found, snapshots)
        found = Contents.read(path)
    with diagnosed(path):
        if found.lacks_some_of(Contents.read(snapshots.latest)):
            snapshots.latest.replace(snapshots.new_path(Reason.REPLACED))
            replaced = Message(
                "games-replaced",
                "The file of saved games has been replaced by one that lacks some of what you "
                "played. The games as they were are under Snapshots in History, where you can go "
                "back to them or add them to these.",
            )
            notice = joined(notice, replaced)
    with suppress(OSError):
        path.chmod(0o600)
    return notice


def _rebuild(path: Path, found: Contents, snapshots: Snapshots) -> str:
    backup = Contents.read(path.with_name(OLD_BACKUP))
    is_lost, sources = not found.is_sound, []
    if is_lost:
        dailies = (each.path for each in snapshots.dated(Reason.DAILY))
        sources = list(
            filter(Path.exists, (path.with_name(OLD_BACKUP), snapshots.latest, *dailies))
        )
        for earlier in map(Contents.read, sources):
            if found.fill_from(earlier) and earlier.is_sound:
                break
    addresses = Addresses(path.parent)  # format 1 had them in its notes
    for each in (backup, found):
        each.notes = {name: addresses.taken_from(name, note) for name, note in each.notes.items()}
    with closing(found.rebuilt()) as db:
        is_backup_spent = True
        for number, match in backup.replayed().items():
            was_deleted = (
                found.is_sound and number <= found.highest and (number, 0) not in found.events
            )
            is_backup_spent &= not was_deleted
            if not was_deleted:
                matches.add(db, match, matches.Keep.BOTH)
        if not is_backup_spent:  # if the file came from another computer, that guess was wrong
            with closing(backup.rebuilt()) as spare:
                copy(spare, snapshots.new_path(Reason.UPGRADED))
        saved = db.execute("SELECT count(*) FROM matches").fetchone()[0]
        with diagnosed(path):
            aside = damaged_name(path) if path.exists() and not found.is_sound else None
            if aside:
                write_private(aside, path.read_bytes())
            copy(db, path.resolve())
            if not backup.is_sound and backup.events:
                path.with_name(OLD_BACKUP).replace(damaged_name(path))
            path.with_name(OLD_BACKUP).unlink(missing_ok=True)
    if aside:
        return Message(
            "games-rescued",
            "The file of saved games was damaged, and has been set aside as {name} in {folder}. "
            "Matches rescued from it and from its snapshots: {saved}. Turns may be missing, so "
            "check the scores.",
            name=aside.name,
            folder=aside.parent,
            saved=saved,
        )
    if is_lost and sources:
        return Message(
            "games-gone",
            "The file of saved games was moved or deleted, and has been made again from its last "
            "snapshot. Matches in it: {saved}. The latest turns may be missing.",
            saved=saved,
        )
    return ""
