"""Where players put tiles: in rows, or loose, inside the camera's view and never overlapping."""

from collections.abc import Sequence

import cv2
import numpy as np

from datasets.render.camera import Camera
from datasets.render.paint import Array, Rng
from datasets.render.scene import Placed
from engine.tiles import Tile

_TRIES = 40


def lay_row(
    tiles: Sequence[Tile | None], x: float, y: float, angle: float, rng: Rng, ragged: float = 0.5
) -> list[Placed]:
    """A row centred on x and y. Ragged runs from 0, ruler-straight and touching, to 1."""
    gap = 0.3 * ragged * rng.random() ** 3
    along = np.cumsum(1 + gap + np.abs(rng.normal(0, 0.04 * ragged, len(tiles))))
    across = np.cumsum(rng.normal(0, 0.07 * ragged, len(tiles)))
    places = (along - along.mean()) + 1j * (across - across.mean())
    places = complex(x, y) + places * np.exp(1j * np.radians(angle))
    return [
        Placed(
            tile, at.real, at.imag, angle + rng.normal(0, 2.5 * ragged), int(rng.integers(2**31))
        )
        for tile, at in zip(tiles, places, strict=True)
    ]


class Tabletop:
    """Finds free room for rows, one after another."""

    def __init__(self, camera: Camera, aspect: float, rng: Rng, *, margin: float = 0.0) -> None:
        """Margin is in pixels from the picture's edge; below 0, rows may run out of the picture."""
        self.camera, self.aspect, self.rng, self.margin = camera, aspect, rng, margin
        self._taken: list[tuple[Array, float, Array]] = []  # centre, reach and corners

    def room(
        self, width: float, height: float, angle: float, near: Array | None = None
    ) -> tuple[float, float] | None:
        """Take a free rectangle, the nearest found to a point if one is given; give its centre."""
        size = np.array([self.camera.width, self.camera.height])
        centres = self.camera.on_table(self.rng.uniform(0, size, (_TRIES, 2)))
        if near is not None:
            centres = centres[np.argsort(np.linalg.norm(centres - near, axis=1))]
        boxes = (centres[:, None] + cv2.boxPoints(((0, 0), (width, height), angle))).astype("f4")
        pixels = self.camera.project(np.pad(boxes, ((0, 0), (0, 0), (0, 1))))
        fits = ((pixels >= self.margin) & (pixels <= size - self.margin)).all(axis=(1, 2))
        reach = float(np.hypot(width, height)) / 2
        for centre, box in zip(centres[fits], boxes[fits], strict=True):
            if not any(
                np.hypot(*(centre - other)) < reach + far
                and cv2.intersectConvexConvex(box, edge)[0]
                for other, far, edge in self._taken
            ):
                self._taken.append((centre, reach, box))
                return float(centre[0]), float(centre[1])
        return None

    def add_row(
        self, tiles: Sequence[Tile | None], angle: float, ragged: float, space: float
    ) -> list[Placed]:
        """Lay a row with so much space at its ends, or nothing if there is no room."""
        row = lay_row(tiles, 0, 0, 0, self.rng, ragged)
        width = row[-1].x - row[0].x + 1 + space
        height = 2 * max(abs(tile.y) for tile in row) + self.aspect + space / 4
        centre = self.room(width, height, angle, np.zeros(2))
        if centre is None:
            return []
        turn, middle = np.exp(1j * np.radians(angle)), (row[-1].x + row[0].x) / 2
        places = (complex(*centre) + complex(tile.x - middle, tile.y) * turn for tile in row)
        return [
            Placed(tile.tile, at.real, at.imag, tile.angle + angle, tile.seed)
            for tile, at in zip(row, places, strict=True)
        ]
