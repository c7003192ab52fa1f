"""What lies on the table besides tiles: hands, arms and mugs."""

from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np

from vision.live.geometry import (
    UNMOVED,
    Homography,
    Mask,
    carry,
    dilated,
    frame_outline,
    grown,
    top_edges,
)
from vision.live.occlusion import blobs
from vision.live.occlusion.background import (
    Background,
    Keyframe,
    SurfaceMatch,
    compare_surfaces,
    shading_steps,
)
from vision.live.thumbnail import LONG_SIDE, Thumbnail, light_gain, relit
from vision.reading import Floats, Picture

# An earlier keyframe in this view and light, the table's pixels in both, and how alike they are.
Comparison = tuple[Picture, Mask, SurfaceMatch]


class Occluders:
    """The things in a frame that are neither table nor tiles."""

    def __init__(
        self,
        background: Background,
        picture: Picture,
        thumbnail: Thumbnail,
        tiles: Floats,
        warp: Homography,
        time: float,
        table: Mask,
    ) -> None:
        """`table` is where tiles can lie, at any scale: a low camera also sees the players."""
        self._background = background
        self._warp = warp
        self._settings = thumbnail.settings
        before, _ = background.latest.thumbnail.seen_from(thumbnail, warp)
        self.light = background.latest.light * light_gain(before, thumbnail.small)
        self._now = Keyframe(picture, thumbnail, tiles, time, self.light, UNMOVED)
        self._tile = self._settings.usual_width * LONG_SIDE
        if len(tiles):
            self._tile = float(np.median(top_edges(tiles))) * thumbnail.scale
        self._middle = thumbnail.mask(frame_outline(thumbnail.size, self._settings.rim))
        self._middle &= cv2.resize(table.view(np.uint8), self._middle.shape[::-1]) > 0
        self._comparisons: dict[Keyframe, Comparison] = {}

    def touch(self, tiles: Floats) -> bool:
        """Whether any lies against the tile or tiles, and so perhaps on them."""
        return bool(self._present.any() and (self._present & self._around(tiles)).any())

    def newly_touch(self, tiles: Floats) -> bool:
        """The same, for one that has come or moved since the table last settled."""
        return self.touch(tiles) and bool(
            (self._present & self._new_since(self._background.latest) & self._around(tiles)).any()
        )

    def arm_touches(self, tiles: Floats) -> bool:
        """The same, for one that reaches in from beyond the picture, as a mug does not."""
        return self.touch(tiles) and bool((self._arms & self._around(tiles)).any())

    def arm_over_table(self) -> bool:
        """Whether an arm has come further in than one that rests at a player's place."""
        return bool((self._present & self._middle).any() and (self._arms & self._middle).any())

    def shade_reaches(self, tiles: Floats) -> bool:
        """Whether a new shadow with a sharp edge comes as far, or to these tiles.

        Skin on wood may pass for one. The soft shadow of a swaying head is no arm.
        """
        background, settings = self._background, self._settings
        changed = self._any_change(background.latest) & self._any_change(background.clear[0])
        if changed.mean() >= settings.whole_scene:
            return False
        large = blobs.large(changed, self._tile, settings)
        reaching = blobs.reaching_in(large, self._tile, settings)
        reaching &= self._middle | self._around(tiles)
        if not reaching.any():
            return False
        before, table, _ = self._compared(background.latest)
        sharp = shading_steps(before, self._now.thumbnail.small) > settings.sharp_shadow
        sharp &= table & dilated(reaching, self._tile / 2)
        return bool(sharp.sum() >= settings.shadow_edge * self._tile)

    def background(self, tiles: Floats, *, is_quiet: bool, seems_clear: bool) -> Background:
        """The background once the table has settled on this frame, with these tiles.

        It seems clear if nothing moves and no tile is covered; otherwise it may show an arm that
        was not known for one. Unless the table is quiet, it may show tiles yet to be read.
        """
        now = replace(self._now, tiles=tiles)
        if self._background.is_blank:
            return Background(now, (now,))
        clear = tuple(replace(each, warp=self._warp @ each.warp) for each in self._background.clear)
        longest = self._settings.furniture_seconds * (1 if seems_clear else 1.5)
        is_overdue = not 0 <= now.time - clear[0].time < longest
        if is_quiet and (is_overdue or (seems_clear and not self._present.any())):
            return Background(now, (now, clear[0]))
        return Background(now, clear)

    @cached_property
    def _present(self) -> Mask:
        newer, *older = self._background.clear
        strange = self._new_since(newer)
        return strange & self._new_since(older[0]) if older and strange.any() else strange

    @cached_property
    def _arms(self) -> Mask:
        """A sleeve may pass for a shadow, so any change at all links a hand to the edge."""
        changed = self._any_change(self._background.clear[0]) | self._present
        return self._present & blobs.reaching_in(changed, self._tile, self._settings)

    def _compared(self, earlier: Keyframe) -> Comparison:
        if earlier not in self._comparisons:
            self._comparisons[earlier] = self._compare(earlier)
        return self._comparisons[earlier]

    def _compare(self, earlier: Keyframe) -> Comparison:
        thumbnail, warp = self._now.thumbnail, self._warp @ earlier.warp
        before, seen = earlier.thumbnail.seen_from(thumbnail, warp)
        tiles = np.concatenate([carry(earlier.tiles, warp), self._now.tiles])
        table = seen & ~thumbnail.mask(grown(tiles, self._settings.sides_and_shadow))
        before = relit(before, self.light / earlier.light)
        return before, table, compare_surfaces(before, thumbnail.small, table, self._settings)

    def _any_change(self, earlier: Keyframe) -> Mask:
        _, table, alike = self._compared(earlier)
        return blobs.solid(~alike.same, table, self._tile, self._settings)

    def _new_since(self, earlier: Keyframe) -> Mask:
        before, table, alike = self._compared(earlier)
        tile, settings = self._tile, self._settings
        changed = blobs.solid(~alike.shaded, table, tile, settings)
        if not 0 < changed.sum() < settings.whole_scene * table.sum():
            return np.zeros_like(changed)
        vacated = blobs.vacated(changed, table, before, self._now.thumbnail.small, tile, settings)
        return blobs.large(blobs.broad(changed & ~vacated, table, tile), tile, settings)

    def _around(self, tiles: Floats) -> Mask:
        return self._now.thumbnail.mask(grown(tiles, self._settings.touching))
