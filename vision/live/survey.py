"""All that is known of one still moment, in its own pixels."""

from collections.abc import Sequence
from functools import cached_property

from vision.live.backdrop import Backdrop
from vision.live.bearings import View
from vision.live.closeup import Closeup, Scene
from vision.live.frame import Frame
from vision.live.geometry import Homography, carry, inverse, stacked
from vision.live.looks import Sighting
from vision.live.strangers import Strangers
from vision.reading import Floats


class Survey:
    def __init__(
        self,
        frame: Frame,
        view: View,
        backdrop: Backdrop,
        pose: Homography,
        sightings: Sequence[Sighting],
        known: Floats,
    ) -> None:
        """The pose leads here from the settled view. `known` are its tiles, carried here."""
        self.time, self.is_photo = frame.time, frame.is_photo
        self.sightings = sightings
        self.found = stacked(sighting.corners for sighting in sightings)
        self._tiles = stacked([*known, *self.found])
        self._backdrop, self._back = backdrop, inverse(pose @ backdrop.clear[0].pose)
        self.strangers = Strangers(
            backdrop, view.picture, view.glance, self._tiles, pose, self.time
        )
        self.scene = Scene(view.picture, self._tiles, self.strangers.light)

    def earlier(self, corners: Floats) -> Closeup | None:
        """A place as it was when the table last settled with no hand in view, if it ever has."""
        return None if self._backdrop.is_blank else self._then.closeup(carry(corners, self._back))

    @cached_property
    def _then(self) -> Scene:
        clear = self._backdrop.clear[0]
        return Scene(clear.picture, carry(self._tiles, self._back), clear.light)
