"""All that is known of one moment, in its own pixels."""

from collections.abc import Sequence
from functools import cached_property

from vision.live.arms import Arms
from vision.live.association.closeups import Closeup, Closeups
from vision.live.association.observations import Detection
from vision.live.geometry import Grid, Homography, carry, grown, inverse, stacked
from vision.live.registration.camera import ReadFrame
from vision.live.registration.keyframe import Keyframe
from vision.reading import Floats


class Evidence:
    def __init__(
        self,
        view: ReadFrame,
        arms: Arms,
        settled: Keyframe,
        warp: Homography,
        detections: Sequence[Detection],
        known: Floats,
    ) -> None:
        """The warp leads here from the settled view, and `known` are its tiles, carried here."""
        self.settings = view.thumbnail.settings
        self.detections = detections
        self.found = stacked(detection.corners for detection in detections)
        self._tiles = stacked([*known, *self.found])
        self._arms, self._grid = arms, Grid(arms.size, arms.cover.shape)
        self._settled, self._back = settled, inverse(warp)
        light = settled.light * settled.gain_to(view.thumbnail, warp)
        self.closeups = Closeups(view.picture, self._tiles, light, self.settings)

    def is_covered(self, corners: Floats) -> bool:
        """Whether an arm, a head or a mug lies on this place or against it."""
        near = self._grid.mask(grown(corners, self.settings.sides_and_shadow)[None])
        return bool(self._arms.cover[near].any())

    def is_face_down(self, corners: Floats) -> bool:
        return bool(self._grid.at(self._arms.face_down > 0.5, corners[None])[0])

    def earlier(self, corners: Floats) -> Closeup | None:
        """A place as it was when it last settled, if it ever has."""
        return None if self._settled.is_blank else self._then.of(carry(corners, self._back))

    @cached_property
    def _then(self) -> Closeups:
        tiles = carry(self._tiles, self._back)
        return Closeups(self._settled.picture, tiles, self._settled.light, self.settings)
