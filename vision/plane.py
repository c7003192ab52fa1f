"""The plane that tiles lie in: the table's top, or a rack's face.

Tiles are equal rectangles, so a few of them give the homography. In the plane a tile is one unit
wide, and sizes and gaps need no allowance for perspective.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.poses import TALLNESS, Floats, clusters, sizes

Homography = NDArray[np.float64]

# Pixels across one tile width, in the direction that the view squeezes most.
READABLE, FINDABLE = 11.0, 6.5

_HORIZON = 0.02  # of the nearness of the fitted tiles; anything further is taken to be this far
# Pulls perspective towards none, in squared tile widths, as one row shows no slope across it.
_PULL = np.diag([1.0, 1.0, 0])
_RACK_FLATNESS = 30.0  # up a rack, whose rows differ in how much of their feet they show
_HIDDEN_FOOT = 0.35  # natural logarithm of how much shorter that makes a racked tile
_OUTLIER = 0.12  # the misfit at which a tile has half a say
_RACKED_SAY = 0.01  # so that a picture of nothing but a rack still has a plane
_ROUNDS = 4
_TO_WIDTHS = np.array([[2], [2 / TALLNESS]])  # from half-axes


@dataclass(frozen=True, eq=False)
class Plane:
    """Its x runs as the picture's does, and its origin is among the tiles that it was fitted to."""

    homography: Homography  # from pixels to tile widths; its third row is positive on the plane

    @cached_property
    def inverse(self) -> Homography:
        return np.asarray(np.linalg.inv(self.homography), np.float64)

    def to_plane(self, pixels: Floats) -> Floats:
        """From ... x 2 pixels to ... x 2 tile widths."""
        return _projected(self.homography, pixels, _HORIZON)

    def to_picture(self, places: Floats) -> Floats:
        return _projected(self.inverse, places, 1e-6)

    def flattened(self, poses: Floats) -> Floats:
        """The poses as seen from straight above, in tile widths."""
        return carried(poses, self.homography)

    def moved(self, warp: Homography) -> "Plane":
        """The same plane in another picture, to which the warp leads from this one."""
        return Plane(self.homography @ np.linalg.inv(warp / warp[2, 2]))

    def spans(self, pixels: Floats) -> Floats:
        """N x 2: the fewest and the most pixels that one tile width covers at each of N pixels."""
        x, y, depth = self.homography[:, :2] @ pixels.T + self.homography[:, 2:]
        (a, b), (c, d), (p, q) = self.homography[:, :2].tolist()
        in_front, depth = depth > _HORIZON, np.maximum(depth, _HORIZON)
        x, y = x / depth, y / depth
        # The singular values of the homography's derivative there.
        a, b, c, d = a - p * x, b - q * x, c - p * y, d - q * y
        even, odd = np.hypot(a + d, b - c), np.hypot(a - d, b + c)
        spans = 2 * depth * in_front / (np.array([even + odd, np.abs(even - odd)]) + 1e-9)
        return np.asarray(spans.T, np.float32)

    def detail(self, pixels: Floats) -> Floats:
        """How well a tile at each pixel is seen: compare it with READABLE. 0 above the horizon."""
        return self.spans(pixels)[:, 0]

    def misfit(self, poses: Floats, *, rack: bool = False) -> Floats:
        """How unlike a tile in this plane each pose is, in size or shape: a natural logarithm."""
        a, b, c, d = self.flattened(poses).reshape(-1, 6).T[2:]
        right, down = np.hypot(a, b), np.hypot(c, d)
        wide, tall = np.log(2 * right), np.log(2 / TALLNESS * down)
        skew = (a * c + b * d) / (right * down)
        if rack:
            tall = np.sign(tall) * np.maximum(np.abs(tall) - _HIDDEN_FOOT / 2, 0)
            return np.asarray(np.max(np.abs([wide, tall, skew / 2]), axis=0), np.float32)
        return np.asarray(np.maximum(np.abs(wide + tall), np.hypot(wide - tall, skew)) / 2, "f4")


def fit_plane(poses: Floats, weights: Floats | None = None, *, rack: bool = False) -> Plane:
    """The plane that most of the weight lies in. One pose is enough, and gives no perspective."""
    weights = np.ones(len(poses), np.float32) if weights is None else weights
    if rack:  # it is the nearest thing in its photo, and any table behind it has no say
        labels = clusters(poses)
        weights = weights * (labels == np.bincount(labels, sizes(poses) ** 3).argmax()) + 0.02
    say = weights
    for _ in range(_ROUNDS):
        plane = _least_squares(poses, say, rack)
        misfit = plane.misfit(poses, rack=rack)
        if misfit.max() < _OUTLIER:
            break
        say = weights / (1 + (misfit / _OUTLIER) ** 4)
    return plane


def say_in_table(racked: Floats) -> Floats:
    """Weights for `fit_plane`, from the probability that each tile stands on a rack."""
    return np.asarray((1 - racked) ** 2 + _RACKED_SAY, np.float32)


def _least_squares(poses: Floats, weights: Floats, rack: bool) -> Plane:
    """The cube root of a tile's area falls evenly to 0 at the horizon, which gives that line.

    With the horizon sent to infinity, what is left is one stretch that all tiles share.
    """
    share, size = weights / weights.sum(dtype=np.float64), sizes(poses)
    middle, unit = share @ poses[:, 0], share @ size
    places, nearness = (poses[:, 0] - middle) / unit, np.cbrt(size / unit) ** 2
    terms = np.ones((len(poses), 3))
    terms[:, :2] = places
    weighted = terms.T * (share / (share @ share) / nearness**2)
    normal = weighted @ terms + _PULL
    if rack:
        downs = poses[:, 2] / np.linalg.norm(poses[:, 2], axis=1, keepdims=True)
        normal[:2, :2] += _RACK_FLATNESS * (downs.T * share) @ downs
    horizon = cv2.solve(normal, weighted @ nearness[:, None])[1].ravel()
    levelling = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, unit]]) / unit
    levelling[2] = horizon / horizon[2] @ levelling
    level = carried(poses, levelling)
    areas, axes = sizes(level) ** 2, (level[:, 1:] * _TO_WIDTHS).reshape(-1, 2)
    # Each tile has an equal say in the shape, or one far outlier would have it all.
    (xx, xy), (_, yy) = (axes.T * (share / areas).repeat(2) @ axes).tolist()
    root = math.sqrt(xx * yy - xy**2)
    scale = math.sqrt(yy * root * math.exp(share @ np.log(areas)))
    return Plane(
        np.array([[yy / scale, -xy / scale, 0], [0, root / scale, 0], [0, 0, 1]]) @ levelling
    )


def carried(poses: Floats, homography: Homography) -> Floats:
    """Poses through a homography: each centre exactly, and its axes as they are stretched there."""
    moved = (homography[:, :2] @ poses.reshape(-1, 2).T).reshape(3, -1, 3)
    moved[..., 0] += homography[:, 2:]
    moved /= np.maximum(moved[2, :, :1], _HORIZON)
    moved[:2, :, 1:] -= moved[2, :, 1:] * moved[:2, :, :1]
    return np.ascontiguousarray(moved[:2].transpose(1, 2, 0), np.float32)


def _projected(homography: Homography, points: Floats, least_depth: float) -> Floats:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / np.maximum(moved[..., 2:], least_depth), np.float32)
