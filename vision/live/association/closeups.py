"""What a tile's place looked like, to compare with how it looks later."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.live.geometry import Mask, carry, footprints, grown, scaling, top_edges
from vision.live.settings import TrackerSettings
from vision.live.surfaces import among, same_surface
from vision.live.thumbnail import relit, shrink
from vision.reading import Floats, Picture

# A close-up is upright, with the tile in the middle and some table all round. In its pixels:
WIDTH, HEIGHT, MARGIN = 24, 32, 30
SIZE = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
OUTLINE = MARGIN + np.array([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]], np.float32)
INNER_FACE = np.s_[MARGIN + 2 : MARGIN + HEIGHT - 2, MARGIN + 3 : MARGIN + WIDTH - 3]
NEAR_FACE = np.s_[MARGIN - 2 : MARGIN + HEIGHT + 2, MARGIN - 1 : MARGIN + WIDTH + 1]


@dataclass(frozen=True, eq=False)
class Closeup:
    pixels: Picture
    bare: Mask  # in view, and clear of every tile
    ground: Picture  # one row of the colours of the bare table among all the tiles
    light: Floats  # of the room, by channel, on the tracker's running scale
    settings: TrackerSettings

    @cached_property
    def ink(self) -> Floats:
        """How much of each channel the marks absorb. The tile's body is the white card."""
        body = cv2.morphologyEx(self.pixels, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
        absorbed = 1 - (self.pixels + np.float32(4)) / (body + np.float32(4))
        return np.asarray(cv2.GaussianBlur(absorbed, (3, 3), 0), np.float32)

    @cached_property
    def _strokes(self) -> Floats:
        """Only the fine detail: as blots in the same spot, any two small numerals are alike."""
        ink = self.ink.sum(axis=2)
        return np.asarray(ink - cv2.blur(ink, (5, 5)), np.float32)

    def same_ink(self, later: "Closeup") -> bool:
        """Whether the same numeral in the same colour lies here, under any lamp or shadow."""
        ink, around = self.ink[INNER_FACE], later.ink[NEAR_FACE]
        shapes = later._strokes[NEAR_FACE], self._strokes[INNER_FACE]
        fits = cv2.matchTemplate(*shapes, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(fits)
        inked = ink.sum(axis=2, keepdims=True) ** 2
        found = around[y : y + ink.shape[0], x : x + ink.shape[1]]
        old, new = (ink * inked).sum(axis=(0, 1)), (found * inked).sum(axis=(0, 1))
        alike = old @ new > self.settings.same_ink * np.linalg.norm(old) * np.linalg.norm(new)
        return bool(best > self.settings.same_shape and alike)

    def shows_again(self, later: "Closeup", *, exactly: bool = False) -> bool:
        """Whether this place, tile or not, has the colours that it had, give or take a pixel."""
        before = cv2.blur(relit(self.pixels, later.light / self.light), (5, 5))
        now = cv2.blur(later.pixels, (5, 5))
        difference = max(_excess(before, now), _excess(now, before))
        return bool(difference < self.settings.unchanged / (2 if exactly else 1))

    def is_vacated(self, later: "Closeup", under: "Closeup | None") -> bool:
        """Taking a tile away changes its own place and no more. A thing that is laid over it also
        changes the ring of table around it, and doesn't look like that table.

        `under` is the place before the tile came, if that was seen.
        """
        settings = self.settings
        before, after = _half(relit(self.pixels, later.light / self.light)), _half(later.pixels)
        ring = (self.bare & later.bare)[::2, ::2]
        middle = footprints(carry(grown(OUTLINE, -0.2), scaling(0.5)), after.shape)
        place, ground = after[middle], relit(self.ground, later.light / self.light)[0]
        like_table = among(place, ground, settings, settings.stray)
        if ring.sum() < settings.least_ring_pixels:  # among close rows
            return bool(like_table.mean() > 0.5)
        intact = same_surface(before, after, ring, settings)
        if (share := intact.sum() / ring.sum()) <= 0.5:
            return False
        like_table |= among(place, after[intact], settings, settings.stray)
        usual = _grain(after, intact)
        if under:  # which may have been a smooth patch, but may also have held another tile
            usual = min(usual, _grain(_half(under.pixels), middle))
        if _grain(after, middle) < settings.same_grain * usual:
            return False  # something smooth, of the table's colour
        # With all of the ring intact, a part that is unlike it is a pattern that the tile hid.
        least = settings.like_pattern if share > settings.ring_intact else settings.like_table
        return bool(like_table.mean() >= least)


class Closeups:
    """One picture, from which close-ups are cut."""

    def __init__(
        self, picture: Picture, tiles: Floats, light: Floats, settings: TrackerSettings
    ) -> None:
        self._light, self._settings = light, settings
        self.size = picture.shape[1], picture.shape[0]
        # Sampling a tile much more coarsely than its pixels would alias the table's grain.
        width = float(np.median(top_edges(tiles))) if len(tiles) else 0
        halvings = int(math.log2(max(1, width / WIDTH)))
        self._picture = shrink(picture, max(self.size) >> halvings)
        self._shrinking = scaling(self._picture.shape[1] / picture.shape[1])
        taken = carry(grown(tiles, settings.sides_and_shadow), self._shrinking)
        self._bare = (~footprints(taken, self._picture.shape)).view(np.uint8)
        left, top, wide, tall = cv2.boundingRect(taken.reshape(-1, 2))
        among_tiles = np.s_[max(top, 0) : top + tall : 5, max(left, 0) : left + wide : 5]
        ground = self._picture[among_tiles][self._bare[among_tiles] > 0]
        self._ground = (ground if len(ground) else self._picture[0])[None]

    def shows(self, corners: Floats) -> bool:
        inner = grown(corners, -0.15)
        return bool((inner >= 0).all() and (inner < self.size).all())

    def of(self, corners: Floats) -> Closeup:
        upright = cv2.getPerspectiveTransform(carry(corners, self._shrinking), OUTLINE)
        pixels = cv2.warpPerspective(self._picture, upright, SIZE, borderMode=cv2.BORDER_REPLICATE)
        bare = cv2.warpPerspective(self._bare, upright, SIZE, flags=cv2.INTER_NEAREST)
        return Closeup(
            np.asarray(pixels), np.asarray(bare > 0), self._ground, self._light, self._settings
        )


def _half(pixels: Picture) -> Picture:
    return shrink(pixels, max(SIZE) // 2)


def _grain(pixels: Picture, where: Mask) -> float:
    fine = np.abs(pixels - cv2.blur(pixels.astype(np.float32), (3, 3))).sum(axis=2)
    return float(np.median(fine[where]))


def _excess(these: cv2.typing.MatLike, those: cv2.typing.MatLike) -> int:
    """By how much one face is anywhere brighter than all that is near that spot in the other."""
    return int(cv2.subtract(these, cv2.dilate(those, np.ones((3, 3), np.uint8)))[INNER_FACE].max())
