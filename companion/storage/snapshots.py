"""Earlier states of the file of games: the way back from damage or from a mistake."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from companion.history.summary import Summary
from companion.storage.database import DamageError, copy, diagnosed, transaction
from companion.storage.matches import summaries

FOLDER = "snapshots"
DAYS_KEPT = 10  # of those on which the app was started; the other kinds are all kept

_TIME = "%Y-%m-%d-%H%M%S"


class Reason(StrEnum):
    DAILY = "daily"
    REPLACED = "replaced"  # another file was put in its place
    WENT_BACK = "went-back"
    IMPORTED = "imported"  # an import was about to overwrite a match
    UPGRADED = "upgraded"  # format 2's backup, where it had more than its file


@dataclass(frozen=True, slots=True)
class Snapshot:
    path: Path
    taken: datetime
    reason: Reason

    def summaries(self) -> list[Summary]:
        """None, if it is damaged or gone."""
        if self.path.exists():
            with suppress(DamageError), transaction(self.path) as db:
                return list(summaries(db))
        return []


class Snapshots:
    def __init__(self, games: Path) -> None:
        self._games = games
        self.folder = games.parent / FOLDER
        self.latest = self.folder / "latest.sqlite3"  # follows the file closely, and has no date

    def dated(self, *reasons: Reason) -> list[Snapshot]:
        """The newest first."""
        found = []
        for path in sorted(self.folder.glob("*.sqlite3"), reverse=True):
            with suppress(ValueError):  # a file of the user's own
                time, reason = path.stem.split("_")
                found.append(
                    Snapshot(path, datetime.strptime(time, _TIME).astimezone(), Reason(reason))
                )
        return [each for each in found if not reasons or each.reason in reasons]

    @property
    def has_todays(self) -> bool:
        return any(each.taken.date() == date.today() for each in self.dated(Reason.DAILY))

    @property
    def is_up_to_date(self) -> bool:
        """Going by size and time, which `take` makes equal."""
        return self.latest.exists() and fingerprint(self.latest) == fingerprint(self._games)

    def take(self, reason: Reason | None = None) -> None:
        """With no reason, it is the latest."""
        target = self.new_path(reason) if reason else self.latest
        with transaction(self._games) as db:
            copy(db, target)
            os.utime(target, ns=(self._games.stat().st_mtime_ns,) * 2)
        with diagnosed(self.folder):
            for old in self.dated(Reason.DAILY)[DAYS_KEPT:]:
                old.path.unlink()

    def new_path(self, reason: Reason) -> Path:
        time, used = datetime.now().astimezone(), {each.path.name[:17] for each in self.dated()}
        while f"{time:{_TIME}}" in used:
            time += timedelta(seconds=1)
        return self.folder / f"{time:{_TIME}}_{reason}.sqlite3"


def fingerprint(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None
