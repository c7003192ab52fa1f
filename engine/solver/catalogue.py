"""The whole melds that one position has a use for, and what each would do for the joker rules."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import reduce
from operator import and_, is_
from typing import NamedTuple

from engine.jokers import RACK, Claims, Duty, JokerDuties, TableJoker, Way, ways_to_trace
from engine.melds import HIGH_ONE, Meld, Melds
from engine.solver.joker_shapes import JokerShapes
from engine.solver.stock import cells_in
from engine.tiles import JOKER, NUMBERS, Row, Table, Tile, tiles_of

Keepers = Callable[[Row], Iterable[Meld]]  # the melds in which an old one counts as kept

# These can be met only by a meld that holds tiles of the joker's old one.
AT_OLD_MELD = Duty.REPLACED | Duty.MELD_TOGETHER


class Use(NamedTuple):
    """A way to lay a shape."""

    duties: int
    own_jokers: int  # those that no rule binds
    from_rack: int  # cells
    watched: Claims
    way: Way

    def is_as_good_as(self, other: "Use") -> bool:
        return (
            self.duties == other.duties
            and self.own_jokers == other.own_jokers
            and not self.from_rack & ~other.from_rack
            and self.watched <= other.watched
        )


@dataclass(slots=True)
class Shape:
    meld: Meld
    cells: int
    jokers: int
    keeps: int  # the bit of an old meld, or 0
    is_early: bool  # it starts below that meld
    change: int  # how many of its tiles were not in their place in that meld
    uses: list[Use] | None = None  # worked out only for a shape that fits

    @classmethod
    def of(cls, meld: Meld, was: Meld | None = None, keeps: int = 0) -> "Shape":
        tiles = meld.tiles
        in_place = 0
        if was:
            in_place = sum(map(is_, tiles, was.tiles)) if meld.is_run else len(was.tiles)
        is_early = was is not None and meld.number < was.number
        return cls(
            meld, cells_in(meld, tiles), tiles.count(JOKER), keeps, is_early, len(tiles) - in_place
        )


class Catalogue:
    """Shapes are made and traced only when the search first asks for them."""

    def __init__(
        self,
        table: Table,
        rack: Row,
        melds: Melds,
        stocks: list[int],
        asked: Duty,
        every_joker: bool,
        read_as: Mapping[int, Meld] | None,
    ) -> None:
        """With `every_joker`, each joker is laid in a shape: none is left to find room later."""
        self.table, self.rack, self.every_joker = table, rack, every_joker
        self.melds, self.stocks = melds, stocks
        self.duties = JokerDuties(table if asked else (), rack, asked, melds, read_as)
        places = melds.places
        self.keeping: dict[int, list[Shape]] = {place: [] for place in places}
        self.due = dict.fromkeys(places, 0)  # old melds that no higher shape can keep
        self.needs: list[tuple[int, int, bool]] = []  # an old meld's bit, cells, and if a joker
        tiles = tiles_of(table) + rack
        self.jokers = tiles.count(JOKER)
        self._joker_shapes = JokerShapes(self.duties, melds, set(tiles), self.jokers)
        self.ways_traced = 0
        self._watched: set[Tile] = set()
        self._starting_at: dict[int, list[Shape]] = {}
        self._near: dict[TableJoker, list[Shape]] = {}

    def add_keepers(self, keepers: Keepers) -> None:
        for index, old in enumerate(self.table):
            melds = self.melds.readings(old)
            self.due[min(max(map(_first_numbered, melds)), NUMBERS[-1])] |= 1 << index
            shapes = [Shape.of(meld, melds[0], 1 << index) for meld in keepers(old)]
            needed = reduce(and_, (cells_in(meld, old) for meld in melds))
            self.needs.append((1 << index, needed, all(shape.jokers for shape in shapes)))
            for shape in shapes:
                self.keeping[shape.meld.number].append(shape)
        for number, shapes in self.keeping.items():
            shapes.sort(key=_plainness)
            if number in self._starting_at:
                self._starting_at[number] = sorted(
                    shapes + self._starting_at[number], key=_plainness
                )
        self._near.clear()

    def starting_at(self, number: int) -> list[Shape]:
        if number not in self._starting_at:
            melds = self._joker_shapes.starting_at(number, every_joker=self.every_joker)
            shapes = [*self.keeping[number], *map(Shape.of, melds)]
            self._starting_at[number] = sorted(shapes, key=_plainness)
        return self._starting_at[number]

    def near(self, joker: TableJoker) -> list[Shape]:
        """The shapes that may meet the duties at a joker's old meld, the least changed first."""
        if joker not in self._near:
            numbers = {tile.number for tile in (*joker.meanings, *self.table[joker.row])}
            may_end_run = 1 in numbers and HIGH_ONE in self.melds.places
            highest = NUMBERS[-1] if may_end_run else max(numbers)
            shapes = [
                shape
                for number in NUMBERS[:highest]
                for shape in self.starting_at(number)
                if self._joker_shapes.touches(shape.meld.tiles, joker)
            ]
            own = 1 << joker.row
            self._near[joker] = sorted(shapes, key=lambda s: (s.keeps != own, s.change, s.jokers))
        return self._near[joker]

    def uses(self, shape: Shape) -> list[Use]:
        if shape.uses is None:
            shape.uses = []
            for use in sorted(self._all_uses(shape), key=_demands):
                if not any(other.is_as_good_as(use) for other in shape.uses):
                    shape.uses.append(use)
        return shape.uses

    def watch(self, tiles: Iterable[Tile]) -> None:
        """From now on, tell the copies of these tiles apart."""
        self._watched.update(tiles)
        for shapes in (*self.keeping.values(), *self._starting_at.values()):
            for shape in shapes:
                shape.uses = None

    def _all_uses(self, shape: Shape) -> list[Use]:
        duties, meld = self.duties, shape.meld
        if not duties.jokers:
            return [Use(0, shape.jokers, 0, frozenset(), Way(0, shape.jokers, frozenset()))]
        ways = list(ways_to_trace(meld.tiles, meld.joker_meanings, duties, self._watched))
        self.ways_traced += len(ways)
        return [
            Use(
                way.duties,
                way.rack_jokers,
                cells_in(meld, [tile for tile, origin in way.claims if origin == RACK]),
                frozenset(c for c in way.claims if c[0] in self._watched and c[1] != RACK),
                way,
            )
            for way in ways
            if duties.can_stand(way) and (way.duties or shape.keeps or self.every_joker)
        ]


def _first_numbered(meld: Meld) -> int:
    """The place of its first tile that is no joker."""
    return meld.number + meld.is_run * [tile is JOKER for tile in meld.tiles].index(False)


def _plainness(shape: Shape) -> tuple[bool, bool, int, int]:
    return shape.is_early, not shape.keeps, shape.change, shape.jokers


def _demands(use: Use) -> tuple[int, int, int]:
    return -use.duties.bit_count(), use.from_rack.bit_count(), len(use.watched)
