"""Hands, arms and whatever else hides the table, as the segmenter sees them in one frame.

It goes by how they look, and keeps no background in which a ghost could stay.
"""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import cv2
import numpy as np

import models
from vision.live.geometry import Mask, Size
from vision.live.thumbnail import resized
from vision.network import Network
from vision.outputs import sigmoid
from vision.reading import Floats, Picture

Point = complex  # x + iy from the middle of the picture, in lengths of its long side

CELL = 4  # pixels of the network's input along a cell's side
MULTIPLE = 32  # of pixels, that the input's sides must be
AREA = 320 * 192  # pixels of the input, whatever the picture's shape
# The network's probabilities, from which a hand is taken up, and down to which it is kept.
NEW_HAND, KNOWN_HAND = 0.65, 0.35
JOINED = 0.4  # share of a forearm's length behind a hand that must be arm
REACHING = 1.2  # of a hand's widths from the picture's edge, from which its arm shows
_STEPS = np.arange(5)
_TURNS = np.exp(1j * np.radians(np.arange(-60, 61, 3)))  # from the network's guess at the elbow
_LINES = _TURNS[:, None] * np.linspace(0.3, 3.5, 20)  # points along each, in hands' widths


class Output(IntEnum):
    """The network's, for each cell: logits, and then measures of the hand whose centre is near."""

    ARM = 0
    COVER = 1
    HAND = 2
    FACE_DOWN = 3
    CENTRE = 4
    SIZE = 5  # the natural logarithm of the hand's width, in lengths of 8 cells
    GRIP_X, GRIP_Y = 6, 7  # from the centre, in such widths
    ELBOW_X, ELBOW_Y = 8, 9  # a direction


@dataclass(frozen=True, slots=True)
class Hand:
    centre: Point  # of as much of it as shows
    grip: Point  # where its fingers would hold a tile
    to_elbow: Point  # one long
    entry: Point  # where the line of its arm leaves the picture
    width: float  # of a square with its area
    confidence: float


@dataclass(frozen=True, eq=False)
class Arms:
    """The masks are grids of cells that span the picture."""

    time: float
    size: Size  # of the picture
    hands: tuple[Hand, ...]
    mask: Mask  # arms with their hands
    cover: Mask  # those, and heads, bodies and mugs
    face_down: Floats  # the probability that a face-down tile shows

    def farthest_move(self, since: "Arms") -> float:
        """Of any hand that reaches in, in long sides. One that has just come has moved without
        limit. Those at the picture's edge sort their racks all evening."""
        places = [hand.centre for hand in since.hands]
        reaching = (h for h in self.hands if abs(h.entry - h.centre) > REACHING * h.width)
        moves = (min((abs(h.centre - at) for at in places), default=math.inf) for h in reaching)
        return max(moves, default=0)

    def pixel(self, point: Point) -> Floats:
        pixel = point * max(self.size) + complex(*self.size) / 2
        return np.array([pixel.real, pixel.imag], np.float32)

    def point(self, pixel: Floats) -> Point:
        return (complex(*pixel) - complex(*self.size) / 2) / max(self.size)


_NOWHERE = np.zeros((1, 1), np.bool_)
NO_ARMS = Arms(-math.inf, (1, 1), (), _NOWHERE, _NOWHERE, _NOWHERE.astype(np.float32))


@cache
def _shipped() -> Network:
    return Network(models.FOLDER / models.SEGMENTER, threads=1)


class Segmenter:
    def __init__(self, network: Callable[[Picture], list[Floats]] | None = None) -> None:
        """With no network, the shipped one is loaded when the first frame comes."""
        self._network = network or (lambda pictures: _shipped()(pictures))
        self._last: tuple[Hand, ...] = ()

    def see(self, picture: Picture, time: float) -> Arms:
        size = picture.shape[1], picture.shape[0]
        cells = self._cells(picture)
        arm, cover, _, face_down, centre = sigmoid(cells[: Output.SIZE])
        cover = np.maximum(arm, cover)
        hands, lost = list[Hand](), set(self._last)
        for hand in _peaks(centre, arm, cells, size):
            was = min(lost, key=lambda old: abs(hand.centre - old.centre), default=None)
            is_known = was is not None and abs(hand.centre - was.centre) < 2 * was.width
            is_apart = all(abs(hand.centre - other.centre) > 0.8 * other.width for other in hands)
            if is_apart and (is_known or hand.confidence >= NEW_HAND):
                hands.append(hand)
                lost -= {was} if is_known else set()
        self._last = tuple(hands)
        count, things = cv2.connectedComponents((cover > 0.3).view(np.uint8))
        has_hand = np.zeros(count, np.bool_)
        has_hand[[things[_cell_of(hand.centre, size, things.shape)] for hand in hands]] = True
        mask = (arm > 0.5) & has_hand.take(things)
        return Arms(time, size, self._last, mask, cover > 0.5, face_down)

    def _cells(self, picture: Picture) -> Floats:
        """Stretching the picture a little keeps its edges where the network expects arms."""
        shape = np.array(picture.shape[1::-1])
        blocks = np.rint(shape * math.sqrt(AREA / shape.prod()) / MULTIPLE).clip(1).astype(int)
        width, height = (blocks * MULTIPLE).tolist()
        return np.asarray(self._network(resized(picture, (width, height))[None])[0][0])


def _cell_of(point: Point, size: Size, shape: tuple[int, ...]) -> tuple[int, int]:
    x, y = 0.5 + np.array([point.real, point.imag]) * max(size) / size
    return int(y * shape[0]), int(x * shape[1])


def _peaks(centre: Floats, arm: Floats, cells: Floats, size: Size) -> Iterator[Hand]:
    """The likeliest first. Each is the average of the cells around its peak, and has an arm."""
    corner = complex(*size) / max(size) / 2
    across, down = 2 * corner.real / centre.shape[1], 2 * corner.imag / centre.shape[0]
    peaks = (centre >= cv2.dilate(centre, np.ones((3, 3)))) & (centre > KNOWN_HAND)
    for row, column in np.argwhere(peaks)[np.argsort(-centre[peaks])].tolist():
        rows, columns = (slice(max(at - 2, 0), at + 3) for at in (row, column))
        weights = centre[rows, columns] ** 2
        weights /= weights.sum()
        y, x = (
            around.start + 0.5 + float(shares @ _STEPS[: len(shares)])
            for around, shares in ((rows, weights.sum(axis=1)), (columns, weights.sum(axis=0)))
        )
        mean = (cells[:, rows, columns].reshape(len(cells), -1) @ weights.ravel()).tolist()
        place, width = complex(x * across, y * down) - corner, 8 * math.exp(mean[Output.SIZE])
        grip = complex(mean[Output.GRIP_X] * across, mean[Output.GRIP_Y] * down) * width
        way, on_arm = _along_arm(arm, complex(x, y), complex(*mean[Output.ELBOW_X :]), width)
        if on_arm < JOINED:
            continue
        way = complex(way.real * across, way.imag * down)
        way = way / abs(way)
        yield Hand(
            centre=place,
            grip=place + grip,
            to_elbow=way,
            entry=place + way * _to_edge(place, way, corner),
            width=width * math.sqrt(across * down),
            confidence=float(centre[row, column]),
        )


def _along_arm(arm: Floats, hand: complex, guess: complex, width: float) -> tuple[complex, float]:
    """The way to the elbow, in cells, and how much of that line lies on an arm.

    The network's guess is rough, so the line that keeps to the arm decides. Beyond the picture it
    counts as what it left by.
    """
    heading = cmath.rect(1, cmath.phase(guess))
    points = hand + _LINES * (heading * width)
    rows, columns = points.imag.astype(int), points.real.astype(int)
    on_arm = arm.take(np.ravel_multi_index((rows, columns), arm.shape, "clip")).sum(axis=1)
    on_arm /= _LINES.shape[1]
    way = heading * complex(_TURNS @ ((on_arm + 0.01) ** 8 * _TURNS.real**2))
    return way, float(on_arm.max())


def _to_edge(place: Point, way: Point, corner: Point) -> float:
    axes = (place.real, way.real, corner.real), (place.imag, way.imag, corner.imag)
    return min((math.copysign(edge, step) - at) / step for at, step, edge in axes if step)
