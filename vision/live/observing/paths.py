"""Hands followed from frame to frame, and the places where they stop.

Lengths are in long sides of the picture.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from vision.live.observing.observations import Point

LOST_SECONDS = 0.7  # for which a hand may go unseen
HISTORY_SECONDS = 20.0  # of a hand's path that are kept
AROUND = 0.35  # seconds before and after a stop
FASTEST = 1.2  # long sides a second
SLOWEST = 0.1  # long sides a second; a slower hand has stopped
HAND_WIDTH = 0.06
STOP_RADIUS = 0.018
ARM_SWING = 0.3  # between two entry points of one arm
SEATED = 0.5  # from the middle of the picture to the players' shoulders


def shoulder_of(hand: Point, entry: Point) -> Point:
    """Where the line of an arm meets a ring round the table, unless it leaves the picture later.

    A wide picture cuts the arms at its long edges short, so one that reaches across enters it in
    front of a neighbour. Its line still points to its owner.
    """
    if abs(entry) >= SEATED or entry == hand:
        return entry
    way = (entry - hand) / abs(entry - hand)
    along = (entry * way.conjugate()).real
    return entry + way * (math.sqrt(along**2 + SEATED**2 - abs(entry) ** 2) - along)


@dataclass(frozen=True, slots=True)
class Sighting:
    time: float
    place: Point
    entry: Point  # where its arm leaves the picture
    shoulder: Point


@dataclass(eq=False)
class Stop:
    path: "Path"
    sightings: list[Sighting]

    @property
    def place(self) -> Point:
        return sum(each.place for each in self.sightings) / len(self.sightings)

    @property
    def shoulder(self) -> Point:
        """By the frames around the stop too, since a crossing arm can mislead in any one."""
        start, end = self.sightings[0].time - AROUND, self.sightings[-1].time + AROUND
        near = [each for each in self.path.sightings if start < each.time < end] or self.sightings
        return complex(median(s.shoulder.real for s in near), median(s.shoulder.imag for s in near))


@dataclass(eq=False)
class Path:
    sightings: deque[Sighting] = field(default_factory=deque)
    stop: Stop | None = None  # where it is now

    def distance_to(self, seen: Sighting) -> float | None:
        """None if it can't have got there."""
        last = self.sightings[-1]
        step, swing = abs(seen.place - last.place), abs(seen.entry - last.entry)
        is_possible = step < HAND_WIDTH or (
            step < FASTEST * (seen.time - last.time) + HAND_WIDTH and swing < ARM_SWING
        )
        return step + swing if is_possible else None

    def extend(self, seen: Sighting) -> Stop | None:
        """The stop that this shows to have begun, if any. At a few frames a second, a hand that
        turns back is all that can be seen of one."""
        self.sightings.append(seen)
        recent = [self.sightings[at] for at in range(-min(3, len(self.sightings)), 0)]
        stop = self.stop
        while seen.time - self.sightings[0].time > HISTORY_SECONDS:
            self.sightings.popleft()
        if stop and abs(seen.place - stop.place) < STOP_RADIUS:
            stop.sightings = [*stop.sightings[:1], *stop.sightings[1:][-20:], seen]
            return None
        self.stop = None
        if len(recent) > 1 and _is_slow(recent[-2], seen):
            self.stop = Stop(self, recent[-2:])
            return self.stop
        if stop is None and len(recent) == 3 and _is_turning(*recent):
            return Stop(self, [recent[1]])
        return None


class Paths:
    def __init__(self) -> None:
        self._paths: list[Path] = []

    def follow(self, sightings: Sequence[Sighting], time: float) -> list[Stop]:
        """The stops that have just begun."""
        self._paths = [p for p in self._paths if 0 < time - p.sightings[-1].time <= LOST_SECONDS]
        pairs = [
            (distance, seen, path)
            for path in self._paths
            for seen in sightings
            if (distance := path.distance_to(seen)) is not None
        ]
        paths: dict[Sighting, Path] = {}
        for _, seen, path in sorted(pairs, key=lambda pair: pair[0]):
            if seen not in paths and path not in paths.values():
                paths[seen] = path
        for seen in sightings:
            if seen not in paths:
                paths[seen] = Path()
                self._paths.append(paths[seen])
        return [stop for seen, path in paths.items() if (stop := path.extend(seen))]


def _is_slow(before: Sighting, after: Sighting) -> bool:
    return abs(after.place - before.place) < SLOWEST * (after.time - before.time)


def _is_turning(before: Sighting, at: Sighting, after: Sighting) -> bool:
    return ((at.place - before.place) * (after.place - at.place).conjugate()).real < 0
