"""Tiles that lie partly under others. The detector seldom finds one, but it marks the tile on top,
and sees more face there than the tiles that were read can explain."""

import numpy as np

from vision.detection import OWN_FACE
from vision.poses import Floats, corners_of, distances, leave, sizes

_BESIDE = 3.0  # half-axes from a tile's middle, within which a piece of face is counted as by it
# Alone, pieces may be a tile's side and a mark may be noise, so the two are multiplied. These are
# added first, to the pieces in tiles' worth and to the mark, so that plenty of either will do.
_LEAST_PIECES, _LEAST_MARK = 0.02, 0.012
_ANOTHER = 0.006  # the product from which there is another tile
_NEXT_CELL = np.array([[1], [3], [3]], np.float32)


def overlaps(
    shape: tuple[int, ...], tiles: Floats, stacked: Floats, pieces: Floats
) -> tuple[np.ndarray, np.ndarray]:
    """Which tiles lie on or under another, and which have a neighbour that the frame cuts.

    See `Detections` for the marks and the pieces.
    """
    away = distances(tiles, pieces[:, 0])
    owners, nearest = away.argmin(axis=0), away.min(axis=0)
    beside = (nearest > OWN_FACE) & (nearest < _BESIDE)
    areas = np.bincount(owners, beside * sizes(pieces) ** 2, len(tiles)) / sizes(tiles) ** 2
    at_edge = np.bincount(
        owners, beside & leave(shape, corners_of(pieces * _NEXT_CELL)), len(tiles)
    )
    another = (areas + _LEAST_PIECES) * (stacked + _LEAST_MARK) > _ANOTHER
    return another & (at_edge == 0), another & (at_edge > 0)
