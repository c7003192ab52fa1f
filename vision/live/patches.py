"""Reading all of a frame or only patches of it, with what earlier frames have taught."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from vision.live.geometry import Box
from vision.palette import Palette
from vision.plane import Plane
from vision.reading import Picture, Reading, SeenTile


class PatchReader:
    def __init__(self, read: Callable[..., Reading]) -> None:
        """`read` takes a picture. If it also takes a plane and a palette, as a Reader's does, then
        patches cost a third as much and inks are named against all that the evening has shown."""
        self._read = read
        self._takes_hints = {"plane", "palette"} <= inspect.signature(read).parameters.keys()
        self._palette: Palette | None = None

    def whole(self, picture: Picture) -> Reading:
        """With no plane, so that a wrong one is found out."""
        reading = self._hinted(picture, None)
        # Only from here: a patch that is read again and again would confirm its own mistake.
        self._palette = reading.palette or self._palette
        return reading

    def patches(self, picture: Picture, boxes: Sequence[Box], plane: Plane | None) -> Reading:
        """The tiles in some rectangles that lie apart, in the pixels of the whole picture."""
        tiles: list[SeenTile] = []
        rows: list[tuple[int, ...]] = []
        for left, top, right, bottom in boxes:
            cropping = np.array([[1.0, 0, -left], [0, 1, -top], [0, 0, 1]])
            part = self._hinted(picture[top:bottom, left:right], plane and plane.moved(cropping))
            rows += [tuple(len(tiles) + index for index in row) for row in part.rows]
            offset = np.array([left, top], np.float32)
            tiles += [replace(tile, corners=tile.corners + offset) for tile in part.tiles]
        return Reading(picture.shape[1], picture.shape[0], tuple(tiles), tuple(rows))

    def _hinted(self, picture: Picture, plane: Plane | None) -> Reading:
        if self._takes_hints:
            return self._read(picture, plane=plane, palette=self._palette)
        return self._read(picture)
