"""From frames and settled tables to signs."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from engine.tiles import FACES
from vision.decide import SURE
from vision.live.geometry import UNMOVED, Homography, Mask, carry, frame_outline, inverse
from vision.live.players.handovers import Handovers, Moment
from vision.live.players.hands import Hands, Stop
from vision.live.players.pool import Pool
from vision.live.players.segmenter import Segmenter, around, point_of
from vision.live.players.settings import Settings
from vision.live.players.signs import (
    Arrangement,
    Change,
    HandsOff,
    Lull,
    Lying,
    Point,
    PoolReach,
    Reach,
    Sign,
    ViewChanged,
)
from vision.live.settled import Settled
from vision.live.thumbnail import flipped, shrink
from vision.plane import READABLE, Plane
from vision.poses import TALLNESS
from vision.reading import Floats, Picture, Reading

# The weights of reaches that may have moved a tile, beside one that changed the table just there.
UNCHANGED, ALREADY_REPORTED, ANOTHER = 0.1, 0.03, 0.002
MOST_REACHES, MOST_VACATED = 4, 60
NUMBERS = np.array([face.number for face in FACES])


@dataclass(frozen=True, eq=False)
class _Keyframe:
    time: float
    grey: Picture
    covered: Mask


class Observer:
    """Give it every frame in order of time, and each table that settles."""

    def __init__(
        self,
        network: Callable[[Picture], list[Floats]],
        read: Callable[[Picture], Reading],
        settings: Settings | None = None,
    ) -> None:
        self._settings = settings = settings or Settings()
        self._segmenter = Segmenter(network, settings)
        self._hands = Hands(settings)
        self._handovers = Handovers(read, settings)
        self._time = -math.inf
        self._reported = -math.inf  # what was done before then is in the last arrangement
        self._keyframes: deque[_Keyframe] = deque()
        self._stops: deque[Stop] = deque()
        self._pending: dict[Stop, tuple[list[_Keyframe], float]] = {}  # as the place was before
        self._arrangement = Arrangement(-math.inf, ())
        self._tile = settings.usual_tile
        self._vacated: deque[tuple[float, Point]] = deque(maxlen=MOST_VACATED)
        self._pool = Pool(settings)
        self._view: tuple[Homography, bool] | None = None
        self._last_sign: float | None = None
        self._awaits_hands = False

    def see(
        self, picture: Picture, time: float, warp: Homography = UNMOVED, *, mirrored: bool = False
    ) -> list[Sign]:
        """`warp` is from any fixed view to this one, once that is the right way round."""
        settings = self._settings
        if 0 <= time - self._time < settings.frame_gap:
            return []
        detail = shrink(picture, settings.detail_px)
        detail = flipped(detail) if mirrored else detail
        grey = np.asarray(cv2.cvtColor(detail, cv2.COLOR_BGR2GRAY), np.uint8)
        if time < self._time or (self._keyframes and self._keyframes[0].grey.shape != grey.shape):
            self._keyframes, self._stops, self._pending = deque(), deque(), {}
        self._time = time
        marks = self._segmenter.mark(shrink(detail, settings.thumbnail_px), time)
        now = _Keyframe(time, grey, marks.covered)
        stops = self._hands.follow(marks.hands, time)
        reaches = [stop for stop in stops if self._hands.is_a_reach(stop)]
        self._handovers.see(picture, Moment(time, warp, marks), reaches, mirrored=mirrored)
        for stop in stops:
            clear = [each for each in self._keyframes if self._shows(each, stop.place)]
            self._pending[stop] = clear[:-5:-3], self._pool.holds(stop.place, marks, self._tile)
            self._stops.append(stop)
        self._remember(now)
        signs: list[Sign] = [*self._pool.news(marks, self._tile, time), *self._pool_reaches(now)]
        if self._has_jumped(warp, mirrored, picture):
            signs.append(ViewChanged(time))
            self._pool = Pool(settings)
        if signs:
            self._last_sign = time
        elif self._last_sign is not None and abs(time - self._last_sign) > settings.lull_seconds:
            signs, self._last_sign = [Lull(time)], None
        elif self._awaits_hands and abs(time - self._hands.last_out) > settings.done_seconds:
            signs, self._awaits_hands = [HandsOff(time)], False
        return signs

    def restart(self) -> None:
        """Say again what has been said only once, for a new listener."""
        self._pool.forget_news()

    def settle(self, settled: Settled) -> list[Arrangement]:
        """The table, after any that one player handed to the next on the way to it."""
        handed = self._handovers.leading_to(settled, self._view[0] if self._view else UNMOVED)
        arrangements = [self._arranged(each, each.time) for each in handed]
        return [
            *arrangements,
            self._arranged(settled, settled.time - self._settings.report_seconds),
        ]

    def _arranged(self, settled: Settled, reported: float) -> Arrangement:
        """With the reaches that may have made each change. It shows all done before `reported`."""
        rows = _rows(settled.reading, settled.ids, settled.reading.plane)
        aside = _rows(settled.aside, settled.aside_ids, settled.reading.plane)
        if seen := settled.reading.tiles:
            long_side = max(settled.reading.width, settled.reading.height)
            self._tile = float(np.median([each.width for each in seen])) / long_side
        before = {
            each.id: each
            for row in self._arrangement.rows + self._arrangement.aside
            for each in row
        }
        after = {each.id: each for row in rows + aside for each in row}
        reaches = [self._reach(stop) for stop in self._stops if stop.first.time <= settled.time]
        changes = tuple(
            Change(lying, lying.id in after, self._movers(lying.place, reaches))
            for lying in (before | after).values()
            if (lying.id in before) != (lying.id in after)
        )
        self._vacated += ((self._time, each.lying.place) for each in changes if not each.came)
        self._pool.rule_out([each.place for row in rows + aside for each in row], self._tile)
        self._arrangement = Arrangement(settled.time, rows, aside, settled.discards, changes)
        self._last_sign, self._awaits_hands, self._reported = self._time, True, reported
        return self._arrangement

    def _has_jumped(self, warp: Homography, mirrored: bool, picture: Picture) -> bool:
        was, self._view = self._view or (warp, mirrored), (warp, mirrored)
        if was[1] != mirrored or np.array_equal(was[0], warp):
            return was[1] != mirrored
        corners = frame_outline((picture.shape[1], picture.shape[0]))
        moved = np.linalg.norm(carry(corners, warp @ inverse(was[0])) - corners, axis=1)
        return bool(moved.mean() > self._settings.far_knock * max(picture.shape))

    def _remember(self, now: _Keyframe) -> None:
        settings, keyframes = self._settings, self._keyframes
        if not keyframes or now.time - keyframes[-1].time > 2 * settings.frame_gap:
            keyframes.append(now)
        while now.time - keyframes[0].time > settings.before_seconds:
            keyframes.popleft()
        while self._stops and now.time - self._stops[0].last.time > settings.memory_seconds:
            self._stops.popleft()

    def _pool_reaches(self, now: _Keyframe) -> Iterator[PoolReach]:
        settings = self._settings
        for stop, (before, backs) in list(self._pending.items()):
            waited = now.time - stop.last.time
            if before and waited and now is self._keyframes[-1] and self._shows(now, stop.place):
                # The least of several comparisons, since one may have the hand's shadow in it.
                changes = [self._changed(each, now, stop.place) for each in before]
                stop.changed = min(*changes, math.inf if stop.changed is None else stop.changed)
            known = stop.changed is not None or waited > settings.leaving_seconds
            if backs >= settings.least_backs:
                is_due = known and self._hands.is_over(stop, now.time)
            else:  # it may have laid tiles, which the tracker has yet to report
                is_due = waited > settings.report_seconds
            if not is_due:
                continue
            del self._pending[stop]
            if self._was_in_pool(stop, backs):
                if (stop.changed or 0) > settings.least_change:
                    self._pool.learn(stop.place)
                yield PoolReach(now.time, self._reach(stop), max(backs, settings.least_backs))

    def _was_in_pool(self, stop: Stop, backs: float) -> bool:
        """The less the place looks like the pool, the more the reach must look like a draw."""
        settings = self._settings
        if not self._hands.is_a_reach(stop) or self._is_by_tiles(stop):
            return False
        if backs > settings.sure_backs:
            return True
        is_taken = settings.least_change < (stop.changed or 0) < settings.most_change
        may_be = backs >= settings.least_backs or (
            is_taken and not self._pool.is_elsewhere(stop.place, self._tile)
        )
        return may_be and self._is_alone(stop)

    def _is_alone(self, stop: Stop) -> bool:
        """Whether the hand went straight there from its rack and back, as one that draws does."""
        start, end = stop.came_from.time, stop.last.time + 2 * self._settings.leaving_seconds
        stops = (each for each in self._stops if each.path is stop.path)
        reach, home = self._settings.pool_reach * self._tile, stop.came_from.place
        elsewhere = (
            s for s in stops if min(abs(s.place - stop.place), abs(s.place - home)) > reach
        )
        return not any(start < s.first.time < end for s in elsewhere)

    def _is_by_tiles(self, stop: Stop) -> bool:
        """A hand on tiles that lie face up, or just did, was not drawing."""
        places = [
            each.place for row in self._arrangement.rows + self._arrangement.aside for each in row
        ]
        places += [place for time, place in self._vacated if time > stop.first.time]
        return any(abs(place - stop.place) < 1.3 * self._tile for place in places)

    def _reach(self, stop: Stop) -> Reach:
        sides = self._hands.sides(stop)
        return Reach(stop.first.time, stop.seconds, stop.place, sides, stop.changed)

    def _shows(self, keyframe: _Keyframe, place: Point) -> bool:
        covered = keyframe.covered
        return not covered[around(place, 1.5 * self._settings.grip, covered.shape)].any()

    def _changed(self, before: _Keyframe, after: _Keyframe, place: Point) -> float:
        """Shadows and lamps change whole patches, so only what differs from its patch counts."""
        near = around(place, self._settings.grip, after.grey.shape)
        old, new = (cv2.blur(each.grey[near], (2, 2)) + np.float32(12) for each in (before, after))
        step, tile_px = np.log(new / old), self._tile * max(after.grey.shape)
        in_patch = np.abs(step - cv2.blur(step, (max(round(tile_px), 3),) * 2))
        differs = np.minimum(in_patch, np.abs(step - np.median(step))) > self._settings.least_step
        return float(differs.sum() / (TALLNESS * tile_px**2))

    def _movers(self, place: Point, reaches: list[Reach]) -> tuple[tuple[Reach, float], ...]:
        changes = self._arrangement.changes
        credited = {change.reaches[0][0].time for change in changes if change.reaches}

        def weight(reach: Reach) -> float:
            # A row is carried by its middle, so its ends land far from the hand.
            nearness = (1 + (abs(reach.place - place) / (2 * self._tile)) ** 2) ** -2
            changed = 0.5 if reach.changed is None else min(UNCHANGED + 5 * reach.changed, 1)
            is_old = reach.time in credited or reach.time + reach.seconds < self._reported
            return nearness * changed * (ALREADY_REPORTED if is_old else 1)

        weighed = sorted(((r, weight(r)) for r in reaches), key=lambda each: -each[1])
        total = ANOTHER + sum(each for _, each in weighed[:MOST_REACHES])
        return tuple((r, each / total) for r, each in weighed[:MOST_REACHES] if each > ANOTHER / 4)


def _rows(
    reading: Reading, ids: tuple[int, ...], plane: Plane | None
) -> tuple[tuple[Lying, ...], ...]:
    def lying(index: int) -> Lying:
        seen = reading.tiles[index]
        unsure = seen.unsure and seen.odds[seen.tile.number == NUMBERS].sum() < SURE
        is_far = plane is not None and plane.detail(seen.centre[None])[0] < READABLE
        return Lying(ids[index], seen.tile, point_of(seen, reading), bool(unsure or is_far))

    return tuple(tuple(map(lying, row)) for row in reading.rows)
