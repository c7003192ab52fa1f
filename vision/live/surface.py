"""Whether two aligned pictures show the same piece of table."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.geometry import Mask
from vision.reading import Floats, Picture

WINDOW = (7, 7)
LEAST_GRAIN = 3.5  # grey levels; below this a surface counts as plain
SAME_GRAIN = 0.5  # correlation
# The rest are natural logarithms of ratios.
SAME_HUE = 0.07
SAME_BRIGHTNESS = 0.12
SHADED_HUE = 0.12  # a shadow is lit by other lamps, which tint it
SHADOW = 0.9


@dataclass(frozen=True)
class Likeness:
    same: Mask  # its grain is still there, or it is plain and has the same colour
    shaded: Mask  # the same, or what a shadow or a lamp could have made of it


def likeness(before: Picture, after: Picture, compared: Mask, lightest: float = 0.4) -> Likeness:
    """Compare the chosen pixels. The others, such as tiles, don't leak into their neighbours.

    Grain matters because a hand may be just the colour of a wooden table. `lightest` is how
    much brighter a place may become and still pass for the same.
    """
    weight = compared.astype(np.float32)
    share = cv2.blur(weight, WINDOW) + 1e-4

    def around(values: NDArray[np.floating]) -> Floats:
        return np.asarray(cv2.blur(values * weight, WINDOW) / share, np.float32)

    old, new = (cv2.split(each.astype(np.float32) + 8) for each in (before, after))
    grey_old, grey_new = (np.asarray(sum(each), np.float32) / 3 for each in (old, new))
    mean_old, mean_new = around(grey_old) + 1e-3, around(grey_new) + 1e-3
    gain = mean_new / mean_old
    grain_old = (around(grey_old * grey_old) - mean_old**2) * gain**2
    grain_new = around(grey_new * grey_new) - mean_new**2
    shared = (around(grey_old * grey_new) - mean_old * mean_new) * gain
    grainy = np.maximum(grain_old, grain_new) > LEAST_GRAIN**2
    same_grain = 2 * shared > SAME_GRAIN * (grain_old + grain_new)
    # A shadow's edge adds to the grain, but takes none of it away.
    was_grainy, grain_kept = grain_old > LEAST_GRAIN**2, shared > SAME_GRAIN * grain_old

    shifts = [around(np.log(b / a)) for a, b in zip(old, new, strict=True)]
    brightness = sum(shifts) / 3
    hue = np.max([np.abs(shift - brightness) for shift in shifts], axis=0)
    same_colour = (hue < SAME_HUE) & (np.abs(brightness) < SAME_BRIGHTNESS)
    shaded = (hue < SHADED_HUE) & (brightness > -SHADOW) & (brightness < lightest)
    return Likeness(
        same=compared & np.where(grainy, same_grain & shaded, same_colour),
        shaded=compared & shaded & np.where(was_grainy, grain_kept, hue < SAME_HUE),
    )


def among(colours: Picture, palette: Picture, darkest: float) -> Mask:
    """Which of the colours are in the palette, or are one of it in shade down to this share."""
    palette = palette[:: max(1, len(palette) // 100)]
    shift = np.log(colours[:, None] + np.float32(8)) - np.log(palette[None] + np.float32(8))
    brightness = shift.mean(axis=2)
    hue = np.abs(shift - brightness[..., None]).max(axis=2)
    lit = (np.log(darkest) < brightness) & (brightness < SAME_BRIGHTNESS)
    return np.asarray((lit & (hue < SAME_HUE)).any(axis=1))
