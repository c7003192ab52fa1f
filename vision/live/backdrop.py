"""What lies on the table besides tiles: hands, arms and mugs, as against how it looked before."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.live.closeup import SIDES_AND_SHADOW
from vision.live.geometry import UNMOVED, Mask, Pose, carry, grown, widths
from vision.live.glance import Glance, light_gain, relit
from vision.live.surface import Likeness, likeness
from vision.live.zones import in_pixels, rectangle
from vision.reading import Floats, Picture

FURNITURE_SECONDS = 30.0  # a thing that has lain this long belongs to the table
# In tile widths.
TOUCHING = 1.2
GRAIN = 1.0  # over which a change is averaged
SMALLEST = 1.5  # the side of a square with the area of the least thing that could hide a tile
USUAL_WIDTH = 12  # of a tile, in the pixels of a glance
RIM = 0.2  # share of the picture on each side
FAINTEST_OUTLINE = 3  # levels
WHOLE_SCENE = 0.6  # a change to more of the table than this is the camera's doing, or the lamp's


@dataclass(frozen=True, eq=False)
class Snapshot:
    picture: Picture
    glance: Glance
    tiles: Floats  # outlines, in its own pixels
    time: float
    light: Floats  # by channel, relative to the first snapshot
    pose: Pose  # to the view in which the table last settled


@dataclass(frozen=True, eq=False)
class Backdrop:
    """A thing is strange only if neither clear snapshot has it: one of them may have caught an
    arm, and the place that the arm has left is unlike that one."""

    latest: Snapshot  # when the table last settled
    clear: tuple[Snapshot, ...]  # the last two times that it did with nothing strange in view
    is_blank: bool = False  # the table has yet to settle on it

    @classmethod
    def of(cls, picture: Picture, glance: Glance, time: float) -> "Backdrop":
        first = Snapshot(
            picture, glance, np.zeros((0, 4, 2), np.float32), time, np.ones(3, np.float32), UNMOVED
        )
        return cls(first, (first,), is_blank=True)


class Strangers:
    """The things in a still frame that are neither table nor tiles."""

    def __init__(
        self,
        backdrop: Backdrop,
        picture: Picture,
        glance: Glance,
        tiles: Floats,
        pose: Pose,
        time: float,
    ) -> None:
        self._backdrop = backdrop
        self._pose = pose
        before, _ = backdrop.latest.glance.seen_from(glance, pose)
        self.light = backdrop.latest.light * light_gain(before, glance.small)
        self._now = Snapshot(picture, glance, tiles, time, self.light, UNMOVED)

    @property
    def are_new(self) -> bool:
        """Whether there were none when the table last settled."""
        return self._backdrop.latest is self._backdrop.clear[0]

    def touch(self, corners: Floats) -> bool:
        """Whether anything strange lies against this tile, and so perhaps on it."""
        return self.near(corners[None], TOUCHING)

    def near(self, tiles: Floats, reach: float = TOUCHING) -> bool:
        """Whether anything strange lies within so many widths of these tiles."""
        return bool(self._present.any()) and self._reaches(self._present, tiles, reach)

    def arm_near(self, tiles: Floats, reach: float = TOUCHING) -> bool:
        """The same, for something that reaches in from beyond the picture, as a mug does not."""
        if not self.near(tiles, reach):
            return False
        # A sleeve may pass for a shadow, so any change at all links a hand to the edge.
        _, table, alike = self._compared(self._backdrop.clear[0])
        changed = self._mostly(~alike.same, table) | self._present
        blobs = self._blobs(changed)
        at_edge = np.concatenate([blobs[0], blobs[-1], blobs[:, 0], blobs[:, -1]])
        return self._reaches(self._present & np.isin(blobs, at_edge[at_edge > 0]), tiles, reach)

    def arm_over_table(self) -> bool:
        """Whether an arm has come further in than one that rests at a player's place."""
        middle = in_pixels(rectangle(RIM, RIM, 1 - RIM, 1 - RIM), self._now.glance.size)
        return self.arm_near(middle[None], 0)

    def backdrop(self, tiles: Floats) -> Backdrop:
        """The backdrop once the table has settled on this frame, with these tiles."""
        now = replace(self._now, tiles=tiles)
        if self._backdrop.is_blank:
            return Backdrop(now, (now,))
        clear = tuple(replace(each, pose=self._pose @ each.pose) for each in self._backdrop.clear)
        if self._present.any() and 0 <= now.time - clear[0].time < FURNITURE_SECONDS:
            return Backdrop(now, clear)
        return Backdrop(now, (now, clear[0]))

    @cached_property
    def _present(self) -> Mask:
        newer, *older = self._backdrop.clear
        strange = self._new_since(newer)
        return strange & self._new_since(older[0]) if older and strange.any() else strange

    def _pixels(self, tile_widths: float) -> int:
        tiles = self._now.tiles
        width = np.median(widths(tiles)) * self._now.glance.scale if len(tiles) else USUAL_WIDTH
        return max(3, round(tile_widths * float(width)))

    def _compared(self, earlier: Snapshot) -> tuple[Picture, Mask, Likeness]:
        """The snapshot in this view and light, the table's pixels in both, and how alike."""
        glance, pose = self._now.glance, self._pose @ earlier.pose
        before, seen = earlier.glance.seen_from(glance, pose)
        tiles = np.concatenate([carry(earlier.tiles, pose), self._now.tiles])
        table = seen & ~glance.mask(grown(tiles, SIDES_AND_SHADOW))
        before = relit(before, self.light / earlier.light)
        return before, table, likeness(before, glance.small, table)

    def _new_since(self, earlier: Snapshot) -> Mask:
        before, table, alike = self._compared(earlier)
        thick = self._mostly(~alike.shaded, table)
        if not 0 < thick.sum() < WHOLE_SCENE * table.sum():
            return np.zeros_like(thick)
        thick &= ~self._vacated(thick, table, before)
        blobs = self._blobs(thick)
        large = np.bincount(blobs[thick], minlength=blobs.max() + 1) >= self._pixels(SMALLEST) ** 2
        return np.asarray(thick & large[blobs])

    def _vacated(self, changed: Mask, table: Mask, before: Picture) -> Mask:
        """The patches that something has left: their outline is in the old picture, not the new."""
        side = self._pixels(GRAIN / 2) | 1
        count, patches = cv2.connectedComponents(
            cv2.dilate(changed.view(np.uint8), np.ones((side,) * 2))
        )
        rim = cv2.morphologyEx(changed.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((side,) * 2)) > 0
        rim &= cv2.erode(table.view(np.uint8), np.ones((2 * side,) * 2)) > 0
        then, now, length = (
            np.bincount(np.asarray(patches)[rim], weights, count)
            for weights in (
                _edges(before, side)[rim],
                _edges(self._now.glance.small, side)[rim],
                None,
            )
        )
        return np.asarray(
            (then > 1.3 * now + FAINTEST_OUTLINE * length)[np.asarray(patches, np.int32)]
        )

    def _mostly(self, changed: Mask, table: Mask) -> Mask:
        """The parts of the table that have changed all over: not specks, nor a shifted edge."""
        window = (self._pixels(GRAIN),) * 2
        hits, counted = (cv2.blur(m.astype(np.float32), window) for m in (changed & table, table))
        return np.asarray(table & (hits > 0.55 * counted))

    def _blobs(self, pieces: Mask) -> NDArray[np.int32]:
        """A number for each thing. A row of tiles cuts a hand in two, so such gaps are bridged."""
        bridged = cv2.dilate(pieces.view(np.uint8), np.ones((self._pixels(2.5),) * 2))
        return np.asarray(cv2.connectedComponents(bridged)[1], np.int32)

    def _reaches(self, things: Mask, tiles: Floats, reach: float) -> bool:
        return bool((things & self._now.glance.mask(grown(tiles, reach))).any())


def _edges(picture: Picture, side: int) -> Picture:
    """The steps in colour that are coarser than the table's grain."""
    smooth = cv2.blur(picture, (side, side))
    return np.asarray(cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, np.ones((3, 3))).max(axis=2))
