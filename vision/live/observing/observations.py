"""What is seen of a round, as plain values that can be logged. None of them holds a picture."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import PlainSerializer, PlainValidator

from engine.tiles import FACES, Table, Tile

# A place on the table, which stays the same when the camera is knocked: x + iy from the middle of
# the evening's first picture, in lengths of its long side. As y runs down, a phase grows clockwise.
Point = complex

_NOTATION = [str(face) for face in FACES]
Face = Annotated[Tile, PlainValidator(lambda t: FACES[_NOTATION.index(t)]), PlainSerializer(str)]


@dataclass(frozen=True, slots=True)
class PlacedTile:
    """A tile that lies face up."""

    tile: Face
    place: Point
    across: Point  # from its left edge to its right
    down: Point  # from its head to its foot
    id: int | None = None  # the tracker's, for as long as it stays put; None if only glimpsed
    unsure: bool = False  # of its number; its colour costs no points

    def widths_to(self, place: Point) -> float:
        return abs(place - self.place) / abs(self.across)


Rows = tuple[tuple[PlacedTile, ...], ...]


@dataclass(frozen=True, slots=True)
class Reach:
    """A hand stopped over the table, and its place has been looked at since."""

    time: float  # of that look
    start: float
    end: float
    place: Point
    entry: Point  # where its arm comes from, at or beyond the edge of the picture
    face_down: float  # the probability that face-down tiles lie there
    changed: float | None  # tiles' worth of the place that differs, if it was seen both times
    tiles: tuple[PlacedTile, ...] | None = None  # around it at that look, if they were read
    kind: Literal["reach"] = "reach"


@dataclass(frozen=True, slots=True)
class Arrangement:
    """All that lies face up, as the tracker has settled on it."""

    time: float
    rows: Rows
    aside: Rows = ()  # on a rack, or outside the marked area
    discards: tuple[Face, ...] = ()
    discard_place: Point | None = None
    is_mirrored: bool = False  # what is clockwise in the room is anticlockwise among points
    kind: Literal["arrangement"] = "arrangement"

    @property
    def table(self) -> Table:
        return tuple(tuple(each.tile for each in row) for row in self.rows)

    @property
    def tiles(self) -> list[PlacedTile]:
        return [each for row in self.rows + self.aside for each in row]


@dataclass(frozen=True, slots=True)
class Watermark:
    """All that was done before this time has been reported."""

    time: float
    kind: Literal["watermark"] = "watermark"


@dataclass(frozen=True, slots=True)
class Gap:
    """Nothing was seen from `start` until `time`."""

    time: float
    start: float
    kind: Literal["gap"] = "gap"


Observation = Reach | Arrangement | Watermark | Gap
