"""The parts of the picture that the user has marked."""

from dataclasses import astuple, dataclass

import cv2
import numpy as np

from vision.live.geometry import Homography, Size, carry
from vision.reading import Floats

Polygon = tuple[tuple[float, float], ...]  # x and y as shares of the picture's width and height


@dataclass(frozen=True)
class Zones:
    play: Polygon | None = None  # None is the whole picture
    discard: Polygon | None = None

    def plays(self, point: Floats, size: Size) -> bool:
        return self.play is None or _holds(self.play, point, size)

    def discards(self, point: Floats, size: Size) -> bool:
        return self.discard is not None and _holds(self.discard, point, size)

    def carried(self, warp: Homography, size: Size, new_size: Size) -> "Zones":
        """The same parts of the table in another view."""

        def moved(polygon: Polygon | None) -> Polygon | None:
            if polygon is None:
                return None
            points = carry(in_pixels(polygon, size), warp) / new_size
            return tuple((float(x), float(y)) for x, y in points)

        return Zones(moved(self.play), moved(self.discard))

    def flipped(self) -> "Zones":
        """As a mirror shows them."""
        play, discard = (area and tuple((1 - x, y) for x, y in area) for area in astuple(self))
        return Zones(play, discard)


def rectangle(left: float, top: float, right: float, bottom: float) -> Polygon:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def in_pixels(polygon: Polygon, size: Size) -> Floats:
    return np.asarray(np.array(polygon) * size, np.float32)


def _holds(polygon: Polygon, point: Floats, size: Size) -> bool:
    return cv2.pointPolygonTest(in_pixels(polygon, size), point.tolist(), False) >= 0
