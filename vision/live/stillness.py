"""Place by place: when to read, and when what was read is enough to go by.

A place that changes is unsettled. Once it keeps still it is read, and if it shows what is known
already, that is all. Otherwise it is a candidate, and is read again until it can be weighed.
"""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.live.association.observations import Observation
from vision.live.geometry import Grid, Mask, Size, dilated, grown, stacked
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import resized
from vision.reading import Floats

CELL = 4  # pixels of a thumbnail along a cell's side: about a third of a tile's width
LONG_AGO = -1e12  # seconds


class Stillness:
    """Masks are of its grid, which stays with the frame when the camera moves."""

    def __init__(self, settings: TrackerSettings) -> None:
        self._settings = settings
        self._now = LONG_AGO
        self._tile = 1.0  # its width in the frame's pixels
        self.table: Mask = np.ones((1, 1), np.bool_)  # where tiles can lie, so movement counts
        self.in_play: Mask = np.zeros((1, 1), np.bool_)  # on and around the tiles in play
        self._begin((1, 1), (1, 1))

    def _begin(self, size: Size, shape: tuple[int, ...]) -> None:
        self.grid, self.began = Grid(size, shape), self._now
        self._fidgeting_read_at = LONG_AGO
        if self.table.shape != shape:
            self.table, self.in_play = np.ones(shape, np.bool_), np.zeros(shape, np.bool_)
        self.observations: list[Observation] = []
        self.differences = stacked([])  # outlines of the tiles lately read otherwise than known
        self.candidates: Mask = np.zeros(shape, np.bool_)  # the cells around those
        self._stirred_at = np.full(shape, LONG_AGO)
        self._moved_at = np.full(shape, LONG_AGO)
        self._moving_since = np.full(shape, LONG_AGO)
        self._read_at = np.full(shape, LONG_AGO)
        self._occupancy = np.zeros(shape, np.float32)  # share of recent time with hands in it
        self._occupied: Mask = np.zeros(shape, np.bool_)  # around where that is high
        self._disturbed_at = np.full(shape, self._now, np.float64)  # by what may be a hand
        self._changed_at = np.full(shape, self._now, np.float64)
        self._unsettled: Mask = np.ones(shape, np.bool_)
        self._touched: Mask = np.ones(shape, np.bool_)  # disturbed since it was last settled
        self._held: Mask = np.zeros(shape, np.bool_)

    def advance(
        self, time: float, size: Size, changed: Mask, arms: Mask, tile: float, *, is_steady: bool
    ) -> None:
        """Take the pixels of a thumbnail that changed, and a tile's width in the frame's.

        An arm that keeps still counts as movement, since it may hide part of what it has done.
        """
        settings = self._settings
        interrupted = not 0 <= time - self._now < settings.blackout_seconds
        fading = math.exp(-abs(time - self._now) / settings.occupancy_seconds)
        self._now, self._tile = time, tile
        if interrupted or size != self.grid.size:
            self._begin(size, tuple(max(1, round(side / CELL)) for side in changed.shape))
            return
        self._occupancy *= fading
        if not changed.any() and not arms.any():
            return
        solid = cv2.erode(changed.view(np.uint8), np.ones((3, 3), np.uint8))  # no mere edge
        moved = self._around(np.asarray(solid > 0), 1, settings.disturbance_reach)
        arms = self.table & self._fitted(arms)
        across = tile * self.grid.scale  # cells
        # An arm's outline flickers, which must not start its time afresh.
        busy = moved | dilated(arms, 2 * settings.disturbance_reach * across)
        moved = moved | arms
        self._moving_since[busy & (time - self._moved_at > settings.settling_seconds)] = time
        self._moved_at[busy] = time
        self._occupancy += moved * np.float32(1 - fading)
        self._occupied = dilated(
            self._occupancy > settings.occupied, settings.fidgeting_reach * across
        )
        self._disturb(moved & (time - self._moving_since < settings.restless_seconds))
        # Too slight or too constant to be waited out, but it may be a tile all the same.
        stirred = self._around(changed, settings.least_changed_pixels, settings.change_reach)
        if is_steady:  # else it is most likely an edge that the camera's shake has left over
            self._changed_at[stirred & ~self._unsettled] = time
            self._drop(stirred & (time - self._stirred_at > settings.settling_seconds))
        self._unsettled |= stirred
        self._stirred_at[stirred] = time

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
        """Where one is needed. An arm's trail falls still by slivers, which wait for each other.

        So do, for longer, the places away from the tiles where hands rest and fidget all evening.
        """
        settings, still = self._settings, self.still
        is_time = self._now - self._read_at >= settings.waiting_seconds
        wanted = self._unsettled & still & (self._unread | is_time)
        if self._now - self._fidgeting_read_at < settings.fidgeting_seconds:
            wanted &= ~self._fidgeting
        overdue = wanted & (self._now - self._changed_at >= settings.settling_seconds)
        repeated = self.candidates & self._unsettled & still & ~self._held
        return np.asarray(repeated | wanted if still.all() or overdue.any() else repeated)

    @property
    def unfinished(self) -> Mask:
        """Where hands have been, and what they did is not yet known or not yet believed."""
        return self._unread | (self.candidates & self._unsettled)

    @property
    def active(self) -> Mask:
        """Where hands are at work, or have left a change that is not yet believed."""
        recent = self._now - self._disturbed_at < self._settings.settling_seconds
        return recent | (self.candidates & self._touched)

    def stirring(self, changed: Mask) -> int:
        """How many of a thumbnail's changed pixels are not where hands mostly fidget."""
        fidgeting = cv2.resize(self._fidgeting.view(np.uint8), changed.shape[::-1])
        return int(np.count_nonzero(changed & (fidgeting == 0)))

    def pending(self, cover: Mask) -> Mask:
        """Where the frame may not show the settled table."""
        return self._unsettled | self._fitted(cover)

    def add(self, observation: Observation) -> None:
        """At each place, the oldest observation makes way for it."""
        full = observation.cells & (self._counts >= self._settings.most_observations)
        kept = []
        for earlier in self.observations:
            kept.append(replace(earlier, cells=earlier.cells & ~full))
            full &= ~earlier.cells
        self._keep([*kept, observation])
        self._read_at[observation.cells] = self._now
        if (observation.cells & self._fidgeting & ~self.candidates).any():
            self._fidgeting_read_at = self._now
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
        too_few = self.grid.dots(self.differences) & (self._counts < needed)
        unripe = too_few | self._unread | (self._now - self._changed_at < wait)
        return candidates & self._unsettled & ~self._candidates_with(self._unsettled & unripe)

    def drop_observations(self) -> None:
        self._keep([])

    def hold(self, outlines: Floats) -> Mask:
        """The cells of the candidates with these tiles, if they may still be kept waiting."""
        is_recent = self._now - self._changed_at < self._settings.carrying_seconds
        held = self._candidates_with(self.grid.dots(outlines) & is_recent)
        self._held = self._held | held
        return held

    def settle(self, cells: Mask) -> None:
        self._unsettled &= ~cells
        self._touched &= ~cells
        self._drop(cells)

    @property
    def _unread(self) -> Mask:
        return self._disturbed_at > self._read_at

    @property
    def _fidgeting(self) -> Mask:
        return self._occupied & ~self.in_play

    @property
    def _counts(self) -> np.ndarray:
        return sum((each.cells for each in self.observations), np.zeros(self.grid.shape, np.uint8))

    def _fitted(self, mask: Mask) -> Mask:
        return np.asarray(cv2.resize(mask.view(np.uint8), self.grid.shape[::-1]) > 0)

    def _candidates_with(self, cells: Mask) -> Mask:
        numbers = cv2.connectedComponents(self.candidates.view(np.uint8))[1]
        return np.isin(numbers, numbers[self.candidates & cells])

    def _disturb(self, cells: Mask) -> None:
        self._disturbed_at[cells] = self._changed_at[cells] = self._now
        self._unsettled |= cells
        self._touched |= cells
        self._drop(cells)

    def _drop(self, cells: Mask) -> None:
        self._held &= ~cells
        if any((each.cells & cells).any() for each in self.observations):
            self._keep([replace(each, cells=each.cells & ~cells) for each in self.observations])

    def _keep(self, observations: list[Observation]) -> None:
        self.observations = [each for each in observations if each.cells.any()]
        held = (o.differences[self.grid.at(o.cells, o.differences)] for o in self.observations)
        self.differences = np.concatenate([stacked([]), *held])
        self.candidates = self.grid.mask(grown(self.differences, self._settings.change_reach))

    def _around(self, pixels: Mask, least: int, reach: float) -> Mask:
        """The cells within so many tile widths of one that has at least so many of the pixels."""
        down, across = self.grid.shape
        shrunk = resized(pixels.view(np.uint8) * np.uint8(CELL * CELL), (across, down))
        cells = reach * self._tile * self.grid.scale
        return self.table & dilated(np.asarray(shrunk >= least), cells)
