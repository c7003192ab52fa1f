"""The user's data folder: where it is, and that one running copy has it to itself."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import platformdirs

from engine.errors import BadInput, system_cause
from engine.messages import Message

LOCK_FILE = "running.lock"
LINK_FILE = "running.url"
OPENING_FILE = "running-once.url"
RECORDINGS = "recordings"

_OURS = re.compile(  # the names of all that Tilesight keeps in the folder
    r"snapshots|recordings|(games|my-set|phone-|running|stream-|last-start).*"
    r"\.(sqlite3|npz|json|pem|lock|url|log)(-journal|\.part)?"
)


class AlreadyRunning(BadInput):
    """Another copy of the app is using the data folder."""

    def __init__(self, folder: Path) -> None:
        try:
            url, _, _ = (folder / LINK_FILE).read_text(encoding="utf-8").partition("/?")
        except (OSError, UnicodeError):
            url = ""
        super().__init__(
            Message(
                "already-running",
                "Tilesight is already running at {url} with the games in {folder}. "
                "Use that one, or start this one with another --data-dir.",
                url=url,
                folder=folder,
            )
            if url
            else Message(
                "already-running",
                "Tilesight is already running with the games in {folder}. "
                "Use that one, or start this one with another --data-dir.",
                folder=folder,
            )
        )


def default_data_dir() -> Path:
    try:
        return platformdirs.user_data_path("tilesight", appauthor=False)
    except RuntimeError:  # a user with no home, as in a container
        return Path("tilesight-data")


def prepare(folder: Path) -> None:
    """Make the folder if need be, and prove that files can be written in it."""
    # Not tempfile, which on Windows tries names without end in a folder that it can't write.
    probe = folder / f"probe-{os.getpid()}"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise _unusable(folder, error) from error


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Keep other copies out. The system drops the lock when a process dies, however it dies."""
    import filelock  # here, as it takes longer to load than a typed hint takes

    prepare(folder)
    lock = filelock.FileLock(folder / LOCK_FILE, mode=0o600)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise AlreadyRunning(folder) from None
    except OSError as error:
        raise _unusable(folder, error) from error
    try:
        _make_private(folder)
        yield
    finally:
        lock.release()


def _make_private(folder: Path) -> None:
    """Earlier releases let others read. A folder that has other uses too keeps its own mode."""
    with suppress(OSError):
        entries = list(folder.iterdir())
        ours = [path for path in entries if _OURS.fullmatch(path.name)]
        for path in (*ours, *[folder] * (ours == entries)):
            with suppress(OSError):  # a memory stick has no modes
                path.chmod(path.stat().st_mode & 0o700)


def note_link(folder: Path, link: str, file: str = LINK_FILE) -> None:
    """Leave word for a second copy, and for scripts. A full disk is no reason not to start."""
    with suppress(BadInput):
        write_private(folder / file, link.encode())


def write_private(path: Path, content: bytes) -> None:
    """Replace a file, all or nothing, with one that only this user can read."""
    draft = path.with_name(f"{path.name}.part")
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(0o600, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise BadInput(
            Message(
                "file-not-saved",
                "{path} can't be saved: {cause}.",
                path=path,
                cause=system_cause(error),
            )
        ) from error


def damaged_name(path: Path) -> Path:
    """Where a damaged file is set aside: under a name that nothing else has."""
    names = (path.with_stem(f"{path.stem}-damaged-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _unusable(folder: Path, error: OSError) -> BadInput:
    is_file = os.path.isfile(folder)  # noqa: PTH113
    return BadInput(
        Message(
            "folder-unusable",
            "Games can't be saved in {folder} ({cause}). Choose another folder with --data-dir.",
            folder=folder,
            cause=Message("folder-is-file", "it is a file") if is_file else system_cause(error),
        )
    )
