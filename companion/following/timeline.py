"""Observations put in the order in which things were done: placements, draws and gaps.

The tracker reports a tile late if an arm hid it, and never if the next player moved it at once. So
each tile's stay at a place is dated by the reaches that began and ended it, and the table after
every reach is worked out from those stays. A later observation may revise any of it.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import count, groupby, permutations

import numpy as np

from companion.following.causes import GRIP, SAME_PLACE, Cause, cause_of
from companion.layout import Layout
from engine.melds import Melds
from engine.tiles import FACES, Row, Table, tiles_of, without
from vision.live.observing.observations import (
    Arrangement,
    Gap,
    Observation,
    PlacedTile,
    Point,
    Reach,
    Watermark,
)
from vision.rows import find_rows

# Seconds.
LATEST_REPORT = 60.0  # from a reach to the tracker's word of what it did
LATEST_LOOK = 8.0  # from that word to the last reach that may bear on it
IN_HAND = 20.0  # for which a tile is carried from one place to the next, or lies there unread
ONE_STOP, HALF_A_HAND = 0.5, 0.06  # seconds and long sides, within which two stops are one
ONE_VISIT = 0.7  # between two stops of a hand that is feeling for a tile
SHORT_GAP = 3.0  # in which no whole turn can be played

EARLY = 3  # times worse, for a tile to be put down so long before it was lifted than after
LEAST_FACE_DOWN = 0.2  # the probability from which a reach may be into the pool

Entries = tuple[tuple[Point, float], ...]
Ids = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Lying:
    tile: PlacedTile
    first: int  # the id of its first stay, which it keeps when it is moved
    laid: Cause  # on the table, from a rack


@dataclass(frozen=True)
class Placement:
    """Tiles came, went or moved."""

    time: float
    entries: Entries
    table: Table  # afterwards
    discards: Row
    is_in_gap: bool = False
    player: str | None = None  # if the players have said whose it was
    lying: tuple[Lying, ...] = field(default=(), compare=False)  # in play or not
    rows: Ids = field(default=(), compare=False)  # the table's

    @property
    def is_set_aside(self) -> bool:
        """Whether it laid tiles where none is in play, as on a rack."""
        in_play = {each for row in self.rows for each in row}
        return any(e.laid.time == self.time and e.tile.id not in in_play for e in self.lying)


@dataclass(frozen=True)
class Draw:
    """A hand stopped on what may be the pool, and moved no tile that lies face up."""

    time: float
    entries: Entries
    face_down: float
    changed: float | None


Act = Placement | Draw | Gap


@dataclass(eq=False)
class _Stay:
    """One tile at one place."""

    tile: PlacedTile  # as it was last read, which mends a misreading from the start
    reported: float
    came: Cause
    is_in_play: bool = True
    missed: float | None = None  # when the tracker reported it gone
    went: Cause | None = None


class Timeline:
    def __init__(self, start: Arrangement, melds: Melds) -> None:
        self.start, self.latest, self.watermark = start.time, start, start.time
        self._melds = melds
        self._dated = start.time
        self._stays: dict[int, _Stay] = {}
        self._reaches: list[Reach] = []
        self._reports: list[float] = []  # when the tracker settled
        self._gaps: list[Gap] = []
        self._discards: list[tuple[_Stay, Row]] = []
        self._first_discards = start.discards
        self._tables: dict[frozenset[int], Ids] = {}
        self.told: dict[int, str] = {}  # whose the tiles were that were laid in a gap, by id
        self._glimpse_ids = count(-1, -1)
        self._arrange(start)
        for stay in self._stays.values():
            stay.came, stay.reported = Cause(-math.inf), -math.inf

    @property
    def table(self) -> Table:
        """As it was last reported."""
        return _rising(self.latest.table)

    def add(self, observation: Observation) -> None:
        match observation:
            case Reach():
                self._reaches.append(observation)
            case Gap():
                self._gaps.append(observation)
            case Arrangement():
                self._arrange(observation)
            case Watermark(time):
                self.watermark = time

    def begin_after_gap(self, recorded: Table) -> Table:
        """Take the tiles beyond the record to have been laid unseen. Gives the table without."""
        new = set[int]()
        spare = list(without(tiles_of(self.latest.table), tiles_of(recorded)))
        for row in sorted(self.latest.rows, key=lambda row: _faces(row) in recorded):
            for each in row:
                if each.tile in spare:
                    spare.remove(each.tile)
                    new.add(each.id or 0)
        for key in new:
            self._stays[key].came = Cause(self.start)
        self._gaps.append(Gap(self.start, -math.inf))
        return self._table(
            {at: s.tile for at, s in self._stays.items() if s.is_in_play and at not in new}
        )[1]

    def acts(self, players: tuple[str, ...]) -> list[Act]:
        """What was laid in one gap is put in this order of `players`, and what is nobody's last."""
        self.date_the_latest()
        stays = [*self._stays.values(), *(stay for stay, _ in self._discards)]
        causes = (cause for stay in stays for cause in (stay.came, stay.went) if cause)
        draws = self._draws([cause.reach for cause in causes if cause.reach])
        gaps = (gap for gap in self._gaps if gap.time - gap.start > SHORT_GAP)
        acts: list[Act] = [*gaps, *self._placements(players), *draws]
        return sorted(acts, key=lambda act: act.time)

    def _arrange(self, now: Arrangement) -> None:
        time, ids = now.time, {each.id for each in now.tiles}
        for each, stay in self._stays.items():
            if each not in ids and stay.missed is None:
                stay.missed = time
        in_play = {each.id for row in now.rows for each in row}
        for tile in now.tiles:
            assert tile.id is not None
            stay = self._stays.setdefault(tile.id, _Stay(tile, time, Cause(time)))
            stay.tile, stay.is_in_play, stay.missed = tile, tile.id in in_play, None
            stay.went = None
        rows = tuple(tuple(each.id or 0 for each in row) for row in now.rows)
        self._tables[frozenset(each for row in rows for each in row)] = rows
        if now.discards != self.latest.discards and now.discard_place is not None:
            pile = PlacedTile(FACES[0], now.discard_place, 0.05, 0.05j)  # a wide one, of any face
            self._discards.append((_Stay(pile, time, Cause(time)), now.discards))
        self.latest = now
        self._reports.append(time)

    def date_the_latest(self) -> None:
        """Find the causes of what has been reported since this was last done, or shortly before."""
        recent, self._dated = self._dated - LATEST_LOOK, self.watermark
        for stay in [*self._stays.values(), *(stay for stay, _ in self._discards)]:
            if stay.reported > recent:
                stay.came = self._cause(stay.tile, self._vacated(stay), stay.reported, came=True)
                self._find_earlier_stay(stay)
            if stay.missed is not None and (stay.went is None or stay.missed > recent):
                stay.went = self._cause(stay.tile, stay.came.time, stay.missed, came=False)

    def _vacated(self, stay: _Stay) -> float:
        """When its like last left that place, as a tile does that is borrowed and put back."""
        alike = (each for each in self._stays.values() if each.tile.tile == stay.tile.tile)
        here = (each for each in alike if each.tile.widths_to(stay.tile.place) < SAME_PLACE)
        gone = (each.went.time for each in here if each.went and each.reported < stay.reported)
        return max(gone, default=-math.inf)

    def _cause(self, tile: PlacedTile, since: float, reported: float, *, came: bool) -> Cause:
        since, until = max(since, reported - LATEST_REPORT), reported + LATEST_LOOK / 2
        reaches = [each for each in self._reaches[-200:] if since <= each.end and each.time < until]
        cause = cause_of(tile, reaches, self._reports, reported, came=came)
        gap = next((gap for gap in reversed(self._gaps) if gap.time <= reported), None)
        if gap and self._may_be_in(gap, cause, reported):
            was_seen = cause.reach and any(t.tile == tile.tile for t in cause.reach.tiles or ())
            cause = cause if was_seen and came and cause.time < gap.time else Cause(gap.time)
        return replace(cause, time=max(cause.time, self.start))

    def _may_be_in(self, gap: Gap, cause: Cause, reported: float) -> bool:
        """A gap lasts until the table has settled again, since no hand's work can be told apart
        from what lay there already."""
        settled = next((time for time in self._reports if time >= gap.time), reported)
        if gap.time - gap.start > SHORT_GAP and reported < settled + LATEST_LOOK / 2:
            return True
        is_seen_since = cause.reach is not None and cause.time >= gap.time
        return not is_seen_since and reported - gap.time < LATEST_REPORT / 4

    def _find_earlier_stay(self, stay: _Stay) -> None:
        """A hand was seen to leave this tile somewhere else, where the tracker never had it.

        That rests on one frame, so the tile must be plain. And the place must have been seen clear
        of hands, or the tile may still have been held.
        """
        since = max(stay.came.time - IN_HAND, self.start)
        for reach in self._reaches[-200:]:
            if reach.changed is None or not since < reach.time < stay.came.time:
                continue
            for seen in (each for each in reach.tiles or () if not each.unsure):
                is_its = seen.tile == stay.tile.tile and seen.widths_to(reach.place) < 1.5 * GRIP
                if is_its and not any(_is_at(each, seen, reach) for each in self._stays.values()):
                    came = self._cause(seen, -math.inf, reach.time, came=True)
                    tile = replace(seen, id=(key := next(self._glimpse_ids)))
                    earlier = _Stay(tile, reach.time, came, missed=-math.inf)
                    earlier.went = Cause(stay.came.time, stay.came.reach)
                    self._stays[key] = earlier

    def _moves(self) -> dict[_Stay, _Stay]:
        """For each stay that began with a tile from elsewhere on the table, the stay before it."""
        before: dict[_Stay, _Stay] = {}
        by_face: dict[object, list[_Stay]] = {}
        for stay in self._stays.values():
            by_face.setdefault(stay.tile.tile, []).append(stay)
        pairs = [
            (misfit, old, new)
            for alike in by_face.values()
            for old, new in permutations(alike, 2)
            if (misfit := _misfit(old, new)) is not None
        ]
        for _, old, new in sorted(pairs, key=lambda pair: pair[0]):
            if new not in before and old not in before.values():
                before[new] = old
        return before

    def _placements(self, players: tuple[str, ...]) -> Iterator[Placement]:
        """A tile that is moved counts as lying at its old place until it is put down."""
        before, lying = self._moves(), dict[_Stay, Lying]()
        moved, discards = set(before.values()), dict(self._discards)
        changes = [(stay.came, stay, True) for stay in (*self._stays.values(), *discards)]
        changes += [(s.went, s, False) for s in self._stays.values() if s.went and s not in moved]
        gaps = {gap.time for gap in self._gaps if gap.time - gap.start > SHORT_GAP}

        def when(change: tuple[Cause, _Stay, bool]) -> tuple[float, int]:
            cause, stay, came = change
            told = self.told.get(stay.tile.id or 0)
            time = cause.time if came else max(cause.time, stay.came.time)
            return time, players.index(told) if told in players else len(players)

        pile, table = self._first_discards, Table()
        for (time, told), group in groupby(sorted(changes, key=when), key=when):
            causes, was = [], (table, pile, _tally(lying))
            for cause, stay, came in group:
                causes.append(cause)
                if stay in discards:
                    pile = discards[stay]
                elif not came:
                    lying.pop(stay, None)
                elif old := lying.pop(before.get(stay, stay), None):
                    lying[stay] = replace(old, tile=stay.tile)
                else:
                    lying[stay] = Lying(stay.tile, stay.tile.id or 0, cause)
            rows, table = self._table({s.tile.id or 0: s.tile for s in lying if s.is_in_play})
            if time > -math.inf and (table, pile, _tally(lying)) != was:
                entries = tuple((at, p / len(causes)) for c in causes for at, p in c.entries)
                player = players[told] if told < len(players) else None
                all_lying = tuple(lying.values())
                yield Placement(time, entries, table, pile, time in gaps, player, all_lying, rows)

    def _table(self, tiles: Mapping[int, PlacedTile]) -> tuple[Ids, Table]:
        if (rows := self._tables.get(ids := frozenset(tiles))) is None:
            placed = list(tiles.values())
            found = find_rows(_corners(placed), [each.tile for each in placed], melds=self._melds)
            rows = self._tables[ids] = tuple(tuple(placed[at].id or 0 for at in r) for r in found)
        return rows, _rising(tuple(tuple(tiles[each].tile for each in row) for row in rows))

    def _draws(self, moved_tiles: Collection[Reach]) -> list[Draw]:
        draws, end, place = list[Draw](), -math.inf, 0j
        for reach in sorted(self._in_pool(moved_tiles), key=lambda each: each.start):
            draw = Draw(reach.start, ((reach.entry, 1.0),), reach.face_down, reach.changed)
            if reach.start - end < ONE_VISIT and abs(reach.entry - place) < 0.15:
                draw = max(draws.pop(), draw, key=lambda each: each.changed or 0)
            draws.append(draw)
            end, place = reach.end, reach.entry
        return draws

    def _in_pool(self, moved_tiles: Collection[Reach]) -> Iterator[Reach]:
        """A hand that moves a tile beside the pool may also have paused above it.

        Face-up tiles look a little like backs, so a faint sign of the pool must lie well clear.
        """
        for reach in self._reaches:
            if reach.face_down >= LEAST_FACE_DOWN and reach.start >= self.start:
                clearance = GRIP * (1.5 - reach.face_down)
                is_on_tile = any(t.widths_to(reach.place) < clearance for t in reach.tiles or ())
                if not is_on_tile and not any(_is_one_stop(reach, each) for each in moved_tiles):
                    yield reach


def _is_one_stop(a: Reach, b: Reach) -> bool:
    return abs(a.place - b.place) < HALF_A_HAND and max(a.start - b.end, b.start - a.end) < ONE_STOP


def likeliest(entries: Entries) -> Point | None:
    return max(entries, key=lambda entry: entry[1])[0] if entries else None


def _misfit(old: _Stay, new: _Stay) -> float | None:
    """Seconds by which one stay fails to follow on from another, or None if it can't.

    A tile that nobody was seen to lift may only have been lost from sight for a while."""
    went = old.went
    if went is None or new.came.time <= old.came.time or new.reported < went.last_seen:
        return None
    if went.reach is None and new.tile.widths_to(old.tile.place) < SAME_PLACE:
        return 0.0
    delay = new.came.time - went.time
    return None if delay > IN_HAND else max(delay, -EARLY * delay)


def _is_at(stay: _Stay, seen: PlacedTile, reach: Reach) -> bool:
    is_then = stay.came.time <= reach.time and (stay.went is None or stay.went.time > reach.start)
    is_known = is_then or stay.tile.tile == seen.tile
    return is_known and seen.widths_to(stay.tile.place) < SAME_PLACE


def _faces(row: Iterable[PlacedTile]) -> Row:
    return tuple(each.tile for each in row)


def _corners(tiles: list[PlacedTile]) -> np.ndarray:
    sides = (-1, -1), (1, -1), (1, 1), (-1, 1)
    points = np.array(
        [[t.place + (x * t.across + y * t.down) / 2 for x, y in sides] for t in tiles]
    )
    return 1000 * np.stack([points.real, points.imag], axis=-1).reshape(-1, 4, 2).astype(np.float32)


def _tally(stays: Collection[_Stay]) -> tuple[int, int]:
    """It changes when a tile is moved to where it can be read."""
    return len(stays), sum(stay.tile.unsure for stay in stays)


@lru_cache(maxsize=1024)
def _rising(table: Table) -> Table:
    return Layout.of(table).rising().table
