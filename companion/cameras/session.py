"""One table as one camera sees it: frames and requests go in, and news comes out.

It has no thread, clock, socket or file. A host hands it frames, with their times.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from engine.melds import CLASSIC, Melds
from vision.live.arms import Arms
from vision.live.corrections import Correction, Pin
from vision.live.frame import Frame
from vision.live.observing.keyframes import Viewpoint
from vision.live.observing.observations import Observation
from vision.live.observing.observer import Observer
from vision.live.settled import Settled
from vision.live.table import Overlay
from vision.live.tracker import Tracker
from vision.live.zones import Zones
from vision.palette import Palette
from vision.plane import Plane
from vision.reader import Reader
from vision.reading import Picture, Reading


@dataclass(frozen=True)
class Restart:
    """Forget every tile and read the table afresh, as for a new round."""

    copies: int = 2  # of each tile in the set
    pins: tuple[Pin, ...] = ()  # corrections that hold where the same misreading is seen again
    melds: Melds = CLASSIC


Request = Correction | Zones | Restart
Report = Settled | Observation


@dataclass(frozen=True)
class Scene:
    """The table as it stands after the latest frame. It is safe to hand to another thread."""

    overlay: Overlay
    arms: Arms
    viewpoint: Viewpoint | None = None
    settled: Settled | None = None
    moving: bool = False  # hands are at work, so the settled table may be out of date
    advice: tuple[str, ...] = ()


class TableSession:
    def __init__(self, reader: Callable[[], Reader]) -> None:
        self.tracker = Tracker(self._read)
        self._reader = reader
        self._observer = Observer(self.tracker.glimpse)
        self._is_observing = False
        self._unsure: set[int | None] = set()
        self._handled = 0  # the number of the last request applied
        self._settled: Settled | None = None

    @property
    def scene(self) -> Scene:
        tracker, viewpoint = self.tracker, self._observer.viewpoint
        return Scene(
            tracker.overlay, tracker.arms, viewpoint, self._settled, tracker.moving, tracker.advice
        )

    def see(self, frame: Frame, *, observe: bool) -> list[Report]:
        """`observe`: also what the players do. No arm can be followed from photo to photo."""
        tracker, arms = self.tracker, self.tracker.arms
        settled = tracker.see(frame)
        was_observing, self._is_observing = self._is_observing, observe and not frame.is_photo
        reports: list[Report] = []
        if self._is_observing and tracker.arms is not arms:
            reports += self._observer.see(
                frame, tracker.arms, tracker.overlay, is_moving=tracker.moving
            )
        if settled:
            return reports + self._reported(settled)
        if tracker.is_confirmed and (latest := tracker.settled):
            is_reread = self._settled is None or latest.reading is not self._settled.reading
            if is_reread:
                self._settled = replace(latest, handled=self._handled)
            if is_reread or not was_observing:
                reports += self._arranged(latest, is_news=not was_observing)
        return reports

    def apply(self, number: int, request: Request, *, is_blind: bool) -> list[Report]:
        """A correction or an area is answered with the table at once. After a restart, or when the
        camera has just come back, the answer is the next table that new frames show."""
        tracker, self._handled = self.tracker, number
        if isinstance(request, Restart):
            tracker.restart(request.copies, request.pins, request.melds)
            return []
        settled = tracker.mark(request) if isinstance(request, Zones) else tracker.amend(request)
        # With a picture again, an old table would pass for what the camera now sees.
        may_answer = tracker.is_confirmed or (is_blind and tracker.has_table)
        return self._reported(settled) if settled and may_answer else []

    def _reported(self, settled: Settled) -> list[Report]:
        self._settled = replace(settled, handled=self._handled)
        return [self._settled, *self._arranged(settled, is_news=True)]

    def _arranged(self, settled: Settled, *, is_news: bool) -> list[Observation]:
        """The same table is reported again if its doubts have changed, on which a score waits."""
        if not self._is_observing:
            return []
        now = self._observer.arrangement(settled, self.tracker.overlay)
        was, self._unsure = self._unsure, {each.id for each in now.tiles if each.unsure}
        return [now] if is_news or was != self._unsure else []

    def _read(
        self,
        picture: Picture,
        plane: Plane | None = None,
        palette: Palette | None = None,
        melds: Melds = CLASSIC,
    ) -> Reading:
        return self._reader().read(picture, plane=plane, palette=palette, melds=melds)
