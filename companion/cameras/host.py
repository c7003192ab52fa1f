"""What a host of a table's session offers: to the match, which directs it, and to screens, which
only look. The computer's host is `Feed`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from companion.cameras.session import Report, Request, Scene
from engine.messages import Message
from vision.live.settled import Settled
from vision.live.zones import Zones
from vision.reader import Reader
from vision.reading import Picture, Reading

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
    @property
    def reader(self) -> Callable[[], Reader]: ...
    def picture(self) -> Picture | None: ...
    def view(self) -> Reading | None: ...
    def preview(self) -> bytes | None: ...


class CameraHost(Viewfinder, Protocol):
    paused: bool
    sees_players: bool
    scene: Scene

    def subscribe(self, listener: Subscriber) -> Callable[[], None]: ...
    def use(self, source: str | None) -> None: ...
    def send(self, request: Request) -> int: ...
    def as_sent(self, zones: Zones) -> Zones: ...
    def read_rack(self) -> Reading: ...
    def record(self, path: Path | None) -> None: ...
    def save(self, path: Path, content: bytes) -> None: ...
