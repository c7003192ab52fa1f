"""One tile, followed for as long as it lies in its place."""

from dataclasses import dataclass, replace

import numpy as np

from engine.tiles import FACES, Tile
from vision.live.closeup import Closeup
from vision.live.geometry import Homography, carry, gaps
from vision.live.looks import Sighting
from vision.reading import Floats

MOST_WEIGHT = 30.0  # looks; older evidence fades, so that a misreading can't last for ever
NUDGE = 0.15  # tile widths; less is the reader's own jitter, which would make rows flicker


@dataclass(frozen=True, eq=False, kw_only=True)
class Track:
    id: int  # rises with the order of arrival
    corners: Floats
    odds: Floats  # the eye's, pooled
    weight: float  # how many looks' worth that is
    closeup: Closeup | None  # from when it was last seen in the clear; None if it never was
    under: Closeup | None = None  # its place before it came
    shown: Tile | None = None  # what the last settled table took it for
    proven: bool = True  # if not, it may be no tile, and goes as soon as the reader loses it
    cut: bool = False
    racked: bool = False
    covered: bool = False
    unclear_since: float | None = None
    # What a player has said of it.
    told: Tile | None = None
    dismissed: bool = False
    beside: int | None = None  # the track next to which they added it

    @property
    def face(self) -> Tile:
        """What the eye makes of it."""
        return FACES[int(self.odds.argmax())]

    def carried(self, pose: Homography) -> "Track":
        placeless = self.closeup is None and self.beside is None
        return self if placeless else replace(self, corners=carry(self.corners, pose))

    def seen_again(self, sighting: Sighting, worth: float) -> "Track":
        """With the evidence of some more looks, each worth this much."""
        more = sighting.looks * worth
        odds = (self.odds * self.weight + sighting.odds * more) / (self.weight + more)
        nudged = gaps(self.corners[None], sighting.corners[None])[0, 0] > NUDGE
        return replace(
            self,
            corners=sighting.corners if nudged or self.closeup is None else self.corners,
            odds=odds.astype(np.float32),
            weight=min(MOST_WEIGHT, self.weight + more),
            proven=self.proven or sighting.is_proof,
            cut=sighting.cut,
            covered=False,
            unclear_since=None,
            beside=None,
        )
