"""What is seen of the players, as plain values."""

from dataclasses import dataclass

from engine.tiles import Row, Tile

# A place in the picture, the right way round: x + iy from its middle, in lengths of its long side.
# As y runs down, a point's phase grows clockwise.
Point = complex


@dataclass(frozen=True, slots=True)
class Reach:
    """A hand that stopped somewhere over the table."""

    time: float  # at which it stopped
    seconds: float
    place: Point
    sides: tuple[Point, ...]  # where its arm enters the picture, as it came and as it went
    changed: float | None  # tiles' worth of the table there that then differed, if that was seen
    has_travelled: bool = True  # from further back; tiles just laid can pass for a hand at rest


@dataclass(frozen=True, slots=True)
class PoolReach:
    """A reach that ended on tiles that lie face down."""

    time: float  # at which this was known
    reach: Reach
    backs: float  # how surely they are, from 0 to 1


@dataclass(frozen=True, slots=True)
class PoolSeen:
    """The pool has come into view, or gone."""

    time: float
    in_view: bool | None  # None if the table's own pattern makes it hard to tell


@dataclass(frozen=True, slots=True)
class Lying:
    """A tile that lies face up."""

    id: int  # the tracker's, for as long as it stays put
    tile: Tile
    place: Point
    unsure: bool = False  # of its number; its colour costs no points


@dataclass(frozen=True, slots=True)
class Change:
    """A tile that came to its place or left it, and the reaches that may have done that."""

    lying: Lying
    came: bool
    reaches: tuple[tuple[Reach, float], ...]  # each with its probability, the likeliest first


@dataclass(frozen=True, slots=True)
class Arrangement:
    """All that lies face up, once hands have left it alone."""

    time: float
    rows: tuple[tuple[Lying, ...], ...]
    aside: tuple[tuple[Lying, ...], ...] = ()  # on a rack, or outside the marked area
    discards: Row = ()
    changes: tuple[Change, ...] = ()  # since the arrangement before
    covered: frozenset[int] = frozenset()  # the ids of tiles that are only taken to be there

    @property
    def tiles(self) -> list[Lying]:
        return [each for row in self.rows + self.aside for each in row]


@dataclass(frozen=True, slots=True)
class HandsOff:
    """Since the last arrangement, every hand has gone back to its rack and stayed there."""

    time: float


@dataclass(frozen=True, slots=True)
class Lull:
    """Nothing has been drawn or laid for a while, so what was going on is probably done."""

    time: float


@dataclass(frozen=True, slots=True)
class ViewChanged:
    """The camera has been moved far or turned round, so the seats are elsewhere in its picture."""

    time: float


Sign = PoolReach | PoolSeen | Arrangement | HandsOff | Lull | ViewChanged
