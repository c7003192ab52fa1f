"""Tiles, racks and clutter as flat things with a thickness, and the canvas they are drawn on."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.render.camera import Camera
from datasets.render.paint import Array, Paint, blend, lit

_SUBPIXEL_BITS = 4
_CORNER_SIGNS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


@dataclass(frozen=True, eq=False)
class Slab:
    picture: Array
    alpha: Array
    centre: Array  # of its face
    right: Array  # from the centre to the right edge
    down: Array  # from the centre to the lower edge
    thickness: float = 0.0
    side: Paint = (0, 0, 0)

    @property
    def corners(self) -> Array:
        return self.at(_CORNER_SIGNS)

    def at(self, places: Array) -> Array:
        """Points of the face, from places that run from -1 to 1 across and down."""
        return np.asarray(self.centre + places @ np.stack([self.right, self.down]))

    @property
    def back(self) -> Array:
        """The corners of the far side, a little inset, as the face's corners are rounded."""
        (a, b, c), (x, y, z) = self.right, self.down
        normal = np.array([b * z - c * y, c * x - a * z, a * y - b * x])
        return np.asarray(
            self.at(_CORNER_SIGNS * 0.98) - normal * self.thickness / np.linalg.norm(normal)
        )


def lying(x: float, y: float, z: float, angle: float, width: float, height: float) -> list[Array]:
    """The centre, right and down of a slab that lies flat, turned by so many degrees."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    axes = np.array([cos, sin, 0]) * width / 2, np.array([-sin, cos, 0]) * height / 2
    return [np.array([x, y, z]), *axes]


def _fill(sheet: Array, points: Array, paint: Sequence[float]) -> None:
    fixed = (np.clip(points, -8000, 8000) * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.fillConvexPoly(sheet, fixed, paint, cv2.LINE_AA, _SUBPIXEL_BITS)


class Canvas:
    """A picture in the making, which knows whose face each pixel shows."""

    def __init__(self, camera: Camera, ground: Array, light: Array, shadow: float) -> None:
        self.camera, self.picture, self.light, self.shadow = camera, ground, light, shadow
        self._owner = np.zeros(ground.shape[:2], np.int16)
        self._numbers: dict[Slab, int] = {}

    def draw(self, layer: Sequence[Slab]) -> None:
        """Draw slabs whose faces lie in one plane, so that no side covers a face."""
        if not layer:
            return
        faces = self.camera.project(np.stack([slab.corners for slab in layer]))
        backs = self.camera.project(np.stack([slab.back for slab in layer]))
        self._shadows(layer, backs)
        for slab, face, back in zip(layer, faces, backs, strict=True):
            if slab.thickness:
                inset = face + (face.mean(axis=0) - face) * 0.05
                _fill(self.picture, cv2.convexHull(np.vstack([inset, back])), slab.side)
        for slab, face in zip(layer, faces, strict=True):
            self._face(slab, face)

    def shows(self, slab: Slab, places: Array) -> Array:
        """Whether each place on a slab's face is in the picture and uncovered."""
        x, y = np.round(self.camera.project(slab.at(places))).astype(int).T
        inside = (x >= 0) & (x < self.camera.width) & (y >= 0) & (y < self.camera.height)
        return np.asarray(inside & (self._owner[y * inside, x * inside] == self._numbers[slab]))

    def _shadows(self, layer: Sequence[Slab], backs: Array) -> None:
        if not any(slab.thickness for slab in layer):
            return
        shade = np.zeros(self.picture.shape[:2], np.uint8)
        for slab, back in zip(layer, backs, strict=True):
            if slab.thickness:
                cast = back + self.light * slab.thickness * self.camera.scale
                _fill(shade, cv2.convexHull(np.vstack([back, cast]).astype(np.float32)), (255,))
        soft = 1 + 2 * round(self.camera.scale * (0.16 - 0.2 * self.shadow))
        gain = 1 - cv2.blur(shade, (soft, soft)) * np.float32(self.shadow / 255)
        self.picture = lit(self.picture, gain)

    def _face(self, slab: Slab, corners: Array) -> None:
        number = self._numbers[slab] = len(self._numbers) + 1
        left, top = np.maximum(np.floor(corners.min(axis=0)), 0).astype(int)
        limit = self.camera.width, self.camera.height
        right, bottom = np.minimum(np.ceil(corners.max(axis=0)) + 1, limit).astype(int)
        if right <= left or bottom <= top:
            return
        height, width = slab.alpha.shape
        source = ((_CORNER_SIGNS + 1) / 2 * (width, height) - 0.5).astype(np.float32)
        warp = cv2.getPerspectiveTransform(source, (corners - (left, top)).astype(np.float32))
        size, patch = (int(right - left), int(bottom - top)), np.s_[top:bottom, left:right]
        alpha = cv2.warpPerspective(slab.alpha, warp, size)
        face = cv2.warpPerspective(slab.picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
        self.picture[patch] = blend(self.picture[patch], face, alpha)
        self._owner[patch][alpha > 0.5] = number
