"""From frames, the arms in them and settled tables, to observations."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from engine.tiles import FACES
from vision.live.arms import Arms, Hand
from vision.live.frame import Frame
from vision.live.geometry import Box, Homography, dilated
from vision.live.observing.keyframes import Keyframe, Viewpoint, changed
from vision.live.observing.observations import (
    Arrangement,
    Gap,
    Observation,
    PlacedTile,
    Point,
    Reach,
    Rows,
    Watermark,
)
from vision.live.observing.paths import Paths, Sighting, Stop, shoulder_of
from vision.live.settled import Settled
from vision.live.table import Overlay
from vision.live.thumbnail import flipped
from vision.plane import READABLE, Plane
from vision.reading import Floats, Picture, Reading, SeenTile

LONGEST_STEP = 1.0  # seconds between frames; in a longer one a whole reach may go unseen
KEYFRAME_SECONDS = 0.25  # between them
LOOK_SECONDS = 5.0  # before and after a stop, within which its place must be seen clear
REPORT_SECONDS = 2.0  # within which the tracker reports tiles that a hand has left
LEAST_CHANGE = 0.02  # tiles' worth, from which the tiles around a stop are read
HANDFUL = 0.14  # long sides from a hand to the end of a long row that it carries
SURE_ODDS = 10  # of a tile's number against the next likeliest

NUMBERS = np.array([face.number for face in FACES])


@dataclass(eq=False)
class _Watched:
    """A stop whose place has yet to be looked at."""

    stop: Stop
    place: Point
    face_down: float
    before: list[Floats]
    after: list[Floats] = field(default_factory=list)


class Observer:
    """Give it every frame in order of time, and each table that settles."""

    def __init__(self, read: Callable[[Picture, Box], Reading]) -> None:
        """`read` is for the parts of frames that show what a hand has just done."""
        self.viewpoint: Viewpoint | None = None  # of the newest frame, the right way round
        self._read = read
        self._origin: Homography | None = None  # from places to the pixels of the first frame
        self._paths = Paths()
        self._keyframes: deque[Keyframe] = deque()
        self._watched: list[_Watched] = []
        self._time: float | None = None
        self._calm = self._watermark = -math.inf

    def see(
        self, frame: Frame, arms: Arms, overlay: Overlay, *, is_moving: bool
    ) -> list[Observation]:
        """`is_moving` is the tracker's word that the table has yet to settle."""
        time, news = frame.time, list[Observation]()
        if self._time is not None and not 0 <= time - self._time <= LONGEST_STEP:
            news.append(Gap(time, self._time))
            self._keyframes.clear()
            self._watched, self._watermark = [], -math.inf
        self._time, self.viewpoint = time, (viewpoint := self._viewpoint(overlay))
        sightings = [_sighting(hand, arms, viewpoint, time) for hand in arms.hands]
        self._watched += map(self._watch, self._paths.follow(sightings, time))
        if not self._keyframes or time - self._keyframes[-1].time >= KEYFRAME_SECONDS:
            picture = flipped(frame.picture) if overlay.mirrored else frame.picture
            grey = np.ascontiguousarray(picture[..., 1])
            last = self._keyframes[-1].face_down if self._keyframes else arms.face_down
            hidden = last if last.shape == arms.cover.shape else 0
            face_down = np.where(dilated(arms.cover, 1), hidden, arms.face_down)
            self._keyframes.append(Keyframe(time, grey, viewpoint, arms.cover, face_down))
            news += self._look(self._keyframes[-1], picture)
        while time - self._keyframes[0].time > LOOK_SECONDS:
            self._keyframes.popleft()
        self._calm = max(time - LOOK_SECONDS, self._calm) if is_moving else time
        reported = min(self._calm, *(each.stop.sightings[-1].time for each in self._watched), time)
        if (reported := max(reported, time - LOOK_SECONDS) - REPORT_SECONDS) >= self._watermark + 1:
            self._watermark = reported
            news.append(Watermark(reported))
        return news

    def arrangement(self, settled: Settled, overlay: Overlay) -> Arrangement:
        viewpoint = self._viewpoint(overlay)
        at_rest = Viewpoint(np.linalg.inv(overlay.warp) @ viewpoint.to_pixels)

        def rows(reading: Reading, ids: tuple[int, ...]) -> Rows:
            plane = settled.reading.plane
            return tuple(
                tuple(_placed(reading.tiles[at], at_rest, plane, ids[at]) for at in row)
                for row in reading.rows
            )

        corners = np.array(overlay.zones.discard or ()).reshape(-1, 2) * overlay.size
        return Arrangement(
            settled.time if self._time is None else self._time,
            rows(settled.reading, settled.ids),
            rows(settled.aside, settled.aside_ids),
            settled.discards,
            viewpoint.place(complex(*corners.mean(axis=0))) if len(corners) else None,
            is_mirrored=bool(np.linalg.det(viewpoint.to_pixels) < 0),
        )

    def _viewpoint(self, overlay: Overlay) -> Viewpoint:
        if self._origin is None:
            (width, height), long_side = overlay.size, max(overlay.size)
            first = np.array([[long_side, 0, width / 2], [0, long_side, height / 2], [0, 0, 1]])
            self._origin = np.linalg.inv(overlay.from_reference) @ first
        to_pixels, last = overlay.from_reference @ self._origin, self.viewpoint
        return last if last and np.array_equal(last.to_pixels, to_pixels) else Viewpoint(to_pixels)

    def _watch(self, stop: Stop) -> _Watched:
        place = stop.place
        clear = [each for each in self._keyframes if each.shows(place)][:-5:-3]
        face_down = (each.face_down_at(place) for each in clear or list(self._keyframes)[-1:])
        return _Watched(stop, place, min(face_down, default=0.0), [e.edges(place) for e in clear])

    def _look(self, now: Keyframe, picture: Picture) -> Iterator[Reach]:
        """A place is looked at twice, since the first look may have the hand's shadow in it."""
        for watched in list(self._watched):
            stop, place = watched.stop, watched.place
            start, end = stop.sightings[0].time, stop.sightings[-1].time
            is_clear = end < now.time and now.shows(place)
            watched.after += [now.edges(place)] if is_clear else []
            if len(watched.after) < 2 and now.time - end < LOOK_SECONDS:
                continue
            self._watched.remove(watched)
            is_compared = watched.before and watched.after
            change = round(changed(watched.before, watched.after), 3) if is_compared else None
            tiles = None
            if is_clear and (change is None or change >= LEAST_CHANGE):
                read = self._read(picture, now.box(place, HANDFUL)).tiles
                seen = (_placed(each, now.viewpoint) for each in read if not each.cut)
                tiles = tuple(each for each in seen if not now.is_covered(each.place))
            face_down, entry = round(watched.face_down, 2), _rounded(stop.shoulder)
            time, start, end = (round(each, 2) for each in (now.time, start, end))
            yield Reach(time, start, end, _rounded(stop.place), entry, face_down, change, tiles)


def _sighting(hand: Hand, arms: Arms, viewpoint: Viewpoint, time: float) -> Sighting:
    points = hand.centre, hand.grip, hand.entry
    centre, grip, entry = (viewpoint.place(complex(*arms.pixel(each))) for each in points)
    return Sighting(time, grip, entry, shoulder_of(centre, entry))


def _placed(
    seen: SeenTile, viewpoint: Viewpoint, plane: Plane | None = None, id: int | None = None
) -> PlacedTile:
    a, b, c, d = (viewpoint.place(complex(*corner)) for corner in seen.corners.tolist())
    numbers = np.bincount(NUMBERS, seen.probabilities)
    rival = np.delete(numbers, seen.tile.number).max()
    unsure = seen.unsure and numbers[seen.tile.number] < SURE_ODDS * rival
    is_far = plane is not None and plane.detail(seen.centre[None])[0] < READABLE
    pose = (a + b + c + d) / 4, (b + c - a - d) / 2, (c + d - a - b) / 2
    place, across, down = map(_rounded, pose)
    return PlacedTile(seen.tile, place, across, down, id, bool(unsure or is_far))


def _rounded(point: Point) -> Point:
    """To a tenth of a pixel, which keeps logs short."""
    return complex(round(point.real, 4), round(point.imag, 4))
