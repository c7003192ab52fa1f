"""All that is known of one moment, in its own pixels."""

from collections.abc import Sequence
from functools import cached_property

from vision.live.association.observations import Detection
from vision.live.frame import Frame
from vision.live.geometry import Homography, Mask, carry, inverse, stacked
from vision.live.occlusion.background import Background
from vision.live.occlusion.closeups import Closeup, Closeups
from vision.live.occlusion.occluders import Occluders
from vision.live.registration.camera import ReadFrame
from vision.reading import Floats


class Evidence:
    def __init__(
        self,
        frame: Frame,
        view: ReadFrame,
        background: Background,
        warp: Homography,
        detections: Sequence[Detection],
        known: Floats,
        table: Mask,
    ) -> None:
        """The warp leads here from the settled view. `known` are its tiles, carried here, and
        `table` is where any can lie."""
        self.time, self.is_photo = frame.time, frame.is_photo
        self.settings = view.thumbnail.settings
        self.detections = detections
        self.found = stacked(detection.corners for detection in detections)
        self._tiles = stacked([*known, *self.found])
        self._background, self._back = background, inverse(warp @ background.clear[0].warp)
        self.occluders = Occluders(
            background, view.picture, view.thumbnail, self._tiles, warp, self.time, table
        )
        self.closeups = Closeups(view.picture, self._tiles, self.occluders.light, self.settings)

    def earlier(self, corners: Floats) -> Closeup | None:
        """A place as it was when the table last settled with no hand in view, if it ever has."""
        return None if self._background.is_blank else self._then.of(carry(corners, self._back))

    @cached_property
    def _then(self) -> Closeups:
        clear = self._background.clear[0]
        return Closeups(clear.picture, carry(self._tiles, self._back), clear.light, self.settings)
