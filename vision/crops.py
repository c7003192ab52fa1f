"""Upright crops of tiles, as the classifier takes them."""

import cv2
import numpy as np

from vision.poses import sizes
from vision.reading import Floats, Picture

CROP_WIDTH, CROP_HEIGHT = 40, 48
# A crop reaches a little past the tile, in half-axes, so that it shows the edges.
REACH = np.array([1.22, 1.16], np.float32)
# Sampling a tile wider than this, in pixels, would skip detail rather than average it.
_SHARPEST = 58


def crop(picture: Picture, poses: Floats) -> Picture:
    """N x height x width x 3. What lies outside the picture is black."""
    size = np.array([CROP_WIDTH, CROP_HEIGHT], np.float32)
    steps = poses[:, 1:] * (2 * REACH / size)[:, None]
    origins = poses[:, 0] - (size - 1) / 2 @ steps
    warps = np.concatenate([steps, origins[:, None]], axis=1).transpose(0, 2, 1)
    crops = np.empty((len(poses), CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for out, warp, width in zip(crops, warps, sizes(poses).tolist(), strict=True):
        if width <= _SHARPEST:
            cv2.warpAffine(picture, warp, (CROP_WIDTH, CROP_HEIGHT), out, flags)
            continue
        times = 2 if width <= 2 * _SHARPEST else 4
        fine = warp / (times, times, 1)
        fine[:, 2] -= (fine[:, 0] + fine[:, 1]) * (times - 1) / 2
        large = cv2.warpAffine(
            picture, fine, (CROP_WIDTH * times, CROP_HEIGHT * times), None, flags
        )
        cv2.resize(large, (CROP_WIDTH, CROP_HEIGHT), out, interpolation=cv2.INTER_AREA)
    return crops
