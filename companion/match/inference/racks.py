"""The racks that the losers lay face up at their seats."""

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import median

from companion.match.inference.acts import Lay, Rows, faces, ids_of, without_ids
from engine.game.provenance import rows_without
from engine.tiles import sorted_tiles
from vision.live.players import Lying, Point

Racks = dict[str, tuple[Lying, ...]]

# In long sides of the picture.
SAME_PLACE = 0.012
TOSS_UP = 0.2  # a row this little further from one seat than from another may be either's
TILE_WORTH = 0.06  # of distance, for each tile by which a rack differs from its count
MOST_TOSS_UPS = 6


def laid_since(end: Lay, lay: Lay) -> Rows:
    """The rows that have come since the last turn, but for melds that were only pushed aside."""
    old, now = end.rows + end.aside, lay.rows + lay.aside
    moved = without_ids(old, ids_of(now))
    found_again = {
        each.id
        for row in now
        for each in row
        if any(abs(each.place - was.place) < SAME_PLACE for lost in moved for was in lost)
    }
    melds = [sorted_tiles(row) for row in faces(moved)]
    new = without_ids(now, ids_of(old) | found_again)
    return tuple(row for row in new if sorted_tiles(each.tile for each in row) not in melds)


def is_swept(end: Lay, lay: Lay) -> bool:
    """Whether most of the last turn's melds have been broken up or taken away."""
    return 2 * len(rows_without(end.table, faces(lay.rows + lay.aside))) > len(end.table)


def assigned(
    rows: Rows,
    laid_from: Mapping[int, Point],
    seats: Mapping[str, Point],
    counts: Mapping[str, int],
) -> Racks:
    """Each row is that of the seat nearest to it and to the arm that laid it. Between two
    neighbours, their counts decide."""
    if not seats:
        return {}

    def distance(row: Sequence[Lying], seat: Point) -> float:
        sides = [laid_from.get(each.id, each.place) for each in row]
        return abs(middle(row) - seat) + median(abs(side - seat) for side in sides)

    distances = [{name: distance(row, seat) for name, seat in seats.items()} for row in rows]
    options, toss_ups = [], 0
    for each in distances:
        near = sorted(each, key=each.__getitem__)[:2]
        is_toss_up = each[near[-1]] - each[near[0]] < TOSS_UP and toss_ups < MOST_TOSS_UPS
        options.append(near if is_toss_up else near[:1])
        toss_ups += is_toss_up

    def racks(owners: Sequence[str]) -> Racks:
        owned = list(zip(rows, owners, strict=True))
        return {name: sum((row for row, by in owned if by == name), ()) for name in seats}

    def cost(owners: Sequence[str]) -> float:
        misfit = sum(abs(len(rack) - counts[name]) for name, rack in racks(owners).items())
        far = sum(each[name] for each, name in zip(distances, owners, strict=True))
        return far + TILE_WORTH * misfit

    return racks(min(product(*options), key=cost))


def middle(row: Sequence[Lying]) -> Point:
    return sum(each.place for each in row) / len(row)
