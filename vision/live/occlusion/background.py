"""How the table has looked, and whether a new picture still shows that surface."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.geometry import UNMOVED, Homography, Mask, stacked
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import Thumbnail
from vision.reading import Floats, Picture

WINDOW = (7, 7)
FLOOR, HUE_FLOOR = 8, 12  # levels, added so that noise in a dark channel makes no large ratio
LARGE = 10_000  # pixels
MOST_COLOURS = 100  # that stand for a surface


@dataclass(frozen=True, eq=False)
class Keyframe:
    picture: Picture
    thumbnail: Thumbnail
    tiles: Floats  # outlines, in its own pixels
    time: float
    light: Floats  # by channel, relative to the first keyframe
    warp: Homography  # to the view in which the table last settled


@dataclass(frozen=True, eq=False)
class Background:
    """A thing is an occluder only if neither clear keyframe has it: one of them may have caught
    an arm, and the place that the arm has left is unlike that one."""

    latest: Keyframe  # when the table last settled
    clear: tuple[Keyframe, ...]  # the last two times that it did with no occluder in view
    is_blank: bool = False  # the table has yet to settle on it

    @classmethod
    def of(cls, picture: Picture, thumbnail: Thumbnail, time: float) -> "Background":
        first = Keyframe(picture, thumbnail, stacked([]), time, np.ones(3, np.float32), UNMOVED)
        return cls(first, (first,), is_blank=True)


@dataclass(frozen=True)
class SurfaceMatch:
    same: Mask  # its grain is still there, or it is plain and has the same colour
    shaded: Mask  # the same, or what a shadow or a lamp could have made of it


def compare_surfaces(
    before: Picture, after: Picture, compared: Mask, settings: TrackerSettings
) -> SurfaceMatch:
    """Compare the chosen pixels. The others, such as tiles, don't leak into their neighbours.

    Grain matters because a hand may be just the colour of a wooden table.
    """
    weight = compared.astype(np.float32)
    # Averages over the window are smooth, so in a large picture every other one is enough.
    step = 2 if compared.size > LARGE else 1
    share = cv2.blur(weight, WINDOW)[::step, ::step] + 1e-4

    def around(weighted: NDArray[np.floating]) -> Floats:
        return np.asarray(cv2.blur(weighted, WINDOW)[::step, ::step] / share, np.float32)

    def in_full(mask: Mask) -> Mask:
        rows, columns = compared.shape
        return compared & mask.repeat(step, 0).repeat(step, 1)[:rows, :columns]

    old, new = ([channel * weight for channel in cv2.split(each)] for each in (before, after))
    colour_old, colour_new = (np.array([around(c) for c in each]) for each in (old, new))
    grey_old, grey_new = ((blue + green + red) / 3 for blue, green, red in (old, new))
    mean_old, mean_new = colour_old.mean(axis=0), colour_new.mean(axis=0)
    gain = (mean_new + 1) / (mean_old + 1)
    grain_old = (around(grey_old * grey_old) - mean_old**2) * gain**2
    grain_new = around(grey_new * grey_new) - mean_new**2
    shared = (around(grey_old * grey_new) - mean_old * mean_new) * gain
    grainy = np.maximum(grain_old, grain_new) > settings.least_grain**2
    same_grain = 2 * shared > settings.same_grain * (grain_old + grain_new)
    # A shadow's edge adds to the grain, but takes none of it away.
    was_grainy, grain_kept = (
        grain_old > settings.least_grain**2,
        shared > settings.same_grain * grain_old,
    )

    brightness, hue = _shift(colour_old, colour_new)
    same_colour = (hue < settings.same_hue) & (np.abs(brightness) < settings.same_brightness)
    shaded = (hue < settings.shaded_hue) & (np.abs(brightness) < settings.shaded_brightness)
    return SurfaceMatch(
        same=in_full(np.where(grainy, same_grain & shaded, same_colour)),
        shaded=in_full(shaded & np.where(was_grainy, grain_kept, hue < settings.same_hue)),
    )


def shading_steps(before: Picture, after: Picture) -> Floats:
    """How abruptly the change of light differs across each pixel: a natural logarithm."""
    old, new = (cv2.blur(cv2.cvtColor(p, cv2.COLOR_BGR2GRAY), (3, 3)) for p in (before, after))
    shading = np.log((new + np.float32(FLOOR)) / (old + np.float32(FLOOR)))
    return np.asarray(cv2.morphologyEx(shading, cv2.MORPH_GRADIENT, np.ones((3, 3))), np.float32)


def among(colours: Picture, surface: Picture, darkest: float, settings: TrackerSettings) -> Mask:
    """Which of the colours are the surface's, or one of those in shade down to this share."""
    surface = surface[:: max(1, len(surface) // MOST_COLOURS)]
    brightness, hue = _shift(
        surface.T[:, None].astype(np.float32), colours.T[..., None].astype(np.float32)
    )
    lit = (np.log(darkest) < brightness) & (brightness < settings.same_brightness)
    return np.asarray((lit & (hue < settings.same_hue)).any(axis=1))


def _shift(old: Floats, new: Floats) -> tuple[Floats, Floats]:
    """How the brightness and the hue differ, between colours with their channels first.

    Hues are compared at one brightness: a shadow can't darken the red that green baize lacks.
    """
    brightness = np.log((new + FLOOR) / (old + FLOOR)).mean(axis=0)
    matched = old * ((new.sum(axis=0) + 1) / (old.sum(axis=0) + 1))
    tint = np.log((new + HUE_FLOOR) / (matched + HUE_FLOOR))
    return brightness, np.abs(tint - tint.mean(axis=0)).max(axis=0)
