"""The settled table as it lies in the newest frame."""

from dataclasses import dataclass, replace

from vision.live.geometry import Homography, carry
from vision.live.tracked import TrackedTable
from vision.live.zones import Size, Zones
from vision.reading import Reading


@dataclass(frozen=True, eq=False)
class Overlay:
    """Nothing in it changes, so it is safe to hand to another thread."""

    settled: TrackedTable
    pose: Homography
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
