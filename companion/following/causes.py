"""Which reach laid a tile, or lifted it. Distances are in tile widths."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.live.observing.observations import PlacedTile, Point, Reach

SAME_PLACE = 0.5
BESIDE = 1.3  # a look that shows a tile so near had a view of the place
GRIP = 2.0  # from a hand, within which lie most tiles that it moves, and all show when it has gone
RELEASE_SECONDS = 1.0  # before a hand leaves, within which it lets go of a tile or takes one
MEMORY_SECONDS = 4.0  # over which a reach grows e times less likely to be what the tracker reports
# Weights, beside that of a reach just there which fits every look.
MISSED = 0.25  # for each look that should have shown the tile, and did not
RULED_OUT = 0.02  # for each that showed it where it should not be, or if the reach changed nothing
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
    looks = [(each.time, seen) for each in reaches if (seen := shows(each, tile)) is not None]
    until = min((time for time, seen in looks if seen and came), default=reported)

    def fit(moment: float) -> float:
        misfits = (seen for time, seen in looks if seen != (came == (time > moment)))
        return math.prod(RULED_OUT if seen else MISSED for seen in misfits)

    def weight(reach: Reach) -> float:
        nearness = (1 + (tile.widths_to(reach.place) / GRIP) ** 2) ** -2
        is_unchanged = reach.tiles is None and reach.changed is not None
        age = math.exp(min(reach.time - until, 0) / MEMORY_SECONDS)
        return nearness * age * fit(reach.end) * (RULED_OUT if is_unchanged else 1)

    moment = max([reported, *(time - 0.1 for time, _ in looks if time < reported)], key=fit)
    unseen = NO_REACH * fit(moment)
    weighed = [
        (w, each) for each in reaches if each.start < reported and (w := weight(each)) > unseen
    ]
    if not weighed:
        return Cause(moment)
    total = unseen + sum(each for each, _ in weighed)
    likeliest = max(weighed, key=lambda each: each[0])[1]
    time = max(likeliest.start, likeliest.end - RELEASE_SECONDS)
    return Cause(time, likeliest, tuple((reach.entry, w / total) for w, reach in weighed))
