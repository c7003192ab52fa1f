"""Carrying points between two views of the table, and measuring tiles' outlines."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.poses import TALLNESS
from vision.reading import Floats

Homography = NDArray[np.float64]  # a "pose": from the pixels of one view to those of another
Mask = NDArray[np.bool_]

UNMOVED: Homography = np.eye(3)

# Perspective can be wild away from the points that it was fitted to. It is used only if they
# span this share of the view, and it fits this many times more of them than a plain turn does.
LEAST_SPREAD = 0.08
CLEAR_GAIN = 1.1


def carry(points: Floats, pose: Homography) -> Floats:
    """Where points, in an array of any shape that ends in x and y, lie in the other view."""
    lifted = points @ pose[:, :2].T + pose[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:], np.float32)


def inverse(pose: Homography) -> Homography:
    return np.asarray(np.linalg.inv(pose), np.float64)


def scaling(factor: float) -> Homography:
    """What resizing a picture does to its pixels' centres."""
    shift = (factor - 1) / 2
    return np.array([[factor, 0, shift], [0, factor, shift], [0, 0, 1]])


def fit(
    here: Floats, there: Floats, tolerance: float, area: float
) -> tuple[Homography, int] | None:
    """The pose that takes most of the points to their partners, and how many it takes."""
    if len(here) < 3:
        return None
    turn, agree = cv2.estimateAffinePartial2D(here, there, ransacReprojThreshold=tolerance)
    fitted, most = None, 0
    if turn is not None and np.linalg.det(turn[:, :2]) > 0.01:
        fitted, most = np.vstack([turn, [0, 0, 1]]), int(agree.sum())
    if len(here) >= max(6, CLEAR_GAIN * most):
        pose, agree = cv2.findHomography(here, there, cv2.RANSAC, tolerance)
        if pose is not None and agree.sum() >= max(6, CLEAR_GAIN * most):
            spread = cv2.contourArea(cv2.convexHull(here[agree.ravel() > 0]))
            if spread >= LEAST_SPREAD * area and np.linalg.det(pose[:2, :2]) > 0:
                fitted, most = pose, int(agree.sum())
    return None if fitted is None else (np.asarray(fitted, np.float64), most)


def stacked(outlines: Iterable[Floats]) -> Floats:
    """N x 4 x 2, also when N is 0."""
    return np.array(list(outlines), np.float32).reshape(-1, 4, 2)


def centres(corners: Floats) -> Floats:
    return np.asarray(corners.mean(axis=-2))


def widths(corners: Floats) -> Floats:
    return np.asarray(np.linalg.norm(corners[..., 1, :] - corners[..., 0, :], axis=-1))


def gaps(these: Floats, those: Floats) -> Floats:
    """From the centre of each of these tiles to each of those, in widths of the first."""
    apart = np.linalg.norm(centres(these)[:, None] - centres(those)[None], axis=-1)
    return np.asarray(apart / widths(these)[:, None])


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


def footprints(outlines: Iterable[Floats], shape: tuple[int, ...]) -> Mask:
    """The pixels of a picture of this shape that lie within any of the outlines."""
    mask = np.zeros(shape[:2], np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [np.rint(np.clip(outline, -1e5, 1e5)).astype(np.int32)], 1)
    return mask > 0
