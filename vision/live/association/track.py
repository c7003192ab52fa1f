"""One tile, followed for as long as it lies in its place."""

from dataclasses import dataclass, replace

import numpy as np

from engine.tiles import FACES, Tile
from vision.live.association.closeups import Closeup
from vision.live.association.observations import Detection
from vision.live.geometry import Homography, carry, gaps
from vision.live.settings import TrackerSettings
from vision.reading import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Track:
    id: int  # rises with the order of arrival
    corners: Floats
    probabilities: Floats  # the reader's, pooled
    weight: float  # how many observations' worth that is
    closeup: Closeup | None  # from when it was last seen in the clear; None if it never was
    under: Closeup | None = None  # its place before it came
    shown: Tile | None = None  # what the last settled table took it for
    proven: bool = True  # if not, it may be no tile, and goes as soon as the reader loses it
    cut: bool = False
    aside: bool = False  # by the reader's word, from the time that it came
    racked: bool = False  # by that, or by the signs in `racks`
    covered: bool = False
    # What a player has said of it.
    told: Tile | None = None
    dismissed: bool = False
    beside: int | None = None  # the track next to which they added it

    @property
    def face(self) -> Tile:
        """What the reader makes of it."""
        return FACES[int(self.probabilities.argmax())]

    @property
    def has_place(self) -> bool:
        """A row that a player added, with no tile that the camera has seen, lies nowhere."""
        return self.closeup is not None or self.beside is not None

    @property
    def taken_for(self) -> Tile:
        return self.told or self.shown or self.face

    def carried(self, warp: Homography) -> "Track":
        return replace(self, corners=carry(self.corners, warp)) if self.has_place else self

    def seen_again(self, detection: Detection, settings: TrackerSettings) -> "Track":
        more = settings.repeat_worth
        total = self.probabilities * self.weight + detection.probabilities * more
        nudged = gaps(self.corners[None], detection.corners[None])[0, 0] > settings.nudge
        return replace(
            self,
            corners=detection.corners if nudged or self.closeup is None else self.corners,
            probabilities=(total / (self.weight + more)).astype(np.float32),
            weight=min(settings.most_weight, self.weight + more),
            proven=self.proven or detection.is_proof,
            cut=detection.cut,
            aside=self.aside and detection.aside,
            covered=False,
            beside=None,
        )
