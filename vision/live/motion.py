"""What moves on the table from frame to frame, apart from the camera and the light."""

import cv2
import numpy as np

from vision.live.geometry import UNMOVED, Homography, Mask, inverse
from vision.live.glance import Glance, light_gain, relit

# A pixel has changed if it leaves its neighbours' range by this many levels, plus this share of
# its brightness, which is what mains flicker and exposure control add.
LEAST_CHANGE = 10
FLICKER = 0.08
# A camera movement is believed if it explains this share of what changed; an arm's does not.
EXPLAINED = 0.4
NEIGHBOURS = np.ones((3, 3), np.uint8)


class Motion:
    """Compares each glance with the last in which something moved, so slow hands show too."""

    def __init__(self) -> None:
        self._rest: Glance | None = None
        self._shake = UNMOVED  # from the rest to the glance before this one

    def see(self, glance: Glance) -> tuple[Homography, Mask]:
        """How the camera moved since the last glance, and the pixels where something else did."""
        rest, before = self._rest, self._shake
        if rest is None or rest.size != glance.size:
            self._rest, self._shake = glance, UNMOVED
            return UNMOVED, np.ones(glance.small.shape[:2], np.bool_)
        shake, stirred = before, _changed(rest, glance, before)
        if stirred.any() and (found := rest.pose_to(glance, before)) is not None:
            unexplained = _changed(rest, glance, found)
            if unexplained.sum() <= (1 - EXPLAINED) * stirred.sum():
                shake, stirred = found, unexplained
        drifted = np.abs(shake[:2, 2]).max() > max(glance.size) / 20
        self._rest, self._shake = (glance, UNMOVED) if stirred.any() or drifted else (rest, shake)
        return shake @ inverse(before), stirred


def _changed(earlier: Glance, glance: Glance, pose: Homography) -> Mask:
    before, seen = earlier.seen_from(glance, pose)
    before = relit(before, light_gain(before, glance.small))
    highest = cv2.convertScaleAbs(
        cv2.dilate(before, NEIGHBOURS), alpha=1 + FLICKER, beta=LEAST_CHANGE
    )
    lowest = cv2.addWeighted(cv2.erode(before, NEIGHBOURS), 1 - FLICKER, before, 0, -LEAST_CHANGE)
    outside = cv2.bitwise_not(cv2.inRange(glance.small, lowest, highest))
    return np.asarray(cv2.erode(outside, NEIGHBOURS) > 0) & seen
