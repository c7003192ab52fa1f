"""A picture with the truth about it, whether rendered or real."""

from dataclasses import dataclass

from engine.tiles import Tile
from vision.reading import Floats, Picture

_WHOLE = 0.94  # share of a numeral that must show for its tile to count


@dataclass(frozen=True, eq=False)
class Label:
    tile: Tile
    corners: Floats  # 4 x 2 pixels, clockwise from the tile's own top left
    shown: float = 1.0  # share of the numeral that is in the picture and uncovered
    racked: bool = False

    @property
    def readable(self) -> bool:
        return self.shown >= _WHOLE


@dataclass(frozen=True, eq=False)
class Labelled:
    picture: Picture
    labels: tuple[Label, ...]
    decoys: tuple[Floats, ...] = ()  # corners of face-down tiles, keys, cards and the like
