"""Which reach laid a tile, or lifted it. Distances are in tile widths."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from vision.live.observing.observations import PlacedTile, Point, Reach

SAME_PLACE = 0.5
BESIDE = 1.3  # a look that shows a tile so near had a view of the place
GRIP = 2.0  # from a hand, within which lie most tiles that it moves, and all show when it has gone
IN_SIGHT = 5.5  # from a hand, within which tiles are read
RELEASE_SECONDS = 1.0  # before a hand leaves, within which it lets go of a tile or takes one
MEMORY_SECONDS = 4.0  # over which a reach grows e times less likely to be what the tracker reports
# Weights, beside that of a reach just there which fits every look.
HIDDEN = 0.6  # for each look that lacks the tile and its neighbours, which an arm may have hidden
MISSED = 0.25  # for each look that should have shown the tile, and did not
RULED_OUT = 0.02  # for each that showed it where it should not be, or if the reach changed nothing
NO_REACH = 0.002


@dataclass(frozen=True)
class Cause:
    time: float
    reach: Reach | None = None  # the likeliest, unless none is likelier than that it went unseen
    entries: tuple[tuple[Point, float], ...] = ()  # of the arms, each with its probability
    last_seen: float = -math.inf  # by a look, of a tile that has left


def look(reach: Reach, tile: PlacedTile) -> tuple[bool, float] | None:
    """Whether the tile lay there once the hand had gone, and the weight if that is wrong."""
    if reach.tiles is None or (distance := tile.widths_to(reach.place)) > IN_SIGHT:
        return None
    near = [each for each in reach.tiles if tile.widths_to(each.place) < BESIDE]
    if any(each.tile == tile.tile and tile.widths_to(each.place) < SAME_PLACE for each in near):
        return True, RULED_OUT
    return False, MISSED if near or distance < GRIP else HIDDEN


def cause_of(
    tile: PlacedTile, reaches: Sequence[Reach], reports: list[float], reported: float, *, came: bool
) -> Cause:
    """Of the tile's coming to its place, or leaving it, which one of the tracker's reports told."""
    earlier = max(reports[: bisect_left(reports, reported)][-1:], default=-math.inf)
    looks = [(each.time, *seen) for each in reaches if (seen := look(each, tile))]
    last_seen = max((t for t, seen, _ in looks if seen and not came), default=-math.inf)
    until = min((t for t, seen, _ in looks if seen == came and t > last_seen), default=reported)

    def fit(moment: float) -> float:
        return math.prod(wrong for t, seen, wrong in looks if seen != (came == (t > moment)))

    def weight(reach: Reach) -> float:
        nearness = (1 + (tile.widths_to(reach.place) / GRIP) ** 2) ** -2
        is_unchanged = reach.tiles is None and reach.changed is not None
        age = math.exp(min(reach.time - until, 0) / MEMORY_SECONDS)
        age *= HIDDEN if reach.time < earlier else 1
        return nearness * age * fit(reach.end) * (RULED_OUT if is_unchanged else 1)

    moment = max([reported, *(time - 0.1 for time, *_ in looks if time < reported)], key=fit)
    unseen = NO_REACH * fit(moment)
    weighed = [
        (w, each) for each in reaches if each.start < reported and (w := weight(each)) > unseen
    ]
    if not weighed:
        return Cause(moment, last_seen=last_seen)
    total = unseen + sum(each for each, _ in weighed)
    likeliest = max(weighed, key=lambda each: each[0])[1]
    time = max(likeliest.start, likeliest.end - RELEASE_SECONDS)
    entries = tuple((reach.entry, w / total) for w, reach in weighed)
    return Cause(time, likeliest, entries, last_seen)
