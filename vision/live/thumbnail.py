"""A small copy of a frame: enough to tell how the camera, the light and the hands have moved."""

from functools import cached_property

import cv2
import numpy as np

from vision.live.geometry import (
    Homography,
    Mask,
    Size,
    carry,
    footprints,
    frame_outline,
    inverse,
    is_unmoved,
    scaling,
)
from vision.live.settings import TrackerSettings
from vision.poses import median
from vision.reading import Floats, Picture

LONG_SIDE = 480  # pixels
LANDMARK_WINDOW = (15, 15)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def shrink(picture: Picture, long_side: int) -> Picture:
    """The picture, made no longer than this."""
    return resized(picture, _size_within(picture, long_side))


def _size_within(picture: Picture, long_side: int) -> Size:
    height, width = picture.shape[:2]
    factor = min(long_side / max(height, width), 1)
    return max(1, round(width * factor)), max(1, round(height * factor))


def resized(picture: Picture, size: Size) -> Picture:
    """Halving until one linear step is left is many times quicker than averaging over areas."""
    picture = halved(picture, max(size))
    return picture if picture.shape[1::-1] == size else np.asarray(cv2.resize(picture, size))


def halved(picture: Picture, long_side: int) -> Picture:
    """Until it is at most twice this long."""
    while max(picture.shape[:2]) > 2 * long_side and min(picture.shape[:2]) > 1:
        half = picture.shape[1] // 2, picture.shape[0] // 2
        picture = np.asarray(cv2.resize(picture, half), np.uint8)
    return picture


def flipped(picture: Picture) -> Picture:
    return np.asarray(cv2.flip(picture, 1), np.uint8)


def light_gain(before: Picture, after: Picture) -> Floats:
    """How much brighter each channel has become, going by most of the picture."""
    ratios = (after[::12, ::12] + np.float32(2)) / (before[::12, ::12] + np.float32(2))
    return median(ratios.reshape(-1, 3))


def relit(picture: Picture, gain: Floats) -> Picture:
    return np.asarray(cv2.transform(picture, np.diag(gain)), np.uint8)


def brightest(picture: Picture) -> Picture:
    """Each pixel's highest channel. NumPy's own `max` takes thirty times as long."""
    return np.asarray(np.maximum(np.maximum(picture[..., 0], picture[..., 1]), picture[..., 2]))


def relief_of(picture: Picture) -> Picture:
    """Grey levels relative to their surroundings, which lamps and shadows leave alone."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 20
    return np.asarray(cv2.convertScaleAbs(grey / cv2.blur(grey, (21, 21)), alpha=128), np.uint8)


def _around(mask: Mask) -> tuple[slice, slice] | None:
    """The rectangle that holds a mask, of one channel or three, with a margin for filters."""
    rows = np.flatnonzero(mask.reshape(len(mask), -1).any(axis=1)).tolist()
    if not rows:
        return None
    left, right = np.nonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))[0][[0, -1]].tolist()
    return np.s_[max(0, rows[0] - 4) : rows[-1] + 5, max(0, left - 4) : right + 5]


class Thumbnail:
    """Warps and outlines given to it are in the frame's pixels; masks are in its own."""

    def __init__(
        self, picture: Picture, settings: TrackerSettings, reduced: Picture | None = None
    ) -> None:
        """`reduced` is a smaller copy of the picture, if one has been made."""
        self.settings = settings
        self.size = picture.shape[1], picture.shape[0]
        source = picture if reduced is None else reduced
        self.small = resized(source, _size_within(picture, LONG_SIDE))
        self.scale = self.small.shape[1] / picture.shape[1]
        self.shrinking = scaling(self.scale)

    def mask(self, outlines: Floats) -> Mask:
        return footprints(carry(outlines, self.shrinking), self.small.shape)

    def seen_from(self, other: "Thumbnail", warp: Homography) -> tuple[Picture, Mask]:
        """This one as the other's camera would have seen it, and which pixels it did see."""
        height, width = other.small.shape[:2]
        if self.size == other.size and is_unmoved(warp):
            return self.small, np.ones((height, width), np.bool_)
        step = other.shrinking @ warp @ inverse(self.shrinking)
        warped = cv2.warpPerspective(
            self.small, step, (width, height), borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(warped), other.mask(carry(frame_outline(self.size), warp))

    def changed_since(self, earlier: "Thumbnail", warp: Homography) -> Mask:
        """The pixels that differ for another reason than the room's light, a soft shadow, a
        lamp's bands or a shift of one pixel."""
        before, seen = earlier.seen_from(self, warp)
        before = relit(before, light_gain(before, self.small))
        changed = np.zeros(seen.shape, np.bool_)
        # Each test is dearer than the last, and looks only where that one found something.
        box = _around(cv2.absdiff(before, self.small) > self.settings.least_change)
        if box:
            before, now, part = before[box], self.small[box], changed[box]
            part[:] = self._differ(before, now) & seen[box]
            if box := _around(part):
                part[box] &= self._differ(before[box], self._lit_as(before[box], now[box]))
        return changed

    @cached_property
    def brightness(self) -> float:
        """That of its brightest parts."""
        levels = np.sort(brightest(self.small[::3, ::3]), axis=None, kind="stable")
        return float(levels[int(0.995 * (len(levels) - 1))])

    @cached_property
    def relief(self) -> Picture:
        return relief_of(self.small)

    @cached_property
    def landmarks(self) -> tuple[Floats, Floats]:
        """Corners to follow, spread over the picture, and the contrast around each."""
        most = self.settings.most_landmarks
        corners = cv2.goodFeaturesToTrack(self.relief, most, 0.003, LONG_SIDE / 30)
        points = np.asarray([] if corners is None else corners, np.float32).reshape(-1, 2)
        power = cv2.blur(np.square(self.relief.astype(np.float32) - 128), LANDMARK_WINDOW)
        contrast = np.sqrt(power[points[:, 1].astype(int), points[:, 0].astype(int)])
        plain = contrast > self.settings.landmark_contrast
        return points[plain], contrast[plain]

    def _differ(self, one: Picture, other: Picture) -> Mask:
        """Where either leaves the range of the other's neighbours: a thin stroke that has gone
        leaves nothing that was not beside it."""
        flicker, least = self.settings.flicker, self.settings.least_change

        def is_within(these: Picture, those: Picture) -> cv2.typing.MatLike:
            highest = cv2.convertScaleAbs(cv2.dilate(those, _NEIGHBOURS), None, 1 + flicker, least)
            lowest = cv2.addWeighted(cv2.erode(those, _NEIGHBOURS), 1 - flicker, those, 0, -least)
            return cv2.inRange(these, lowest, highest)

        return np.asarray(cv2.bitwise_and(is_within(one, other), is_within(other, one)) == 0)

    def _lit_as(self, before: Picture, now: Picture) -> Picture:
        """With each neighbourhood as bright as it was. Colours and sharp edges stay changed."""
        old, new = (cv2.blur(cv2.cvtColor(p, cv2.COLOR_BGR2GRAY), (7, 7)) for p in (before, now))
        deepest, unit = self.settings.deepest_shadow, 128
        gain = cv2.divide(old, new, scale=unit).clip(round(unit * deepest), round(unit / deepest))
        gains = cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR)
        return np.asarray(cv2.multiply(now, gains, scale=1 / unit))
