"""A picture's colours at a few spots, which cost far less than a crop and a network."""

import cv2
import numpy as np

from vision.reading import Floats, Picture

_NOISE = 4  # levels
# Spots over a face, as weights on its centre and half-axes. Most of them miss the ink.
_FACE = np.array([[1, x / 4, y / 5] for x in range(-2, 3) for y in range(-3, 4)], np.float32)
ABOVE_AND_BELOW = np.array([[1, 0, -1.3], [1, 0, 1.35]], np.float32)  # likewise, on the table


def levels_at(picture: Picture, spots: Floats) -> Floats:
    """N x M x 3, for N x M x 2 spots. Beyond the picture, its edge goes on."""
    levels = cv2.remap(
        picture, np.floor(spots), None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE
    )
    return np.asarray(levels, np.float32)


def body_and_ink(picture: Picture, poses: Floats) -> tuple[Floats, Floats]:
    """N x 3 levels each: the usual ones of a face, and its darkest."""
    levels = levels_at(picture, _FACE @ poses).transpose(0, 2, 1).copy()
    levels.sort()
    return levels[..., 2 * len(_FACE) // 3], levels[..., 0]


def is_like(levels: Floats, body: Floats, leeway: float) -> np.ndarray:
    """Whether each colour is the body's, give or take that share of it in each channel."""
    return np.asarray((np.abs(levels - body) < leeway * body + _NOISE).all(axis=-1))
