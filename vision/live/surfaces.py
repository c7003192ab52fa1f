"""Whether a new picture still shows the same surface, under another lamp or in a shadow."""

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.geometry import Mask
from vision.live.settings import TrackerSettings
from vision.reading import Floats, Picture

WINDOW = (7, 7)
FLOOR, HUE_FLOOR = 8, 12  # levels, added so that noise in a dark channel makes no large ratio
MOST_COLOURS = 100  # that stand for a surface


def same_surface(
    before: Picture, after: Picture, compared: Mask, settings: TrackerSettings
) -> Mask:
    """Of the chosen pixels. The others, such as tiles, don't leak into their neighbours.

    Grain matters because hair or a coaster may be just the colour of a wooden table.
    """
    weight = compared.astype(np.float32)
    share = cv2.blur(weight, WINDOW) + 1e-4

    def around(weighted: NDArray[np.floating]) -> Floats:
        return np.asarray(cv2.blur(weighted, WINDOW) / share, np.float32)

    old, new = ([channel * weight for channel in cv2.split(each)] for each in (before, after))
    colour_old, colour_new = (np.array([around(c) for c in each]) for each in (old, new))
    grey_old, grey_new = ((blue + green + red) / 3 for blue, green, red in (old, new))
    mean_old, mean_new = colour_old.mean(axis=0), colour_new.mean(axis=0)
    gain = (mean_new + 1) / (mean_old + 1)
    grain = (around(grey_old * grey_old) - mean_old**2) * gain**2
    # A shadow's edge adds to the grain, but takes none of it away.
    is_kept = (
        around(grey_old * grey_new) - mean_old * mean_new
    ) * gain > settings.same_grain * grain
    brightness, hue = _shift(colour_old, colour_new)
    shaded = (hue < settings.shaded_hue) & (np.abs(brightness) < settings.shaded_brightness)
    alike = np.where(grain > settings.least_grain**2, is_kept, hue < settings.same_hue)
    return np.asarray(compared & shaded & alike)


def among(colours: Picture, surface: Picture, settings: TrackerSettings, share: float = 0) -> Mask:
    """Which of the colours are those of more than this share of the surface, perhaps in shade."""
    surface = surface[:: max(1, len(surface) // MOST_COLOURS)]
    brightness, hue = _shift(
        surface.T[:, None].astype(np.float32), colours.T[..., None].astype(np.float32)
    )
    lit = (np.log(settings.deepest_shadow) < brightness) & (brightness < settings.same_brightness)
    return np.asarray((lit & (hue < settings.same_hue)).mean(axis=1) > share)


def _shift(old: Floats, new: Floats) -> tuple[Floats, Floats]:
    """How the brightness and the hue differ, between colours with their channels first.

    Hues are compared at one brightness: a shadow can't darken the red that green baize lacks.
    """
    brightness = np.log((new + FLOOR) / (old + FLOOR)).mean(axis=0)
    matched = old * ((new.sum(axis=0) + 1) / (old.sum(axis=0) + 1))
    tint = np.log((new + HUE_FLOOR) / (matched + HUE_FLOOR))
    return brightness, np.abs(tint - tint.mean(axis=0)).max(axis=0)
