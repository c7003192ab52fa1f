"""Finding the table again from the tiles alone, after the camera has been moved a long way."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.live.geometry import Homography, carry, centres, fit, gaps, stacked, widths
from vision.reading import SeenTile

LEAST_TILES = 3
LEAST_SHARE = 0.5  # of the tiles in whichever view has fewer
MOST_TRIALS = 24
# In tile widths. One tile's outline foretells only roughly where its neighbours are; each refit
# reaches further and can be held to more.
REACHES = (1.0, 1.0, 0.8, 0.4)


def pose_between(known: Sequence[SeenTile], seen: Sequence[SeenTile]) -> Homography | None:
    """The camera movement that puts most known tiles on seen tiles of the same face."""
    if min(len(known), len(seen)) < LEAST_TILES:
        return None
    here, there = stacked(t.corners for t in known), stacked(t.corners for t in seen)
    alike = np.array([[old.tile == new.tile for new in seen] for old in known])
    area = cv2.contourArea(cv2.convexHull(here.reshape(-1, 2)))
    trials = np.argwhere(alike)
    best, most = None, max(LEAST_TILES, LEAST_SHARE * min(len(known), len(seen))) - 0.5
    for old, new in trials[:: max(1, len(trials) // MOST_TRIALS)]:
        fitted = fit(here[old], there[new], float(widths(there[new])), np.inf)
        for reach in REACHES:
            if fitted is None:
                break
            olds, news = np.nonzero(alike & (gaps(carry(here, fitted[0]), there) < reach))
            tolerance = 0.3 * float(widths(there[new]))
            fitted = fit(centres(here[olds]), centres(there[news]), tolerance, 2 * area)
        if fitted is not None and fitted[1] > most:
            best, most = fitted
    return best
