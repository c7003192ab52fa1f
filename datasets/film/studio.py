"""The room that a game is filmed in, and the still of each state of its table."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from datasets.render.camera import Camera
from datasets.render.paint import Array, Rng
from datasets.render.rack import Rack
from datasets.render.scene import Placed, Scene, render
from datasets.render.style import Style
from datasets.render.surface import Surface, wood
from engine.tiles import Table
from vision.reading import Picture

SMALL = Camera(960, 540, 30, tilt=12, focal=1.4)
HD = Camera(1280, 720, 33, tilt=15, focal=1.4)
FULL_HD = Camera(1920, 1080, 48, tilt=15, focal=1.4)


@dataclass(frozen=True)
class Studio:
    camera: Camera = HD
    style: Style = field(default_factory=Style)
    surface: Surface = wood
    pool: int = 6  # face-down tiles in view, at the right
    rack: Table = ()  # the rows of a rack in view, at the foot
    seed: int = 0

    @property
    def playing_area(self) -> tuple[float, float]:
        """Width and height in tile widths, clear of the pool and the rack and of any knock."""
        width, height = self.in_view
        return 0.74 * width, 0.84 * height - (5.0 if self.rack else 0.0)

    def still(self, tiles: tuple[Placed, ...]) -> Picture:
        racks = (Rack(self.rack, y=0.42 * self.in_view[1], lean=40),) if self.rack else ()
        scene = Scene(
            self.style, self.camera, (*tiles, *self._pool), racks, surface=self._top, seed=self.seed
        )
        return render(scene).picture

    def pixel(self, x: float, y: float) -> Array:
        return self.camera.project(np.array([x, y, 0]))

    @property
    def in_view(self) -> tuple[float, float]:
        return self.camera.width / self.camera.scale, self.camera.height / self.camera.scale

    @cached_property
    def _pool(self) -> tuple[Placed, ...]:
        rng, x = np.random.default_rng(self.seed), self.playing_area[0] / 2 + 2
        places = (1.8 * (np.arange(self.pool) - self.pool / 2)).tolist()
        return tuple(Placed(None, x + rng.normal(0, 0.3), y, rng.uniform(0, 180)) for y in places)

    def _top(self, _: Rng, side: int) -> Array:
        """The table top is the dearest thing to paint, and the same in every still."""
        if side not in self._tops:
            self._tops[side] = self.surface(np.random.default_rng(self.seed), side)
        return self._tops[side]

    @cached_property
    def _tops(self) -> dict[int, Array]:
        return {}
