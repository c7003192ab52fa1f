"""The view in which the table last settled."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.live.geometry import Homography, Mask, is_unmoved, stacked
from vision.live.thumbnail import Thumbnail, light_gain, relit
from vision.reading import Floats, Picture


@dataclass(frozen=True, eq=False)
class Keyframe:
    picture: Picture  # each place as it was when that place last settled
    thumbnail: Thumbnail  # of the frame itself
    tiles: Floats = field(default_factory=lambda: stacked([]))  # outlines
    light: Floats = field(default_factory=lambda: np.ones(3, np.float32))  # relative to the first
    is_blank: bool = True  # the table has yet to settle on it

    def gain_to(self, later: Thumbnail, warp: Homography) -> Floats:
        """How much brighter each channel of the room's light has become."""
        return light_gain(self.thumbnail.seen_from(later, warp)[0], later.small)

    def followed_by(
        self, picture: Picture, thumbnail: Thumbnail, tiles: Floats, warp: Homography, pending: Mask
    ) -> "Keyframe":
        """Once the table has settled on this frame, but for the cells that are pending."""
        gain, size = self.gain_to(thumbnail, warp), thumbnail.size
        if pending.any() and not self.is_blank:
            old = relit(self.picture, gain)
            if not is_unmoved(warp) or old.shape != picture.shape:
                old = np.asarray(cv2.warpPerspective(old, warp, size))
            kept = cv2.resize(pending.view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
            picture = np.asarray(cv2.copyTo(old, kept, picture.copy()))
        return Keyframe(picture, thumbnail, tiles, self.light * gain, is_blank=False)
