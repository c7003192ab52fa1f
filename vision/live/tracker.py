"""Following one table through a camera's frames."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace

from engine.tiles import Table, Tile, sorted_tiles, tiles_of, without
from vision.live import corrections
from vision.live.advice import BLIND, Advice, advise, brightness
from vision.live.backdrop import Backdrop
from vision.live.bearings import Bearings, View
from vision.live.corrections import Correction, Pin
from vision.live.frame import Frame
from vision.live.geometry import Mask, carry, inverse, stacked
from vision.live.glance import Glance
from vision.live.looks import Look, pooled
from vision.live.matching import matched
from vision.live.overlay import Overlay
from vision.live.patience import patience
from vision.live.racks import with_racks
from vision.live.settled import Settled
from vision.live.stillness import Stillness
from vision.live.survey import Survey
from vision.live.tracked import TrackedTable
from vision.live.zones import Zones
from vision.reading import Picture, Reading

RESTING_GAP = 0.19  # seconds between the frames that are glanced at while nothing happens
LEAST_STIR = 6  # pixels of a glance; fewer are noise
NEW_TABLE_SECONDS = 8.0  # of seeing a meld's worth of tiles in a strange place


class Tracker:
    """Give it frames in order of time, at any rate. It reads only those that it needs."""

    def __init__(self, read: Callable[[Picture], Reading]) -> None:
        self.settled: Settled | None = None
        self._ids = itertools.count()
        self._bearings = Bearings(read)
        self._stillness = Stillness()
        # These two are in the pixels of the frame on which the table last settled.
        self._tracked = TrackedTable(self._bearings.size)
        self._backdrop: Backdrop | None = None
        self._time = -math.inf
        self._elsewhere_since: float | None = None
        self._advice: set[Advice] = set()
        self._pins: tuple[Pin, ...] = ()  # to be applied to the first table after a restart
        self._is_confirmed = False

    @property
    def moving(self) -> bool:
        """Whether hands are at work, or have left a change that is not yet believed."""
        return not self._stillness.is_resting

    @property
    def has_table(self) -> bool:
        """Whether a table has settled since the last restart."""
        return self._backdrop is not None and not self._backdrop.is_blank

    @property
    def is_confirmed(self) -> bool:
        """Whether frames have borne the settled table out since the last `restart` or `doubt`."""
        return self._is_confirmed

    @property
    def advice(self) -> tuple[Advice, ...]:
        needed = {Advice.RESTLESS} if self._stillness.is_restless else self._advice
        return tuple(advice for advice in Advice if advice in needed)

    @property
    def overlay(self) -> Overlay:
        bearings = self._bearings
        return Overlay(self._tracked, bearings.pose, bearings.size, bearings.mirrored)

    def see(self, frame: Frame) -> Settled | None:
        """The table, if with this frame it has settled on something new."""
        stillness = self._stillness
        too_soon = stillness.is_resting and 0 <= frame.time - self._time < RESTING_GAP
        if too_soon and not frame.is_photo:
            return None
        self._time = frame.time
        stillness.advance(frame.time)
        picture, glance, stirred = self._bearings.follow(frame.picture)
        if self.settled is None and self._backdrop is None:
            self._adopt(replace(self._tracked, size=glance.size))
        if frame.is_photo:
            stillness.pose_for_photo()
        elif stirred.all() or self._is_near(stirred, glance, stillness.last_look):
            stillness.stir()
        elif stirred.any():
            stillness.stir_afar(stirred)
        return self._look(frame, picture, glance) if stillness.look_is_due else None

    def correct(self, index: int, tile: Tile | None) -> Settled | None:
        """Say what one of the settled reading's tiles is, or that it is no tile."""
        return self._amend(corrections.corrected(self._tracked, index, tile))

    def amend(self, correction: Correction) -> Settled | None:
        """Say what some of the tiles are, by their ids."""
        return self._amend(corrections.amended(self._tracked, correction, self._ids))

    def correct_table(self, table: Table) -> Settled | None:
        """Say what the whole settled table is."""
        return self._amend(corrections.told_table(self._tracked, table, self._ids))

    def mark(self, zones: Zones) -> Settled | None:
        """Set the playing and discard areas, as they lie in the newest frame."""
        zones = zones.carried(inverse(self._bearings.pose), self._bearings.size, self._tracked.size)
        return self._amend(replace(self._tracked, zones=zones))

    def restart(self, copies: int = 2, pins: tuple[Pin, ...] = ()) -> None:
        """Forget every tile, covered ones too, and read afresh a set with this many of each."""
        self._tracked = replace(self._tracked, copies=copies)
        self._backdrop, self._pins = None, pins
        self.doubt()

    def doubt(self) -> None:
        """Frames were missed, so report the next table that is seen even if it is the same."""
        self._is_confirmed = False
        self._stillness.stir()

    def _is_near(self, stirred: Mask | None, glance: Glance, look: Look | None) -> bool:
        """People fidget at their racks all evening; only what stirs near the table counts."""
        if stirred is None or not stirred.any():
            return False
        seen = stacked(tile.corners for tile in (look.reading.tiles if look else ()))
        around = self._tracked.surroundings(carry(seen, inverse(look.pose)) if look else seen)
        return bool((stirred & glance.mask(carry(around, self._bearings.pose))).sum() >= LEAST_STIR)

    def _look(self, frame: Frame, picture: Picture, glance: Glance) -> Settled | None:
        if brightness(glance) < BLIND:
            return self._hold(Advice.TOO_DARK)
        stillness, bearings, backdrop = self._stillness, self._bearings, self._backdrop
        settled = backdrop.latest if backdrop else None
        view = bearings.view(picture, glance, settled, self._tracked.reading)
        if view.lost and self._tracked.in_play and not self._is_a_new_table(view, frame):
            return self._hold(Advice.LOST)
        self._elsewhere_since = None
        if backdrop is None or view.lost or view.afresh:
            stillness.looks.clear()
            self._adopt(self._tracked.carried(bearings.pose, bearings.size))
            backdrop = self._backdrop = Backdrop.of(view.picture, view.glance, frame.time)
        look = Look(view.reading, bearings.pose)
        if self._is_near(stillness.stirred_afar, view.glance, look):
            stillness.was_near_after_all()
        stillness.add(look)
        return self._weigh(frame, view, backdrop)

    def _is_a_new_table(self, view: View, frame: Frame) -> bool:
        if sum(not tile.unsure for tile in view.reading.tiles) < 3:
            self._elsewhere_since = None
            return False
        if self._elsewhere_since is None:
            self._elsewhere_since = frame.time
        return frame.is_photo or frame.time - self._elsewhere_since >= NEW_TABLE_SECONDS

    def _hold(self, advice: Advice) -> Settled | None:
        """Nothing can be made of this frame, so the table stays as it was."""
        self._advice = {advice}
        self._stillness.rest(soon=True)
        return None

    def _weigh(self, frame: Frame, view: View, backdrop: Backdrop) -> Settled | None:
        """Settle on what the looks show. One look can confirm the table, but not change it."""
        stillness, pose = self._stillness, self._bearings.pose
        sightings, agreed = pooled(stillness.looks)
        enough = stillness.is_enough(agreed)
        if not stillness.is_quiet or not (enough or len(stillness.looks) == 1):
            return None
        before = self._tracked.carried(pose, view.glance.size)
        survey = Survey(frame, view, backdrop, pose, sightings, before.outlines)
        known = () if backdrop.is_blank else before.tracks
        tracks = with_racks(matched(known, survey, self._ids), known, view.glance)
        after = replace(before, tracks=tracks)
        if backdrop.is_blank and self._pins:
            after = corrections.repinned(after, self._pins, self._ids)
        changed = backdrop.is_blank or not after.is_like(before)
        if changed and not frame.is_photo:
            waited = stillness.waited_for(after.reading.table)
            if not enough or waited < patience(before, after, survey.strangers):
                return None
        stillness.rest()
        self._adopt(after.remembered())
        self._backdrop = survey.strangers.backdrop(after.outlines, is_calm=stillness.is_calm)
        seen = stacked(track.corners for track in after.in_play if track.closeup)
        self._advice = advise(view.picture, view.glance, seen)
        is_news, self._is_confirmed = changed or not self._is_confirmed, True
        return self._report(is_news)

    def _adopt(self, tracked: TrackedTable) -> None:
        """Take tracks that are in the newest frame's pixels."""
        self._tracked = tracked
        self._bearings.settle()

    def _amend(self, tracked: TrackedTable) -> Settled | None:
        self._tracked = tracked.remembered()
        return self._report(changed=True) if self.settled else None

    def _report(self, changed: bool) -> Settled | None:
        tracked, before = self._tracked, self.settled
        reading = tracked.reading
        was, now = tiles_of(before.table if before else ()), tiles_of(reading.table)
        settled = Settled(
            self._time,
            reading,
            tracked.discards,
            added=sorted_tiles(without(now, was)),
            removed=sorted_tiles(without(was, now)),
            ids=tuple(track.id for track in tracked.playing),
            pins=corrections.pins_of(tracked),
            outside=tracked.outside,
        )
        if before and not changed:
            self.settled = replace(
                settled, time=before.time, added=before.added, removed=before.removed
            )
            return None
        self.settled = settled
        return settled
