"""Arms, hands and face-down tiles on a thumbnail, as a small network marks them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.geometry import Mask
from vision.live.players.settings import Settings
from vision.live.players.signs import Point
from vision.reading import Floats, Picture, Reading, SeenTile

CELL = 4  # pixels of a thumbnail
MULTIPLE = 16  # of pixels, that the network takes
ARM, HAND, BACKS, BACK_X, BACK_Y = range(5)  # its outputs; the last two point to the elbow
AROUND = np.ones((3, 3), np.uint8)
TURNS = np.radians(np.arange(-40, 41, 4))  # of an arm, from the way that its hand points
STEPS = np.arange(2, 36, 1.5)  # cells along it

Complexes = NDArray[np.complexfloating]


@dataclass(frozen=True, slots=True)
class Hand:
    time: float
    place: Point
    back: Point  # one long, along its arm
    length: float  # of its arm, up to the picture's edge

    @property
    def side(self) -> Point:
        return self.place + self.back * self.length


@dataclass(frozen=True, eq=False)
class Marks:
    hands: tuple[Hand, ...]
    covered: Mask  # cells that an arm lies on or next to
    moving: Mask  # cells that differ from the frame before, and their neighbours
    backs: Floats  # each cell's probability of a face-down tile, when it was last in the clear

    @property
    def busy(self) -> Mask:
        return self.covered | self.moving


class Segmenter:
    """The network compares each thumbnail with a background, which is kept here."""

    def __init__(self, network: Callable[[Picture], list[Floats]], settings: Settings) -> None:
        self._network = network
        self._settings = settings
        self._background: Floats | None = None
        self._backs: Floats = np.zeros((1, 1), np.float32)
        self._covered_for = np.zeros((1, 1))  # seconds
        self._time = 0.0
        self._last: Picture | None = None

    def mark(self, thumbnail: Picture, time: float) -> Marks:
        settings, (height, width) = self._settings, thumbnail.shape[:2]
        passed, self._time = time - self._time, time
        known = self._background is not None and self._background.shape == thumbnail.shape
        if self._background is None or not known or not 0 <= passed < settings.blackout:
            self._background, passed = thumbnail.astype(np.float32), 0.0
        pair = cv2.merge([thumbnail, cv2.convertScaleAbs(self._background)])
        spare = 0, -height % MULTIPLE, 0, -width % MULTIPLE
        padded = np.asarray(cv2.copyMakeBorder(pair, *spare, cv2.BORDER_REPLICATE), np.uint8)
        cells = self._network(padded[None])[0][0, :, : -(-height // CELL), : -(-width // CELL)]
        arm, hand, backs = 1 / (1 + np.exp(-np.clip(cells[:BACK_X], -20, 20)))
        covered = cv2.dilate((arm > 0.35).astype(np.uint8), AROUND) > 0
        if covered.mean() > settings.whole_scene:
            self._background = thumbnail.astype(np.float32)
        # Letting arms seep into the background instead would leave a ghost wherever one paused.
        self._covered_for = np.where(covered, self._covered_for + passed if passed else 0.0, 0.0)
        is_clear = ~covered | (self._covered_for > settings.furniture_seconds)
        clear = cv2.resize(is_clear.astype(np.uint8), (width, height), None, 0, 0, 0)
        rate = min(passed / settings.background_seconds, 1)
        cv2.accumulateWeighted(thumbnail, self._background, rate, clear)
        if passed:
            backs = np.where(covered, self._backs, self._backs + rate * (backs - self._backs))
        self._backs = backs
        hands = self._hands(arm, hand, cells[BACK_X] + 1j * cells[BACK_Y], complex(width, height))
        return Marks(tuple(hands), covered, self._moving(padded[..., :3], covered.shape), backs)

    def _moving(self, picture: Picture, shape: tuple[int, ...]) -> Mask:
        last, self._last = self._last, (grey := np.ascontiguousarray(picture[..., 1]))
        if last is None or last.shape != grey.shape:
            return np.zeros(shape, np.bool_)
        steps = cv2.resize(cv2.absdiff(grey, last), None, None, 1 / CELL, 1 / CELL, cv2.INTER_AREA)
        return np.asarray(cv2.dilate(steps, AROUND)[: shape[0], : shape[1]] > self._settings.motion)

    def _hands(self, arm: Floats, heat: Floats, ways: Complexes, size: Point) -> Iterator[Hand]:
        peaks = (heat >= cv2.dilate(heat, AROUND)) & (heat > self._settings.least_hand)
        long_side, places = max(size.real, size.imag), list[Point]()
        for row, column in np.argwhere(peaks)[np.argsort(-heat[peaks])].tolist():
            near = np.s_[max(row - 3, 0) : row + 4, max(column - 3, 0) : column + 4]
            weights = heat[near] ** 2  # spread fingers give two peaks, and the hand is between
            down, across = np.indices(heat.shape)[:, near[0], near[1]]
            cell = complex(((across + 1j * down) * weights).sum() / weights.sum()) + 0.5 + 0.5j
            place = (cell * CELL - size / 2) / long_side
            if all(abs(place - other) > self._settings.hand_width for other in places):
                places.append(place)
                back = _along_arm(arm, cell, complex((ways[near] * weights).sum()))
                yield Hand(self._time, place, back, _to_edge(place, back, size / long_side / 2))


def _along_arm(arm: Floats, cell: Point, guess: Point) -> Point:
    """The network sees only the hand, which may be turned at the wrist, so the arm decides."""
    ways = np.exp(1j * (np.angle(guess) + TURNS))
    points = cell + ways[:, None] * STEPS
    rows, columns = np.floor(points.imag).astype(int), np.floor(points.real).astype(int)
    inside = (rows >= 0) & (rows < arm.shape[0]) & (columns >= 0) & (columns < arm.shape[1])
    on_arm = arm[rows * inside, columns * inside] * inside
    weights = ((on_arm.sum(axis=1) + 1) / (inside.sum(axis=1) + 1)) ** 8 * np.cos(TURNS) ** 4
    way = complex((ways * weights).sum())
    return way / abs(way)


def _to_edge(place: Point, way: Point, corner: Point) -> float:
    axes = (place.real, way.real, corner.real), (place.imag, way.imag, corner.imag)
    return min((math.copysign(edge, step) - at) / step for at, step, edge in axes if step)


def point_of(tile: SeenTile, reading: Reading) -> Point:
    size = complex(reading.width, reading.height)
    return (complex(*tile.centre) - size / 2) / max(size.real, size.imag)


def around(place: Point, radius: float, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The square around a place, in a picture of this shape."""
    at = place * max(shape) + complex(shape[1], shape[0]) / 2
    reach = radius * max(shape)
    down, across = (slice(max(int(v - reach), 0), int(v + reach) + 1) for v in (at.imag, at.real))
    return down, across
