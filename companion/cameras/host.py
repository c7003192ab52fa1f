"""What a host of a table's session offers: to the match, which directs it, and to screens, which
only look. The computer's host is `Feed`, and a browser's is `web/remote.py`."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

from companion.cameras.session import Report, Request, Scene
from engine.messages import Message
from vision.live.settled import Settled
from vision.live.zones import Zones
from vision.photo_file import PhotoFile
from vision.reading import Reading

OPENING = Message("camera-opening", "Opening the camera...")
NO_PICTURE = Message(
    "camera-silent", "The camera has stopped sending pictures. Check its cable or its Wi-Fi."
)
NO_PHONE = Message(
    "phone-awaited",
    "Waiting for the phone. Open the camera's link on it, and keep that page in front.",
)


@dataclass(frozen=True)
class Status:
    source: str | None = None
    problem: str | None = None  # why there is no picture
    moving: bool = False  # hands are at work, so the settled table may be out of date
    advice: tuple[str, ...] = ()
    is_recording: bool = False
    is_dropping_frames: bool = False


Result = TypeVar("Result")
News = Report | Status
Subscriber = Callable[[News], None]


class Viewfinder(Protocol):
    @property
    def status(self) -> Status: ...
    @property
    def settled(self) -> Settled | None: ...
    @property
    def zones(self) -> Zones: ...
    @property
    def has_picture(self) -> bool: ...
    @property
    def aspect(self) -> float: ...
    def view(self) -> Reading | None: ...

    async def run(self, job: Callable[..., Result], *photos: PhotoFile) -> Result:
        """`job(lookout, *pictures)`, run where the pixels are. In a browser that is another
        worker, so the job and its result must pickle. `jobs.py` has them all."""


class Watching:
    """What is known of the table, wherever its pictures are read."""

    status: Status = Status()
    scene: Scene
    _subscribers: tuple[Subscriber, ...] = ()

    @property
    def settled(self) -> Settled | None:
        return self.scene.settled

    @property
    def zones(self) -> Zones:
        return self.scene.overlay.zones

    def as_sent(self, zones: Zones) -> Zones:
        """From the picture the right way round to the one that the camera sends, or back."""
        return zones.flipped() if self.scene.overlay.mirrored else zones

    def view(self) -> Reading | None:
        """The settled tiles, in the pixels of the newest frame, the right way round."""
        return self.scene.overlay.reading if self.settled else None

    def subscribe(self, listener: Subscriber) -> Callable[[], None]:
        """Hear of each new table and status, until the function returned is called."""
        self._subscribers = *self._subscribers, listener

        def unsubscribe() -> None:
            self._subscribers = tuple(each for each in self._subscribers if each is not listener)

        return unsubscribe


class CameraHost(Watching, Viewfinder):
    @abstractmethod
    def attend(self, *, paused: bool, sees_players: bool) -> None:
        """`paused`: the picture goes on, but nothing in it is a move. `sees_players`: subscribers
        also hear what the players are observed to do."""

    @abstractmethod
    def check(self, source: str) -> None:
        """Refuse a source that could never work here."""

    @abstractmethod
    def use(self, source: str | None) -> None:
        """The game is kept: another camera is no more than a large knock."""

    @abstractmethod
    def send(self, request: Request) -> int:
        """Queue a request and return its number, which later tables give as `handled`."""

    @abstractmethod
    def record(self, path: Path | None) -> None:
        """Save the frames from now on in a new .avi file, or with None stop.

        If it has to stop by itself, the status gives the reason as advice.
        """
