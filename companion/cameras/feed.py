"""The computer as a host for a table's session: one camera, a thread to follow it, and files."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import cv2

from companion.cameras.backlog import Backlog
from companion.cameras.camera import Camera
from companion.cameras.host import NO_PHONE, NO_PICTURE, OPENING, News, Status, Subscriber
from companion.cameras.preview import preview_jpeg
from companion.cameras.recording import Recording
from companion.cameras.session import Report, Request, Scene, TableSession
from companion.cameras.sources import PHONE
from companion.folder import write_private
from engine.errors import BadInput
from engine.messages import Message
from vision.live.frame import Frame
from vision.live.racks import shown_rack
from vision.live.settled import Settled
from vision.live.thumbnail import flipped
from vision.live.zones import Zones
from vision.reader import Reader
from vision.reading import Picture, Reading

SILENCE_SECONDS = 3.0
UNREADABLE = Message("picture-unreadable", "A picture could not be read. The game is kept.")
TOO_BUSY = Message(
    "too-busy", "This computer is busy, so pictures are being skipped. Close other programs."
)

log = logging.getLogger(__name__)


class Feed:
    """Any thread may call it. Only `show`, `read_rack` and `close` wait for vision."""

    def __init__(
        self,
        open_reader: Callable[[], Reader],
        dispatch: Callable[[Callable[[], None]], object] = lambda call: call(),
    ) -> None:
        """The reader is opened when first needed. `dispatch` runs each call to a subscriber."""
        # For the whole process. On thumbnails OpenCV's threads save no time, and spin in between.
        cv2.setNumThreads(1)
        self.status = Status()
        self.paused = False  # the picture goes on, but nothing in it is a move
        self.sees_players = False  # if so, subscribers also hear what they are observed to do
        self.reader = cache(open_reader)  # share it, so that a set taught to it is seen here too
        self._dispatch = dispatch
        self._subscribers: list[Subscriber] = []
        self._session = TableSession(self.reader)
        self._tracking = threading.RLock()  # held for as long as the session is at work
        self._outages_tracked = 0
        self._preview: tuple[object, bytes] | None = None
        self._state = threading.Condition()  # guards all that follows, and is held only briefly
        self.scene: Scene = self._session.scene
        self._source: str | None = None
        self._problem: str | None = None
        self._outages = 0  # a frame from before the last one says nothing of the table now
        self._camera: Camera | None = None
        self._recording: Recording | None = None
        self._stopped: list[Recording] = []  # perhaps still being written
        self._frame: Frame | None = None
        self._backlog = Backlog()
        self._offered_at = time.monotonic()
        self._requests: deque[tuple[int, Request]] = deque()
        self._sent = 0
        self._news: deque[News] = deque()
        self._is_telling = self._is_closed = self._is_replay = False
        self._thread = threading.Thread(target=self._follow, name="tracker", daemon=True)
        self._thread.start()

    @property
    def settled(self) -> Settled | None:
        return self.scene.settled

    @property
    def zones(self) -> Zones:
        return self.scene.overlay.zones

    def as_sent(self, zones: Zones) -> Zones:
        """From the picture the right way round to the one that the camera sends, or back."""
        return zones.flipped() if self.scene.overlay.mirrored else zones

    @property
    def has_picture(self) -> bool:
        return self._frame is not None

    @property
    def aspect(self) -> float:
        """The picture's width over its height."""
        frame = self._frame
        return float(frame.picture.shape[1] / frame.picture.shape[0]) if frame else 16 / 9

    def subscribe(self, listener: Subscriber) -> Callable[[], None]:
        """Hear of each new table and status, until the function returned is called."""
        self._subscribers = [*self._subscribers, listener]

        def unsubscribe() -> None:
            self._subscribers = [each for each in self._subscribers if each is not listener]

        return unsubscribe

    def use(self, source: str | None) -> None:
        """Switch to a camera's number, a stream's address, a video's path, PHONE, or none.

        The game is kept: another camera is no more than a large knock.
        """
        with self._state:
            earlier = self._camera
            if earlier:
                earlier.stop()
            self._source, self._camera, self._frame = source, None, None
            self._interrupt({None: None, PHONE: NO_PHONE}.get(source, OPENING))
            if source is not None and source != PHONE:
                self._camera = Camera(source, self.offer, self._set_problem, after=earlier)
        self._tell()

    def replay(self, video: str) -> None:
        """The video's frames will come by `show`, at any pace, so no silence is a fault."""
        with self._state:
            self._source, self._is_replay = video, True
            self._update_status()
        self._tell()

    def offer(self, frame: Frame) -> None:
        """Hand over a frame and return at once."""
        with self._state:
            self._take(frame)
            self._backlog.add(frame)
            self._state.notify()

    def show(self, frame: Frame) -> None:
        """Hand over a frame and wait until it has been tracked."""
        with self._state:
            self._take(frame)
            outages = self._outages
        self._track(frame, outages)

    def record(self, path: Path | None) -> None:
        """Save the frames from now on in a new .avi file, or with None stop.

        If it has to stop by itself, the status gives the reason as advice.
        """
        with self._state:
            if self._recording:
                self._recording.stop()
                self._stopped = [*filter(Recording.is_writing, self._stopped), self._recording]
            self._recording = Recording(path) if path else None
            self._update_status()
        self._tell()

    def save(self, path: Path, content: bytes) -> None:
        """The record that goes with a video."""
        write_private(path, content)

    def send(self, request: Request) -> int:
        """Queue a request and return its number, which later tables give as `handled`."""
        with self._state:
            self._sent += 1
            self._requests.append((self._sent, request))
            self._state.notify()
            return self._sent

    def picture(self) -> Picture | None:
        """The newest frame, the right way round."""
        frame = self._frame
        if frame is None:
            return None
        return flipped(frame.picture) if self.scene.overlay.mirrored else frame.picture

    def view(self) -> Reading | None:
        """The settled tiles, in the pixels of `picture`."""
        return self.scene.overlay.reading if self.settled else None

    def preview(self) -> bytes | None:
        """A JPEG of the newest frame with the rows outlined; the same object until it changes."""
        frame, overlay, moving = self._frame, self.scene.overlay, self.status.moving
        if frame is None:
            return None
        made, state = self._preview, (frame, overlay.settled, moving)
        if made is None or made[0] != state:
            made = self._preview = state, preview_jpeg(frame.picture, overlay, moving)
        return made[1]

    def read_rack(self) -> Reading:
        """The tiles now shown to the camera that are not the table's. Takes a moment."""
        picture = self.picture()
        if picture is None:
            raise BadInput(
                Message("no-picture", "The camera shows no picture. Tap the tiles in instead.")
            )
        everything = self.reader().read(picture, rack=True)
        rack = shown_rack(everything, self.view(), self._session.tracker.settings)
        if not rack.tiles:
            raise BadInput(
                Message(
                    "no-rack-in-view", "No rack is in view. Lay its tiles face up under the camera."
                )
            )
        return rack

    def close(self) -> None:
        camera = self._camera
        self._subscribers = []
        self.use(None)
        self.record(None)
        with self._state:
            self._is_closed = True
            self._state.notify()
        self._thread.join()
        for recording in self._stopped:
            recording.join()
        if camera:
            camera.join(SILENCE_SECONDS)

    def _take(self, frame: Frame) -> None:
        self._frame, self._offered_at = frame, time.monotonic()
        if self._recording:
            self._recording.add(frame)

    def _follow(self) -> None:
        while not self._is_closed:
            with self._state:
                self._state.wait_for(
                    lambda: self._backlog or self._requests or self._is_closed, SILENCE_SECONDS
                )
                frame, outages = self._backlog.take(), self._outages
                is_silent = time.monotonic() - self._offered_at >= SILENCE_SECONDS
            try:
                self._track(frame, outages)
            except BadInput as error:
                self._set_problem(error.message)
            except Exception:  # one bad frame must not end the evening
                if self._problem != UNREADABLE:
                    log.exception("A frame could not be tracked")
                self._set_problem(UNREADABLE)
            if frame is None and is_silent:
                self._notice_silence()

    def _track(self, frame: Frame | None, outages: int) -> None:
        """Subscribers hear the news once the session is free."""
        session = self._session
        try:
            with self._tracking:
                if self._outages_tracked != (latest := self._outages):
                    self._outages_tracked = latest
                    session.tracker.doubt()
                while self._requests:
                    is_blind = self._problem is not None or self._frame is None
                    self._publish(session.apply(*self._requests.popleft(), is_blind=is_blind))
                if frame is None or outages != self._outages:
                    return
                reports = [] if self.paused else session.see(frame, observe=self.sees_players)
                with self._state:
                    if outages == self._outages and self._problem:
                        self._problem = None
                        self._update_status()
                    self._publish(reports if outages == self._outages else [])
        finally:
            self._tell()

    def _notice_silence(self) -> None:
        with self._state:
            expected = self._source and not (self._frame and self._frame.is_photo)
            if expected and not self._is_replay and self._problem is None and not self._backlog:
                self._interrupt(NO_PHONE if self._source == PHONE else NO_PICTURE)
        self._tell()

    def _set_problem(self, problem: str) -> None:
        with self._state:
            self._interrupt(problem)
        self._tell()

    def _interrupt(self, problem: str | None) -> None:
        self._problem = problem
        self._backlog.clear()
        self._outages += 1
        self._update_status()

    def _publish(self, reports: list[Report]) -> None:
        """Take what other threads may read from the session, which must be held."""
        scene = self._session.scene
        with self._state:
            self.scene = scene
            self._news += reports
            self._update_status()

    def _update_status(self) -> None:
        watching = self._frame is not None and not self._problem and not self.paused
        failure = self._recording.problem if self._recording else None
        advice = *self.scene.advice * watching, *[TOO_BUSY] * self._backlog.is_dropping, failure
        status = Status(
            self._source,
            self._problem,
            watching and self.scene.moving,
            tuple(filter(None, advice)),
            is_recording=self._recording is not None and not failure,
            is_dropping_frames=self._backlog.is_dropping,
        )
        if status != self.status:
            self.status = status
            self._news.append(status)

    def _tell(self) -> None:
        """Pass the news on in order, with no lock held: a subscriber may call the feed."""
        with self._state:
            if self._is_telling:
                return
            self._is_telling = True
        try:
            while news := self._next_news():
                for subscriber in self._subscribers:
                    self._dispatch(partial(subscriber, news))
        except BaseException:
            self._is_telling = False
            raise

    def _next_news(self) -> News | None:
        with self._state:
            self._is_telling = bool(self._news)
            return self._news.popleft() if self._news else None
