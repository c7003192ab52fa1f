"""Jokers' pictures: faces, suns, stars, crowns and jesters, different for every set."""

from functools import lru_cache

import cv2
import numpy as np

from datasets.render.fonts import SYMBOLS, glyph, has_font
from datasets.render.paint import Array, Rng, pick
from datasets.render.style import Joker

SIDE = 128
_SYMBOLS = "☺☻☼☀★☆✪✯♔♕♚♛⚜❂☘😀😁😃😉😊😎😜🌝🌞🌛👑🎭🐱🐵🦁🤡👹🐯🌟"


class _Pen:
    """Draws in a square from -1 to 1."""

    def __init__(self, weight: int) -> None:
        self.ink = np.zeros((SIDE, SIDE), np.uint8)
        self.weight = weight

    def oval(
        self,
        at: tuple[float, float],
        radii: tuple[float, float],
        arc: tuple[float, float] = (0, 360),
        *,
        solid: bool = False,
    ) -> None:
        centre = [int((value + 1) * SIDE / 2) for value in at]
        axes = [int(value * SIDE / 2) for value in radii]
        weight = -1 if solid else self.weight
        cv2.ellipse(self.ink, centre, axes, 0, *arc, (255,), weight, cv2.LINE_AA)

    def shape(self, points: Array | list[tuple[float, float]], *, solid: bool = False) -> None:
        pixels = ((np.asarray(points) + 1) * SIDE / 2).astype(np.int32)
        cv2.polylines(self.ink, [pixels], True, (255,), self.weight, cv2.LINE_AA)
        if solid:
            cv2.fillPoly(self.ink, [pixels], (255,), cv2.LINE_AA)


def _features(pen: _Pen, rng: Rng, size: float, drop: float = 0) -> None:
    apart, high = size * rng.uniform(0.3, 0.45), drop - size * rng.uniform(0.15, 0.35)
    eye = size * rng.uniform(0.1, 0.24), size * rng.uniform(0.07, 0.16)
    solid, brows, cheeks, nose, lips = rng.random(5) < (0.4, 0.7, 0.5, 0.75, 0.6)
    for x in (-apart, apart):
        pen.oval((x, high), eye, solid=solid)
        pen.oval((x, high), (size * 0.07, size * 0.07), solid=True)
        if brows:
            pen.oval((x, high - size * 0.08), (size * 0.27, size * 0.2), (205, 335))
        if cheeks:
            pen.oval((x * 1.35, drop + size * 0.3), (size * 0.13, size * 0.1), (190, 350))
    if nose:
        pen.oval((0, drop + size * 0.08), (size * rng.uniform(0.08, 0.2), size * 0.12), (-30, 210))
    mouth = size * rng.uniform(0.35, 0.6), size * rng.uniform(0.15, 0.35)
    pen.oval((0, drop + size * 0.27), mouth, (10, 170), solid=rng.random() < 0.2)
    if lips:
        pen.oval((0, drop + size * 0.45), (mouth[0] * 0.6, mouth[1]), (30, 150))


def _spikes(count: int, inner: float) -> Array:
    angles = np.arange(2 * count) * np.pi / count
    radii = np.where(np.arange(2 * count) % 2, inner, 0.92)
    return np.stack([radii * np.sin(angles), -radii * np.cos(angles)], axis=1)


@lru_cache(maxsize=256)
def joker_ink(kind: Joker, seed: int) -> Array:
    """The picture's ink, from 0 to 255."""
    rng = np.random.default_rng(seed)
    pen = _Pen(int(rng.integers(3, 8)))
    solid = rng.random() < 0.5
    if kind is Joker.SYMBOL and has_font(SYMBOLS):
        return glyph(SYMBOLS, pick(rng, _SYMBOLS), int(rng.integers(2)))
    if kind is Joker.STAR:
        pen.shape(_spikes(pick(rng, (5, 5, 6, 8)), rng.uniform(0.36, 0.55)), solid=solid)
    elif kind is Joker.CROWN:
        dip = rng.uniform(-0.2, 0.2)
        points = [(-0.85, -0.5), (-0.4, dip), (0, -0.7), (0.4, dip), (0.85, -0.5)]
        pen.shape([*points, (0.62, 0.55), (-0.62, 0.55)], solid=solid)
        pen.shape([(-0.62, 0.75), (0.62, 0.75)])
        for point in points[::2]:
            pen.oval(point, (0.11, 0.11), solid=True)
    elif kind is Joker.JESTER:
        cap = [(-0.9, -0.4), (-0.3, -0.45), (0, -0.92), (0.3, -0.45), (0.9, -0.4)]
        pen.shape([*cap, (0.5, -0.05), (-0.5, -0.05)], solid=solid)
        pen.oval((0, 0.3), (0.55, 0.62), (-35, 215))
        _features(pen, rng, 0.55, 0.35)
    elif kind is Joker.SUN:
        pen.shape(_spikes(int(rng.integers(8, 16)), 0.66))
        _features(pen, rng, 0.62)
    else:
        _features(pen, rng, 0.88)
        if rng.random() < 0.12:
            disc = _Pen(1)
            disc.oval((0, 0), (0.92, 0.92), solid=True)
            return cv2.subtract(disc.ink, pen.ink)
        if rng.random() < 0.88:
            pen.weight += int(rng.integers(4))
            pen.oval((0, 0), (0.91, 0.91))
    return pen.ink
