"""The camera's movement between two thumbnails, by the table's landmarks and its grain."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from vision.live.geometry import Homography, carry, inverse
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import LANDMARK_WINDOW, Thumbnail, relief_of
from vision.reading import Floats, Picture

_POLISHING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
_FOR_A_TURN, _FOR_PERSPECTIVE = 3, 6  # pairs of points


def fit(
    here: Floats, there: Floats, tolerance: float, area: float, settings: TrackerSettings
) -> tuple[Homography, int] | None:
    """The warp that takes most of the points to their partners, and how many it takes."""
    if len(here) < _FOR_A_TURN:
        return None
    turn, agree = cv2.estimateAffinePartial2D(here, there, ransacReprojThreshold=tolerance)
    fitted, most = None, 0
    if turn is not None and np.linalg.det(turn[:, :2]) > 0.01:
        fitted, most = np.vstack([turn, [0, 0, 1]]), int(agree.sum())
    if len(here) >= (needed := max(_FOR_PERSPECTIVE, settings.perspective_gain * most)):
        warp, agree = cv2.findHomography(here, there, cv2.RANSAC, tolerance)
        if warp is not None and agree.sum() >= needed:
            spread = cv2.contourArea(cv2.convexHull(here[agree.ravel() > 0]))
            if spread >= settings.perspective_spread * area and np.linalg.det(warp[:2, :2]) > 0:
                fitted, most = warp, int(agree.sum())
    return None if fitted is None else (np.asarray(fitted, np.float64), most)


def warp_between(earlier: Thumbnail, later: Thumbnail, guess: Homography) -> Homography | None:
    """How the camera moved, if it is near the guess."""
    (points, contrast), settings = earlier.landmarks, earlier.settings
    if len(points) < settings.least_landmarks:
        return None
    back, seen = later.seen_from(earlier, inverse(guess))
    relief = later.relief if back is later.small else relief_of(back)
    in_view = seen[points[:, 1].astype(int), points[:, 0].astype(int)]
    landed, found, error = cv2.calcOpticalFlowPyrLK(
        earlier.relief, relief, points, points.copy(), winSize=LANDMARK_WINDOW, maxLevel=4
    )
    alike = in_view & (found.ravel() > 0) & (error.ravel() < settings.landmark_error * contrast)
    fitted = fit(points[alike], np.asarray(landed, np.float32)[alike], 1.0, seen.size, settings)
    needed = max(settings.least_landmarks, settings.landmark_agreement * in_view.sum())
    if fitted is None or fitted[1] < needed:
        return None
    shifts = np.abs(carry(points[alike], fitted[0]) - points[alike])
    if np.percentile(shifts, 90) < settings.jitter_pixels:
        return guess
    return guess @ inverse(earlier.shrinking) @ fitted[0] @ earlier.shrinking


def best_warp(
    earlier: Thumbnail, later: Thumbnail, guesses: Sequence[Homography]
) -> Homography | None:
    """Landmarks that all lie to one side bear out a wrong guess too; the table's grain does not."""
    warps = [warp for guess in guesses if (warp := warp_between(earlier, later, guess)) is not None]
    if len(warps) > 1:
        return max(warps, key=partial(_agreement, earlier, later))
    return warps[0] if warps else None


def polished(earlier: Thumbnail, later: Thumbnail, warp: Homography) -> Homography:
    """The warp, nudged to where the grain of the whole picture agrees better, if it does."""
    settings = earlier.settings
    moved = relief_of(earlier.seen_from(later, warp)[0])
    mine, theirs = _grain(moved, settings), _grain(later.relief, settings)
    try:
        _, nudge = cv2.findTransformECC(
            mine, theirs, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, _POLISHING
        )
    except cv2.error:  # there is no grain to go by
        return warp
    better = inverse(later.shrinking) @ np.vstack([nudge, [0, 0, 1]]) @ later.shrinking @ warp
    gain = _agreement(earlier, later, better) - _agreement(earlier, later, warp)
    return better if gain > settings.polishing_gain else warp


def _agreement(earlier: Thumbnail, later: Thumbnail, warp: Homography) -> float:
    """How well the warp lays all of one on the other: a correlation, up to 1."""
    moved, seen = earlier.seen_from(later, warp)
    one, other = (_grain(each, later.settings)[seen] for each in (relief_of(moved), later.relief))
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1))


def _grain(relief: Picture, settings: TrackerSettings) -> Floats:
    smooth = cv2.GaussianBlur(relief, (5, 5), 0).astype(np.float32) - 128
    return np.asarray(np.clip(smooth, -settings.faint_relief, settings.faint_relief), np.float32)
