"""The sweep with whole melds fitted in: those that joker rules call for, and old melds kept.

Duties at a joker's old meld leave few choices, so their melds are laid first. After that, the
search may at each number lay whole melds that start there, and then places the rest of that
number as the sweep would. The sweep, for which jokers are free, says at every step whether the
budget can still be met, so few dead ends are entered.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.jokers import Claims, Duty, Way
from engine.melds import HIGH_ONE
from engine.solver.catalogue import AT_OLD_MELD, Catalogue, Shape, Use
from engine.solver.layout import lay_out
from engine.solver.stock import COLUMN_BITS, EMPTY, number_of, present, take
from engine.solver.sweep import START, Column, Runs, Sweep
from engine.tiles import NUMBERS, Row, Table, tiles_of, without

# What other effort comes to, in states of the sweep.
WORK_OF_A_WAY = 4
SHAPES_PER_WORK = 16
MOVES_PER_WORK = 3


class OutOfWork(Exception):  # noqa: N818
    """The search has used the effort that it was given."""


class _State(NamedTuple):
    stock: int
    runs: Runs
    jokers: int  # that no rule binds
    duties: int  # still to be met
    waiting: int  # old melds that may yet be kept
    claimed: Claims
    first_shape: int = 0  # shapes that start at one number are laid in one order only


@dataclass(slots=True)
class Fit:
    """A table that was found. It may lack jokers that were not needed."""

    loss: int = 0
    broken: int = 0
    columns: list[Column] = field(default_factory=list)  # from the last down
    melds: list[Row] = field(default_factory=list)
    ways: list[Way] = field(default_factory=list)

    @property
    def table(self) -> Table:
        return (*self.melds, *lay_out(self.columns[::-1]))


class Fitting:
    """A search of one position."""

    def __init__(self, sweep: Sweep, catalogue: Catalogue) -> None:
        self._sweep, self._catalogue, self._every_joker = sweep, catalogue, catalogue.every_joker
        duties = catalogue.duties
        self._placed = duties.placed
        self._go_anywhere = Duty.IN_NEW_MELD not in duties.asked
        self._at_old_meld = {joker: joker.bit(AT_OLD_MELD) for joker in duties.jokers}
        own_jokers, waiting = catalogue.jokers - len(duties.jokers), sum(catalogue.due.values())
        self._starts = [
            _State(stock, START, own_jokers, duties.required, waiting, frozenset())
            for stock in catalogue.stocks
        ]
        self._failed: dict[_State, list[tuple[int, int]]] = {}
        self._last_work = 0

    def find(self, loss: int, broken: int, last_work: int) -> Fit | None:
        """A table within both budgets. Gives up when the sweep's work reaches `last_work`."""
        self._last_work = last_work
        for start in self._starts:
            if self._sweep.loss(start.stock, START, self._catalogue.jokers, loss) > loss:
                continue
            while fit := self._search(start, loss, broken):
                played = without(tiles_of(fit.table), tiles_of(self._catalogue.table))
                contested = self._catalogue.duties.contested(fit.ways, played)
                if not contested:
                    return fit
                self._catalogue.watch(contested)
        return None

    def _search(self, state: _State, loss: int, broken: int) -> Fit | None:
        if state.stock <= EMPTY:
            return None if state.duties or (self._every_joker and state.jokers) else Fit()
        for failed_loss, failed_broken in self._failed.get(state, ()):
            if loss <= failed_loss and broken <= failed_broken:
                return None
        self._spend(1)
        is_hopeless = state.waiting.bit_count() > broken and self._doomed(state) > broken
        fit = None if is_hopeless else self._branch(state, loss, broken)
        if not fit:
            self._failed.setdefault(state, []).append((loss, broken))
        return fit

    def _doomed(self, state: _State) -> int:
        """How many of the waiting melds can't be kept, for want of a tile or a joker."""
        absent = ~present(state.stock) << (number_of(state.stock) - 1) * COLUMN_BITS
        doomed = need_jokers = 0
        for bit, cells, has_joker in self._catalogue.needs:
            if bit & state.waiting:
                if cells & absent:
                    doomed += 1
                else:
                    need_jokers += has_joker
        jokers = state.jokers + (state.duties & self._placed).bit_count()
        return doomed + max(need_jokers - jokers, 0)

    def _branch(self, state: _State, loss: int, broken: int) -> Fit | None:
        catalogue = self._catalogue
        if state.duties:
            for joker, duties in self._at_old_meld.items():
                if unmet := state.duties & duties:
                    shapes = ((0, shape) for shape in catalogue.near(joker))
                    return self._lay(state, shapes, loss, broken, must_meet=unmet & -unmet)
            if self._go_anywhere:  # the jokers still to be placed are as good as the rack's
                jokers = state.jokers + state.duties.bit_count()
                return self._search(state._replace(jokers=jokers, duties=0), loss, broken)
        number = number_of(state.stock)
        needs_jokers_laid = state.duties or (self._every_joker and state.jokers)
        here = catalogue.starting_at(number) if needs_jokers_laid else catalogue.keeping[number]
        self._spend(len(here) // SHAPES_PER_WORK)
        open_to = [(i, s) for i, s in enumerate(here) if not s.keeps & ~state.waiting]
        open_to = [entry for entry in open_to if entry[0] >= state.first_shape]
        # A meld is lengthened downwards only if it can't be left as it is.
        return (
            self._lay(state, [entry for entry in open_to if not entry[1].is_early], loss, broken)
            or self._move_on(state, loss, broken)
            or self._lay(state, [entry for entry in open_to if entry[1].is_early], loss, broken)
        )

    def _move_on(self, state: _State, budget: int, broken: int) -> Fit | None:
        stock, runs, jokers, duties, waiting, claimed, _ = state
        number = number_of(stock)
        lost = waiting & self._catalogue.due[number]
        if lost.bit_count() > broken:
            return None
        rest = stock >> COLUMN_BITS
        held_back = jokers * self._every_joker
        unplaced = held_back + (duties & self._placed).bit_count()
        if claimed:  # a 1 may come round again
            passed = NUMBERS[HIGH_ONE in self._catalogue.melds.places : number]
            claimed = frozenset(claim for claim in claimed if claim[0].number not in passed)
        moves = self._sweep.moves(stock, runs, jokers - held_back)
        for count, (loss, after, left, column) in enumerate(moves):
            self._sweep.work += not count % MOVES_PER_WORK
            spare = budget - loss
            if spare >= 0 and self._sweep.loss(rest, after, left + unplaced, spare) <= spare:
                onward = _State(rest, after, left + held_back, duties, waiting - lost, claimed)
                if fit := self._search(onward, spare, broken - lost.bit_count()):
                    fit.loss += loss
                    fit.broken += lost.bit_count()
                    fit.columns.append(column)
                    return fit
        return None

    def _lay(
        self,
        state: _State,
        shapes: Iterable[tuple[int, Shape]],
        budget: int,
        broken: int,
        must_meet: int = 0,
    ) -> Fit | None:
        """Try each shape in turn. With each comes the first shape that may follow it."""
        if not shapes:
            return None
        stock, runs, jokers, duties, waiting, claimed, _ = state
        sweep = self._sweep
        passed = (number_of(stock) - 1) * COLUMN_BITS
        absent = ~present(stock) << passed
        paid = sweep.owed(stock, runs)
        unplaced = (duties & self._placed).bit_count()
        for following, shape in shapes:
            if shape.cells & absent or shape.jokers > jokers + unplaced or shape.uses == []:
                continue
            if must_meet and not any(use.duties & must_meet for use in self._uses(shape)):
                continue
            self._spend(1)
            rest = take(stock, shape.cells >> passed) or 0
            owed = sweep.owed(rest, runs)
            left = jokers + paid - owed
            free = left + unplaced - shape.jokers
            if min(left, free) < 0 or (self._every_joker and owed):
                continue
            if sweep.loss(rest, runs, free, budget) > budget:
                continue
            for use in self._uses(shape):
                if use.own_jokers > left or use.duties & self._placed & ~duties:
                    continue
                helps = shape.keeps or use.duties & duties or self._every_joker * shape.jokers
                taken = take(stock, shape.cells >> passed, use.from_rack >> passed)
                if not helps or must_meet & ~use.duties or taken is None or use.watched & claimed:
                    continue
                onward = _State(
                    taken,
                    runs,
                    left - use.own_jokers,
                    duties & ~use.duties,
                    waiting & ~shape.keeps,
                    claimed | use.watched,
                    following,
                )
                if fit := self._search(onward, budget, broken):
                    fit.melds.append(shape.meld.tiles)
                    fit.ways.append(use.way)
                    return fit
        return None

    def _uses(self, shape: Shape) -> list[Use]:
        traced = self._catalogue.ways_traced
        uses = self._catalogue.uses(shape)
        self._spend(WORK_OF_A_WAY * (self._catalogue.ways_traced - traced))
        return uses

    def _spend(self, work: int) -> None:
        self._sweep.work += work
        if self._sweep.work > self._last_work:
            raise OutOfWork
