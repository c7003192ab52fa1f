"""What was seen in one picture: the value that the stages of vision pass on."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.melds import CLASSIC, Melds
from engine.tiles import FACES, JOKER, Table, Tile
from vision.palette import Palette
from vision.plane import Plane
from vision.poses import Floats as Floats
from vision.poses import poses_of

Picture = NDArray[np.uint8]  # height x width x 3, blue first as in OpenCV

MOST_ALTERNATIVES = 4


@dataclass(frozen=True, eq=False)
class SeenTile:
    """One tile in a picture."""

    tile: Tile
    confidence: float
    unsure: bool
    corners: Floats  # 4 x 2 pixels, clockwise from the tile's own top left
    probabilities: Floats = field(repr=False)  # of each of FACES, before the rules have their say
    inferred: bool = False  # it was in doubt and its row decided
    cut: bool = False  # part of it lies outside the picture

    @property
    def centre(self) -> Floats:
        return np.asarray(self.corners.mean(axis=0))

    @property
    def width(self) -> float:
        """In pixels."""
        return float(np.linalg.norm(self.corners[1] - self.corners[0]))

    @property
    def alternatives(self) -> tuple[Tile, ...]:
        """What else it may be, the likeliest first. Another game's jokers have no probability."""
        likeliest = np.argsort(-self.probabilities, kind="stable")
        possible = (face for face in likeliest if face <= JOKER.face or self.probabilities[face])
        others = (FACES[face] for face in possible if FACES[face] != self.tile)
        return tuple(others)[:MOST_ALTERNATIVES]


@dataclass(frozen=True, eq=False)
class Reading:
    """The tiles of a picture, and the rows that they lie in."""

    width: int
    height: int
    tiles: tuple[SeenTile, ...]
    rows: tuple[tuple[int, ...], ...]  # indices into tiles, in reading order; each tile in one row
    warnings: tuple[str, ...] = ()
    is_rack: bool = False
    melds: Melds = field(default=CLASSIC, repr=False)  # of the game that it was read for
    plane: Plane | None = field(default=None, repr=False)  # that the tiles lie in, if any do
    palette: Palette | None = field(default=None, repr=False)  # all that is known of the set's inks
    aside: tuple[SeenTile, ...] = ()  # read, but not in play: on a rack, or printed on the box

    @property
    def table(self) -> Table:
        return tuple(tuple(self.tiles[index].tile for index in row) for row in self.rows)

    @cached_property
    def poses(self) -> Floats:
        return poses_of(np.array([tile.corners for tile in self.tiles]))

    @property
    def faults(self) -> tuple[str | None, ...]:
        """For each row, why it is no meld, or None. A rack's rows need not be melds."""
        return tuple(None if self.is_rack else self.melds.fault(row) for row in self.table)

    def corrected(self, index: int, tile: Tile) -> "Reading":
        """The reading after a player has said what one of its tiles is."""
        told = replace(self.tiles[index], tile=tile, confidence=1.0, unsure=False, inferred=False)
        return replace(self, tiles=(*self.tiles[:index], told, *self.tiles[index + 1 :]))

    def without(self, index: int) -> "Reading":
        """The reading after a player has said that one of its tiles is no tile."""
        rows = (tuple(i - (i > index) for i in row if i != index) for row in self.rows)
        tiles = self.tiles[:index] + self.tiles[index + 1 :]
        return replace(self, tiles=tiles, rows=tuple(row for row in rows if row))
