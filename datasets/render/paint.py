"""Random colours and noise, shared by the painters. Colours are blue first, from 0 to 255."""

import colorsys
from collections.abc import Sequence
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rng = np.random.Generator
Paint = tuple[float, float, float]

T = TypeVar("T")


def pick(rng: Rng, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(degrees: float, saturation: float, value: float) -> Paint:
    red, green, blue = colorsys.hsv_to_rgb(degrees / 360 % 1, saturation, value)
    return 255 * blue, 255 * green, 255 * red


def any_paint(rng: Rng) -> Paint:
    return hsv(rng.uniform(0, 360), rng.random() ** 1.5, rng.uniform(0.08, 1))


def pale_paint(rng: Rng) -> Paint:
    return hsv(rng.uniform(20, 60), rng.uniform(0, 0.2), rng.uniform(0.75, 1))


def dimmed(paint: Paint, gain: float) -> Paint:
    return paint[0] * gain, paint[1] * gain, paint[2] * gain


def mixed(paint: Paint, other: Paint, share: float) -> Paint:
    blue, green, red = (own + (its - own) * share for own, its in zip(paint, other, strict=True))
    return blue, green, red


def filled(width: int, height: int, paint: Paint) -> Array:
    sheet = np.empty((height, width, 3), np.uint8)
    return cv2.rectangle(sheet, (0, 0), (width, height), paint, -1)


def clouds(rng: Rng, width: int, height: int, across: int, down: int) -> Array:
    """Smooth noise of unit spread, with so many swells across and down."""
    coarse = rng.standard_normal((down + 1, across + 1), dtype=np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def blend(under: Array, over: Array, alpha: Array) -> Array:
    """Lay one picture over another; alpha is float32, from 0 to 1."""
    return cv2.blendLinear(over, under, alpha, 1 - alpha)


def lit(picture: Array, gain: Array) -> Array:
    """Multiply each pixel by its float32 gain."""
    return cv2.multiply(picture, cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)


def rounded(width: int, height: int, radius: float) -> Array:
    """Each pixel's depth inside a rectangle with round corners; negative outside."""
    x = np.abs(np.arange(width, dtype=np.float32) - (width - 1) / 2) - (width / 2 - radius)
    y = np.abs(np.arange(height, dtype=np.float32) - (height - 1) / 2) - (height / 2 - radius)
    x, y = x[None], y[:, None]
    outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)
    return np.asarray(radius - outside, np.float32)
