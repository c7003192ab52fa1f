"""From frames and settled tables to signs."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from engine.tiles import FACES
from vision.decide import SURE
from vision.live.geometry import UNMOVED, Homography, carry, frame_outline, inverse
from vision.live.players.draws import Draws
from vision.live.players.handovers import Handovers, Moment
from vision.live.players.pool import Pool
from vision.live.players.reaches import Reaches, movers
from vision.live.players.segmenter import Segmenter, point_of
from vision.live.players.settings import Settings
from vision.live.players.signs import Arrangement, Change, HandsOff, Lull, Lying, Sign, ViewChanged
from vision.live.settled import Settled
from vision.live.thumbnail import flipped, shrink
from vision.plane import READABLE, Plane
from vision.reading import Floats, Picture, Reading

NUMBERS = np.array([face.number for face in FACES])


class Observer:
    """Give it every frame in order of time, and each table that settles."""

    def __init__(
        self,
        network: Callable[[Picture], list[Floats]],
        read: Callable[[Picture], Reading],
        settings: Settings | None = None,
    ) -> None:
        """`read` is for the few frames that can't wait for the table to settle."""
        self._settings = settings = settings or Settings()
        self._read = read
        self._segmenter = Segmenter(network, settings)
        self._reaches = Reaches(settings)
        self._draws = Draws(self._reaches, settings)
        self._handovers = Handovers(settings)
        self._time = -math.inf
        self._arrangement = Arrangement(-math.inf, ())
        self._view: tuple[Homography, bool] | None = None
        self._last_sign: float | None = None
        self._awaits_hands = False
        self._was_moving = False

    def see(
        self,
        picture: Picture,
        time: float,
        warp: Homography = UNMOVED,
        *,
        mirrored: bool = False,
        moving: bool = False,
    ) -> list[Sign]:
        """`warp` is from any fixed view to this one, once that is the right way round. `moving` is
        the tracker's word that the table has yet to settle."""
        settings, hands = self._settings, self._reaches.hands
        if 0 <= time - self._time < settings.frame_gap:
            return []
        self._time = time
        detail = shrink(picture, settings.detail_px)
        detail = flipped(detail) if mirrored else detail
        grey = np.asarray(cv2.cvtColor(detail, cv2.COLOR_BGR2GRAY), np.uint8)
        marks = self._segmenter.mark(shrink(detail, settings.thumbnail_px), time)
        read = cache(lambda: self._read(flipped(picture) if mirrored else picture))
        stops = self._reaches.follow(marks, grey, time)
        self._handovers.see(Moment(time, warp, marks), read, [*filter(hands.is_a_reach, stops)])
        signs: list[Sign] = [*self._draws.see(stops, marks, time, read)]
        if self._has_jumped(warp, mirrored, picture):
            signs.append(ViewChanged(time))
            self._draws.pool = Pool(settings)
        if signs:
            self._last_sign = time
        elif self._is_lull(time, moving or self._was_moving):  # a table may come with this frame
            signs, self._last_sign = [Lull(time)], None
        elif self._awaits_hands and abs(time - hands.last_out) > settings.done_seconds:
            signs, self._awaits_hands = [HandsOff(time)], False
        self._was_moving = moving
        return signs

    def restart(self) -> None:
        """Say again what has been said only once, for a new listener."""
        self._draws.pool.forget_news()

    def settle(self, settled: Settled) -> list[Arrangement]:
        """The table, after any that one player handed to the next on the way to it."""
        handed = self._handovers.leading_to(settled, self._view[0] if self._view else UNMOVED)
        arrangements = [self._arranged(each, each.time) for each in handed]
        arrangements.append(self._arranged(settled, settled.time - self._settings.report_seconds))
        self._last_sign, self._awaits_hands = self._time, True
        return arrangements

    def _arranged(self, settled: Settled, reported: float) -> Arrangement:
        """With the reaches that may have made each change. It shows all done before `reported`."""
        reading, was = settled.reading, self._arrangement
        rows = _rows(reading, settled.ids, reading.plane)
        aside = _rows(settled.aside, settled.aside_ids, reading.plane)
        now = Arrangement(settled.time, rows, aside, settled.discards, covered=settled.covered)
        if reading.tiles:
            width = float(np.median([each.width for each in reading.tiles]))
            self._reaches.tile = width / max(reading.width, reading.height)
        reaches = self._reaches.until(settled.time)
        credited = {change.reaches[0][0].time for change in was.changes if change.reaches}

        def change(lying: Lying, came: bool) -> Change:
            shown = self._reaches.reported_until(lying.place)
            old = {r for r in reaches if r.time in credited or r.time + r.seconds < shown}
            since = self._reaches.changed_after(lying.place, settled.time)
            return Change(lying, came, movers(lying.place, self._reaches.tile, reaches, old, since))

        before, after = ({each.id: each for each in table.tiles} for table in (was, now))
        changes = tuple(
            change(each, each.id in after)
            for each in (before | after).values()
            if (each.id in before) != (each.id in after)
        )
        self._arrangement = replace(now, changes=changes)
        self._reaches.report(reported)
        self._draws.know(self._arrangement, self._time)
        return self._arrangement

    def _is_lull(self, time: float, moving: bool) -> bool:
        wait = self._settings.busy_lull_seconds if moving else self._settings.lull_seconds
        return self._last_sign is not None and abs(time - self._last_sign) > wait

    def _has_jumped(self, warp: Homography, mirrored: bool, picture: Picture) -> bool:
        was, self._view = self._view or (warp, mirrored), (warp, mirrored)
        if was[1] != mirrored or np.array_equal(was[0], warp):
            return was[1] != mirrored
        corners = frame_outline((picture.shape[1], picture.shape[0]))
        moved = np.linalg.norm(carry(corners, warp @ inverse(was[0])) - corners, axis=1)
        return bool(moved.mean() > self._settings.far_knock * max(picture.shape))


def _rows(
    reading: Reading, ids: tuple[int, ...], plane: Plane | None
) -> tuple[tuple[Lying, ...], ...]:
    def lying(index: int) -> Lying:
        seen = reading.tiles[index]
        unsure = seen.unsure and seen.probabilities[seen.tile.number == NUMBERS].sum() < SURE
        is_far = plane is not None and plane.detail(seen.centre[None])[0] < READABLE
        return Lying(ids[index], seen.tile, point_of(seen, reading), bool(unsure or is_far))

    return tuple(tuple(map(lying, row)) for row in reading.rows)
