"""From the pixels that have changed to the things that changed them.

Each function takes `tile`, a tile's width in the same pixels, as its measure.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.geometry import Mask
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import brightest
from vision.reading import Picture


def solid(changed: Mask, table: Mask, tile: float, settings: TrackerSettings) -> Mask:
    """The parts of the table that have changed all over: not specks, nor a shifted edge."""
    window = _square(tile).shape
    hits, counted = (cv2.blur(mask.astype(np.float32), window) for mask in (changed & table, table))
    return np.asarray(table & (hits > settings.solid_share * counted))


def broad(blobs: Mask, table: Mask, tile: float) -> Mask:
    """Without the thin lines, such as a shadow's edge. Beside a tile, a thing may go on unseen."""
    opened = cv2.morphologyEx((blobs | ~table).view(np.uint8), cv2.MORPH_OPEN, _square(tile))
    return blobs & (opened > 0)


def large(blobs: Mask, tile: float, settings: TrackerSettings) -> Mask:
    things = _numbered(blobs, settings.bridge * tile)
    areas = np.bincount(things[blobs], minlength=things.max() + 1)
    return np.asarray(blobs & (areas >= (settings.smallest_occluder * tile) ** 2)[things])


def reaching_in(blobs: Mask, tile: float, settings: TrackerSettings) -> Mask:
    """Those that are joined to the picture's edge."""
    things = _numbered(blobs, settings.bridge * tile)
    at_edge = np.concatenate([things[0], things[-1], things[:, 0], things[:, -1]])
    return blobs & np.isin(things, at_edge)


def vacated(
    blobs: Mask, table: Mask, before: Picture, now: Picture, tile: float, settings: TrackerSettings
) -> Mask:
    """Those that something has left: their outline is in the old picture and not in the new."""
    numbers = _numbered(blobs, tile / 2)
    outline = cv2.morphologyEx(blobs.view(np.uint8), cv2.MORPH_GRADIENT, _square(tile / 2)) > 0
    outline &= cv2.erode(table.view(np.uint8), _square(tile)) > 0

    def along_outlines(values: Picture | Mask) -> NDArray[np.float64]:
        totals = np.bincount(numbers[outline], values[outline], numbers.max() + 1)
        return np.asarray(totals, np.float64)

    old, new = (along_outlines(_edges(picture, tile / 2)) for picture in (before, now))
    faintest = settings.faintest_outline * along_outlines(outline)
    return np.asarray((old > settings.clearer_outline * new + faintest)[numbers])


def _numbered(blobs: Mask, gap: float) -> NDArray[np.int32]:
    """From 1, with one number for blobs that lie within this gap of each other."""
    bridged = cv2.dilate(blobs.view(np.uint8), _square(gap))
    return np.asarray(cv2.connectedComponents(bridged)[1], np.int32)


def _edges(picture: Picture, side: float) -> Picture:
    """The steps in colour that are coarser than the table's grain."""
    smooth = cv2.blur(picture, _square(side).shape)
    return brightest(np.asarray(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, _square(3))))


def _square(side: float) -> Picture:
    return np.ones((max(3, round(side) | 1),) * 2, np.uint8)
