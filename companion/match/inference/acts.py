"""Signs put in the order in which things were done, one player's doing at a time."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from companion.match.inference.seating import ELBOW_ROOM
from engine.tiles import Row, Table, Tile, tiles_of, without
from vision.live.players import (
    Arrangement,
    Change,
    Lying,
    Point,
    PoolReach,
    PoolSeen,
    Reach,
    Sign,
    ViewChanged,
)

Rows = tuple[tuple[Lying, ...], ...]
Arms = tuple[tuple[tuple[Point, ...], float], ...]  # whose it may be: sides, with a probability

LIKELY_SIDE = 0.4  # the probability from which a change may be a player's own act
RIVAL_ARM = 0.15  # the same from which an arm from another side is worth an account of its own
SURE_REACH = 0.6  # the probability from which a tile is taken to be one reach's doing
LONGEST_HIDDEN = 15.0  # seconds from a tile's being laid to its being seen


@dataclass(frozen=True)
class Take:
    """A hand in the pool."""

    began: float
    time: float
    arms: Arms
    backs: float  # how surely it was the pool
    changed: float | None  # tiles' worth
    pool_in_view: bool | None = None


@dataclass(frozen=True)
class Lay:
    """Tiles that came, went or moved, and all that lay face up then."""

    began: float
    time: float
    arms: Arms
    rows: Rows
    aside: Rows = ()
    discards: Row = ()
    seen: float = -math.inf  # when the table settled so
    pool_in_view: bool | None = None
    laid_from: Mapping[int, Point] = field(default_factory=dict, compare=False)  # by a tile's id

    @cached_property
    def table(self) -> Table:
        return faces(self.rows)


Act = Take | Lay


def acts_of(start: Arrangement, signs: Sequence[Sign]) -> list[Act | ViewChanged]:
    """A tile counts all along as what it was last read as, which mends a misreading quietly."""
    arrangements = _without_gone_tiles([sign for sign in signs if isinstance(sign, Arrangement)])
    arrangements = _with_hidden_tiles(arrangements)
    latest = {
        each.id: each.tile
        for arrangement in arrangements
        for row in arrangement.rows
        for each in row
    }
    changes = (change for arrangement in arrangements for change in arrangement.changes)
    sure = [(each, reach) for each in changes for reach, p in each.reaches if p >= SURE_REACH]
    laying = {reach.time for _, reach in sure}
    laid_from = {change.lying.id: reach.sides[0] for change, reach in sure if change.came}
    reaches = (sign for sign in signs if isinstance(sign, PoolReach))
    acts: list[Act] = [_take(sign) for sign in reaches if sign.reach.time not in laying]
    before, time = _reread(start, latest), start.time
    for arrangement in arrangements:
        after = _reread(arrangement, latest)
        for lay in _lays(before, after):
            time = max(time, lay.time)
            acts.append(replace(lay, time=time, laid_from=laid_from))
        before = after
    # A pool that is found late was there all along, and one that runs out was there until then.
    views = [sign.in_view for sign in signs if isinstance(sign, PoolSeen)] or [None]
    in_view = any(views) or views[-1]
    acts = [replace(act, pool_in_view=in_view) for act in acts]
    knocks = [sign for sign in signs if isinstance(sign, ViewChanged)]
    return sorted([*acts, *knocks], key=lambda act: act.time)


def by_seat(arms: Arms) -> list[Arms]:
    """Those that may be one player's, together. Unlikely ones go with the likeliest."""
    groups: list[Arms] = [arms[:1]]
    for sides, share in arms[1:]:
        alike = (at for at, group in enumerate(groups) if _are_alike(group[0][0], sides))
        if (at := next(alike, None if share >= RIVAL_ARM else 0)) is None:
            groups.append(((sides, share),))
        else:
            groups[at] += ((sides, share),)
    return groups


def faces(rows: Rows) -> Table:
    return tuple(tuple(each.tile for each in row) for row in rows)


def without_ids(rows: Rows, ids: Iterable[int]) -> Rows:
    gone = set(ids)
    left = (tuple(each for each in row if each.id not in gone) for row in rows)
    return tuple(row for row in left if row)


def ids_of(rows: Rows) -> set[int]:
    return {each.id for row in rows for each in row}


def _without_gone_tiles(arrangements: list[Arrangement]) -> list[Arrangement]:
    """A tile that was out of sight until it proved to be gone had left when its like turned up."""
    for end, proof in enumerate(arrangements):
        found = [change.lying.tile for change in proof.changes if change.came]
        for gone in (c for c in proof.changes if not c.came and c.lying.tile not in found):
            each, start = gone.lying, end
            while start and each.id in arrangements[start - 1].covered:
                start -= 1
            alike = (at for at in range(start, end) if _has_gained(arrangements[at], each.tile))
            if (since := next(alike, None)) is not None:
                for at in range(since, end):
                    rows = without_ids(arrangements[at].rows, [each.id])
                    arrangements[at] = replace(arrangements[at], rows=rows)
                changes = tuple(c for c in arrangements[end].changes if c is not gone)
                arrangements[end] = replace(arrangements[end], changes=changes)
    return arrangements


def _with_hidden_tiles(arrangements: list[Arrangement]) -> list[Arrangement]:
    """A tile that an arm hid as soon as it was laid lay there while the next ones were."""
    for at in range(len(arrangements) - 1, 0, -1):
        before, after = arrangements[at - 1 : at + 1]
        began = min((c.reaches[0][0].time for c in before.changes if c.reaches), default=-math.inf)
        moved = {change.lying.tile for change in after.changes if not change.came}
        early = [
            change
            for change in after.changes
            if change.lying.tile not in moved
            and _from_one_side(change) >= SURE_REACH
            and after.time - LONGEST_HIDDEN < change.reaches[0][0].time < began
        ]
        ids = {change.lying.id for change in early}
        rows = tuple(row for row in after.rows if ids & ids_of((row,)))
        if ids and ids <= ids_of(rows) <= ids | ids_of(before.rows):
            rows = without_ids(before.rows, ids_of(rows)) + rows
            arrangements[at - 1] = replace(before, rows=rows, changes=(*before.changes, *early))
            later = tuple(change for change in after.changes if change not in early)
            arrangements[at] = replace(after, changes=later)
    return arrangements


def _has_gained(arrangement: Arrangement, tile: Tile) -> bool:
    return sum(1 if c.came else -1 for c in arrangement.changes if c.lying.tile == tile) > 0


def _take(sign: PoolReach) -> Take:
    reach = sign.reach
    return Take(reach.time, reach.time, ((reach.sides, 1.0),), sign.backs, reach.changed)


def _reread(arrangement: Arrangement, latest: dict[int, Tile]) -> Arrangement:
    if all(latest.get(each.id, each.tile) == each.tile for row in arrangement.rows for each in row):
        return arrangement
    rows = (
        tuple(replace(e, tile=latest.get(e.id, e.tile)) for e in row) for row in arrangement.rows
    )
    return replace(arrangement, rows=tuple(rows))


def _lays(before: Arrangement, after: Arrangement) -> Iterator[Lay]:
    """A neighbour who starts at once may leave no time to see the table in between."""
    groups, done = _by_player(after.changes), list[Change]()
    for at, group in enumerate(groups[:-1]):
        later = [change for rest in groups[at + 1 :] for change in rest]
        rows = _undone(after.rows, before.rows, later)
        done += group
        if not without(tiles_of(faces(before.rows)), tiles_of(faces(rows))):
            aside = _undone(after.aside, before.aside, later)
            yield _lay(done, replace(before, time=after.time, rows=rows, aside=aside))
            done = []
    yield _lay([*done, *groups[-1]], after)


def _by_player(changes: Sequence[Change]) -> list[list[Change]]:
    """Runs of changes that came from one side. Those by nobody in particular go with the first."""
    sure = [each for each in changes if _from_one_side(each) >= LIKELY_SIDE]
    groups: list[list[Change]] = []
    last: Reach | None = None
    for change in sorted(sure, key=lambda each: each.reaches[0][0].time):
        reach = change.reaches[0][0]
        if last is None or not _are_alike(last.sides, reach.sides):
            groups.append([])
        groups[-1].append(change)
        last = reach
    groups = groups or [[]]
    for change in changes:
        if change not in sure:
            time = change.reaches[0][0].time if change.reaches else 0
            later = (group for group in groups[:0:-1] if group[0].reaches[0][0].time <= time)
            next(later, groups[0]).append(change)
    return groups


def _from_one_side(change: Change) -> float:
    """The probability of its likeliest reach, and of others from the same side."""
    likeliest = change.reaches[0][0].sides if change.reaches else ()
    return sum(share for reach, share in change.reaches if _are_alike(reach.sides, likeliest))


def _are_alike(one: Sequence[Point], other: Sequence[Point]) -> bool:
    return min(abs(a - b) for a in one for b in other) <= ELBOW_ROOM


def _undone(rows: Rows, before: Rows, changes: Sequence[Change]) -> Rows:
    came = {change.lying.id for change in changes if change.came}
    left = {change.lying.id for change in changes if not change.came}
    still = ids_of(rows) | left
    broken = tuple(row for row in before if ids_of((row,)) & left)
    broken = without_ids(broken, ids_of(broken) - still)
    return without_ids(rows, came | ids_of(broken)) + broken


def _lay(changes: Sequence[Change], arrangement: Arrangement) -> Lay:
    weights: dict[tuple[Point, ...], float] = {}
    for change in changes:
        for reach, probability in change.reaches:
            weights[reach.sides] = weights.get(reach.sides, 0) + probability / len(changes)
    times = [change.reaches[0][0].time for change in changes if change.reaches] or [
        arrangement.time
    ]
    arms = tuple(sorted(weights.items(), key=lambda each: -each[1]))
    lying = arrangement.rows, arrangement.aside, arrangement.discards
    return Lay(min(times), max(times), arms, *lying, seen=arrangement.time)
