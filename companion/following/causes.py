"""Which reach laid a tile, or lifted it. Distances are in tile widths."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.live.observing.observations import PlacedTile, Point, Reach

SAME_PLACE = 0.5
BESIDE = 1.3  # a look that shows a tile so near had a view of the place
GRIP = 2.0  # from a hand, within which lie most tiles that it moves, and all show when it has gone
RELEASE_SECONDS = 1.0  # before a hand leaves, within which it lets go of a tile or takes one
MEMORY_SECONDS = 15.0  # over which a reach grows e times less likely to be what the tracker reports
# Weights, beside that of a reach just there whose look afterwards shows what it did.
NOT_SHOWN = 0.2  # its look had no view of the tile
RULED_OUT = 0.02  # it changed nothing, or another look speaks against it
NO_REACH = 0.002


@dataclass(frozen=True)
class Cause:
    time: float
    reach: Reach | None = None  # the likeliest, unless none is likelier than that it went unseen
    entries: tuple[tuple[Point, float], ...] = ()  # of the arms, each with its probability


def shows(reach: Reach, tile: PlacedTile) -> bool | None:
    """Whether the tile lay there once the hand had gone, if that was seen."""
    here = [each for each in reach.tiles or () if tile.widths_to(each.place) < SAME_PLACE]
    if here:
        return here[0].tile == tile.tile or (None if here[0].unsure else False)
    if reach.tiles is None:
        return None
    is_beside = any(tile.widths_to(each.place) < BESIDE for each in reach.tiles)
    return False if is_beside or tile.widths_to(reach.place) < GRIP else None


def cause_of(tile: PlacedTile, reaches: Sequence[Reach], reported: float, *, came: bool) -> Cause:
    """Of the tile's coming to its place, or leaving it, which the tracker `reported` then."""
    looks = [(reach, shows(reach, tile)) for reach in reaches if reach.start < reported]
    as_before = (r.time for r, seen in looks if seen is (not came) and r.time <= reported)
    since = max(as_before, default=-math.inf)
    until = min((r.time for r, seen in looks if seen is came and r.time > since), default=reported)

    def weight(reach: Reach, seen: bool | None) -> float:
        nearness = (1 + (tile.widths_to(reach.place) / GRIP) ** 2) ** -2
        is_unchanged = reach.tiles is None and reach.changed is not None
        is_ruled_out = is_unchanged or reach.time <= since or reach.start > until
        evidence = RULED_OUT if is_ruled_out else 1 if seen is came else NOT_SHOWN
        return nearness * evidence * math.exp(min(reach.time - until, 0) / MEMORY_SECONDS)

    weighed = [(w, reach) for reach, seen in looks if (w := weight(reach, seen)) > NO_REACH]
    if not weighed:
        return Cause(until)
    total = NO_REACH + sum(each for each, _ in weighed)
    likeliest = max(weighed, key=lambda each: each[0])[1]
    return Cause(
        max(likeliest.start, likeliest.end - RELEASE_SECONDS),
        likeliest,
        tuple((r.entry, w / total) for w, r in weighed),
    )
