"""The live feed: one camera followed by one tracker, for any number of screens."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from companion.cameras.camera import Camera
from companion.cameras.newest import Newest
from companion.cameras.preview import preview_jpeg
from companion.cameras.sources import PHONE
from engine.errors import BadInput
from engine.tiles import Table, Tile
from vision.live.frame import Frame
from vision.live.mirror import flipped
from vision.live.settled import Settled
from vision.live.shown_rack import shown_rack
from vision.live.tracker import Tracker
from vision.live.zones import Zones
from vision.reader import Reader
from vision.reading import Picture, Reading

SILENCE_SECONDS = 3.0
OPENING = "Opening the camera..."
NO_PICTURE = "The camera has stopped sending pictures. Check its cable or its Wi-Fi."
NO_PHONE = "Waiting for the phone. Open the camera's link on it, and keep that page in front."
UNREADABLE = "A picture could not be read. The game is kept."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Status:
    source: str | None = None
    problem: str | None = None  # why there is no picture
    moving: bool = False  # hands are at work, so the settled table may be out of date
    advice: tuple[str, ...] = ()


Listener = Callable[[Settled | Status], None]


class Feed:
    """Any thread may call it. Frames are tracked on a thread of its own, the newest first and the
    rest dropped, so a slow computer looks less often but never falls behind."""

    def __init__(
        self,
        open_reader: Callable[[], Reader],
        dispatch: Callable[[Callable[[], None]], object] = lambda call: call(),
    ) -> None:
        """The reader is opened when first needed. `dispatch` runs each call to a listener."""
        self.status = Status()
        self.paused = False  # the picture goes on, but nothing in it is a move
        self.reader = cache(open_reader)  # share it, so that a set taught to it is seen here too
        self._dispatch = dispatch
        self._listeners: list[Listener] = []
        self._tracker = Tracker(lambda picture: self.reader().read(picture))
        self._tracking = threading.RLock()
        self._overlay = self._tracker.overlay
        self._source: str | None = None
        self._problem: str | None = None
        self._camera: Camera | None = None
        self._frame: Frame | None = None
        self._preview: tuple[object, bytes] | None = None
        self._newest = Newest[Frame]()
        self._thread = threading.Thread(target=self._follow, name="tracker", daemon=True)
        self._thread.start()

    @property
    def settled(self) -> Settled | None:
        return self._tracker.settled

    @property
    def zones(self) -> Zones:
        return self._overlay.zones

    def as_sent(self, zones: Zones) -> Zones:
        """From the picture the right way round to the one that the camera sends, or back."""
        return zones.flipped() if self._overlay.mirrored else zones

    @property
    def aspect(self) -> float:
        """The picture's width over its height."""
        frame = self._frame
        return float(frame.picture.shape[1] / frame.picture.shape[0]) if frame else 16 / 9

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Hear of each new table and status, until the function returned is called."""
        self._listeners = [*self._listeners, listener]

        def unsubscribe() -> None:
            self._listeners = [each for each in self._listeners if each is not listener]

        return unsubscribe

    def use(self, source: str | None) -> None:
        """Switch to a camera's number, a stream's address, a video's path, PHONE, or none.

        The game is kept: another camera is no more than a large knock.
        """
        with self._tracking:
            earlier = self._camera
            if earlier:
                earlier.stop()
            self._source, self._camera, self._frame = source, None, None
            self._set_problem({None: None, PHONE: NO_PHONE}.get(source, OPENING))
            if source is not None and source != PHONE:
                self._camera = Camera(source, self.offer, self._set_problem, after=earlier)

    def offer(self, frame: Frame) -> None:
        """Hand over a frame and return at once."""
        self._frame = frame
        self._newest.put(frame)

    def show(self, frame: Frame) -> None:
        """Hand over a frame and wait until it has been tracked."""
        self._frame = frame
        self._track(frame)

    def correct(self, index: int, tile: Tile | None) -> None:
        """Say what one of `settled.reading.tiles` is, until it moves. None is no tile at all."""
        with self._tracking:
            if not self.settled or index not in range(len(self.settled.reading.tiles)):
                raise BadInput("That tile is no longer on the table.")
            self._publish(self._tracker.correct(index, tile))

    def correct_table(self, table: Table) -> None:
        """Say what the whole table is. Each correction lasts until its tile moves."""
        with self._tracking:
            self._publish(self._tracker.correct_table(table))

    def mark(self, zones: Zones) -> None:
        with self._tracking:
            self._publish(self._tracker.mark(zones))

    def restart(self, copies: int = 2) -> None:
        """Read the table afresh, as for a new round, of a set with this many of each tile."""
        with self._tracking:
            self._tracker.restart(copies)

    def picture(self) -> Picture | None:
        """The newest frame, the right way round."""
        frame = self._frame
        if frame is None:
            return None
        return flipped(frame.picture) if self._overlay.mirrored else frame.picture

    def view(self) -> Reading | None:
        """The settled tiles, in the pixels of `picture`."""
        return self._overlay.reading if self.settled else None

    def preview(self) -> bytes | None:
        """A JPEG of the newest frame with the rows outlined; the same object until it changes."""
        frame, overlay, moving = self._frame, self._overlay, self.status.moving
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
            raise BadInput("The camera shows no picture. Tap the tiles in instead.")
        rack = shown_rack(self.reader().read(picture, rack=True), self.view())
        if not rack.tiles:
            raise BadInput("No rack is in view. Lay its tiles face up under the camera.")
        return rack

    def close(self) -> None:
        camera = self._camera
        self._listeners = []
        self.use(None)
        self._newest.close()
        self._thread.join()
        if camera:
            camera.join(SILENCE_SECONDS)

    def _follow(self) -> None:
        while not self._newest.closed:
            frame = self._newest.take(SILENCE_SECONDS)
            if frame is None:
                self._notice_silence()
                continue
            try:
                self._track(frame)
            except BadInput as error:
                self._set_problem(str(error))
            except Exception:  # one bad frame must not end the evening
                if self._problem != UNREADABLE:
                    log.exception("A frame could not be tracked")
                self._set_problem(UNREADABLE)

    def _track(self, frame: Frame) -> None:
        with self._tracking:
            settled = None if self.paused else self._tracker.see(frame)
            if self._frame is not None:
                self._problem = None
            self._publish(settled)

    def _notice_silence(self) -> None:
        with self._tracking:
            expected = self._source and not (self._frame and self._frame.is_photo)
            if expected and self._problem is None:
                self._set_problem(NO_PHONE if self._source == PHONE else NO_PICTURE)

    def _set_problem(self, problem: str | None) -> None:
        with self._tracking:
            self._problem = problem
            if problem:
                self._newest.take(0)
            self._publish(None)

    def _publish(self, settled: Settled | None) -> None:
        self._overlay = self._tracker.overlay
        watching = self._frame is not None and not self._problem and not self.paused
        status = Status(
            self._source,
            self._problem,
            moving=watching and self._tracker.moving,
            advice=self._tracker.advice if watching else (),
        )
        changed, self.status = status != self.status, status
        every: list[Settled | Status | None] = [settled, status if changed else None]
        for news in filter(None, every):
            for listener in self._listeners:
                self._dispatch(partial(listener, news))
