"""The live picture, with the settled rows and the marked areas drawn on it."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.live.geometry import grown, stacked
from vision.live.table import Overlay
from vision.live.thumbnail import flipped, shrink
from vision.reading import Floats, Picture

LONG_SIDE = 960  # pixels
JPEG_QUALITY = 75

# Blue first. A row that is no meld may only be half made, so its mark is thick but not red.
LEGAL, ILLEGAL, UNSURE = (110, 200, 40), (240, 160, 200), (0, 200, 255)
WAITING, PLAY_AREA, DISCARD_AREA = (235, 235, 235), (255, 190, 80), (230, 120, 220)
HALO = (30, 30, 30)


class Mark(NamedTuple):
    points: Floats  # shares of the picture's sides
    colour: tuple[int, int, int]
    thickness: int  # pixels


def preview_jpeg(picture: Picture, overlay: Overlay, moving: bool) -> bytes:
    small = shrink(picture, LONG_SIDE)
    canvas = flipped(small) if overlay.mirrored else small.copy()
    if overlay.size == (picture.shape[1], picture.shape[0]):
        for points, colour, thickness in marks(overlay, moving):
            line = [np.rint(points * canvas.shape[1::-1]).astype(np.int32)]
            cv2.polylines(canvas, line, True, HALO, thickness + 2)
            cv2.polylines(canvas, line, True, colour, thickness, cv2.LINE_AA)
    return cv2.imencode(".jpg", canvas, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def marks(overlay: Overlay, moving: bool) -> Iterator[Mark]:
    """While hands move, rows are only traced: a half-made move is not a fault."""
    zones, reading = overlay.zones, overlay.reading
    size = np.array(overlay.size, np.float32)
    for polygon, colour in ((zones.play, PLAY_AREA), (zones.discard, DISCARD_AREA)):
        if polygon:
            yield Mark(np.array(polygon, np.float32), colour, 2)
    tiles = stacked(tile.corners for tile in reading.tiles)
    for row, fault in zip(reading.rows, reading.faults, strict=True):
        hull = np.asarray(cv2.convexHull(grown(tiles[list(row)], 0.1).reshape(-1, 2)), np.float32)
        colour, thickness = (WAITING, 1) if moving else (ILLEGAL, 5) if fault else (LEGAL, 2)
        yield Mark(hull.reshape(-1, 2) / size, colour, thickness)
    for tile, corners in zip(reading.tiles, tiles, strict=True):
        if tile.unsure and not moving:
            yield Mark(corners / size, UNSURE, 2)
