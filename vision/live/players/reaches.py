"""Where hands have stopped lately, what then differed there, and which of them moved a tile."""

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass

import cv2
import numpy as np

from vision.live.geometry import Mask
from vision.live.players.hands import Hands, Stop
from vision.live.players.segmenter import Marks, around
from vision.live.players.settings import Settings
from vision.live.players.signs import Point, Reach
from vision.poses import TALLNESS
from vision.reading import Picture

# The weights of reaches that may have moved a tile, beside one that changed the table just there.
UNCHANGED, FROM_NOWHERE, ALREADY_REPORTED, TOO_EARLY, ANOTHER = 0.1, 0.1, 0.03, 0.02, 0.002
MOST_MOVERS = 4


@dataclass(frozen=True, eq=False)
class _Keyframe:
    time: float
    grey: Picture
    covered: Mask


class Reaches:
    def __init__(self, settings: Settings) -> None:
        self.hands = Hands(settings)
        self.tile = settings.usual_tile  # its width
        self._settings = settings
        self._keyframes: deque[_Keyframe] = deque()
        self._stops: deque[Stop] = deque()
        self._before: dict[Stop, list[_Keyframe]] = {}  # as its place was, until it is closed
        self._reported = np.full((1, 1), -math.inf)  # for each cell

    def follow(self, marks: Marks, grey: Picture, time: float) -> list[Stop]:
        """The stops that are new."""
        settings, now = self._settings, _Keyframe(time, grey, marks.covered)
        last = self._keyframes[-1] if self._keyframes else None
        if last and (time < last.time or last.grey.shape != grey.shape):
            self._keyframes, self._stops, self._before, last = deque(), deque(), {}, None
        stops = self.hands.follow(marks.hands, time)
        for stop in stops:
            clear = [each for each in self._keyframes if self._shows(each, stop.place)]
            self._before[stop] = clear[:-5:-3]
        self._stops += stops
        if last is None or time - last.time > 2 * settings.frame_gap:
            self._keyframes.append(now)
            self._compare(now)
        while time - self._keyframes[0].time > settings.before_seconds:
            self._keyframes.popleft()
        while self._stops and time - self._stops[0].last.time > settings.memory_seconds:
            self._stops.popleft()
        return stops

    def close(self, stop: Stop) -> None:
        """What changes at its place from now on is not its doing."""
        self._before.pop(stop, None)

    def of(self, stop: Stop) -> Reach:
        sides, travelled = self.hands.sides(stop), self.hands.is_a_reach(stop)
        return Reach(stop.first.time, stop.seconds, stop.place, sides, stop.changed, travelled)

    def until(self, time: float) -> list[Reach]:
        return [self.of(stop) for stop in self._stops if stop.first.time <= time]

    def changed_after(self, place: Point, now: float) -> float:
        """A recent time at which a tile's place was seen to lie otherwise, if there is one."""
        clear = [each for each in self._keyframes if each.time <= now and self._shows(each, place)]
        changed = self._changed(clear[0], clear[-1], place, self.tile / 2) if clear else 0.0
        return clear[0].time if changed > self._settings.least_change else -math.inf

    def report(self, time: float) -> None:
        """A table has been given that shows all done before then, but for what arms hide."""
        if self._keyframes:
            hidden = self._keyframes[-1].covered
            before = self._reported if self._reported.shape == hidden.shape else -math.inf
            self._reported = np.where(hidden, before, time)

    def reported_until(self, place: Point) -> float:
        near = self._reported[around(place, self.tile / 2, self._reported.shape)]
        return float(near.min(initial=self._reported.max()))

    def is_alone(self, stop: Stop) -> bool:
        """Whether the hand went straight there from its rack and back, as one that draws does."""
        start, end = stop.came_from.time, stop.last.time + 2 * self._settings.leaving_seconds
        stops = (each for each in self._stops if each.path is stop.path)
        reach, home = self._settings.pool_reach * self.tile, stop.came_from.place
        elsewhere = (
            s for s in stops if min(abs(s.place - stop.place), abs(s.place - home)) > reach
        )
        return not any(start < s.first.time < end for s in elsewhere)

    def _compare(self, now: _Keyframe) -> None:
        grip = self._settings.grip
        for stop, before in self._before.items():
            if before and now.time > stop.last.time and self._shows(now, stop.place):
                # The least of several comparisons, since one may have the hand's shadow in it.
                changes = [self._changed(each, now, stop.place, grip) for each in before]
                stop.changed = min(*changes, math.inf if stop.changed is None else stop.changed)

    def _shows(self, keyframe: _Keyframe, place: Point) -> bool:
        covered = keyframe.covered
        return not covered[around(place, 1.5 * self._settings.grip, covered.shape)].any()

    def _changed(self, before: _Keyframe, after: _Keyframe, place: Point, radius: float) -> float:
        """Shadows and lamps change whole patches, so only what differs from its patch counts."""
        near = around(place, radius, after.grey.shape)
        old, new = (cv2.blur(each.grey[near], (2, 2)) + np.float32(12) for each in (before, after))
        step, tile_px = np.log(new / old), self.tile * max(after.grey.shape)
        in_patch = np.abs(step - cv2.blur(step, (max(round(tile_px), 3),) * 2))
        differs = np.minimum(in_patch, np.abs(step - np.median(step))) > self._settings.least_step
        return float(differs.sum() / (TALLNESS * tile_px**2))


def movers(
    place: Point,
    tile: float,
    reaches: Collection[Reach],
    reported: Collection[Reach],
    since: float = -math.inf,
) -> tuple[tuple[Reach, float], ...]:
    """Those that may have laid or taken a tile there, with their probabilities. What some of them
    did is `reported` already, and the place is known to have changed `since` that time."""

    def weight(reach: Reach) -> float:
        # A row is carried by its middle, so its ends land far from the hand.
        nearness = (1 + (abs(reach.place - place) / (2 * tile)) ** 2) ** -2
        changed = 0.5 if reach.changed is None else min(UNCHANGED + 5 * reach.changed, 1)
        travelled = 1 if reach.has_travelled else FROM_NOWHERE
        timely = TOO_EARLY if reach.time + reach.seconds < since else 1
        new = ALREADY_REPORTED if reach in reported else 1
        return nearness * changed * travelled * timely * new

    weighed = sorted(((r, weight(r)) for r in reaches), key=lambda each: -each[1])[:MOST_MOVERS]
    total = ANOTHER + sum(each for _, each in weighed)
    return tuple((reach, each / total) for reach, each in weighed if each > ANOTHER / 4)
