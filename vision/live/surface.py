"""Whether two aligned pictures show the same piece of table."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.geometry import Mask
from vision.reading import Floats, Picture

WINDOW = (7, 7)
FLOOR, HUE_FLOOR = 8, 12  # levels, added so that noise in a dark channel makes no large ratio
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


def likeness(before: Picture, after: Picture, compared: Mask) -> Likeness:
    """Compare the chosen pixels. The others, such as tiles, don't leak into their neighbours.

    Grain matters because a hand may be just the colour of a wooden table.
    """
    weight = compared.astype(np.float32)
    share = cv2.blur(weight, WINDOW) + 1e-4

    def around(values: NDArray[np.floating]) -> Floats:
        return np.asarray(cv2.blur(values * weight, WINDOW) / share, np.float32)

    old, new = (each.transpose(2, 0, 1).astype(np.float32, order="C") for each in (before, after))
    colour_old, colour_new = (np.array([around(c) for c in each]) for each in (old, new))
    grey_old, grey_new = old.mean(axis=0), new.mean(axis=0)
    mean_old, mean_new = colour_old.mean(axis=0), colour_new.mean(axis=0)
    gain = (mean_new + 1) / (mean_old + 1)
    grain_old = (around(grey_old * grey_old) - mean_old**2) * gain**2
    grain_new = around(grey_new * grey_new) - mean_new**2
    shared = (around(grey_old * grey_new) - mean_old * mean_new) * gain
    grainy = np.maximum(grain_old, grain_new) > LEAST_GRAIN**2
    same_grain = 2 * shared > SAME_GRAIN * (grain_old + grain_new)
    # A shadow's edge adds to the grain, but takes none of it away.
    was_grainy, grain_kept = grain_old > LEAST_GRAIN**2, shared > SAME_GRAIN * grain_old

    brightness, hue = _shift(colour_old, colour_new)
    same_colour = (hue < SAME_HUE) & (np.abs(brightness) < SAME_BRIGHTNESS)
    shaded = (hue < SHADED_HUE) & (np.abs(brightness) < SHADOW)
    return Likeness(
        same=compared & np.where(grainy, same_grain & shaded, same_colour),
        shaded=compared & shaded & np.where(was_grainy, grain_kept, hue < SAME_HUE),
    )


def among(colours: Picture, palette: Picture, darkest: float) -> Mask:
    """Which of the colours are in the palette, or are one of it in shade down to this share."""
    palette = palette[:: max(1, len(palette) // 100)]
    brightness, hue = _shift(
        palette.T[:, None].astype(np.float32), colours.T[..., None].astype(np.float32)
    )
    lit = (np.log(darkest) < brightness) & (brightness < SAME_BRIGHTNESS)
    return np.asarray((lit & (hue < SAME_HUE)).any(axis=1))


def _shift(old: Floats, new: Floats) -> tuple[Floats, Floats]:
    """How the brightness and the hue differ, between colours with their channels first.

    Hues are compared at one brightness: a shadow can't darken the red that green baize lacks.
    """
    brightness = np.log((new + FLOOR) / (old + FLOOR)).mean(axis=0)
    matched = old * ((new.sum(axis=0) + 1) / (old.sum(axis=0) + 1))
    tint = np.log((new + HUE_FLOOR) / (matched + HUE_FLOOR))
    return brightness, np.abs(tint - tint.mean(axis=0)).max(axis=0)
