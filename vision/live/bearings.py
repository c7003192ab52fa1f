"""Which way the camera looks now, relative to how it did when the table last settled."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vision.live.backdrop import Still
from vision.live.geometry import UNMOVED, Homography, Mask, scaling
from vision.live.glance import Glance
from vision.live.mirror import flipped, flipping, is_mirrored
from vision.live.motion import Motion
from vision.live.placing import Placing, placed
from vision.live.zones import Size
from vision.reading import Picture, Reading


@dataclass(frozen=True, eq=False)
class View:
    """A frame that has been read, the right way round."""

    picture: Picture
    glance: Glance
    reading: Reading
    lost: bool = False  # it is not the table that was settled
    afresh: bool = False  # what was settled before can't be compared with it


class Bearings:
    """Follows the camera roughly from frame to frame, and exactly whenever a frame is read."""

    def __init__(self, read: Callable[[Picture], Reading]) -> None:
        self.pose = UNMOVED  # from the settled view to the newest frame
        self.size: Size = (1, 1)  # of the newest frame
        self.mirrored = False
        self._read = read
        self._motion = Motion()
        self._settled_size = self.size

    def follow(self, picture: Picture) -> tuple[Picture, Glance, Mask]:
        """The picture the right way round, a glance at it, and where something has stirred."""
        picture = flipped(picture) if self.mirrored else picture
        glance = Glance(picture)
        step, stirred = self._motion.see(glance)
        resized, self.size = glance.size != self.size, glance.size
        self.pose = self._unmoved if resized else step @ self.pose
        return picture, glance, stirred

    def settle(self) -> None:
        """The newest frame is now the settled view."""
        self.pose, self._settled_size = UNMOVED, self.size

    def view(self, picture: Picture, glance: Glance, settled: Still | None, known: Reading) -> View:
        """Read the newest frame, and put the pose right by it."""
        reading = self._read(picture)
        if settled is None:
            turned = self._turned(picture) if is_mirrored(reading) else None
            if turned is None:
                return View(picture, glance, reading, afresh=True)
            return self._turn(turned, flipping(self.size[0]) @ self.pose, afresh=True)
        placing = self._placed(glance, reading, settled, known)
        # With no tiles to tell a mirror by, the table's own landmarks may.
        if is_mirrored(reading) or (
            not placing.firm
            and settled.glance.pose_to(Glance(flipped(picture)), UNMOVED) is not None
        ):
            turned = self._turned(picture)
            other = turned and self._placed(turned.glance, turned.reading, settled, known)
            if turned and other:
                if placing.firm and placing.pose is not None and not other.firm:
                    # It has been mirrored all along.
                    return self._turn(turned, flipping(self.size[0]) @ placing.pose, afresh=True)
                return self._turn(turned, other.pose, afresh=False)
        self.pose = self._unmoved if placing.pose is None else placing.pose
        return View(picture, glance, reading, lost=placing.pose is None)

    @property
    def _unmoved(self) -> Homography:
        return scaling(max(self.size) / max(self._settled_size))

    def _placed(self, glance: Glance, reading: Reading, settled: Still, known: Reading) -> Placing:
        """An arm may have dragged the pose along, so the first guess is that nothing has moved."""
        followed = () if np.allclose(self.pose, self._unmoved) else (self.pose,)
        return placed(glance, reading, settled, known, (self._unmoved, *followed))

    def _turned(self, picture: Picture) -> View | None:
        """The other way round, unless that is mirrored."""
        picture = flipped(picture)
        reading = self._read(picture)
        return None if is_mirrored(reading) else View(picture, Glance(picture), reading)

    def _turn(self, turned: View, pose: Homography | None, *, afresh: bool) -> View:
        self.mirrored, self._motion = not self.mirrored, Motion()
        self.pose = self._unmoved if pose is None else pose
        return View(turned.picture, turned.glance, turned.reading, pose is None, afresh)
