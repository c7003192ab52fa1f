"""The plane that tiles lie in: the table's top, or a rack's face.

Tiles are equal rectangles, so a few of them give the homography. In the plane a tile is one unit
wide, and sizes and gaps need no allowance for perspective.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from vision.poses import TALLNESS, Floats, clusters, sizes

Homography = NDArray[np.float64]

# Pixels across one tile width, in the direction that the view squeezes most.
READABLE, FINDABLE = 11.0, 6.5

_HORIZON = 0.02  # of the nearness of the fitted tiles; anything further is taken to be this far
# Pulls perspective towards none, in squared tile widths, as one row shows no slope across it.
_FLATNESS = 1.0
_RACK_FLATNESS = 30.0  # up a rack, whose rows differ in how much of their feet they show
_HIDDEN_FOOT = 0.35  # natural logarithm of how much shorter that makes a racked tile
_OUTLIER = 0.12  # the misfit at which a tile has half a say
_ROUNDS = 4


@dataclass(frozen=True, eq=False)
class Plane:
    """Its x runs as the picture's does, and its origin is among the tiles that it was fitted to."""

    homography: Homography  # from pixels to tile widths; its third row is positive on the plane

    @cached_property
    def inverse(self) -> Homography:
        return np.asarray(np.linalg.inv(self.homography), np.float64)

    def to_plane(self, pixels: Floats) -> Floats:
        """From ... x 2 pixels to ... x 2 tile widths."""
        return _projected(self.homography, pixels)[0].astype(np.float32)

    def to_picture(self, places: Floats) -> Floats:
        return _projected(self.inverse, places, 1e-6)[0].astype(np.float32)

    def flattened(self, poses: Floats) -> Floats:
        """The poses as seen from straight above, in tile widths."""
        return carried(poses, self.homography)

    def moved(self, warp: Homography) -> "Plane":
        """The same plane in another picture, to which the warp leads from this one."""
        return Plane(self.homography @ np.linalg.inv(warp / warp[2, 2]))

    def spans(self, pixels: Floats) -> Floats:
        """N x 2: the fewest and the most pixels that one tile width covers at each of N pixels."""
        units = np.zeros((len(pixels), 3, 2), np.float32)
        units[:, 0], units[:, 1:] = pixels, np.eye(2)
        (a, b), (c, d) = self.flattened(units)[:, 1:].transpose(1, 2, 0)
        even, odd = np.hypot(a + d, b - c) / 2, np.hypot(a - d, b + c) / 2
        spans = 1 / (np.stack([even + odd, np.abs(even - odd)], axis=1) + 1e-9)
        in_front = pixels @ self.homography[2, :2] + self.homography[2, 2] > _HORIZON
        return np.asarray(spans * in_front[:, None], np.float32)

    def detail(self, pixels: Floats) -> Floats:
        """How well a tile at each pixel is seen: compare it with READABLE. 0 above the horizon."""
        return self.spans(pixels)[:, 0]

    def misfit(self, poses: Floats, *, rack: bool = False) -> Floats:
        """How unlike a tile in this plane each pose is, in size or shape: a natural logarithm."""
        flat = self.flattened(poses)
        right, down = flat[:, 1] @ (1, 1j), flat[:, 2] @ (1, 1j)
        wide, tall = np.log(2 * np.abs(right)), np.log(2 * np.abs(down) / TALLNESS)
        skew = np.cos(np.angle(down / right))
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


def _least_squares(poses: Floats, weights: Floats, rack: bool) -> Plane:
    """The cube root of a tile's area falls evenly to 0 at the horizon, which gives that line.

    With the horizon sent to infinity, what is left is one stretch that all tiles share.
    """
    share, size = weights / weights.sum(dtype=np.float64), sizes(poses)
    middle, unit = share @ poses[:, 0], share @ size
    places, nearness = (poses[:, 0] - middle) / unit, (size / unit) ** (2 / 3)
    terms = np.column_stack([np.ones(len(poses)), places])
    weighted = terms.T * (share / (share @ share) / nearness**2)
    pull = np.diag([0, _FLATNESS, _FLATNESS])
    if rack:
        downs = poses[:, 2] / np.linalg.norm(poses[:, 2], axis=1, keepdims=True)
        pull[1:, 1:] += _RACK_FLATNESS * (downs.T * share) @ downs
    level, *slope = np.linalg.solve(weighted @ terms + pull, weighted @ nearness)
    centring = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, unit]]) / unit
    levelling = np.vstack([centring[:2], np.array([*slope, level]) / level @ centring])
    axes = carried(poses, levelling)[:, 1:] * np.array([[2], [2 / TALLNESS]])
    # Each tile has an equal say in the shape, or one far outlier would have it all.
    areas = np.abs(axes[:, 0, 0] * axes[:, 1, 1] - axes[:, 0, 1] * axes[:, 1, 0])
    (xx, xy), (_, yy) = np.einsum("n,nai,naj->ij", share / areas, axes, axes)
    stretch = np.array([[yy, -xy], [0, np.sqrt(xx * yy - xy**2)]])
    stretch /= np.sqrt(stretch[0, 0] * stretch[1, 1] * np.exp(share @ np.log(areas)))
    return Plane(np.vstack([stretch @ levelling[:2], levelling[2]]))


def carried(poses: Floats, homography: Homography) -> Floats:
    """Poses through a homography: each centre exactly, and its axes as they are stretched there."""
    centres, depth = _projected(homography, poses[:, 0])
    steps = poses[:, 1:] @ homography[:, :2].T
    axes = (steps[..., :2] - steps[..., 2:] * centres[:, None]) / depth[:, None]
    return np.concatenate([centres[:, None], axes], axis=1, dtype=np.float32)


def _projected(
    homography: Homography, points: Floats, least: float = _HORIZON
) -> tuple[np.ndarray, np.ndarray]:
    moved = points @ homography[:, :2].T + homography[:, 2]
    depth = np.maximum(moved[..., 2:], least)
    return moved[..., :2] / depth, depth
