"""The segmenter's findings, as the observer of the players takes them."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.live import arms
from vision.live.geometry import Mask
from vision.live.players.settings import Settings
from vision.live.players.signs import Point
from vision.reading import Floats, Picture, Reading, SeenTile

AROUND = np.ones((3, 3), np.uint8)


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
    def __init__(self, network: Callable[[Picture], list[Floats]], settings: Settings) -> None:
        self._segmenter = arms.Segmenter(network)
        self._settings = settings
        self._last: tuple[Picture, Floats] | None = None

    def mark(self, thumbnail: Picture, time: float) -> Marks:
        seen = self._segmenter.see(thumbnail, time)
        cells = thumbnail.shape[1] // 4, thumbnail.shape[0] // 4
        covered = cv2.dilate(cv2.resize(seen.cover.view(np.uint8), cells), AROUND) > 0
        backs = np.asarray(cv2.resize(seen.face_down, cells), np.float32)
        grey = np.ascontiguousarray(thumbnail[..., 1])
        last, old = (
            self._last if self._last and self._last[0].shape == grey.shape else (grey, backs)
        )
        backs = np.where(covered, old, 0.9 * old + 0.1 * backs)
        self._last = grey, backs
        steps = cv2.resize(cv2.absdiff(grey, last), cells, interpolation=cv2.INTER_AREA)
        hands = (Hand(time, h.grip, h.to_elbow, abs(h.entry - h.grip)) for h in seen.hands)
        return Marks(
            tuple(hands), covered, cv2.dilate(steps, AROUND) > self._settings.motion, backs
        )


def point_of(tile: SeenTile, reading: Reading) -> Point:
    size = complex(reading.width, reading.height)
    return (complex(*tile.centre) - size / 2) / max(size.real, size.imag)


def around(place: Point, radius: float, shape: tuple[int, ...]) -> tuple[slice, slice]:
    """The square around a place, in a picture of this shape."""
    at = place * max(shape) + complex(shape[1], shape[0]) / 2
    reach = radius * max(shape)
    down, across = (slice(max(int(v - reach), 0), int(v + reach) + 1) for v in (at.imag, at.real))
    return down, across
