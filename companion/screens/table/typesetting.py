"""Where to draw each row of tiles, so that the drawing is a map of the table.

Tiles are drawn upright and far larger than to scale, so rows can't all stay at their own places.
They are set in lines, as words are, and moved as little as can be. A row never changes places
with another: one that lies further up is on no lower line, and a line keeps its order.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from companion.layout import Layout
from companion.screens.kit.tile_art import TALLNESS

SEAM = 2  # pixels between the tiles of a row
EDGE = 4  # pixels round a row, for its outline
LINE_GAP = 4  # pixels
ROW_GAP = 0.5  # tile widths between rows side by side, or they read as one from across the table
SMALLEST = 18  # pixels of a tile's width; a table that needs less takes more height
SIZE_STEP = 0.92  # from one tile width that is tried to the next
MOST_MOVED = 0.13  # the root mean square of the rows' moves, in shares of the felt's sides
LEGIBLE = 0.6  # of the largest size; tiles shrink no further just to be nearer their places
CLOSEST_VIEW = 0.45  # of the picture's sides; the drawing shows no smaller a part of it

Shares = tuple[float, float]


class Slug(NamedTuple):
    """A row that is to be set."""

    length: int  # tiles
    place: Shares | None = None  # where it should be; None if anywhere will do


@dataclass(frozen=True)
class Setting:
    size: float  # a tile's width, in pixels
    corners: tuple[tuple[float, float], ...]  # each slug's left and top
    height: float  # more than was offered, if they don't fit


def span(length: int, size: float) -> float:
    return length * (size + SEAM) - SEAM + 2 * EDGE


def row_height(size: float) -> float:
    return size * TALLNESS + 2 * EDGE


def slugs_of(layout: Layout) -> tuple[Slug, ...]:
    """Each row with its place in the part of the picture that holds the melds."""
    corners = [[point for laid in row for point in laid.outline] for row in layout.rows]
    seen = {index: points for index, points in enumerate(corners) if points}
    across = _zoomed([fmean(x for x, _ in points) for points in seen.values()])
    down = _zoomed([fmean(y for _, y in points) for points in seen.values()])
    places = dict(zip(seen, zip(across, down, strict=True), strict=True))
    return tuple(Slug(len(row), places.get(index)) for index, row in enumerate(layout.rows))


def _zoomed(shares: Sequence[float]) -> list[float]:
    """They are rounded, so that a camera's jitter moves nothing."""
    low, high = min(shares, default=0), max(shares, default=1)
    extent = max(high - low, CLOSEST_VIEW)
    start = min(max((1 - extent) / 2, high - extent), low)  # as near the middle as shows them all
    return [round((share - start) / extent * 25) / 25 for share in shares]


@lru_cache(maxsize=8)
def typeset(slugs: tuple[Slug, ...], width: float, height: float, largest: float) -> Setting:
    """With the largest tiles that fit, and that leave the rows near enough to their places."""
    longest = max((slug.length for slug in slugs), default=1)
    size = min(largest, (width - 2 * EDGE + SEAM) / longest - SEAM)
    while size > SMALLEST:
        setting, moved = _in_lines(slugs, width, height, size)
        if setting.height <= height and (moved <= MOST_MOVED or size <= LEGIBLE * largest):
            return setting
        size = max(size * SIZE_STEP, SMALLEST)
    return _in_lines(slugs, width, height, size)[0]


def _in_lines(
    slugs: Sequence[Slug], width: float, height: float, size: float
) -> tuple[Setting, float]:
    """The setting at one size, and how far it moves the slugs that have a place."""
    places = [slug.place or (0.5, 0.5) for slug in slugs]
    order = sorted(range(len(slugs)), key=lambda index: places[index][1])
    spans, gap = [span(slug.length, size) for slug in slugs], ROW_GAP * size
    wanted = [x * (width - wide) for (x, _), wide in zip(places, spans, strict=True)]

    # Each stretch of `order` that fits in a line, with the slugs' left edges and its cost across.
    stretches: dict[tuple[int, int], tuple[dict[int, float], float]] = {}
    for start in range(len(order)):
        for stop in range(start + 1, len(order) + 1):
            line = sorted(order[start:stop], key=lambda index: places[index][0])
            if line[1:] and sum(spans[index] + gap for index in line) - gap > width:
                break
            steps = [spans[index] + gap for index in line]
            spread = _spread([wanted[index] for index in line], steps, width + gap)
            lefts = dict(zip(line, spread, strict=True))
            cost = sum(((lefts[index] - wanted[index]) / width) ** 2 for index in line)
            stretches[start, stop] = lefts, cost

    pitch, needed, done = row_height(size) + LINE_GAP, 0, 0
    while done < len(order):
        needed, done = needed + 1, max(stop for start, stop in stretches if start == done)
    height = max(height, needed * pitch - LINE_GAP)
    count = max(int((height + LINE_GAP) // pitch), needed, 1)
    pitch = (height + LINE_GAP) / count

    # By how many slugs are set on the lines so far: the least cost, and their corners.
    best: dict[int, tuple[float, dict[int, tuple[float, float]]]] = {0: (0.0, {})}
    for number in range(count):
        before, level = dict(best), (number + 0.5) / count
        top = (number + 0.5) * pitch - (row_height(size) + LINE_GAP) / 2
        for (start, stop), (lefts, across) in stretches.items():
            if start in before:
                cost = before[start][0] + across + sum((places[i][1] - level) ** 2 for i in lefts)
                if stop not in best or cost < best[stop][0]:
                    best[stop] = cost, before[start][1] | {i: (x, top) for i, x in lefts.items()}
    cost, corners = best[len(slugs)]
    is_map = all(slug.place for slug in slugs)
    # To be put on the nearest line is no move.
    moved = math.sqrt(max(cost / len(slugs) - (0.5 / count) ** 2, 0)) if slugs and is_map else 0.0
    if not is_map:  # they stand in the middle
        tops = [top for _, top in corners.values()]
        drop = (height - row_height(size) - min(tops) - max(tops)) / 2
        corners = {index: (left, top + drop) for index, (left, top) in corners.items()}
    return Setting(size, tuple(corners[index] for index in range(len(slugs))), height), moved


def _spread(wanted: Sequence[float], steps: Sequence[float], room: float) -> list[float]:
    """Positions nearest to those wanted, each at least its step before the next, within the room.

    Less the steps before it, each position must only be no lower than the last. That is isotonic
    regression, done by pooling adjacent violators.
    """
    offsets = [sum(steps[:index]) for index in range(len(steps))]
    pools: list[list[float]] = []
    for position, offset in zip(wanted, offsets, strict=True):
        pools.append([position - offset])
        while pools[1:] and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    slack = max(room - sum(steps), 0)
    shifts = (min(max(fmean(pool), 0), slack) for pool in pools for _ in pool)
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]
