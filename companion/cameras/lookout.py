"""A table's session with its camera's comings and goings: the frames that wait, the requests, and
what is wrong with the picture. It starts no thread; its host calls `step`."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import cache, partial

from companion.cameras.backlog import Backlog
from companion.cameras.host import NO_PHONE, NO_PICTURE, OPENING, News, Status, Watching
from companion.cameras.names import PHONE
from companion.cameras.preview import preview_jpeg
from companion.cameras.session import Report, Request, TableSession
from engine.errors import BadInput
from engine.messages import Message
from vision.live.frame import Frame
from vision.live.racks import shown_rack
from vision.live.thumbnail import flipped
from vision.reader import Reader
from vision.reading import Picture, Reading

SILENCE_SECONDS = 3.0
UNREADABLE = Message("picture-unreadable", "A picture could not be read. The game is kept.")
TOO_BUSY = Message(
    "too-busy", "This device is busy, so pictures are being skipped. Close other programs."
)

log = logging.getLogger(__name__)


class Lookout(Watching):
    """Any thread may call it. Only `step`, `show` and `read_rack` wait for vision."""

    silence: str = NO_PICTURE  # what is said when frames stop coming

    def __init__(
        self,
        open_reader: Callable[[], Reader],
        dispatch: Callable[[Callable[[], None]], object] = lambda call: call(),
    ) -> None:
        """The reader is opened when first needed. `dispatch` runs each call to a subscriber."""
        self.reader = cache(open_reader)  # share it, so that a set taught to it is seen here too
        self.paused = self.sees_players = False
        self._dispatch = dispatch
        self._session = TableSession(self.reader)
        self._tracking = threading.RLock()  # held for as long as the session is at work
        self._outages_tracked = 0
        self._preview: tuple[object, bytes] | None = None
        self._state = threading.Condition()  # guards all that follows, and is held only briefly
        self.scene = self._session.scene
        self._source: str | None = None
        self._problem: str | None = None
        self._outages = 0  # a frame from before the last one says nothing of the table now
        self._frame: Frame | None = None
        self._backlog = Backlog()
        self._offered_at = time.monotonic()
        self._requests: deque[tuple[int, Request]] = deque()
        self._sent = 0
        self._news: deque[News] = deque()
        self._is_telling = self._is_replay = False

    @property
    def has_picture(self) -> bool:
        return self._frame is not None

    @property
    def aspect(self) -> float:
        """The picture's width over its height."""
        frame = self._frame
        return float(frame.picture.shape[1] / frame.picture.shape[0]) if frame else 16 / 9

    @property
    def has_work(self) -> bool:
        return bool(self._backlog or self._requests)

    def attend(self, *, paused: bool, sees_players: bool) -> None:
        self.paused, self.sees_players = paused, sees_players

    def use(self, source: str | None) -> None:
        with self._state:
            self._switch(source)
        self._tell()

    def offer(self, frame: Frame, *, is_late: bool = False) -> None:
        """Hand over a frame and return at once. `is_late`: some before it had to be left out."""
        with self._state:
            self._take(frame)
            self._backlog.add(frame)
            if is_late:
                self._backlog.note_dropped(frame.time)
            self._state.notify()

    def show(self, frame: Frame) -> None:
        """Hand over a frame and wait until it has been tracked."""
        with self._state:
            self._take(frame)
            outages = self._outages
        self._track(frame, outages)

    def step(self) -> None:
        """Apply the requests and track the oldest frame, or else notice that none has come."""
        with self._state:
            frame, outages = self._backlog.take(), self._outages
            is_silent = time.monotonic() - self._offered_at >= SILENCE_SECONDS
        try:
            self._track(frame, outages)
        except BadInput as error:
            self.set_problem(error.message)
        except Exception:  # one bad frame must not end the evening
            if self._problem != UNREADABLE:
                log.exception("A frame could not be tracked")
            self.set_problem(UNREADABLE)
        if frame is None and is_silent:
            self._notice_silence()

    def send(self, request: Request) -> int:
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

    def set_problem(self, problem: str) -> None:
        with self._state:
            self._interrupt(problem)
        self._tell()

    def _switch(self, source: str | None) -> None:
        self._source, self._frame = source, None
        self._interrupt({None: None, PHONE: NO_PHONE}.get(source, OPENING))

    def _take(self, frame: Frame) -> None:
        self._frame, self._offered_at = frame, time.monotonic()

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
                self._interrupt(NO_PHONE if self._source == PHONE else self.silence)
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
        if (status := self._status_now()) != self.status:
            self.status = status
            self._news.append(status)

    def _status_now(self) -> Status:
        watching = self._frame is not None and not self._problem and not self.paused
        is_dropping = self._backlog.is_dropping
        return Status(
            self._source,
            self._problem,
            watching and self.scene.moving,
            (*self.scene.advice * watching, *[TOO_BUSY] * is_dropping),
            is_dropping_frames=is_dropping,
        )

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
