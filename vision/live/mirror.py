"""Noticing that a camera shows the table as in a mirror."""

import cv2
import numpy as np

from vision.live.geometry import Homography
from vision.reading import Picture, Reading


def is_mirrored(reading: Reading) -> bool:
    """The reader reads a mirrored picture as it is, and its tiles' corners run anticlockwise."""
    return sum(np.sign(cv2.contourArea(tile.corners, oriented=True)) for tile in reading.tiles) < 0


def flipped(picture: Picture) -> Picture:
    return np.asarray(cv2.flip(picture, 1), np.uint8)


def flipping(width: int) -> Homography:
    return np.array([[-1.0, 0, width - 1], [0, 1, 0], [0, 0, 1]])
