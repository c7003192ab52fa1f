"""From the pixels that have changed to the things that changed them.

Each function takes `tile`, a tile's width in the same pixels, as its measure.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.geometry import Mask
from vision.reading import Picture

# In tile widths.
SMALLEST = 1.5  # the side of a square with the area of the least thing that could hide a tile
BRIDGE = 2.5  # a row of tiles cuts a hand in two

MOSTLY = 0.55
FAINTEST_OUTLINE = 3  # levels
CLEARER = 1.3  # times


def solid(changed: Mask, table: Mask, tile: float) -> Mask:
    """The parts of the table that have changed all over: not specks, nor a shifted edge."""
    window = _square(tile).shape
    hits, counted = (cv2.blur(mask.astype(np.float32), window) for mask in (changed & table, table))
    return np.asarray(table & (hits > MOSTLY * counted))


def broad(patches: Mask, table: Mask, tile: float) -> Mask:
    """Without the thin lines, such as a shadow's edge. Beside a tile, a thing may go on unseen."""
    opened = cv2.morphologyEx((patches | ~table).view(np.uint8), cv2.MORPH_OPEN, _square(tile))
    return patches & (opened > 0)


def large(patches: Mask, tile: float) -> Mask:
    things = _numbered(patches, BRIDGE * tile)
    areas = np.bincount(things[patches], minlength=things.max() + 1)
    return np.asarray(patches & (areas >= (SMALLEST * tile) ** 2)[things])


def reaching_in(patches: Mask, tile: float) -> Mask:
    """Those that are joined to the picture's edge."""
    things = _numbered(patches, BRIDGE * tile)
    at_edge = np.concatenate([things[0], things[-1], things[:, 0], things[:, -1]])
    return patches & np.isin(things, at_edge)


def vacated(patches: Mask, table: Mask, before: Picture, now: Picture, tile: float) -> Mask:
    """Those that something has left: their outline is in the old picture and not in the new."""
    numbers = _numbered(patches, tile / 2)
    outline = cv2.morphologyEx(patches.view(np.uint8), cv2.MORPH_GRADIENT, _square(tile / 2)) > 0
    outline &= cv2.erode(table.view(np.uint8), _square(tile)) > 0

    def along_outlines(values: Picture | Mask) -> NDArray[np.float64]:
        totals = np.bincount(numbers[outline], values[outline], numbers.max() + 1)
        return np.asarray(totals, np.float64)

    old, new = (along_outlines(_edges(picture, tile / 2)) for picture in (before, now))
    return np.asarray((old > CLEARER * new + FAINTEST_OUTLINE * along_outlines(outline))[numbers])


def _numbered(patches: Mask, gap: float) -> NDArray[np.int32]:
    """From 1, with one number for patches that lie within this gap of each other."""
    bridged = cv2.dilate(patches.view(np.uint8), _square(gap))
    return np.asarray(cv2.connectedComponents(bridged)[1], np.int32)


def _edges(picture: Picture, side: float) -> Picture:
    """The steps in colour that are coarser than the table's grain."""
    smooth = cv2.blur(picture, _square(side).shape)
    return np.asarray(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, _square(3)).max(axis=2))


def _square(side: float) -> Picture:
    return np.ones((max(3, round(side) | 1),) * 2, np.uint8)
