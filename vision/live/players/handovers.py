"""The table as one player left it, when the next began before it could settle.

One frame is too little to settle on. But once the table has settled again, it is known which tiles
can have lain there, and a single frame is enough to tell where.
"""

import itertools
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.tiles import Tile, tiles_of, without
from vision.live.geometry import Homography, Mask, carry, inverse, pair_up, stacked
from vision.live.players.hands import Stop
from vision.live.players.segmenter import Marks, around, point_of
from vision.live.players.settings import Settings
from vision.live.players.signs import Point
from vision.live.settled import Settled
from vision.reading import Reading, SeenTile
from vision.rows import find_rows

MOST_HANDOVERS = 12  # between two settled tables; a pointing finger makes many

Read = Callable[[], Reading]  # one frame
Tiles = dict[int, SeenTile]  # by id


@dataclass(frozen=True, eq=False)
class Moment:
    time: float
    warp: Homography  # from any fixed view
    marks: Marks


class Handovers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._ids = itertools.count(-1, -1)  # none of the tracker's
        self._settled: Settled | None = None
        self._places: list[Point] = []  # of its tiles, and of the reaches since
        self._side: Point | None = None  # of the last of those reaches
        self._watched: Mask | None = None  # the cells around those places
        self._clearest: tuple[int, Moment, Read] | None = None  # since the last reach
        self._glimpses: deque[tuple[Moment, Reading]] = deque(maxlen=MOST_HANDOVERS)

    def see(self, moment: Moment, read: Read, reaches: Sequence[Stop]) -> None:
        """Keep the clearest frame since the last reach, and read it if another player's is next."""
        for stop in reaches:
            side, was = stop.came_from.side, self._side
            if self._clearest and was is not None and abs(side - was) > self._settings.same_arm:
                _, then, read_then = self._clearest
                self._glimpses.append((then, read_then()))
            self._places.append(stop.place)
            self._side, self._watched, self._clearest = side, None, None
        busy = moment.marks.busy
        if self._watched is None or self._watched.shape != busy.shape:
            self._watched = np.zeros_like(busy)
            for place in self._places:
                self._watched[around(place, self._settings.grip, self._watched.shape)] = True
        cover = int(np.count_nonzero(busy & self._watched))
        if self._clearest is None or cover < self._clearest[0]:
            self._clearest = cover, moment, read

    def leading_to(self, settled: Settled, warp: Homography) -> list[Settled]:
        """The tables that were glimpsed since the one that settled before this."""
        before, self._settled = self._settled, settled
        glimpses, self._glimpses = self._glimpses, deque(maxlen=MOST_HANDOVERS)
        self._places = [point_of(each, settled.reading) for each in settled.reading.tiles]
        self._watched = None
        tables: list[Settled] = []
        # A glimpse doesn't tell the discards from the table, nor in what order they came.
        if before is None or before.discards or settled.discards:
            return tables
        for moment, reading in glimpses:
            at_rest = (t for t in reading.tiles if not _lies_in(moment.marks.moving, t, reading))
            to_now = warp @ inverse(moment.warp)
            seen = [replace(t, corners=carry(t.corners, to_now)) for t in at_rest]
            tiles = self._explained(seen, moment.marks.busy, before, settled)
            if tiles is not None and tiles.keys() not in (set(before.ids), set(settled.ids)):
                reading = _arranged(tiles, settled.reading)
                before = replace(before, time=moment.time, reading=reading, ids=tuple(tiles))
                tables.append(before)
        return tables

    def _explained(
        self, seen: list[SeenTile], busy: Mask, before: Settled, after: Settled
    ) -> Tiles | None:
        """What was seen, as tiles of the later table. None if it can't be the whole table."""
        old, new = (dict(zip(s.ids, s.reading.tiles, strict=True)) for s in (before, after))
        tiles = {each: tile for each, tile in new.items() if each in old}
        changed = {each: tile for each, tile in (old | new).items() if each not in tiles}
        hidden = [tile for tile in changed.values() if _lies_in(busy, tile, after.reading)]
        if self._elsewhere(hidden, seen):
            return None
        spare = Counter(tiles_of(after.table)) - Counter(each.tile for each in tiles.values())
        seen = self._elsewhere(seen, [*tiles.values(), *after.aside.tiles, *before.aside.tiles])
        for tile in sorted(seen, key=lambda each: -each.confidence):
            here = {t.tile: each for each, t in changed.items() if not self._elsewhere([t], [tile])}
            if face := _likeliest(tile, here.keys() & spare, self._settings.same_face):
                tiles[here[face]] = changed.pop(here[face])
            elif face := _likeliest(tile, spare, self._settings.moved_face):
                tiles[next(self._ids)] = replace(tile, tile=face)
            else:
                continue
            spare -= Counter([face])
        lost = without(tiles_of(before.table), (each.tile for each in tiles.values()))
        return None if lost else tiles

    def _elsewhere(self, tiles: Sequence[SeenTile], others: Sequence[SeenTile]) -> list[SeenTile]:
        """Those that lie in the place of none of the others."""
        outlines = stacked(t.corners for t in tiles), stacked(t.corners for t in others)
        same = pair_up(*outlines, self._settings.same_place)
        return [tile for at, tile in enumerate(tiles) if at not in same]


def _likeliest(seen: SeenTile, faces: Iterable[Tile], least: float) -> Tile | None:
    """Of these faces, unless none has that probability."""
    possible = (face for face in faces if seen.probabilities[face.face] >= least)
    return max(possible, key=lambda f: (f == seen.tile, seen.probabilities[f.face]), default=None)


def _lies_in(cells: Mask, tile: SeenTile, reading: Reading) -> bool:
    return bool(cells[around(point_of(tile, reading), 0, cells.shape)].any())


def _arranged(tiles: Tiles, like: Reading) -> Reading:
    seen = tuple(tiles.values())
    outlines, faces = stacked(t.corners for t in seen), [t.tile for t in seen]
    rows = find_rows(outlines, faces, plane=like.plane, melds=like.melds)
    return replace(like, tiles=seen, rows=rows)
