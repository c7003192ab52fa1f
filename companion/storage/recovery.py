"""Taking up a file of games that is new, of an old format, damaged, gone or somebody's own copy."""

from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection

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
    old_backup = path.with_name(OLD_BACKUP)
    dailies = (each.path for each in snapshots.dated(Reason.DAILY))
    earlier = [] if found.is_sound else [old_backup, snapshots.latest, *dailies]
    for contents in map(Contents.read, earlier):
        if found.fill_from(contents) and contents.is_sound:
            break
    backup, addresses = Contents.read(old_backup), Addresses(path.parent)
    for each in (backup, found):  # format 1 had the addresses in its notes
        each.notes = {name: addresses.taken_from(name, note) for name, note in each.notes.items()}
    with closing(found.rebuilt()) as db, diagnosed(path):
        notice = _add_old_backup(db, found, backup, snapshots)
        saved = db.execute("SELECT count(*) FROM matches").fetchone()[0]
        if aside := path.exists() and not found.is_sound and damaged_name(path):
            write_private(aside, path.read_bytes())
        copy(db, path.resolve())
        if backup.events and not backup.is_sound:
            old_backup.replace(damaged_name(path))
        old_backup.unlink(missing_ok=True)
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
    if not found.is_sound and (saved or snapshots.latest.exists()):
        return Message(
            "games-gone",
            "The file of saved games was moved or deleted, and has been made again from its last "
            "snapshot. Matches in it: {saved}. The latest turns may be missing.",
            saved=saved,
        )
    return notice


def _add_old_backup(db: Connection, found: Contents, backup: Contents, snapshots: Snapshots) -> str:
    """All but the matches whose numbers the file has used and lacks: those were deleted."""
    held, changes = backup.replayed(), db.total_changes
    deleted = {
        n for n in held if found.is_sound and n <= found.highest and (n, 0) not in found.events
    }
    for number in sorted(held.keys() - deleted):
        matches.add(db, held[number], matches.Keep.BOTH)
    if deleted:  # unless the file came from another computer
        with closing(backup.rebuilt()) as spare:
            copy(spare, snapshots.new_path(Reason.UPGRADED))
    taken_in = Message(
        "backup-taken-in",
        "The backup of the earlier Tilesight had games that its file lacked, and they have been "
        "added. A match that went on differently in the two is in History twice.",
    )
    return taken_in if db.total_changes > changes else ""
