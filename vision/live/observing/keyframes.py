"""Recent frames, kept to tell whether a hand changed the place where it stopped."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.live.geometry import Box, Homography, Mask, inverse
from vision.live.observing.observations import Point
from vision.poses import TALLNESS
from vision.reading import Floats, Picture

GRIP = 0.028  # long sides around a hand, within which it may have taken a tile
USUAL_TILE = 0.022  # long sides wide
PATCH = 64  # pixels a side
LEAST_STEP = 0.05  # in the logarithm of brightness, for an edge to have come or gone

_Matrix = list[list[float]]


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """Between places on the table and the pixels of one frame."""

    to_pixels: Homography

    @cached_property
    def _warps(self) -> tuple[_Matrix, _Matrix]:
        """The warp and its inverse. For one point, plain numbers are quicker than an array."""
        return self.to_pixels.tolist(), inverse(self.to_pixels).tolist()

    def place(self, pixel: complex) -> Point:
        return _warped(pixel, self._warps[1])

    def pixel(self, place: Point) -> complex:
        return _warped(place, self._warps[0])


@dataclass(frozen=True, eq=False)
class Keyframe:
    time: float
    grey: Picture
    viewpoint: Viewpoint
    covered: Mask  # by arms and heads; its cells span the frame
    face_down: Floats  # each cell's probability, when it was last in the clear

    def shows(self, place: Point) -> bool:
        return not self.covered[self._around(place, GRIP)].any()

    def is_covered(self, place: Point) -> bool:
        return bool(self.covered[self._around(place, 0)].any())

    def face_down_at(self, place: Point) -> float:
        return float(self.face_down[self._around(place, USUAL_TILE / 2)].max(initial=0))

    def box(self, place: Point, radius: float) -> Box:
        """Around a place, and never empty."""
        at, reach = self.viewpoint.pixel(place), radius * max(self.grey.shape)
        size = np.array(self.grey.shape[::-1])
        middle = np.clip((at.real, at.imag), 0, size)
        left, top, right, bottom = np.clip([middle - reach, middle + reach], 0, size).ravel()
        return int(left), int(top), int(right), int(bottom)

    def edges(self, place: Point) -> Floats:
        """The fine detail there, which lamps and the soft edges of shadows leave alone."""
        step, corner = 2 * GRIP / PATCH, place - complex(GRIP, GRIP)
        to_table = np.array([[step, 0, corner.real], [0, step, corner.imag], [0, 0, 1]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        warp = self.viewpoint.to_pixels @ to_table
        patch = cv2.warpPerspective(self.grey, warp, (PATCH, PATCH), None, flags)
        light = np.log(patch.astype(np.float32) + 20)
        fine, coarse = (cv2.GaussianBlur(light, (0, 0), sigma) for sigma in (0.7, 2.0))
        return np.asarray(fine - coarse, np.float32)

    def _around(self, place: Point, radius: float) -> tuple[slice, slice]:
        at, reach = self.viewpoint.pixel(place), radius * max(self.grey.shape)
        down, across = (
            slice(
                max(int((v - reach) * cells / side), 0), max(int((v + reach) * cells / side) + 1, 0)
            )
            for v, cells, side in zip(
                (at.imag, at.real), self.covered.shape, self.grey.shape, strict=True
            )
        )
        return down, across


def changed(before: list[Floats], after: list[Floats]) -> float:
    """Tiles' worth of edges that differ in every comparison: what only passed by is left out."""
    steps = np.min([np.abs(new - old) for old in before for new in after], axis=0)
    tile_px = USUAL_TILE * PATCH / (2 * GRIP)
    return float((steps > LEAST_STEP).sum() / (TALLNESS * tile_px**2))


def _warped(point: complex, warp: _Matrix) -> complex:
    (a, b, c), (d, e, f), (g, h, i) = warp
    x, y = point.real, point.imag
    return complex(a * x + b * y + c, d * x + e * y + f) / (g * x + h * y + i)
