"""What lies on the table besides tiles: hands, arms and mugs."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from vision.live import patches
from vision.live.backdrop import Backdrop, Still
from vision.live.closeup import SIDES_AND_SHADOW
from vision.live.geometry import UNMOVED, Homography, Mask, carry, grown, widths
from vision.live.glance import Glance, light_gain, relit
from vision.live.surface import Likeness, likeness
from vision.live.zones import in_pixels, rectangle
from vision.reading import Floats, Picture

FURNITURE_SECONDS = 30.0  # a thing that has lain this long belongs to the table
TOUCHING = 1.2  # tile widths
USUAL_WIDTH = 12.0  # of a tile, in the pixels of a glance
RIM = 0.2  # share of the picture on each side
WHOLE_SCENE = 0.25  # a change to more of the table than this is the camera's doing, or the lamp's

# An earlier still in this view and light, the table's pixels in both, and how alike they are.
Comparison = tuple[Picture, Mask, Likeness]


class Strangers:
    """The things in a still frame that are neither table nor tiles."""

    def __init__(
        self,
        backdrop: Backdrop,
        picture: Picture,
        glance: Glance,
        tiles: Floats,
        pose: Homography,
        time: float,
    ) -> None:
        self._backdrop = backdrop
        self._pose = pose
        before, _ = backdrop.latest.glance.seen_from(glance, pose)
        self.light = backdrop.latest.light * light_gain(before, glance.small)
        self._now = Still(picture, glance, tiles, time, self.light, UNMOVED)
        self._tile = float(np.median(widths(tiles))) * glance.scale if len(tiles) else USUAL_WIDTH
        self._comparisons: dict[Still, Comparison] = {}

    @property
    def are_new(self) -> bool:
        """Whether there were none when the table last settled."""
        return not self._backdrop.has_strangers

    def touch(self, tiles: Floats) -> bool:
        """Whether anything strange lies against the tile or tiles, and so perhaps on them."""
        return bool(self._present.any()) and self._meet(self._present, grown(tiles, TOUCHING))

    def newly_touch(self, tiles: Floats) -> bool:
        """The same, for something that has come or moved since the table last settled."""
        return self.touch(tiles) and self._meet(
            self._present & self._new_since(self._backdrop.latest), grown(tiles, TOUCHING)
        )

    def arm_touches(self, tiles: Floats) -> bool:
        """The same, for something that reaches in from beyond the picture, as a mug does not."""
        return self.touch(tiles) and self._meet(self._arms, grown(tiles, TOUCHING))

    def arm_over_table(self) -> bool:
        """Whether an arm has come further in than one that rests at a player's place."""
        return self._meet(self._present, self._middle) and self._meet(self._arms, self._middle)

    def shade_reaches(self, tiles: Floats) -> bool:
        """Whether a new shadow comes as far, or to these tiles. Skin on wood may pass for one."""
        changed = self._any_change(self._backdrop.latest) & self._any_change(
            self._backdrop.clear[0]
        )
        if changed.mean() >= WHOLE_SCENE:
            return False
        reaching = patches.reaching_in(patches.large(changed, self._tile), self._tile)
        return self._meet(reaching, self._middle) or self._meet(reaching, grown(tiles, TOUCHING))

    def backdrop(self, tiles: Floats, *, is_calm: bool) -> Backdrop:
        """The backdrop once the table has settled on this frame, with these tiles.

        One that is not calm may show the first of an arm, too little to be known for one.
        """
        now = replace(self._now, tiles=tiles)
        if self._backdrop.is_blank:
            return Backdrop(now, (now,))
        clear = tuple(replace(each, pose=self._pose @ each.pose) for each in self._backdrop.clear)
        present = bool(self._present.any())
        if (present or not is_calm) and 0 <= now.time - clear[0].time < FURNITURE_SECONDS:
            return Backdrop(now, clear, has_strangers=present)
        return Backdrop(now, (now, clear[0]))

    @property
    def _middle(self) -> Floats:
        return in_pixels(rectangle(RIM, RIM, 1 - RIM, 1 - RIM), self._now.glance.size)

    @cached_property
    def _present(self) -> Mask:
        newer, *older = self._backdrop.clear
        strange = self._new_since(newer)
        return strange & self._new_since(older[0]) if older and strange.any() else strange

    @cached_property
    def _arms(self) -> Mask:
        """A sleeve may pass for a shadow, so any change at all links a hand to the edge."""
        changed = self._any_change(self._backdrop.clear[0]) | self._present
        return self._present & patches.reaching_in(changed, self._tile)

    def _compared(self, earlier: Still) -> Comparison:
        if earlier not in self._comparisons:
            self._comparisons[earlier] = self._compare(earlier)
        return self._comparisons[earlier]

    def _compare(self, earlier: Still) -> Comparison:
        glance, pose = self._now.glance, self._pose @ earlier.pose
        before, seen = earlier.glance.seen_from(glance, pose)
        tiles = np.concatenate([carry(earlier.tiles, pose), self._now.tiles])
        table = seen & ~glance.mask(grown(tiles, SIDES_AND_SHADOW))
        before = relit(before, self.light / earlier.light)
        return before, table, likeness(before, glance.small, table)

    def _any_change(self, earlier: Still) -> Mask:
        _, table, alike = self._compared(earlier)
        return patches.solid(~alike.same, table, self._tile)

    def _new_since(self, earlier: Still) -> Mask:
        before, table, alike = self._compared(earlier)
        changed = patches.solid(~alike.shaded, table, self._tile)
        if not 0 < changed.sum() < WHOLE_SCENE * table.sum():
            return np.zeros_like(changed)
        vacated = patches.vacated(changed, table, before, self._now.glance.small, self._tile)
        return patches.large(patches.broad(changed & ~vacated, table, self._tile), self._tile)

    def _meet(self, things: Mask, outlines: Floats) -> bool:
        return bool((things & self._now.glance.mask(outlines.reshape(-1, 4, 2))).any())
