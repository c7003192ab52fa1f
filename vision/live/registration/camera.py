"""Which way the camera looks now, relative to how it did when the table last settled."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from vision.live.frame import Frame
from vision.live.geometry import (
    UNMOVED,
    Homography,
    Mask,
    Size,
    carry,
    frame_outline,
    inverse,
    is_unmoved,
    scaling,
)
from vision.live.registration.keyframe import Keyframe
from vision.live.registration.landmarks import best_warp, warp_between
from vision.live.registration.relocalisation import Location, relocalise
from vision.live.settings import TrackerSettings
from vision.live.thumbnail import Thumbnail, flipped
from vision.reading import Picture, Reading

_DRIFT = 1 / 20  # of the picture: with the camera further off, too little is left to compare


@dataclass(frozen=True, eq=False)
class ReadFrame:
    """A frame that has been read, all or in part, the right way round."""

    picture: Picture
    thumbnail: Thumbnail
    reading: Reading
    lost: bool = False  # it is not the table that was settled
    afresh: bool = False  # what was settled before can't be compared with it


def is_mirrored(reading: Reading) -> bool:
    """The reader reads a mirrored picture as it is, and its tiles' corners run anticlockwise."""
    return sum(np.sign(cv2.contourArea(tile.corners, oriented=True)) for tile in reading.tiles) < 0


class Registration:
    """Follows the camera roughly from frame to frame, and exactly whenever a frame is read."""

    def __init__(self, read: Callable[[Picture], Reading], settings: TrackerSettings) -> None:
        self.warp = UNMOVED  # from the settled view to the newest frame
        self.size: Size = (1, 1)  # of the newest frame
        self.mirrored = False
        self._read = read
        self._settings = settings
        self._motion = _Motion(settings)
        self._settled_size = self.size
        self._reference_to_settled = UNMOVED
        self._confirmed_at = -np.inf

    @property
    def from_reference(self) -> Homography:
        """To the newest frame, from a view that stays the same however often the table settles."""
        return self.warp @ self._reference_to_settled

    def follow(self, frame: Frame) -> tuple[Picture, Thumbnail, Mask]:
        """The picture the right way round, its thumbnail, and the pixels of that which changed."""
        picture = self.unmirrored(frame.picture)
        thumbnail = Thumbnail(picture, self._settings, self.unmirrored(frame.reduced))
        step, changed = self._motion.see(thumbnail)
        if self.size == (1, 1):
            self._settled_size = thumbnail.size
        resized, self.size = thumbnail.size != self.size, thumbnail.size
        if resized:
            self.warp = self._unmoved
        elif step is not UNMOVED:
            self.warp = step @ self.warp
        return picture, thumbnail, changed

    def unmirrored(self, picture: Picture) -> Picture:
        return flipped(picture) if self.mirrored else picture

    def settle(self) -> None:
        """The newest frame is now the settled view."""
        self._reference_to_settled = self.from_reference
        self.warp, self._settled_size = UNMOVED, self.size

    def confirm(self, thumbnail: Thumbnail, settled: Keyframe, time: float) -> bool | None:
        """Whether landmarks bear out the warp, which they then refine. None if there are none."""
        if (
            is_unmoved(self.warp)
            and 0 <= time - self._confirmed_at < self._settings.settling_seconds
        ):
            return True  # no change is believed sooner than that after a knock
        warp = best_warp(settled.thumbnail, thumbnail, self._guesses)
        if warp is None:
            return None
        corners = frame_outline(self._settled_size)
        slip = np.abs(carry(corners, warp) - carry(corners, self.warp)).max() * thumbnail.scale
        if slip > self._settings.slip_pixels:
            return False
        self.warp, self._confirmed_at = warp, time
        return True

    def view(
        self, picture: Picture, thumbnail: Thumbnail, settled: Keyframe | None, known: Reading
    ) -> ReadFrame:
        """Read all of the newest frame, and put the warp right by it."""
        view = ReadFrame(picture, thumbnail, self._read(picture), afresh=settled is None)
        if settled is None:
            turned = self._turned(picture) if is_mirrored(view.reading) else None
            return self._turn(turned, self._flipping @ self.warp, afresh=True) if turned else view
        found = self._located(view, settled, known)
        # With no tiles to tell a mirror by, the table's own landmarks may.
        suspect = is_mirrored(view.reading) or (
            not found.firm and self._is_turned(picture, settled)
        )
        if suspect and (turned := self._turned(picture)):
            other = self._located(turned, settled, known)
            if found.firm and found.warp is not None and not other.firm:
                # It has been mirrored all along.
                return self._turn(turned, self._flipping @ found.warp, afresh=True)
            return self._turn(turned, other.warp, afresh=False)
        self.warp = self._unmoved if found.warp is None else found.warp
        return ReadFrame(picture, thumbnail, view.reading, lost=found.warp is None)

    @property
    def _unmoved(self) -> Homography:
        return scaling(max(self.size) / max(self._settled_size))

    @property
    def _flipping(self) -> Homography:
        return np.array([[-1.0, 0, self.size[0] - 1], [0, 1, 0], [0, 0, 1]])

    @property
    def _guesses(self) -> tuple[Homography, ...]:
        """An arm may have dragged the warp along, so the first guess is that nothing has moved."""
        followed = () if np.allclose(self.warp, self._unmoved) else (self.warp,)
        return self._unmoved, *followed

    def _located(self, view: ReadFrame, settled: Keyframe, known: Reading) -> Location:
        return relocalise(view.thumbnail, view.reading, settled, known, self._guesses)

    def _is_turned(self, picture: Picture, settled: Keyframe) -> bool:
        other_way = Thumbnail(flipped(picture), self._settings)
        return warp_between(settled.thumbnail, other_way, UNMOVED) is not None

    def _turned(self, picture: Picture) -> ReadFrame | None:
        """The other way round, unless that is mirrored."""
        picture = flipped(picture)
        view = ReadFrame(picture, Thumbnail(picture, self._settings), self._read(picture))
        return None if is_mirrored(view.reading) else view

    def _turn(self, turned: ReadFrame, warp: Homography | None, *, afresh: bool) -> ReadFrame:
        self.mirrored, self._motion = not self.mirrored, _Motion(self._settings)
        self.warp = self._unmoved if warp is None else warp
        return ReadFrame(turned.picture, turned.thumbnail, turned.reading, warp is None, afresh)


class _Motion:
    """Compares each thumbnail with the last in which something moved, so slow hands show too."""

    def __init__(self, settings: TrackerSettings) -> None:
        self._settings = settings
        self._rest: Thumbnail | None = None
        self._shake = UNMOVED  # from the rest to the thumbnail before this one
        self._steady = 0  # thumbnails with movement in them, since the camera last moved

    def see(self, thumbnail: Thumbnail) -> tuple[Homography, Mask]:
        """How the camera moved since the last one, and the pixels where something else did."""
        rest, before = self._rest, self._shake
        if rest is None or rest.size != thumbnail.size:
            self._rest, self._shake = thumbnail, UNMOVED
            return UNMOVED, np.ones(thumbnail.small.shape[:2], np.bool_)
        shake, changed = before, thumbnail.changed_since(rest, before)
        least = self._settings.least_changed_pixels
        if np.count_nonzero(changed) >= least and self._is_check_due():
            found = warp_between(rest, thumbnail, before)
            if found is not None and not is_unmoved(found @ inverse(before)):
                unexplained = thumbnail.changed_since(rest, found)
                if unexplained.sum() <= (1 - self._settings.explained) * changed.sum():
                    shake, changed, self._steady = found, unexplained, 0
        drifted = np.abs(shake[:2, 2]).max() > max(thumbnail.size) * _DRIFT
        is_new = np.count_nonzero(changed) >= least or drifted
        self._rest, self._shake = (thumbnail, UNMOVED) if is_new else (rest, shake)
        return UNMOVED if shake is before else shake @ inverse(before), changed

    def _is_check_due(self) -> bool:
        """Following landmarks is dear, and most cameras stand still all evening."""
        self._steady += 1
        every = self._settings.camera_check_frames
        return self._steady <= every or self._steady % every == 0
