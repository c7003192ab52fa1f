"""The sweep with whole melds fitted in: those that joker rules call for, and old melds kept.

At each number the search may first lay whole melds that start there, and then places the rest of
that number as the sweep would. The sweep, for which jokers are free, says at every step whether
the budget can still be met, so few dead ends are entered.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import is_
from typing import NamedTuple

from engine.jokers import RACK, Claim, Duty
from engine.melds import Meld, readings
from engine.solver.layout import lay_out
from engine.solver.prospects import Prospects
from engine.solver.shapes import for_jokers
from engine.solver.stock import COLUMN_BITS, EMPTY, cells, full_stock, number_of, present, take
from engine.solver.sweep import START, Column, Runs, Sweep
from engine.tiles import JOKER, NUMBERS, Row, Table, Tile, tiles_of

Keepers = Callable[[Row], Iterable[Meld]]  # the melds in which an old one counts as kept

# What other effort comes to, in states of the sweep.
WORK_OF_TRACING = 10
SHAPES_PER_WORK = 8


class OutOfWork(Exception):  # noqa: N818
    """The search has used the effort that it was given."""


class _Use(NamedTuple):
    """A way to lay a shape."""

    duties: int
    own_jokers: int  # those that no rule binds
    from_rack: int  # cells
    watched: frozenset[Claim]
    claims: frozenset[Claim]


@dataclass(slots=True)
class _Shape:
    meld: Meld
    keeps: int = 0  # the bit of an old meld
    change: int = 0  # tiles that were not in their place in that meld
    is_early: bool = False  # it starts below that meld
    cells: int = field(init=False)
    jokers: int = field(init=False)
    uses: list[_Use] | None = None  # worked out only for a shape that fits

    def __post_init__(self) -> None:
        self.cells = cells(self.meld.tiles, self.meld.number)
        self.jokers = self.meld.tiles.count(JOKER)


class _State(NamedTuple):
    stock: int
    runs: Runs
    jokers: int  # that no rule binds
    duties: int  # still to be met
    waiting: int  # old melds that may yet be kept
    claimed: frozenset[Claim]
    first_shape: int


@dataclass(slots=True)
class Fit:
    """A table that was found. It may lack jokers that were not needed."""

    loss: int = 0
    broken: int = 0
    columns: list[Column] = field(default_factory=list)  # from 13 down
    melds: list[Row] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)

    @property
    def table(self) -> Table:
        return (*self.melds, *lay_out(self.columns[::-1]))


class Fitting:
    """A search of one position.

    With `every_joker`, each joker is laid in a whole meld, and none is left to find room later.
    """

    def __init__(
        self,
        sweep: Sweep,
        table: Table,
        rack: Row,
        asked: Duty,
        keepers: Keepers | None = None,
        *,
        every_joker: bool = False,
    ) -> None:
        self._sweep, self._every_joker = sweep, every_joker
        self._prospects = Prospects(table, rack, asked)
        self._duties, self._duties_due = self._prospects.duties, self._prospects.due()
        tiles = tiles_of(table) + rack
        self._faces, self._jokers = set(tiles), tiles.count(JOKER)
        self._keeping: dict[int, list[_Shape]] = {number: [] for number in NUMBERS}
        self._due = dict.fromkeys(NUMBERS, 0)  # old melds that can't be kept past a number
        for index, old in enumerate(table if keepers else ()):
            self._due[min(tile.number for tile in old if tile is not JOKER)] |= 1 << index
            was = readings(old)[0]
            for meld in keepers(old) if keepers else ():
                change = len(meld.tiles) - (
                    sum(map(is_, meld.tiles, was.tiles)) if meld.is_run else len(old)
                )
                shape = _Shape(meld, 1 << index, change, meld.number < was.number)
                self._keeping[meld.number].append(shape)
        for shapes in self._keeping.values():
            shapes.sort(key=lambda shape: (shape.is_early, shape.change))
        stock, waiting = full_stock(tiles_of(table), rack), sum(self._due.values())
        self._starts = [
            _State(stock, START, self._jokers - bound, duties, waiting, frozenset(), 0)
            for duties, bound in self._prospects.outsets()
        ]
        self._watched: set[Tile] = set()
        self._shapes: dict[int, list[_Shape]] = {}
        self._failed: dict[_State, list[tuple[int, int]]] = {}
        self._last_work = 0

    def find(self, loss: int, broken: int, last_work: int) -> Fit | None:
        """A table within both budgets. Gives up when the sweep's work reaches `last_work`."""
        self._last_work = last_work
        while fit := next(
            filter(None, (self._search(s, loss, broken) for s in self._starts)), None
        ):
            # Two melds seldom claim the same copy, so a tile is watched only once they have.
            claims = Counter(claim for claim in fit.claims if claim[1] != RACK)
            contested = {tile for (tile, _), count in claims.items() if count > 1}
            if not contested:
                return fit
            self._watched |= contested
            for shapes in self._shapes.values():
                for shape in shapes:
                    shape.uses = None
        return None

    def _search(self, state: _State, loss: int, broken: int) -> Fit | None:
        if state.stock == EMPTY:
            return None if state.duties or (self._every_joker and state.jokers) else Fit()
        for failed_loss, failed_broken in self._failed.get(state, ()):
            if loss <= failed_loss and broken <= failed_broken:
                return None
        self._sweep.work += 1
        if self._sweep.work > self._last_work:
            raise OutOfWork
        # A meld is lengthened downwards only if it can't be left as it is.
        fit = (
            self._lay_shape(state, loss, broken, early=False)
            or self._move_on(state, loss, broken)
            or self._lay_shape(state, loss, broken, early=True)
        )
        if not fit:
            self._failed.setdefault(state, []).append((loss, broken))
        return fit

    def _move_on(self, state: _State, budget: int, broken: int) -> Fit | None:
        stock, runs, jokers, duties, waiting, claimed, _ = state
        number = number_of(stock)
        lost = waiting & self._due[number]
        if lost.bit_count() > broken or duties & self._duties_due[number]:
            return None
        rest = stock >> COLUMN_BITS
        held_back = jokers * self._every_joker
        unplaced = held_back + (duties & self._duties.placed).bit_count()
        if claimed:
            claimed = frozenset(claim for claim in claimed if claim[0].number > number)
        for loss, after, left, column in self._sweep.moves(stock, runs, jokers - held_back):
            spare = budget - loss
            if spare >= 0 and self._sweep.loss(rest, after, left + unplaced, spare) <= spare:
                onward = _State(rest, after, left + held_back, duties, waiting - lost, claimed, 0)
                if fit := self._search(onward, spare, broken - lost.bit_count()):
                    fit.loss += loss
                    fit.broken += lost.bit_count()
                    fit.columns.append(column)
                    return fit
        return None

    def _lay_shape(self, state: _State, budget: int, broken: int, *, early: bool) -> Fit | None:
        stock, runs, jokers, duties, waiting, claimed, first = state
        sweep = self._sweep
        number = number_of(stock)
        needs_shapes = bool(duties or (self._every_joker and jokers))
        shapes = self._shapes_at(number) if needs_shapes else self._keeping[number]
        if first >= len(shapes):
            return None
        sweep.work += len(shapes) // SHAPES_PER_WORK
        absent = ~present(stock)
        paid = sweep.owed(stock, runs)
        unplaced = (duties & self._duties.placed).bit_count()
        for index in range(first, len(shapes)):
            shape = shapes[index]
            if shape.cells & absent or shape.keeps & ~waiting or shape.jokers > jokers + unplaced:
                continue
            if shape.is_early != early or shape.uses == []:
                continue
            rest = take(stock, shape.cells) or 0
            owed = sweep.owed(rest, runs)
            left = jokers + paid - owed
            free = left + unplaced - shape.jokers
            if min(left, free) < 0 or (self._every_joker and owed):
                continue
            if sweep.loss(rest, runs, free, budget) > budget:
                continue
            for use in self._uses(shape):
                if use.own_jokers > left or use.duties & self._duties.placed & ~duties:
                    continue
                helps = shape.keeps or use.duties & duties or self._every_joker * shape.jokers
                taken = take(stock, shape.cells, use.from_rack)
                if not helps or taken is None or use.watched & claimed:
                    continue
                onward = _State(
                    taken,
                    runs,
                    left - use.own_jokers,
                    duties & ~use.duties,
                    waiting - shape.keeps,
                    claimed | use.watched,
                    index,
                )
                if fit := self._search(onward, budget, broken):
                    fit.melds.append(shape.meld.tiles)
                    fit.claims += use.claims
                    return fit
        return None

    def _shapes_at(self, number: int) -> list[_Shape]:
        if number not in self._shapes:
            melds = for_jokers(number, self._faces, self._jokers, self._duties)
            if not self._every_joker:
                melds = filter(self._prospects.may_help, melds)
            shapes = sorted(map(_Shape, melds), key=_plainness)
            self._shapes[number] = sorted(self._keeping[number] + shapes, key=lambda s: s.is_early)
        return self._shapes[number]

    def _uses(self, shape: _Shape) -> list[_Use]:
        if shape.uses is None:
            shape.uses = []
            for use in sorted(self._all_uses(shape), key=_demands):
                if not any(_is_as_good(other, use) for other in shape.uses):
                    shape.uses.append(use)
        return shape.uses

    def _all_uses(self, shape: _Shape) -> Iterable[_Use]:
        duties, meld = self._duties, shape.meld
        if not duties.jokers:
            return [_Use(0, shape.jokers, 0, frozenset(), frozenset())]
        self._sweep.work += WORK_OF_TRACING
        return [
            _Use(
                way.duties,
                way.rack_jokers,
                cells((tile for tile, origin in way.claims if origin == RACK), meld.number),
                frozenset(c for c in way.claims if c[0] in self._watched and c[1] != RACK),
                way.claims,
            )
            for way in duties.ways(meld.tiles, meld.joker_meanings, self._watched)
            if duties.can_stand(way) and (way.duties or shape.keeps or self._every_joker)
        ]


def _plainness(shape: _Shape) -> tuple[int, int]:
    return shape.jokers, len(shape.meld.tiles)


def _demands(use: _Use) -> tuple[int, int, int]:
    return -use.duties.bit_count(), use.from_rack.bit_count(), len(use.watched)


def _is_as_good(use: _Use, other: _Use) -> bool:
    return (
        use.duties == other.duties
        and use.own_jokers == other.own_jokers
        and not use.from_rack & ~other.from_rack
        and use.watched <= other.watched
    )
