"""What the app's worker and the vision's worker tell each other. It crosses as pickles."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from companion.cameras.host import News
from companion.cameras.session import Request, Scene
from vision.photo_file import PhotoFile

SET_FOLDER = Path("/tilesight-set")  # as vision_worker.js mounts it


@dataclass(frozen=True)
class Use:
    source: str | None
    clock_offset: float  # from the browser's clock to the match's


@dataclass(frozen=True)
class Attend:
    paused: bool
    sees_players: bool


@dataclass(frozen=True)
class Job:
    number: int
    work: Callable[..., object]
    photos: tuple[PhotoFile, ...]


Order = Use | Attend | Job | Request


@dataclass(frozen=True)
class Done:
    number: int
    result: object  # or the exception


@dataclass(frozen=True)
class Update:
    uses: int  # how many times a camera had been chosen; news of an earlier one is dropped
    news: tuple[News, ...]
    aspect: float | None  # of the newest frame
    scene: Scene | None  # if it has changed
