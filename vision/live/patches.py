"""Reading all of a frame or only patches of it, with what earlier frames have taught."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine.melds import CLASSIC, Melds
from vision.live.geometry import Box, stacked
from vision.palette import Palette
from vision.plane import Plane
from vision.reading import Picture, Reading, SeenTile
from vision.rows import find_rows


class PatchReader:
    def __init__(self, read: Callable[..., Reading]) -> None:
        """`read` takes a picture. If it also takes a plane and a palette, as a Reader's does, then
        patches cost a third as much and inks are named against all that the evening has shown."""
        self._read = read
        self._hints = {"plane", "palette", "melds"} & inspect.signature(read).parameters.keys()
        self._palette: Palette | None = None
        self.melds: Melds = CLASSIC  # of the game, which also says what kinds of joker there are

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
        aside: list[SeenTile] = []
        for left, top, right, bottom in boxes:
            cropping = np.array([[1.0, 0, -left], [0, 1, -top], [0, 0, 1]])
            part = self._hinted(picture[top:bottom, left:right], plane and plane.moved(cropping))
            rows += [tuple(len(tiles) + index for index in row) for row in part.rows]
            offset = np.array([left, top], np.float32)
            moved = {tile: replace(tile, corners=tile.corners + offset) for tile in part.tiles}
            tiles += moved.values()
            # With no plane to go by, a patch that is mostly rack takes a meld for the odd one out.
            aside += [moved[tile] for tile in part.aside if plane]
        return Reading(
            picture.shape[1],
            picture.shape[0],
            tuple(tiles),
            tuple(rows),
            melds=self.melds,
            aside=tuple(aside),
        )

    def _hinted(self, picture: Picture, plane: Plane | None) -> Reading:
        """Tiles that are set aside are among the reading's tiles too, so that they are tracked."""
        hints = {"plane": plane, "palette": self._palette, "melds": self.melds}
        reading = self._read(picture, **{key: hints[key] for key in self._hints})
        if not reading.aside:
            return reading
        more = find_rows(stacked(tile.corners for tile in reading.aside))
        rows = (tuple(len(reading.tiles) + index for index in row) for row in more)
        return replace(reading, tiles=reading.tiles + reading.aside, rows=(*reading.rows, *rows))
