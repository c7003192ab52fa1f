"""A small copy of a frame: enough to tell how the camera, the light and the hands have moved."""

from collections.abc import Iterable
from functools import cached_property

import cv2
import numpy as np

from vision.live.geometry import Homography, Mask, carry, fit, footprints, inverse, scaling
from vision.reading import Floats, Picture

LONG_SIDE = 480  # pixels
MOST_LANDMARKS = 120
LEAST_LANDMARKS = 8
LEAST_AGREEMENT = 0.3  # of the landmarks in view; an arm may hide the rest
LEAST_CONTRAST = 4.0  # grey levels around a landmark; less may be the sensor's noise
JITTER = 0.15  # pixels; adding up such errors would make a fixed camera seem to drift
FAINT = 6  # grey levels of relief; cut off there, the table counts for as much as the tiles
CLEAR_GAIN = 0.02  # in agreement
POLISHING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-3)
WINDOW = (15, 15)


def shrink(picture: Picture, long_side: int) -> Picture:
    """The picture, made no longer than this. Halving first is many times quicker than one step."""
    height, width = picture.shape[:2]
    factor = long_side / max(height, width)
    if factor >= 1:
        return picture
    size = max(1, round(width * factor)), max(1, round(height * factor))
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        half = picture.shape[1] // 2, picture.shape[0] // 2
        picture = np.asarray(cv2.resize(picture, half), np.uint8)
    return picture if picture.shape[1::-1] == size else np.asarray(cv2.resize(picture, size))


class Glance:
    """Poses and outlines given to it are in the frame's pixels; masks are in its own."""

    def __init__(self, picture: Picture) -> None:
        self.size = picture.shape[1], picture.shape[0]
        self.small = shrink(picture, LONG_SIDE)
        self.scale = self.small.shape[1] / picture.shape[1]
        self._shrinking = scaling(self.scale)

    def mask(self, outlines: Iterable[Floats]) -> Mask:
        return footprints((carry(each, self._shrinking) for each in outlines), self.small.shape)

    def seen_from(self, other: "Glance", pose: Homography) -> tuple[Picture, Mask]:
        """This glance as the other's camera would have seen it, and which pixels it did see."""
        step = other._shrinking @ pose @ inverse(self._shrinking)
        height, width = other.small.shape[:2]
        if self.small.shape == other.small.shape and np.allclose(step, np.eye(3), atol=1e-6):
            return self.small, np.ones((height, width), np.bool_)
        warped = cv2.warpPerspective(
            self.small, step, (width, height), borderMode=cv2.BORDER_REPLICATE
        )
        right, bottom = self.size
        edge = np.array([[0, 0], [right, 0], [right, bottom], [0, bottom]], np.float32)
        return np.asarray(warped), other.mask([carry(edge, pose)])

    def pose_to(self, other: "Glance", guess: Homography) -> Homography | None:
        """How the camera moved between this glance and the other, if it is near the guess."""
        points, contrast = self._landmarks
        if len(points) < LEAST_LANDMARKS:
            return None
        back, seen = other.seen_from(self, inverse(guess))
        in_view = seen[points[:, 1].astype(int), points[:, 0].astype(int)]
        landed, found, error = cv2.calcOpticalFlowPyrLK(
            self._relief, _relief(back), points, points.copy(), winSize=WINDOW, maxLevel=4
        )
        alike = in_view & (found.ravel() > 0) & (error.ravel() < 0.6 * contrast)
        fitted = fit(points[alike], np.asarray(landed, np.float32)[alike], 1.0, seen.size)
        if fitted is None or fitted[1] < max(LEAST_LANDMARKS, LEAST_AGREEMENT * in_view.sum()):
            return None
        if np.percentile(np.abs(carry(points[alike], fitted[0]) - points[alike]), 90) < JITTER:
            return guess
        return guess @ inverse(self._shrinking) @ fitted[0] @ self._shrinking

    def agreement(self, other: "Glance", pose: Homography) -> float:
        """How well the pose lays all of this glance on the other: a correlation, up to 1."""
        moved, seen = self.seen_from(other, pose)
        return _correlation(_grain(_relief(moved))[seen], other._grain[seen])

    def polished(self, other: "Glance", pose: Homography) -> Homography:
        """The pose, nudged to where the grain of the whole picture agrees better, if it does."""
        moved, seen = self.seen_from(other, pose)
        mine, theirs = _grain(_relief(moved)), other._grain
        try:
            _, nudge = cv2.findTransformECC(
                mine, theirs, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, POLISHING
            )
        except cv2.error:  # there is no grain to go by
            return pose
        better = inverse(other._shrinking) @ np.vstack([nudge, [0, 0, 1]]) @ other._shrinking @ pose
        gain = self.agreement(other, better) - _correlation(mine[seen], theirs[seen])
        return better if gain > CLEAR_GAIN else pose

    @cached_property
    def _relief(self) -> Picture:
        return _relief(self.small)

    @cached_property
    def _grain(self) -> Floats:
        return _grain(self._relief)

    @cached_property
    def _landmarks(self) -> tuple[Floats, Floats]:
        """Corners to follow, spread over the picture, and the contrast around each."""
        corners = cv2.goodFeaturesToTrack(self._relief, MOST_LANDMARKS, 0.003, LONG_SIDE / 30)
        points = np.asarray([] if corners is None else corners, np.float32).reshape(-1, 2)
        power = cv2.blur(np.square(self._relief.astype(np.float32) - 128), WINDOW)
        contrast = np.sqrt(power[points[:, 1].astype(int), points[:, 0].astype(int)])
        return points[contrast > LEAST_CONTRAST], contrast[contrast > LEAST_CONTRAST]


def light_gain(before: Picture, after: Picture) -> Floats:
    """How much brighter each channel has become, going by most of the picture."""
    ratios = (after[::8, ::8] + np.float32(2)) / (before[::8, ::8] + np.float32(2))
    return np.asarray(np.median(ratios.reshape(-1, 3), axis=0), np.float32)


def relit(picture: Picture, gain: Floats) -> Picture:
    return np.asarray(cv2.transform(picture, np.diag(gain)), np.uint8)


def _relief(picture: Picture) -> Picture:
    """Grey levels relative to their surroundings, which lamps and shadows leave alone."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 20
    return np.asarray(cv2.convertScaleAbs(grey / cv2.blur(grey, (21, 21)), alpha=128), np.uint8)


def _grain(relief: Picture) -> Floats:
    smooth = cv2.GaussianBlur(relief, (5, 5), 0).astype(np.float32)
    return np.asarray(np.clip(smooth - 128, -FAINT, FAINT), np.float32)


def _correlation(one: Floats, other: Floats) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1))
