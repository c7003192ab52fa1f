"""Carrying points between two views of the table, and measuring tiles' outlines."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.plane import Homography as Homography
from vision.poses import TALLNESS
from vision.reading import Floats

# A warp is a homography from the pixels of one view to those of another.
Mask = NDArray[np.bool_]
Size = tuple[int, int]  # width, height
Box = tuple[int, int, int, int]  # left, top, right and bottom, in pixels

UNMOVED: Homography = np.eye(3)


def carry(points: Floats, warp: Homography) -> Floats:
    """Where points, in an array of any shape that ends in x and y, lie in the other view."""
    lifted = points @ warp[:, :2].T + warp[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:], np.float32)


def inverse(warp: Homography) -> Homography:
    return np.asarray(np.linalg.inv(warp), np.float64)


def is_unmoved(warp: Homography) -> bool:
    return warp is UNMOVED or bool(np.abs(warp - UNMOVED).max() < 1e-6)


def scaling(factor: float) -> Homography:
    """What resizing a picture does to its pixels' centres."""
    shift = (factor - 1) / 2
    return np.array([[factor, 0, shift], [0, factor, shift], [0, 0, 1]])


def frame_outline(size: Size, rim: float = 0.0) -> Floats:
    """A picture's corners, or those of what is left without this share of it on each side."""
    near, far = rim, 1 - rim
    return np.asarray(np.array([[near, near], [far, near], [far, far], [near, far]]) * size, "f4")


def stacked(outlines: Iterable[Floats]) -> Floats:
    """N x 4 x 2, also when N is 0."""
    return np.array(list(outlines), np.float32).reshape(-1, 4, 2)


def centres(corners: Floats) -> Floats:
    return np.asarray(corners.sum(axis=-2) / 4)


def top_edges(corners: Floats) -> Floats:
    """The length of each, in pixels: the tile's width as the picture shows it."""
    return np.asarray(np.linalg.norm(corners[..., 1, :] - corners[..., 0, :], axis=-1))


def gaps(these: Floats, those: Floats) -> Floats:
    """From the centre of each of these tiles to each of those, in widths of the first."""
    apart = np.linalg.norm(centres(these)[:, None] - centres(those)[None], axis=-1)
    return np.asarray(apart / top_edges(these)[:, None])


def table_gaps(one: Floats, those: Floats) -> Floats:
    """From one tile to each of those, along the table: a low view squeezes its rows together."""
    axes = np.array([one[1] - one[0], (one[3] - one[0]) / TALLNESS])
    return np.asarray(
        np.linalg.norm((centres(those) - centres(one)) @ np.linalg.pinv(axes), axis=1)
    )


def pair_up(these: Floats, those: Floats, reach: float) -> dict[int, int]:
    """Which of those tiles lies in the place of which of these, within so many tile widths."""
    if not len(these) or not len(those):
        return {}
    apart = gaps(these, those)
    nearest, back = apart.argmin(axis=1), apart.argmin(axis=0)
    return {i: int(j) for i, j in enumerate(nearest) if back[j] == i and apart[i, j] < reach}


def grown(corners: Floats, margin: float) -> Floats:
    """Outlines with a margin of so many tile widths all round."""
    across = corners[..., [1, 1, 2, 2], :] - corners[..., [0, 0, 3, 3], :]
    down = corners[..., [3, 2, 2, 3], :] - corners[..., [0, 1, 1, 0], :]
    outward = (
        across * np.array([[-1], [1], [1], [-1]])
        + down * np.array([[-1], [-1], [1], [1]]) / TALLNESS
    )
    return np.asarray(corners + margin * outward, np.float32)


def footprints(outlines: Floats, shape: tuple[int, ...]) -> Mask:
    """The pixels of a picture of this shape that lie within any of the outlines."""
    mask = np.zeros(shape[:2], np.uint8)
    for outline in np.rint(np.clip(outlines, -1e4, 1e4)).astype(np.int32).reshape(-1, 4, 2):
        cv2.fillConvexPoly(mask, outline, 1)
    return mask.view(np.bool_)


def dilated(mask: Mask, reach: float) -> Mask:
    """With all that lies within so many of its pixels."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(reach) + 1,) * 2)
    return np.asarray(cv2.dilate(mask.view(np.uint8), disc) > 0)


class Grid:
    """Cells over a picture, in which to keep account of its places."""

    def __init__(self, size: Size, shape: tuple[int, ...]) -> None:
        self.size, self.shape = size, shape
        self.scale = shape[1] / size[0]  # cells to a pixel, across
        self._scales = np.divide(shape[::-1], size)  # and down

    def mask(self, outlines: Floats) -> Mask:
        """The cells under the outlines. One that is out of view has the nearest cell."""
        return footprints((outlines + 0.5) * self._scales - 0.5, self.shape) | self.dots(outlines)

    def dots(self, outlines: Floats) -> Mask:
        """The cells of their centres."""
        mask = np.zeros(self.shape, np.bool_)
        mask[self._cells(outlines)] = True
        return mask

    def at(self, mask: Mask, outlines: Floats) -> Mask:
        """For each outline, whether the mask holds its centre."""
        return np.asarray(mask[self._cells(outlines)])

    @property
    def centres(self) -> Floats:
        """Of all cells, row by row, in pixels."""
        y, x = np.indices(self.shape).reshape(2, -1)
        return np.asarray((np.column_stack([x, y]) + 0.5) / self._scales, np.float32)

    def boxes(self, mask: Mask) -> list[Box]:
        """Rectangles that hold the mask and lie apart."""
        filled = mask.astype(np.uint8)
        while True:
            stats = cv2.connectedComponentsWithStats(filled)[2][1:].tolist()
            if all(width * height == area for _, _, width, height, area in stats):
                break
            for x, y, width, height, _ in stats:
                filled[y : y + height, x : x + width] = 1
        edges = np.array([(x, y, x + w, y + h) for x, y, w, h, _ in stats]).reshape(-1, 4)
        pixels = edges * np.tile(np.divide(self.size, self.shape[::-1]), 2)
        return [tuple(box) for box in np.rint(pixels).astype(int).tolist()]

    def _cells(self, outlines: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        x, y = np.clip(centres(outlines) * self._scales, 0, np.array(self.shape[::-1]) - 1).T
        return y.astype(np.intp), x.astype(np.intp)
