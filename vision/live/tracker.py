"""Following one table through a camera's frames."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from engine.tiles import Table, Tile, sorted_tiles, tiles_of, without
from vision.live import corrections
from vision.live.advice import BLIND, Advice, advise, brightness
from vision.live.backdrop import Backdrop, Strangers
from vision.live.bearings import View, placed
from vision.live.closeup import Closeup, Scene
from vision.live.frame import Frame
from vision.live.geometry import UNMOVED, Mask, Pose, carry, inverse, scaling, stacked
from vision.live.glance import Glance
from vision.live.layout import Layout
from vision.live.looks import Look, Sighting, pooled
from vision.live.mirror import flipped, flipping, is_mirrored
from vision.live.motion import Motion
from vision.live.patience import patience
from vision.live.racks import with_racks
from vision.live.settled import Settled
from vision.live.stillness import Stillness
from vision.live.survey import Survey, surveyed
from vision.live.zones import Size, Zones
from vision.reading import Floats, Picture, Reading

RESTING_GAP = 0.19  # seconds between the frames that are glanced at while nothing happens
NEW_TABLE_SECONDS = 8.0  # of seeing other tiles in a strange place, before they are the table


@dataclass(frozen=True, eq=False)
class Overlay:
    """The settled table as it lies in the newest frame. Safe to hand to another thread."""

    settled: Layout
    pose: Pose
    size: Size
    mirrored: bool  # frames must be flipped before this fits them

    @property
    def reading(self) -> Reading:
        reading = self.settled.reading
        tiles = tuple(replace(t, corners=carry(t.corners, self.pose)) for t in reading.tiles)
        return replace(reading, width=self.size[0], height=self.size[1], tiles=tiles)

    @property
    def zones(self) -> Zones:
        return self.settled.zones.carried(self.pose, self.settled.size, self.size)


class Tracker:
    """Give it frames in order of time, at any rate. It reads only those that it needs."""

    def __init__(self, read: Callable[[Picture], Reading]) -> None:
        self.settled: Settled | None = None
        self._read = read
        self._ids = itertools.count()
        self._motion = Motion()
        self._stillness = Stillness()
        # The layout and the backdrop are in the pixels of the frame on which the table last
        # settled, and the pose leads from there to the newest.
        self._layout = Layout(size=(1, 1))
        self._backdrop: Backdrop | None = None
        self._pose = UNMOVED
        self._size = self._layout.size
        self._time = -math.inf
        self._mirrored = False
        self._lost_since: float | None = None
        self._advice: set[Advice] = set()

    @property
    def moving(self) -> bool:
        """Whether hands are at work, or have left a change that is not yet believed."""
        return not self._stillness.is_resting

    @property
    def advice(self) -> tuple[Advice, ...]:
        needed = {Advice.RESTLESS} if self._stillness.is_restless else self._advice
        return tuple(advice for advice in Advice if advice in needed)

    @property
    def overlay(self) -> Overlay:
        return Overlay(self._layout, self._pose, self._size, self._mirrored)

    def see(self, frame: Frame) -> Settled | None:
        """The table, if with this frame it has settled on something new."""
        stillness = self._stillness
        if (
            stillness.is_resting
            and 0 <= frame.time - self._time < RESTING_GAP
            and not frame.is_photo
        ):
            return None
        self._time = frame.time
        stillness.advance(frame.time)
        picture = flipped(frame.picture) if self._mirrored else frame.picture
        glance = Glance(picture)
        step, stirred = self._motion.see(glance)
        self._follow_camera(step, glance.size)
        if frame.is_photo or stirred.all() or (stirred.any() and self._is_near(stirred, glance)):
            stillness.stir()
        elif stirred.any():
            stillness.stir_afar()
        return (
            self._look(frame, picture, glance) if frame.is_photo or stillness.look_is_due else None
        )

    def correct(self, index: int, tile: Tile | None) -> Settled | None:
        """Say what one of the settled reading's tiles is, or that it is no tile."""
        return self._amend(corrections.corrected(self._layout, index, tile))

    def correct_table(self, table: Table) -> Settled | None:
        """Say what the whole settled table is."""
        return self._amend(corrections.told_table(self._layout, table, self._ids))

    def mark(self, zones: Zones) -> Settled | None:
        """Set the playing and discard areas, as they lie in the newest frame."""
        zones = zones.carried(inverse(self._pose), self._size, self._layout.size)
        return self._amend(replace(self._layout, zones=zones))

    def restart(self, copies: int = 2) -> None:
        """Forget every tile, covered ones too, and read afresh a set with this many of each."""
        self._layout = replace(self._layout, copies=copies)
        self._backdrop = None
        self._stillness.stir()

    def _follow_camera(self, step: Pose, size: Size) -> None:
        if size != self._size:
            step = scaling(max(size) / max(self._size))
        self._pose, self._size = step @ self._pose, size
        if self.settled is None and self._backdrop is None:
            self._layout, self._pose = replace(self._layout, size=size), UNMOVED

    def _is_near(self, stirred: Mask, glance: Glance) -> bool:
        """People fidget at their racks all evening; only what stirs near the table counts."""
        looks = self._stillness.looks
        newly_seen = (
            stacked(tile.corners for tile in looks[-1].reading.tiles) if looks else stacked([])
        )
        newly_seen = carry(newly_seen, inverse(looks[-1].pose)) if looks else newly_seen
        watched = glance.mask(carry(self._layout.surroundings(newly_seen), self._pose))
        return bool((stirred & watched).any())

    def _look(self, frame: Frame, picture: Picture, glance: Glance) -> Settled | None:
        if brightness(glance) < BLIND:
            return self._hold(Advice.TOO_DARK)
        view = self._right_way_round(self._view(picture, glance))
        if view.pose is None:
            if self._layout.in_play and not self._is_a_new_table(view, frame):
                return self._hold(Advice.LOST)
            self._backdrop = None
            self._stillness.looks.clear()
            view = replace(view, pose=scaling(max(view.glance.size) / max(self._layout.size)))
        assert view.pose is not None
        self._lost_since, self._pose = None, view.pose
        if self._backdrop is None:
            self._begin(view)
        self._stillness.add(Look(frame.time, view.reading, self._pose))
        return self._weigh(frame, view)

    def _view(self, picture: Picture, glance: Glance) -> View:
        reading = self._read(picture)
        if self._backdrop is None:
            return View(picture, glance, reading, self._pose, firm=True)
        settled, known = self._backdrop.latest, self._layout.reading
        view = placed(picture, glance, reading, settled, known, self._pose)
        if view.pose is None:  # a sleeve across the lens may have dragged the pose along
            unmoved = scaling(max(glance.size) / max(self._layout.size))
            view = placed(picture, glance, reading, settled, known, unmoved)
        return view

    def _right_way_round(self, view: View) -> View:
        mirrored = is_mirrored(view.reading)
        if view.firm and not mirrored:
            return view
        picture = flipped(view.picture)
        glance = Glance(picture)
        # With no tiles to tell by, the table's own landmarks may.
        fits = self._backdrop and self._backdrop.latest.glance.pose_to(glance, UNMOVED) is not None
        if not mirrored and not fits:
            return view
        other = self._view(picture, glance)
        if is_mirrored(other.reading):
            return view
        self._mirrored, self._motion = not self._mirrored, Motion()
        self._stillness.looks.clear()
        if view.pose is not None and (self._backdrop is None or (view.firm and not other.firm)):
            self._backdrop = None  # it has been mirrored all along
            return replace(other, pose=flipping(glance.size[0]) @ view.pose)
        return other

    def _is_a_new_table(self, view: View, frame: Frame) -> bool:
        if sum(not tile.unsure for tile in view.reading.tiles) < 3:
            self._lost_since = None
            return False
        self._lost_since = frame.time if self._lost_since is None else self._lost_since
        return frame.is_photo or frame.time - self._lost_since >= NEW_TABLE_SECONDS

    def _hold(self, advice: Advice) -> Settled | None:
        """Nothing can be made of this frame, so the table stays as it was."""
        self._advice = {advice}
        self._stillness.rest(soon=True)
        return None

    def _begin(self, view: View) -> None:
        self._layout = self._layout.carried(self._pose, view.glance.size)
        self._backdrop = Backdrop.of(view.picture, view.glance, self._time)
        self._pose = UNMOVED

    def _weigh(self, frame: Frame, view: View) -> Settled | None:
        """Settle on what the looks show, unless it is too soon."""
        stillness, backdrop = self._stillness, self._backdrop
        assert backdrop is not None
        sightings, agreed = pooled(stillness.looks)
        enough = frame.is_photo or stillness.is_enough(agreed)
        if not frame.is_photo and not (
            stillness.is_quiet and (enough or len(stillness.looks) == 1)
        ):
            return None
        before = self._layout.carried(self._pose, view.glance.size)
        survey = self._survey(frame, view, backdrop, before, sightings)
        tracks = () if backdrop.is_blank else before.tracks
        after = replace(
            before, tracks=with_racks(surveyed(tracks, survey, self._ids), tracks, view.glance)
        )
        changed = backdrop.is_blank or not after.is_like(before)
        if changed and not frame.is_photo:
            self._advice &= advise(view.picture, view.glance, before.reading)
            waited = stillness.waited_for(after.reading.table)
            if not enough or waited < patience(before, after, survey.strangers):
                return None
        stillness.rest()
        self._layout, self._pose = after.remembered(), UNMOVED
        self._backdrop = survey.strangers.backdrop(after.outlines)
        self._advice = advise(view.picture, view.glance, after.reading)
        return self._report(changed)

    def _survey(
        self,
        frame: Frame,
        view: View,
        backdrop: Backdrop,
        before: Layout,
        sightings: list[Sighting],
    ) -> Survey:
        found = stacked(sighting.corners for sighting in sightings)
        tiles = stacked([*before.outlines, *found])
        strangers = Strangers(backdrop, view.picture, view.glance, tiles, self._pose, frame.time)
        latest, back = backdrop.latest, inverse(self._pose)

        then = cache(lambda: Scene(latest.picture, carry(tiles, back), latest.light))

        def earlier(corners: Floats) -> Closeup | None:
            return None if backdrop.is_blank else then().closeup(carry(corners, back))

        return Survey(
            time=frame.time,
            is_photo=frame.is_photo,
            sightings=sightings,
            scene=Scene(view.picture, tiles, strangers.light),
            strangers=strangers,
            earlier=earlier,
        )

    def _amend(self, layout: Layout) -> Settled | None:
        self._layout = layout.remembered()
        return self._report(changed=True, by_hand=True) if self.settled else None

    def _report(self, changed: bool, by_hand: bool = False) -> Settled | None:
        reading = self._layout.reading
        if self.settled and not changed:
            self.settled = replace(self.settled, reading=reading)
            return None
        was, now = tiles_of(self.settled.table if self.settled else ()), tiles_of(reading.table)
        added, removed = sorted_tiles(without(now, was)), sorted_tiles(without(was, now))
        self.settled = Settled(self._time, reading, self._layout.discards, added, removed, by_hand)
        return self.settled
