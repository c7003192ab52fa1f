"""A stepped rack, whose rows hide the foot of the rows behind."""

from dataclasses import dataclass

import numpy as np

from datasets.render.paint import Array, Paint, clouds, dimmed, filled, lit
from datasets.render.slab import Slab, lying
from datasets.render.style import Style
from engine.tiles import Tile

_LEDGE = 0.1  # thickness of the board that a row leans on


@dataclass(frozen=True)
class Rack:
    rows: tuple[tuple[Tile | None, ...], ...]  # back row first; None is an empty place
    x: float = 0.0
    y: float = 0.0
    angle: float = 0.0  # degrees; at 0 it faces the camera's seat
    lean: float = 55.0  # degrees from lying flat
    hidden: float = 0.1  # share of a tile's height that the next row covers, seen square on
    paint: Paint = (28, 26, 26)
    pitch: float = 1.02  # from tile to tile

    def pose(self, style: Style, row: int, place: float) -> list[Array]:
        """The centre, right and down of the tile at a place in a row."""
        _, right, ahead = lying(0, 0, 0, self.angle, 2, 2)
        up, lean = np.array([0, 0, 1]), np.radians(self.lean)
        down = ahead * np.cos(lean) - up * np.sin(lean)
        out = ahead * np.sin(lean) + up * np.cos(lean)
        step = down * style.aspect * (1 - self.hidden) + out * (style.thickness + _LEDGE)
        along = right * (place - (self.places - 1) / 2) * self.pitch
        centre = np.array([self.x, self.y, 0.4]) + step * (row - (len(self.rows) - 1) / 2) + along
        return [centre, right / 2, down * style.aspect / 2]

    @property
    def places(self) -> int:
        return max(map(len, self.rows))

    def board(self, style: Style, row: int) -> Slab:
        """What a row leans on. One row past the last is the lip that holds the front row."""
        centre, right, down = self.pose(style, row, (self.places - 1) / 2)
        if row == len(self.rows):
            centre, down = centre - down * (0.85 - self.hidden), down * (0.15 + self.hidden)
        out = np.cross(right, down)
        centre = centre - out / np.linalg.norm(out) * style.thickness
        grain = 0.04 * clouds(np.random.default_rng(row), 256, 32, 4, 12)
        shade = grain + np.linspace(1.1, 0.8, 32, dtype=np.float32)[:, None]
        sheet, wide = lit(filled(256, 32, self.paint), shade), self.places * self.pitch + 0.5
        solid = np.ones_like(shade)
        return Slab(sheet, solid, centre, right * wide, down, _LEDGE, dimmed(self.paint, 1.25))
