"""A picture's colours at a few spots, which cost far less than a crop and a network."""

import cv2
import numpy as np

from vision.reading import Floats, Picture

# Spots on the table, as weights on a tile's centre and half-axes.
ABOVE_AND_BELOW = np.array([[1, 0, -1.3], [1, 0, 1.35]], np.float32)


def levels_at(picture: Picture, spots: Floats) -> Floats:
    """N x M x 3, for N x M x 2 spots. Beyond the picture, its edge goes on."""
    levels = cv2.remap(
        picture, np.floor(spots), None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE
    )
    return np.asarray(levels, np.float32)
