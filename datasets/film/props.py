"""What comes between the table and the camera: arms, mugs and shadows."""

import cv2
import numpy as np

from datasets.render.clutter import PX, hand
from datasets.render.paint import Array, Rng, any_paint, dimmed, filled, lit, pale_paint, pick
from vision.reading import Picture

ARM_LENGTH = 36  # tile widths: from any tile to beyond the picture
PALM = (2.5 * PX, 3.6 * PX)  # the point of an arm's picture that lies over its aim
SHADOW = 0.7  # of the light, under an arm


class Arm:
    def __init__(self, rng: Rng, tile_px: float) -> None:
        slab = hand(rng, 0, 0)[0]
        cuff = filled(slab.alpha.shape[1], ARM_LENGTH * PX, any_paint(rng))
        bare = np.repeat(slab.picture[-1:], ARM_LENGTH * PX, axis=0)
        self._picture = np.vstack([slab.picture, pick(rng, (bare, cuff))])
        alpha = np.vstack([slab.alpha, np.repeat(slab.alpha[-1:], ARM_LENGTH * PX, axis=0)])
        self._mask = np.asarray(alpha > 0.5, np.uint8)
        self._scale = 1.25 * tile_px / PX
        self.heading = pick(rng, (0, 180)) + rng.uniform(-35, 35)  # degrees; 0 is from the foot

    def drawn(self, picture: Picture, palm: Array) -> Picture:
        place = np.asarray(cv2.getRotationMatrix2D(PALM, self.heading, self._scale), np.float64)
        place[:, 2] += palm - PALM
        size = picture.shape[1], picture.shape[0]
        mask = cv2.warpAffine(self._mask, place, size, flags=cv2.INTER_NEAREST)
        left, top, width, height = cv2.boundingRect(mask)
        if not width:
            return picture
        fall = round(15 * self._scale)
        left, top = max(0, left - fall), max(0, top - fall)
        box = np.s_[top : top + height + 4 * fall, left : left + width + 4 * fall]
        place[:, 2] -= left, top
        picture, mask = picture.copy(), mask[box]
        cast = cv2.blur(
            cv2.copyMakeBorder(mask, fall, 0, fall, 0, cv2.BORDER_REPLICATE) * 255, (fall,) * 2
        )
        shade = 1 - cast[:-fall, :-fall] * np.float32((1 - SHADOW) / 255)
        arm = cv2.warpAffine(self._picture, place, mask.shape[::-1])
        picture[box] = cv2.copyTo(arm, mask, lit(picture[box], shade))
        return picture

    def way_out(self, palm: Array, size: tuple[int, int]) -> Array:
        """Where the palm is once the arm has drawn back out of the picture."""
        back = np.array([np.sin(np.radians(self.heading)), np.cos(np.radians(self.heading))])
        edge = size[1] if back[1] > 0 else 0
        return np.asarray(palm + back * ((edge - palm[1]) / back[1] + 7 * PX * self._scale))


def with_mug(picture: Picture, centre: Array, tile_px: float, seed: int) -> Picture:
    rng, picture = np.random.default_rng(seed), picture.copy()
    glaze = pick(rng, (pale_paint(rng), any_paint(rng)))
    for radius, paint in ((1.6, glaze), (1.4, dimmed(glaze, 0.8)), (1.15, (25, 45, 80))):
        cv2.circle(
            picture, centre.astype(int).tolist(), round(radius * tile_px), paint, -1, cv2.LINE_AA
        )
    return picture


def with_shadow(picture: Picture, centre: Array, tile_px: float) -> Picture:
    """Of someone's head."""
    shade = np.ones(picture.shape[:2], np.float32)
    cv2.circle(shade, centre.astype(int).tolist(), round(5 * tile_px), (0.5,), -1)
    return lit(picture, cv2.blur(shade, (round(tile_px / 2),) * 2))


def under_lamp(picture: Picture) -> Picture:
    """A warm lamp at one side, after the camera has set its exposure to it."""
    across = np.linspace(1.12, 0.7, picture.shape[1], dtype=np.float32)
    warm = cv2.transform(picture, np.diag([0.72, 0.9, 1.04]))
    return lit(warm, np.tile(across, (picture.shape[0], 1)))
