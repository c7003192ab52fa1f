"""Hands followed from frame to frame, and the places where they stop."""

import cmath
import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from vision.live.players.segmenter import Hand
from vision.live.players.settings import Settings
from vision.live.players.signs import Point

TURNING = 0.06  # long sides of the picture that a hand's turning about counts as


@dataclass(eq=False)
class Stop:
    """A hand that stays in one place. It is filled in as more is seen."""

    path: "Path"
    first: Hand
    last: Hand
    came_from: Hand
    place: Point
    count: int = 1
    travel: float = 0.0  # how much further back the hand was, just before or after
    changed: float | None = None
    laid_tiles: bool | None = None  # if that was looked into

    @property
    def seconds(self) -> float:
        return self.last.time - self.first.time


@dataclass(eq=False)
class Path:
    hands: deque[Hand] = field(default_factory=deque)
    stop: Stop | None = None  # where it is now, however briefly

    def expected(self, time: float) -> Point:
        last, before = self.hands[-1], self.hands[max(len(self.hands) - 2, 0)]
        if last is before:
            return last.place
        # Hands brake as often as they speed up, so only part of the last step is expected again.
        steps = min((time - last.time) / (last.time - before.time), 2)
        return last.place + 0.6 * steps * (last.place - before.place)


class Hands:
    def __init__(self, settings: Settings) -> None:
        self.last_out = -math.inf  # when a hand was last at work over the table
        self._settings = settings
        self._paths: list[Path] = []

    def follow(self, hands: Sequence[Hand], time: float) -> list[Stop]:
        """The stops that have now lasted long enough to count."""
        settings = self._settings
        self._paths = [
            path for path in self._paths if 0 < time - path.hands[-1].time <= settings.lost_seconds
        ]
        pairs = [
            (abs(hand.place - path.expected(time)) + TURNING * abs(hand.back - last.back), at, path)
            for path in self._paths
            for at, hand in enumerate(hands)
            if abs(hand.place - (last := path.hands[-1]).place)
            < settings.fastest_hand * min(time - last.time, 1.5 * settings.frame_gap)
            and (
                abs(hand.back - last.back) < 1 or abs(hand.place - last.place) < settings.hand_width
            )
        ]
        paths: dict[int, Path] = {}
        for _, at, path in sorted(pairs, key=lambda pair: pair[0]):
            if at not in paths and path not in paths.values():
                paths[at] = path
        for at in range(len(hands)):
            if at not in paths:
                paths[at] = Path()
                self._paths.append(paths[at])
        stops = (self._extend(path, hands[at]) for at, path in paths.items())
        return [stop for stop in stops if stop]

    def sides(self, stop: Stop) -> tuple[Point, ...]:
        """Where the arm entered the picture while its hand was furthest back, before and after."""
        ends = stop.came_from, self._home(self._after(stop) or [stop.last])
        homes = [home for home in ends if self._is_same_arm(home, stop)] or [stop.last]
        shortest = min(home.length for home in homes)
        return tuple(
            home.side for home in homes if home.length < shortest + 3 * self._settings.grip
        )

    def is_a_reach(self, stop: Stop) -> bool:
        """From a low camera, hands are in view all evening, and sort their racks."""
        near = 2 * self._settings.leaving_seconds
        start, end = stop.first.time - near, stop.last.time + near
        hands = (hand for hand in stop.path.hands if start < hand.time < end)
        back = (((hand.place - stop.place) / stop.first.back).real for hand in hands)
        stop.travel = max([stop.travel, *back])  # its path will be forgotten before it is
        return stop.travel > self._settings.out_of_home

    def is_over(self, stop: Stop, time: float) -> bool:
        """Whether the hand has left the place, and has been watched on its way for long enough."""
        waited = time - stop.last.time
        if stop.path not in self._paths or waited > self._settings.leaving_seconds:
            return True
        back = stop.path.hands[-1].length < stop.came_from.length + self._settings.at_home
        return back and stop.path.stop is not stop

    def _extend(self, path: Path, hand: Hand) -> Stop | None:
        settings, stop = self._settings, path.stop
        path.hands.append(hand)
        while hand.time - path.hands[0].time > settings.history_seconds:
            path.hands.popleft()
        is_resting = stop is not None and stop.seconds > settings.done_seconds
        if (
            not is_resting
            and hand.length > min(h.length for h in path.hands) + settings.out_of_home
        ):
            self.last_out = hand.time
        if stop is None or abs(hand.place - stop.place) > settings.stop_radius:
            path.stop = Stop(path, hand, hand, hand, hand.place)
            return None
        was_brief = stop.seconds < settings.stop_seconds
        stop.last, stop.count = hand, stop.count + 1
        stop.place += (hand.place - stop.place) / stop.count
        if not (was_brief and stop.seconds >= settings.stop_seconds):
            return None
        stop.came_from = self._home(reversed(path.hands))
        return stop if hand.length >= settings.least_reach else None

    def _is_same_arm(self, home: Hand, stop: Stop) -> bool:
        """Where two hands cross, their paths may be swapped, but an arm points to its own seat."""

        def fits(hand: Hand) -> bool:
            turn = abs(cmath.phase((home.side - hand.place) / hand.back))
            return turn < self._settings.swing or abs(home.side - hand.side) < self._settings.seat

        return fits(stop.first) or fits(stop.last)

    def _after(self, stop: Stop) -> list[Hand]:
        return [hand for hand in stop.path.hands if hand.time > stop.last.time]

    def _home(self, hands: Iterable[Hand]) -> Hand:
        """The first that is about as far back as any. Paths that touch may have been swapped, and
        the nearer in time, the less likely that is."""
        hands = list(hands)
        least = max(min(hand.length for hand in hands), self._settings.at_home)
        return next(hand for hand in hands if hand.length <= least + self._settings.at_home)
