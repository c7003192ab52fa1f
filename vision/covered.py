"""Tiles that lie partly under others, or beyond the frame. The detector seldom finds one, but it
sees the piece that shows, and marks the tile on top."""

import numpy as np

from vision.poses import Floats, distances, sizes

_BESIDE = 3.0  # half-axes from a tile's middle, within which a piece is counted as by it
# Alone, a piece may be a tile's side and a mark may be noise, so the two are multiplied. These are
# added first, to the pieces in tiles' worth and to the mark, so that plenty of either will do.
_LEAST_PIECES, _LEAST_MARK = 0.01, 0.02
_ANOTHER = 0.008  # the product from which there is another tile
_RIM = 0.5  # tile widths from the picture's edge, within which a piece is of a tile that it cuts
_CUT = 0.1  # tiles' worth of those, from which a row goes on


def overlaps(
    shape: tuple[int, ...], tiles: Floats, stacked: Floats, pieces: Floats
) -> tuple[np.ndarray, np.ndarray]:
    """Which tiles lie on or under another, and which have a neighbour that the frame cuts.

    See `Detections` for the marks and the pieces.
    """
    places, widths = pieces[:, 0], sizes(tiles)
    away = distances(tiles, places)
    owners, nearest = away.argmin(axis=0), away.min(axis=0)
    areas = ((nearest > 1) & (nearest < _BESIDE)) * (sizes(pieces) / widths[owners]) ** 2
    at_rim = np.minimum(places, shape[1::-1] - places).min(axis=1) < _RIM * widths[owners]
    covered, cut = (np.bincount(owners, areas * own, len(tiles)) for own in (~at_rim, at_rim))
    goes_on = cut > _CUT
    return ((covered + _LEAST_PIECES) * (stacked + _LEAST_MARK) > _ANOTHER) & ~goes_on, goes_on
