"""Table tops: wood, cloth, stone, plain and patterned."""

from collections.abc import Callable

import cv2
import numpy as np

from datasets.render.paint import (
    Array,
    Rng,
    any_paint,
    blend,
    clouds,
    dimmed,
    filled,
    hsv,
    lit,
    pale_paint,
    pick,
)

Surface = Callable[[Rng, int], Array]


def wood(rng: Rng, side: int) -> Array:
    paint = hsv(rng.uniform(12, 38), rng.uniform(0.12, 0.75), rng.uniform(0.25, 0.92))
    y, x = np.ogrid[:side, :side]
    rings = y * np.float32(rng.uniform(30, 130) / side) + 2.5 * clouds(rng, side, side, 2, 7)
    tone = 0.06 * clouds(rng, side, side, 2, 12)
    tone += rng.uniform(0.02, 0.09) * clouds(rng, side, side, 12, side // 2)
    for _ in range(rng.integers(5)):
        away = (x - rng.uniform(0, side)) ** 2 / 3 + (y - rng.uniform(0, side)) ** 2
        knot = 1 / (1 + away.astype(np.float32) / (side * rng.uniform(0.008, 0.04)) ** 2)
        rings += 25 * knot
        tone -= rng.uniform(0.05, 0.8) * knot**2
    tone += rng.uniform(0.01, 0.14) * np.sin(rings.astype(np.float32))
    if rng.random() < 0.3:
        tone[:: int(rng.integers(side // 8, side // 2))] -= 0.45
    return lit(filled(side, side, paint), 1 + tone)


def cloth(rng: Rng, side: int) -> Array:
    thread = int(rng.integers(side // 6, side // 2))
    weave = clouds(rng, side, side, thread, thread) + clouds(rng, side, side, 3, thread)
    weave += rng.random() * clouds(rng, side, side, thread, 3)
    return lit(filled(side, side, any_paint(rng)), 1 + rng.uniform(0.03, 0.22) * weave)


def stone(rng: Rng, side: int) -> Array:
    swirl = clouds(rng, side, side, 3, 3) + 0.2 * clouds(rng, side, side, 14, 14)
    swirl += 0.05 * clouds(rng, side, side, 70, 70)
    veins = np.exp(-np.abs(swirl) * rng.uniform(6, 30)) * rng.uniform(0.1, 0.6)
    speckle = rng.random() ** 3 * 0.25 * clouds(rng, side, side, side // 3, side // 3)
    paint = pale_paint(rng) if rng.random() < 0.7 else any_paint(rng)
    return lit(filled(side, side, paint), 1 - veins + speckle)


def plain(rng: Rng, side: int) -> Array:
    return lit(filled(side, side, any_paint(rng)), 1 + 0.03 * clouds(rng, side, side, 3, 3))


def white(rng: Rng, side: int) -> Array:
    return lit(filled(side, side, pale_paint(rng)), 1 + 0.015 * clouds(rng, side, side, 3, 3))


def checked(rng: Rng, side: int) -> Array:
    bands = (np.arange(side) / rng.uniform(8, 70) % 1 < rng.uniform(0.1, 0.6)).astype(np.float32)
    cover = (bands[None] + bands[:, None] * (rng.random() < 0.8)) / 2
    return blend(filled(side, side, pale_paint(rng)), filled(side, side, any_paint(rng)), cover)


def patterned(rng: Rng, side: int) -> Array:
    """Heaped shapes of all sizes, which stand in for prints, rugs and the room beyond."""
    paints = [any_paint(rng) for _ in range(rng.integers(2, 7))] + [pale_paint(rng)]
    sheet = filled(side, side, paints[-1])
    for size in np.sort(rng.pareto(1.3, int(rng.integers(30, 260))) * 5 + 3)[::-1]:
        paint = dimmed(pick(rng, paints), rng.uniform(0.8, 1.1))
        width = min(float(size), side / 3)
        box = (
            rng.uniform(0, side, 2).tolist(),
            (width, width * rng.uniform(1, 3)),
            rng.uniform(0, 180),
        )
        if rng.random() < 0.6:
            cv2.ellipse(sheet, box, paint, pick(rng, (-1, -1, 2)), cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(sheet, cv2.boxPoints(box).astype(np.int32), paint, cv2.LINE_AA)
    return sheet


SURFACES: tuple[Surface, ...] = (
    *(wood, wood, wood, wood, cloth, cloth, stone),
    *(plain, white, white, checked, patterned, patterned),
)
