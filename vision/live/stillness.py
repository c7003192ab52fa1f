"""Place by place: when to read, and when what was read is enough to go by.

A place that changes is unsettled. Once it keeps still it is read, and if it shows what is known
already, that is all. Otherwise it is a candidate, and is read again until it can be weighed.
"""

from dataclasses import replace

import cv2
import numpy as np

from vision.live.association.observations import Observation
from vision.live.geometry import Grid, Mask, Size, dilated, grown, stacked
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import solid_changes
from vision.reading import Floats

CELL = 4  # pixels of a thumbnail along a cell's side: about a third of a tile's width
LONG_AGO = -1e12  # seconds


class Stillness:
    """Masks are of its grid, which stays with the frame when the camera moves."""

    def __init__(self, settings: TrackerSettings) -> None:
        self._settings = settings
        self._now = LONG_AGO
        self._begin((1, 1), (1, 1))

    def _begin(self, size: Size, shape: tuple[int, ...]) -> None:
        self.grid = Grid(size, shape)
        self.observations: list[Observation] = []
        self._moved_at = np.full(shape, LONG_AGO)
        self._moving_since = np.full(shape, LONG_AGO)
        self._read_at = np.full(shape, LONG_AGO)
        self._disturbed_at = np.full(shape, self._now, np.float64)  # by what may be a hand
        self._changed_at = np.full(shape, self._now, np.float64)
        self._unsettled: Mask = np.ones(shape, np.bool_)
        self._touched: Mask = np.ones(shape, np.bool_)  # disturbed since it was last settled
        self._held: Mask = np.zeros(shape, np.bool_)

    def advance(self, time: float, size: Size, changed: Mask, tile: float) -> None:
        """Take the pixels of a thumbnail that changed, and a tile's width in the frame's."""
        settings = self._settings
        interrupted = not 0 <= time - self._now < settings.blackout_seconds
        self._now = time
        if interrupted or size != self.grid.size:
            self._begin(size, tuple(max(1, round(side / CELL)) for side in changed.shape))
            return
        if not changed.any():
            return
        reach = settings.disturbance_reach * tile * self.grid.scale
        moved = dilated(self._in_cells(solid_changes(changed), 1), reach)
        self._moving_since[moved & (time - self._moved_at > settings.settling_seconds)] = time
        self._moved_at[moved] = time
        self._disturb(moved & (time - self._moving_since < settings.restless_seconds))
        # Too slight or too constant to be waited out, but it may be a tile all the same.
        stirred = dilated(self._in_cells(changed, settings.least_changed_pixels), reach / 2)
        self._changed_at[stirred & ~self._unsettled] = time
        self._unsettled |= stirred

    def forget(self, *, is_photo: bool = False) -> None:
        """Anything may have happened. Whoever takes a photo has waited for the hands to leave."""
        self._begin(self.grid.size, self.grid.shape)
        if is_photo:
            self._disturbed_at[:] = self._changed_at[:] = LONG_AGO

    @property
    def still(self) -> Mask:
        """Where a reading would be worth having."""
        return self._now - self._disturbed_at >= self._settings.pause_seconds

    @property
    def due(self) -> Mask:
        """Where one is needed."""
        is_time = self._now - self._read_at >= self._settings.waiting_seconds
        eager = self._unread | (self.candidates & ~self._held)
        return np.asarray(self._unsettled & self.still & (eager | is_time))

    @property
    def differences(self) -> Floats:
        """The outlines of tiles that have lately been read otherwise than they are known."""
        return stacked(
            outline
            for each in self.observations
            for outline in each.differences[self.grid.at(each.cells, each.differences)]
        )

    @property
    def candidates(self) -> Mask:
        """The cells around those."""
        return self.grid.mask(grown(self.differences, self._settings.change_reach))

    @property
    def unfinished(self) -> Mask:
        """Where hands have been, and what they did is not yet known or not yet believed."""
        return self._unread | (self.candidates & self._unsettled)

    @property
    def active(self) -> Mask:
        """Where hands are at work, or have left a change that is not yet believed."""
        recent = self._now - self._disturbed_at < self._settings.settling_seconds
        return recent | (self.candidates & self._touched)

    def add(self, observation: Observation) -> None:
        """At each place, the oldest observation makes way for it."""
        full = observation.cells & (self._counts >= self._settings.most_observations)
        kept = []
        for earlier in self.observations:
            kept.append(replace(earlier, cells=earlier.cells & ~full))
            full &= ~earlier.cells
        self.observations = [each for each in (*kept, observation) if each.cells.any()]
        self._read_at[observation.cells] = self._now
        self._unsettled |= observation.cells

    def ready(self, disputed: Floats) -> Mask:
        """The candidates that can be weighed; those with a disputed tile take more observations.

        Each is ready as a whole or not at all, lest half of a row be taken for all of it.
        """
        settings, candidates = self._settings, self.candidates
        is_alone = self._now - self._disturbed_at.max() >= settings.settling_seconds
        wait = settings.settling_seconds + (0 if is_alone else settings.grace_seconds)
        needed = np.where(
            self.grid.mask(disputed), settings.most_observations, settings.enough_observations
        )
        ripe = (self._counts >= needed) & (self._now - self._changed_at >= wait)
        numbers = cv2.connectedComponents(candidates.view(np.uint8))[1]
        waiting = np.isin(numbers, numbers[candidates & self._unsettled & ~ripe])
        return candidates & self._unsettled & ~waiting

    def hold(self, cells: Mask) -> None:
        """They were weighed, and must wait."""
        self._held |= cells

    def settle(self, cells: Mask) -> None:
        for state in (self._unsettled, self._touched, self._held):
            state &= ~cells
        self._drop_observations(cells)

    @property
    def _unread(self) -> Mask:
        return self._disturbed_at > self._read_at

    @property
    def _counts(self) -> np.ndarray:
        return sum((each.cells for each in self.observations), np.zeros(self.grid.shape, np.uint8))

    def _disturb(self, cells: Mask) -> None:
        self._disturbed_at[cells] = self._changed_at[cells] = self._now
        self._unsettled |= cells
        self._touched |= cells
        self._held &= ~cells
        self._drop_observations(cells)

    def _drop_observations(self, cells: Mask) -> None:
        left = (replace(each, cells=each.cells & ~cells) for each in self.observations)
        self.observations = [each for each in left if each.cells.any()]

    def _in_cells(self, pixels: Mask, least: int) -> Mask:
        counts = pixels.view(np.uint8) * np.uint8(CELL * CELL)
        shrunk = cv2.resize(counts, self.grid.shape[::-1], interpolation=cv2.INTER_AREA)
        return np.asarray(shrunk >= least)
