"""A tile's place in a picture: a centre and the half-axes to its right and lower edges.

Poses are N x 3 x 2 arrays, in pixels. A parallelogram is close enough to a tile seen from afar.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

TALLNESS = 1.4  # a usual tile's height over its width

_CLUSTERED = 4.4  # half-axes between centres, which spans one empty place
_SAME_SIZE = 0.4  # natural logarithm of one length over another
_CORNERS = np.array([[1, -1, -1], [1, 1, -1], [1, 1, 1], [1, -1, 1]], np.float32)
_HALF_TURN = np.array([[1], [-1], [-1]], np.float32)
_MIRROR = np.array([[1], [-1], [1]], np.float32)


def corners_of(poses: Floats) -> Floats:
    return _CORNERS @ poses


def poses_of(corners: Floats) -> Floats:
    return np.asarray(_CORNERS.T @ np.reshape(corners, (-1, 4, 2)) / 4, np.float32)


def widths(poses: Floats) -> Floats:
    return np.asarray(2 * np.hypot(poses[:, 1, 0], poses[:, 1, 1]))


def sizes(poses: Floats) -> Floats:
    """The width of a usual tile with the same area, which turning it under a tilted view keeps."""
    area = poses[:, 1, 0] * poses[:, 2, 1] - poses[:, 1, 1] * poses[:, 2, 0]
    return np.asarray(np.sqrt(np.abs(area) * (4 / TALLNESS)), np.float32)


def median(values: Floats) -> Floats:
    """Along the first axis. On a picture's worth of tiles, numpy's own takes ten times as long."""
    ordered, middle = np.sort(values, axis=0), len(values) // 2
    return np.asarray((ordered[middle] + ordered[~middle]) / 2)


def half_turned(poses: Floats) -> Floats:
    return poses * _HALF_TURN


def quarter_turned(poses: Floats) -> Floats:
    return np.stack([poses[:, 0], poses[:, 2], -poses[:, 1]], axis=1)


def mirrored(poses: Floats) -> Floats:
    return poses * _MIRROR


def nudged(poses: Floats, nudges: Floats) -> Floats:
    """Move each centre and axis by so much of the pose's own axes."""
    return poses + nudges @ poses[:, 1:]


def leave(shape: tuple[int, ...], points: Floats) -> np.ndarray:
    """For N x M x 2 points, whether any of each M lies outside a picture of this shape."""
    x, y = points.T
    return np.asarray(((np.minimum(x, y) < 0) | (x > shape[1]) | (y > shape[0])).any(axis=0))


def seen_from(poses: Floats, points: Floats) -> Floats:
    """2 x N x M: x and y of each point as seen from each pose, whose edges are at -1 and 1."""
    x, y, a, b, c, d = poses.reshape(-1, 6).T
    inverses = np.array([[d, -c, c * y - d * x], [-b, a, b * x - a * y]]) / (a * d - b * c)
    homogeneous = np.ones((3, len(points)), np.float32)
    homogeneous[:2] = points.T
    return np.asarray(inverses.transpose(0, 2, 1) @ homogeneous, np.float32)


def offsets(poses: Floats, points: Floats) -> Floats:
    """As `seen_from`, without the signs."""
    places = seen_from(poses, points)
    return np.abs(places, out=places)


def beside(poses: Floats, others: Floats) -> np.ndarray:
    """N x M: whether each other is next to each pose in a row, and of its size."""
    along, across = offsets(poses, others[:, 0])
    ratio = sizes(poses)[:, None] / sizes(others)
    in_line = (along > 1.6) & (along < 2.9) & (across < 0.6)
    return np.asarray(in_line & (ratio > 0.8) & (ratio < 1.25))


def distances(poses: Floats, points: Floats) -> Floats:
    """N x M: how far each point is from each pose's centre, where its outline is at 1."""
    along, across = offsets(poses, points)
    return np.asarray(np.maximum(along, across, out=along))


def clusters(poses: Floats) -> np.ndarray:
    """A label for each pose, shared by those that lie together as the tiles of one rack do."""
    lengths = np.log(np.linalg.norm(poses[:, 1:], axis=2))
    alike = np.abs(lengths[:, None] - lengths).max(axis=2) < _SAME_SIZE
    near = alike & (distances(poses, poses[:, 0]) < _CLUSTERED)
    near, labels = near | near.T, np.arange(len(poses))
    while not np.array_equal(labels, least := np.where(near, labels, len(poses)).min(axis=1)):
        labels = least
    return labels
