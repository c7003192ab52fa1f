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
    return np.asarray(2 * np.sqrt(np.abs(area) / TALLNESS), np.float32)


def half_turned(poses: Floats) -> Floats:
    return poses * _HALF_TURN


def quarter_turned(poses: Floats) -> Floats:
    return np.stack([poses[:, 0], poses[:, 2], -poses[:, 1]], axis=1)


def mirrored(poses: Floats) -> Floats:
    return poses * _MIRROR


def nudged(poses: Floats, nudges: Floats) -> Floats:
    """Move each centre and axis by so much of the pose's own axes."""
    return poses + nudges @ poses[:, 1:]


def seen_from(poses: Floats, points: Floats) -> Floats:
    """N x M x 2: each point from each pose, whose edges are at -1 and 1."""
    inverses = np.linalg.inv(poses[:, 1:]).transpose(2, 0, 1)
    origins = (inverses * poses[:, 0]).sum(axis=2, keepdims=True)
    # Laid out as two planes, which makes all that is done with the result several times faster.
    planes = inverses[..., :1] * points[:, 0] + inverses[..., 1:] * points[:, 1] - origins
    return np.asarray(planes.transpose(1, 2, 0), np.float32)


def beside(poses: Floats, others: Floats) -> np.ndarray:
    """N x M: whether each other is next to each pose in a row, and of its size."""
    places = np.abs(seen_from(poses, others[:, 0]))
    ratio = sizes(poses)[:, None] / sizes(others)
    along = (places[..., 0] > 1.6) & (places[..., 0] < 2.9)
    return np.asarray(along & (places[..., 1] < 0.6) & (ratio > 0.8) & (ratio < 1.25))


def distances(poses: Floats, points: Floats) -> Floats:
    """N x M: how far each point is from each pose's centre, where its outline is at 1."""
    places = np.abs(seen_from(poses, points))
    return np.asarray(np.maximum(places[..., 0], places[..., 1]))


def clusters(poses: Floats) -> np.ndarray:
    """A label for each pose, shared by those that lie together as the tiles of one rack do."""
    lengths = np.log(np.linalg.norm(poses[:, 1:], axis=2))
    alike = np.abs(lengths[:, None] - lengths).max(axis=2) < _SAME_SIZE
    near = alike & (distances(poses, poses[:, 0]) < _CLUSTERED)
    near, labels = near | near.T, np.arange(len(poses))
    while not np.array_equal(labels, least := np.where(near, labels, len(poses)).min(axis=1)):
        labels = least
    return labels
