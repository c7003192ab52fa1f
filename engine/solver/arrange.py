"""The best table for a player who is free to play on it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from engine.jokers import Duty, duties_of
from engine.referee.joker_faults import joker_faults
from engine.rules import Rules
from engine.solver.fitting import Fit, Fitting, Keepers, OutOfWork
from engine.solver.layout import lay_out, with_jokers
from engine.solver.shapes import continuing, keeping
from engine.solver.stock import full_stock
from engine.solver.sweep import IMPOSSIBLE, Sweep
from engine.tiles import JOKER, Row, Table, tiles_of, without

Weights = Sequence[int]  # what playing each of FACES is worth; none is negative

# In states expanded, which take a few microseconds each.
WORK_FOR_JOKERS = 10**9
WORK_FOR_TIDYING = 6_000


class Arrangement:
    """One position's search. `proven` turns False if it had to stop short of a proof."""

    def __init__(self, table: Table, rack: Row, rules: Rules, weights: Weights) -> None:
        self.table, self.rack, self.rules, self.weights = table, rack, rules, weights
        self.proven = True
        self._tiles = tiles_of(table)
        self._sweep = Sweep(weights)
        self._asked = duties_of(rules) if JOKER in self._tiles else Duty(0)

    def best(self, *, tidy: bool) -> Table:
        """The table that leaves the least weight on the rack; if `tidy`, with old melds kept."""
        jokers = (self._tiles + self.rack).count(JOKER)
        floor, columns = self._sweep.best(full_stock(self._tiles, self.rack), jokers)
        if floor == self._loss(self.table) and not self._joker_weight(self.rack):
            return self.table
        # What is best with free jokers and a free table is often legal as it stands.
        table = None if self.rules.has_discards else with_jokers(lay_out(columns), jokers)
        is_lenient = self._asked in (Duty(0), Duty.IN_NEW_MELD)
        if table is not None and (is_lenient or not tidy):
            if tidy:
                table = self._tidied(table, self.rack, Duty(0), every_joker=False)
            if self._obeys_joker_rules(table):
                return table
        table = self._fitted(self.rack, floor, tidy=tidy, every_joker=False)
        return self._without_room(floor, tidy=tidy) if table is None else table

    def _without_room(self, floor: int, *, tidy: bool) -> Table:
        """The rare case in which every meld is full, so that a joker can't simply be added."""
        racks = [without(self.rack, [JOKER] * kept) for kept in range(self.rack.count(JOKER) + 1)]
        tables = [self._fitted(rack, floor, tidy=tidy, every_joker=True) for rack in racks]
        return min(
            [self.table, *(table for table in tables if table is not None)],
            key=lambda table: self._loss(table) + self._joker_weight(self._left(table)),
        )

    def _fitted(self, rack: Row, floor: int, *, tidy: bool, every_joker: bool) -> Table | None:
        keepers = self._keepers(rack) if self.rules.has_discards else None
        fitting = self._fitting(rack, self._asked, keepers, every_joker=every_joker)
        last_work = self._sweep.work + WORK_FOR_JOKERS
        fit = None
        try:
            fit = fitting.find(floor, 0, last_work) or fitting.find(IMPOSSIBLE - 1, 0, last_work)
            while (
                fit and fit.loss > floor + 1 and (less := fitting.find(fit.loss - 1, 0, last_work))
            ):
                fit = less
        except OutOfWork:
            self.proven = False
        table = self._finished(fit, rack)
        if table is not None and tidy and not self.rules.has_discards:
            return self._tidied(table, rack, self._asked, every_joker=every_joker)
        return table

    def _tidied(self, table: Table, rack: Row, asked: Duty, *, every_joker: bool) -> Table:
        """A table as good as this one that breaks as few old melds as a fixed effort finds."""
        fitting = self._fitting(rack, asked, self._keepers(rack), every_joker=every_joker)
        loss, broken = self._loss(table), len(self.table)
        last_work = self._sweep.work + WORK_FOR_TIDYING
        with suppress(OutOfWork):
            while broken >= 0 and (fit := fitting.find(loss, broken, last_work)):
                table, broken = self._finished(fit, rack) or table, fit.broken - 1
        return table

    def _fitting(
        self, rack: Row, asked: Duty, keepers: Keepers | None, *, every_joker: bool
    ) -> Fitting:
        return Fitting(self._sweep, self.table, rack, asked, keepers, every_joker=every_joker)

    def _keepers(self, rack: Row) -> Keepers:
        tiles = self._tiles + rack
        if self.rules.has_discards:
            swap = self.rules.joker_swap
            return partial(continuing, faces=set(rack), jokers=tiles.count(JOKER), swap=swap)
        return partial(keeping, faces=set(tiles), jokers=tiles.count(JOKER))

    def _finished(self, fit: Fit | None, rack: Row) -> Table | None:
        return with_jokers(fit.table, (self._tiles + rack).count(JOKER)) if fit else None

    def _obeys_joker_rules(self, table: Table) -> bool:
        if not self._asked:
            return True
        played = without(tiles_of(table), self._tiles)
        return not any(joker_faults(self.table, table, played, self._asked))

    def _left(self, table: Table) -> Row:
        return without(self._tiles + self.rack, tiles_of(table))

    def _loss(self, table: Table) -> int:
        """The weight of the numbered tiles that this table leaves on the rack."""
        return self._weight(self._tiles + self.rack) - self._weight(tiles_of(table))

    def _weight(self, tiles: Row) -> int:
        return sum([self.weights[tile.face] for tile in tiles if tile is not JOKER])

    def _joker_weight(self, tiles: Row) -> int:
        return self.weights[JOKER.face] * tiles.count(JOKER)
