"""Following one table through a camera's frames."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.melds import CLASSIC, SHORTEST_MELD, Melds
from engine.messages import Message
from engine.tiles import Table, Tile, sorted_tiles, tiles_of, without
from vision.live import corrections
from vision.live.advice import LOST, TOO_DARK, advise
from vision.live.arms import NO_ARMS, Segmenter
from vision.live.association.evidence import Evidence
from vision.live.association.matching import differences, matched
from vision.live.association.observations import Detection, Observation, pooled
from vision.live.corrections import Correction, Pin
from vision.live.frame import Frame
from vision.live.geometry import (
    Box,
    Grid,
    Mask,
    carry,
    dilated,
    frame_outline,
    grown,
    inverse,
    is_unmoved,
    pair_up,
    stacked,
    top_edges,
)
from vision.live.patches import PatchReader
from vision.live.racks import with_racks
from vision.live.registration.camera import ReadFrame, Registration, is_mirrored
from vision.live.registration.keyframe import Keyframe
from vision.live.settings import TrackerSettings
from vision.live.settled import Settled
from vision.live.stillness import Stillness
from vision.live.table import Overlay, TrackedTable
from vision.live.thumbnail import Thumbnail
from vision.live.zones import Zones
from vision.plane import FINDABLE, Plane
from vision.reading import Floats, Picture, Reading


class Tracker:
    """Give it frames in order of time, at any rate. It reads only the parts that it needs."""

    def __init__(
        self,
        read: Callable[[Picture], Reading],
        settings: TrackerSettings | None = None,
        segmenter: Segmenter | None = None,
    ) -> None:
        self.settings = settings = settings or TrackerSettings()
        self.settled: Settled | None = None
        self.arms = NO_ARMS  # in the newest frame, the right way round
        self.advice: tuple[Message, ...] = ()
        self.is_confirmed = False  # frames have borne the table out since a `restart` or `doubt`
        self._reader = PatchReader(read)
        self._ids = itertools.count()
        self._registration = Registration(self._reader.whole, settings)
        self._stillness = Stillness(settings)
        self._segmenter = segmenter or Segmenter()
        # These two are in the pixels of the frame on which the table last settled.
        self._tracked = TrackedTable(settings, self._registration.size)
        self._keyframe: Keyframe | None = None
        self._pins: tuple[Pin, ...] = ()  # for the first table after a restart
        self._time = self._whole_read_at = self._segmented_at = -math.inf
        self._hands_move = False
        self._is_blind = False  # the last frame that was read was dark, or not of this table
        self._elsewhere_since: float | None = None
        self._moving: bool | None = None

    @property
    def moving(self) -> bool:
        """Whether hands are at work, or have left a change that is not yet believed."""
        if self._moving is None:  # a feed asks after every frame, also those that were skipped
            active = self._stillness.active
            self._moving = bool(active.any() and (active & self._watched()).any())
        return self._moving and not self._is_blind

    @property
    def has_table(self) -> bool:
        """Whether a table has settled since the last restart."""
        return self._keyframe is not None and not self._keyframe.is_blank

    @property
    def overlay(self) -> Overlay:
        camera = self._registration
        return Overlay(
            self._tracked, camera.warp, camera.size, camera.mirrored, camera.from_reference
        )

    @property
    def plane(self) -> Plane | None:
        """The table's, in the newest frame, once the tiles have shown it well."""
        plane = self._tracked.plane if self._tracked.is_plane_known else None
        return plane and plane.moved(self._registration.warp)

    def see(self, frame: Frame) -> Settled | None:
        """The table, if with this frame it has settled on something new."""
        if 0 <= frame.time - self._time < self.settings.frame_seconds and not frame.is_photo:
            if frame.time - self.arms.time >= self.settings.frame_seconds / 2:  # hands are quick
                self._see_arms(frame, self._hands_move)
            return None
        self._time, self._moving = frame.time, None
        picture, thumbnail, changed = self._registration.follow(frame)
        may_reach = int(np.count_nonzero(changed)) >= self.settings.reaching_pixels
        is_stirred = may_reach or self._stillness.stirring(changed) >= self.settings.stirring_pixels
        is_stale = not 0 <= frame.time - self._segmented_at < self.settings.arms_seconds
        self._see_arms(frame, self._hands_move or is_stirred or is_stale or frame.is_photo)
        self._hands_move |= may_reach  # one may have been missed
        if self.settled is None and self._keyframe is None:
            self._adopt(replace(self._tracked, size=thumbnail.size))
        tile, is_steady = self._tile_pixels()[0], is_unmoved(self._registration.warp)
        self._stillness.advance(
            frame.time, thumbnail.size, changed, self.arms.mask, tile, is_steady=is_steady
        )
        if frame.is_photo:
            self._stillness.forget(is_photo=True)
        due, is_routine = self._stillness.due, frame.is_photo or self._is_routine_due()
        if not is_routine and (self._is_blind or self._keyframe is None or not due.any()):
            return None
        if thumbnail.brightness < self.settings.blind:
            self._go_blind(TOO_DARK)
            return None
        if not is_routine and (view := self._view_patches(picture, thumbnail, due)):
            return self._observe(frame, view, due, is_routine=False)
        if view := self._view_whole(frame, picture, thumbnail, is_routine):
            return self._observe(frame, view, self._stillness.still, is_routine=is_routine)
        return None

    def glimpse(self, picture: Picture, box: Box | None = None) -> Reading:
        """Read a recent frame, the right way round, or one box of it, and settle on nothing."""
        height, width = picture.shape[:2]
        return self._reader.patches(picture, [box or (0, 0, width, height)], self.plane)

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
        camera = self._registration
        zones = zones.carried(inverse(camera.warp), camera.size, self._tracked.size)
        return self._amend(replace(self._tracked, zones=zones))

    def restart(self, copies: int = 2, pins: tuple[Pin, ...] = (), melds: Melds = CLASSIC) -> None:
        """Forget every tile, covered ones too, and read afresh a set with this many of each."""
        self._reader.melds = melds
        self._tracked = replace(self._tracked, copies=copies, melds=melds)
        self._keyframe, self._pins = None, pins
        self.doubt()

    def doubt(self) -> None:
        """Frames were missed, so report the next table that is seen even if it is the same."""
        self.is_confirmed, self._moving = False, None
        self._stillness.forget()

    def _see_arms(self, frame: Frame, afresh: bool) -> None:
        """The segmenter is the dearest part of a frame, so hands at rest are taken to stay so."""
        if not afresh:
            self.arms = replace(self.arms, time=frame.time)
            return
        arms = self._segmenter.see(self._registration.unmirrored(frame.reduced), frame.time)
        before, self.arms = self.arms, replace(arms, size=frame.picture.shape[1::-1])
        self._hands_move = self.arms.farthest_move(before) > self.settings.hand_jitter
        self._segmented_at = frame.time

    def _is_routine_due(self) -> bool:
        """Now and then all of the picture is read, in case a change was too slight to notice."""
        settings, still = self.settings, self._stillness.still
        is_calm = bool(still[self._middle].all())
        if self._keyframe is None and not self._is_blind:
            return (is_calm or self._has_waited) and bool(self._stillness.due.any())
        if self._is_blind:
            gap = settings.waiting_seconds
        elif not is_unmoved(self._registration.warp):
            gap = settings.wary_routine_seconds
        else:
            gap = settings.routine_seconds
        is_recent = 0 <= self._time - self._whole_read_at < gap * (1 if is_calm else 2)
        return not is_recent and bool(still.any())

    def _view_patches(self, picture: Picture, thumbnail: Thumbnail, due: Mask) -> ReadFrame | None:
        """None if it takes the whole picture to tell where the camera points."""
        assert self._keyframe is not None
        settings, grid, camera = self.settings, self._stillness.grid, self._registration
        margin = settings.patch_margin * self._tile_pixels()[1] * grid.scale
        boxes = grid.boxes(dilated(due, margin))
        is_steady = is_unmoved(camera.warp)
        if not is_steady and not camera.confirm(thumbnail, self._keyframe, self._time):
            return None
        reading = self._reader.patches(picture, boxes, self.plane)
        known = carry(self._tracked.outlines, camera.warp)
        known = known[grid.at(due, known)]
        if not (reading.tiles or len(known)):  # so it hardly matters where the camera points
            return ReadFrame(picture, thumbnail, reading)
        is_located = not is_steady or camera.confirm(thumbnail, self._keyframe, self._time)
        if is_located is False or is_mirrored(reading):
            return None
        if is_located is None:
            found = pair_up(known, stacked(t.corners for t in reading.tiles), settings.same_place)
            if 2 * (len(known) - len(found)) > len(self._tracked.outlines):
                return None
        return ReadFrame(picture, thumbnail, reading)

    def _view_whole(
        self, frame: Frame, picture: Picture, thumbnail: Thumbnail, is_routine: bool
    ) -> ReadFrame | None:
        stillness, camera = self._stillness, self._registration
        is_urgent = is_routine or stillness.candidates.any()
        if not is_urgent and 0 <= frame.time - self._whole_read_at < self.settings.whole_seconds:
            return None
        self._whole_read_at, was_mirrored = frame.time, camera.mirrored
        view = camera.view(picture, thumbnail, self._keyframe, self._tracked.reading)
        if view.lost and self._tracked.in_play and not self._is_a_new_table(view, frame):
            self._go_blind(LOST)
            return None
        self._elsewhere_since, self._is_blind = None, False
        if view.lost or view.afresh:
            self._adopt(self._tracked.carried(camera.warp, camera.size))
            self._keyframe = Keyframe(view.picture, view.thumbnail)
        if camera.mirrored != was_mirrored:
            self._see_arms(frame, afresh=True)
        if view.lost or view.afresh or camera.mirrored != was_mirrored:
            stillness.drop_observations()
        return view

    def _is_a_new_table(self, view: ReadFrame, frame: Frame) -> bool:
        """One that was swept up has nothing left to know it by, but it has a pool."""
        has_pool = (self.arms.face_down > 0.5).mean() >= self.settings.least_pool
        if not has_pool and sum(not tile.unsure for tile in view.reading.tiles) < SHORTEST_MELD:
            self._elsewhere_since = None
            return False
        if self._elsewhere_since is None:
            self._elsewhere_since = frame.time
        waited = frame.time - self._elsewhere_since
        return frame.is_photo or waited >= self.settings.new_table_seconds

    def _go_blind(self, advice: Message) -> None:
        """Nothing can be made of this frame, so the table stays as it was."""
        self.advice, self._is_blind, self._whole_read_at = (advice,), True, self._time
        self._stillness.drop_observations()

    def _observe(
        self, frame: Frame, view: ReadFrame, cells: Mask, *, is_routine: bool
    ) -> Settled | None:
        """One observation can confirm a place, but it takes several to change it."""
        stillness, camera, settings = self._stillness, self._registration, self.settings
        before = self._tracked.carried(camera.warp, camera.size)
        known = before.tracks if self.has_table else ()
        reach = settings.nudge if is_unmoved(camera.warp) else settings.same_place
        unlike = differences(known, view.reading, reach)
        stillness.add(Observation(view.reading, camera.from_reference, cells, unlike))
        confirmed = cells & ~stillness.candidates

        # Otherwise only a change is worth the cost of weighing.
        must_weigh = is_routine or not self.is_confirmed or not self.has_table
        looked_at = stillness.candidates | (confirmed & must_weigh)
        if not looked_at.any() and not must_weigh:
            stillness.settle(confirmed)
            return None
        detections = pooled(stillness.observations, looked_at, stillness.grid, settings)
        disputed = stacked(d.corners for d in detections if d.is_proof and not d.unanimous)
        ready = cells if frame.is_photo else stillness.ready(disputed)
        if self.is_confirmed and ready.any():
            ready = ready & ~stillness.hold(self._in_transit(before, detections, ready))
        settled = None
        if must_weigh or (ready & cells).any():
            scope = ready | (confirmed & must_weigh)
            found = stillness.grid.at(scope, stacked(each.corners for each in detections))
            usual = [d for d, is_in in zip(detections, found, strict=True) if is_in and d.usual]
            settled = self._weigh(view, before, usual, scope)
        stillness.settle(confirmed)
        return settled

    def _in_transit(self, before: TrackedTable, detections: list[Detection], ready: Mask) -> Floats:
        """The outlines of tiles that have gone or come in the cells that are ready, and may be
        moving to or from a place where hands are still at work."""
        grid, busy = self._stillness.grid, self._stillness.unfinished & ~ready
        if not (busy & self._watched()).any():
            return stacked([])
        known = stacked(track.corners for track in before.in_play)
        pairs = pair_up(known, stacked(d.corners for d in detections), self.settings.same_place)
        unseen = [t for at, t in enumerate(before.in_play) if at not in pairs and not t.covered]
        gone = [*itertools.compress(unseen, grid.at(ready, stacked(t.corners for t in unseen)))]
        lifted = {
            t.face for t in (*gone, *itertools.compress(before.in_play, grid.at(busy, known)))
        }
        come = [
            d for at, d in enumerate(detections) if at not in pairs.values() and d.face in lifted
        ]
        outlines = stacked([track.corners for track in gone] + [each.corners for each in come])
        return outlines[grid.at(ready, outlines)]

    def _weigh(
        self,
        view: ReadFrame,
        before: TrackedTable,
        detections: list[Detection],
        scope: Mask,
    ) -> Settled | None:
        """Settle on what was detected in these cells, unless it must wait."""
        assert self._keyframe is not None
        stillness, grid, is_first = self._stillness, self._stillness.grid, not self.has_table
        unfinished = stillness.unfinished & ~scope
        is_quiet = not (unfinished & (self._middle | self._watched())).any()
        is_bare = is_first and self._has_waited and not view.reading.tiles and not detections
        if not is_quiet and not is_bare and (is_first or not self.is_confirmed):
            return None  # part of a table must not pass for all of it

        warp, known = self._registration.warp, () if is_first else before.tracks
        evidence = Evidence(view, self.arms, self._keyframe, warp, detections, before.outlines)
        outlines = stacked(track.corners for track in known)
        tracks = matched(known, grid.at(scope, outlines), evidence, self._ids)
        after = before.followed_by(with_racks(tracks, known, view.thumbnail, before.melds))
        if is_first and self._pins:
            after = corrections.repinned(after, self._pins, self._ids)
        changed = is_first or not after.is_like(before)
        self._adopt(after.remembered())
        # From a low camera, half of the picture is people.
        plane = after.plane if after.is_plane_known else None
        stillness.table[:] = (
            plane.detail(grid.centres).reshape(grid.shape) >= FINDABLE if plane else True
        )
        in_play = stacked(track.corners for track in after.in_play)
        stillness.in_play = grid.mask(grown(in_play, self.settings.disturbance_reach))
        stillness.settle(scope)
        self._keyframe = self._keyframe.followed_by(
            view.picture, view.thumbnail, after.outlines, warp, stillness.pending(self.arms.cover)
        )
        seen = stacked(track.corners for track in after.in_play if track.closeup)
        self.advice = advise(view.picture, view.thumbnail, seen)
        is_news, self.is_confirmed, self._pins = changed or not self.is_confirmed, True, ()
        return self._report(is_news)

    @property
    def _has_waited(self) -> bool:
        """For all to keep still, which people in the picture may never do."""
        return self._time - self._stillness.began >= self.settings.first_look_seconds

    @property
    def _middle(self) -> Mask:
        return _within_rim(self._stillness.grid, self.settings.rim)

    def _watched(self) -> Mask:
        """Where a movement may be a move: around the tiles in play, and any that may join them.
        People fidget at their racks all evening."""
        warp, tracked = self._registration.warp, self._tracked
        joining = tracked.could_join(carry(self._stillness.differences, inverse(warp)))
        tiles = stacked([*(track.corners for track in tracked.in_play), *joining])
        return self._stillness.grid.mask(carry(tiles, warp))

    def _tile_pixels(self) -> tuple[float, float]:
        """How wide a usual tile is in the newest frame, and how wide the nearest."""
        tiles = self._tracked.samples
        if not len(tiles):
            tiles = self._stillness.differences
        if not len(tiles):
            return (self.settings.usual_width * max(self._registration.size),) * 2
        widths = np.sort(top_edges(carry(tiles, self._registration.warp))).tolist()
        return widths[len(widths) // 2], widths[-1]

    def _adopt(self, tracked: TrackedTable) -> None:
        """Take tracks that are in the newest frame's pixels."""
        self._tracked = tracked
        self._registration.settle()

    def _amend(self, tracked: TrackedTable) -> Settled | None:
        self._tracked, self._moving = tracked.remembered(), None
        return self._report(is_news=True) if self.settled else None

    def _report(self, is_news: bool) -> Settled | None:
        tracked, before = self._tracked, self.settled
        was, now = tiles_of(before.table if before else ()), tiles_of(tracked.reading.table)
        self.settled = Settled(
            self._time,
            tracked.reading,
            tracked.discards,
            added=sorted_tiles(without(now, was)),
            removed=sorted_tiles(without(was, now)),
            ids=tuple(track.id for track in tracked.playing),
            pins=corrections.pins_of(tracked),
            outside=tracked.outside,
            aside=tracked.aside,
            aside_ids=tuple(track.id for track in tracked.set_aside),
            covered=frozenset(track.id for track in tracked.tracks if track.covered),
        )
        if before is None or is_news:
            return self.settled
        self.settled = replace(
            self.settled, time=before.time, added=before.added, removed=before.removed
        )
        return None


@lru_cache(maxsize=1)
def _within_rim(grid: Grid, rim: float) -> Mask:
    return grid.mask(frame_outline(grid.size, rim)[None])
