"""Where the pool lies: where face-down tiles are seen, and where hands have taken something.

Neither is enough alone. A woven cloth can pass for a heap of tiles and hide a real one, and a hand
also takes a mug.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from vision.live.players.segmenter import AROUND, Marks, around
from vision.live.players.settings import Settings
from vision.live.players.signs import Point, PoolSeen
from vision.poses import TALLNESS

REMEMBERED = 12  # places
DRAWN_FROM = 0.45  # how surely a place is the pool, for each earlier draw near it
TOGETHER = 0.7  # share of all the backs that lie in one piece, if they are a pool


class Pool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._drawn: deque[Point] = deque(maxlen=REMEMBERED)
        self._face_up: Sequence[Point] = ()
        self._said: PoolSeen | None = None
        self._agreed = -math.inf  # when it last seemed to be as was said
        self._looked = -math.inf
        self._heap: Point | None = None  # where its backs are seen

    def holds(self, place: Point, marks: Marks, tile: float) -> float:
        """How surely the place is in the pool, from 0 to 1. `tile` is a tile's width."""
        if self.is_elsewhere(place, tile):
            return 0.0
        near = marks.backs[around(place, tile, marks.backs.shape)]
        seen = 0.0 if self._heap is None else float(near.max(initial=0))
        return 1 - (1 - seen) * (1 - DRAWN_FROM) ** len(self._near(place, tile))

    def is_elsewhere(self, place: Point, tile: float) -> bool:
        """Whether its backs are plainly seen, and far from this place."""
        reach = 2.5 * self._settings.pool_reach * tile
        return self._heap is not None and abs(place - self._heap) > reach

    def learn(self, place: Point) -> None:
        """A hand changed something here, and no tile that lies face up."""
        self._drawn.append(place)

    def rule_out(self, face_up: Sequence[Point], tile: float) -> None:
        left = (at for at in self._drawn if all(abs(at - each) > 2 * tile for each in face_up))
        self._drawn, self._face_up = deque(left, maxlen=REMEMBERED), face_up

    def forget_news(self) -> None:
        self._said = None

    def news(self, marks: Marks, tile: float, time: float) -> Iterator[PoolSeen]:
        if 0 <= time - self._looked < self._settings.background_seconds:
            return
        self._looked = time
        heap, in_view = self._seen(marks, tile)
        learnt = max((self._near(each, tile) for each in self._drawn), key=len, default=[])
        in_view = True if len(learnt) > 1 else in_view
        is_plain = self._said is None or len(learnt) > 1
        if self._said and self._said.in_view == in_view:
            self._agreed, self._heap = time, heap
        elif is_plain or abs(time - self._agreed) > self._settings.pool_seconds:
            self._said, self._agreed, self._heap = PoolSeen(time, in_view), time, heap
            yield self._said

    def _near(self, place: Point, tile: float) -> list[Point]:
        reach = self._settings.pool_reach * tile
        return [each for each in self._drawn if abs(each - place) < reach]

    def _seen(self, marks: Marks, tile: float) -> tuple[Point | None, bool | None]:
        backs, cells = (marks.backs > 0.5).astype(np.uint8), max(marks.backs.shape)
        for place in self._face_up:
            backs[around(place, 1.5 * tile, backs.shape)] = 0
        tiles = backs.sum() / (TALLNESS * (tile * cells) ** 2)
        fewest, most = self._settings.pool_tiles
        if tiles < fewest:
            return None, False
        _, pieces = cv2.connectedComponents(cv2.dilate(backs, AROUND))
        largest = np.bincount(pieces[backs > 0]).argmax()
        rows, columns = np.nonzero((pieces == largest) & (backs > 0))
        if tiles > most or len(rows) < TOGETHER * backs.sum():
            return None, None
        middle = complex(*backs.shape[::-1]) / 2
        return (complex(columns.mean(), rows.mean()) + 0.5 + 0.5j - middle) / cells, True
