"""Where people sit, from the bearings at which their arms enter the picture.

The chairs are found from all reaches, whatever they were for. Which name goes with which chair is
told by a tap, and is otherwise part of each hypothesis.
"""

import cmath
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from vision.live.observing.observations import Point

BEARINGS = 36  # round the table
# These three are in steps between bearings.
ELBOW_ROOM = 4  # between two chairs
SHOULDERS = 1.2  # to either side of a chair, from where its two arms come
SPREAD = 0.8  # of an arm's bearing beyond that
STRAY = 0.01  # the likelihood of an arm that comes from no chair, beside one that does
TOLD = 9  # reaches that a tap on a seat is worth
LIKELIEST = 200  # seatings that are weighed

Shares = tuple[float, ...]  # for each chair, the probability that an arm is its sitter's
Array = NDArray[np.float64]


class Naming(NamedTuple):
    """Which player sits in each chair."""

    first: int  # the player in chair 0, by their place in the order of play
    step: int  # 1 if play goes round as the chairs are numbered, otherwise -1

    def chair(self, player: int, players: int) -> int:
        return (player - self.first) * self.step % players


@dataclass(frozen=True)
class Chairs:
    """They are numbered by rising bearing, from the one that is nearest to `first`."""

    count: int
    first: Point | None = None
    entries: tuple[Point, ...] = (0j,) * BEARINGS  # the latest from each bearing
    reaches: tuple[int, ...] = (0,) * BEARINGS

    def reached_from(self, entry: Point, times: int = 1) -> Self:
        at, entries, reaches = _bearing(entry), list(self.entries), list(self.reaches)
        entries[at], reaches[at] = entry, reaches[at] + times
        return replace(self, entries=tuple(entries), reaches=tuple(reaches))

    def told(self, seats: Iterable[Point]) -> Self:
        """The first of these is chair 0 from now on."""
        first, *others = seats
        chairs = replace(self, first=first).reached_from(first, TOLD)
        for seat in others:
            chairs = chairs.reached_from(seat, TOLD)
        return chairs

    def shares(self, entries: Iterable[tuple[Point, float]]) -> Shares:
        """Of an arm that came from one of these points, each with its probability, or from any."""
        known = sum((weight * self._shares[_bearing(at)] for at, weight in entries), self._nobody)
        return tuple(np.round(known + (1 - known.sum()) / self.count, 2).tolist())

    def nearness(self, place: Point) -> Shares:
        """Whose a rack may be that lies there. It spreads much further than an arm does."""
        near = np.exp(-((_APART[_bearing(place), self._likeliest[0][0]] / ELBOW_ROOM) ** 2))
        return tuple(((near + STRAY) / (near + STRAY).sum()).tolist())

    @cached_property
    def places(self) -> Mapping[int, Point]:
        """Of each chair from which an arm has come."""
        weights = self._shares.T * self.reaches * _NEAR[self._likeliest[0][0]]
        seen = (chair for chair, each in enumerate(weights) if each.sum() > 0.5)
        return {chair: complex(np.average(self.entries, weights=weights[chair])) for chair in seen}

    @property
    def _nobody(self) -> Array:
        return np.zeros(self.count)

    @cached_property
    def _likeliest(self) -> tuple[NDArray[np.intp], Array]:
        """Seatings, and their probabilities. A chair's first reaches tell more than its later."""
        seatings, prior, fit = _seatings(self.count)
        reaches = np.array(self.reaches)
        scores = prior + fit @ (reaches / np.sqrt(1 + _NEAR @ reaches)).astype(np.float32)
        best = np.argpartition(-scores, min(LIKELIEST, len(scores) - 1))[:LIKELIEST]
        best = best[np.argsort(-scores[best])]
        turned = _APART[_bearing(self.first or 1), seatings[best]].argmin(axis=1)
        order = (turned[:, None] + np.arange(self.count)) % self.count
        weights = np.exp(scores[best] - scores[best[0]])
        return np.take_along_axis(seatings[best], order, axis=1), weights / weights.sum()

    @cached_property
    def _shares(self) -> Array:
        seatings, weights = self._likeliest
        near = _NEAR[:, seatings] + STRAY
        return np.asarray(np.einsum("bsc,s->bc", near / near.sum(axis=2, keepdims=True), weights))


def are_neighbours(one: Point, other: Point) -> bool:
    """Whether two arms may be one person's."""
    return bool(_APART[_bearing(one), _bearing(other)] < ELBOW_ROOM)


def _bearing(point: Point) -> int:
    return round(cmath.phase(point) / math.tau * BEARINGS) % BEARINGS


@cache
def _seatings(count: int) -> tuple[NDArray[np.intp], Array, NDArray[np.float32]]:
    """Every way to place the chairs; its log probability, which is highest if they are evenly
    spread; and the log likelihood that it gives to each bearing."""
    room = min(ELBOW_ROOM, BEARINGS // count) - 1
    packed = np.array(list(combinations(range(BEARINGS - room * (count - 1)), count)))
    seatings = packed + room * np.arange(count)
    gaps = np.diff(seatings, append=seatings[:, :1] + BEARINGS)
    seatings, gaps = (each[gaps[:, -1] > room] for each in (seatings, gaps))
    fit = np.log(np.maximum.reduce([_NEAR[chair] for chair in seatings.T]) + STRAY)
    return seatings, 3 * np.log(gaps).sum(axis=1), fit.astype(np.float32)


_STEPS = np.abs(np.subtract.outer(np.arange(BEARINGS), np.arange(BEARINGS)))
_APART = np.minimum(_STEPS, BEARINGS - _STEPS)
_NEAR = np.exp(-((np.maximum(_APART - SHOULDERS, 0) / SPREAD) ** 2) / 2)
