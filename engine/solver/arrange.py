"""The best table for a player who is free to play on it."""

from contextlib import suppress
from functools import partial

from engine.jokers import Duty, duties_of, ways_to_read
from engine.referee.joker_faults import joker_faults
from engine.rules import Rules
from engine.solver.catalogue import Catalogue, Keepers
from engine.solver.fitting import Fitting, OutOfWork
from engine.solver.layout import lay_out, with_jokers
from engine.solver.shapes import continuing, keeping
from engine.solver.stock import stocks
from engine.solver.sweep import IMPOSSIBLE, Sweep
from engine.tiles import JOKER, Row, Table, tiles_of, without

# In states expanded, which take a few microseconds each.
MOST_WORK = 150_000  # after which the best move so far is given, as not proven
WORK_FOR_TIDYING = 8_000


class TableSearch:
    """One position's search. `proven` turns False if it had to stop short of a proof."""

    def __init__(self, table: Table, rack: Row, rules: Rules, sweep: Sweep) -> None:
        self.table, self.rack, self.rules, self.weights = table, rack, rules, sweep.weights
        self.proven = True
        self._tiles = tiles_of(table)
        self._sweep = sweep
        self._asked = duties_of(rules) if JOKER in self._tiles else Duty(0)

    def best(self, *, tidy: bool) -> Table:
        """The table that leaves the least weight on the rack; if `tidy`, with old melds kept."""
        jokers = (self._tiles + self.rack).count(JOKER)
        floor, columns = self._sweep.best(stocks(self.table, self.rack, self.rules), jokers)
        if floor == self._loss(self.table) and not self._joker_weight(self.rack):
            return self.table
        # What is best with free jokers and a free table is often legal as it stands.
        table = None if self.rules.has_discards else self._finished(lay_out(columns), self.rack)
        is_lenient = self._asked in (Duty(0), Duty.IN_NEW_MELD)
        if table is not None and (is_lenient or not tidy):
            if tidy:
                table = self._tidied(table, Catalogue(self.table, self.rack, self.rules, Duty(0)))
            if self._obeys_joker_rules(table):
                return table
        table = self._fitted(self.rack, floor, tidy=tidy, every_joker=False)
        if table is None and self.proven:
            table = self._without_room(floor, tidy=tidy)
        tables = [self.table if table is None else table]
        if not self.proven:
            tables.append(self._leaving_jokers_alone(tidy=tidy))
        return min(tables, key=self._weight_left)

    def _leaving_jokers_alone(self, *, tidy: bool) -> Table:
        """A table that is legal under any joker rule, and quick to find."""
        is_open = not self.rules.has_discards
        plain = tuple(row for row in self.table if is_open and JOKER not in row)
        if plain == self.table:
            return self.table
        rest = TableSearch(plain, self.rack, self.rules, Sweep(self.weights)).best(tidy=tidy)
        return (*(row for row in self.table if row not in plain), *rest)

    def _without_room(self, floor: int, *, tidy: bool) -> Table:
        """The rare case in which every meld is full, so that a joker can't simply be added."""
        racks = [without(self.rack, [JOKER] * kept) for kept in range(self.rack.count(JOKER) + 1)]
        tables = [self._fitted(rack, floor, tidy=tidy, every_joker=True) for rack in racks]
        return min(
            [self.table, *(table for table in tables if table is not None)],
            key=self._weight_left,
        )

    def _fitted(self, rack: Row, floor: int, *, tidy: bool, every_joker: bool) -> Table | None:
        """Two jokers seldom gain by reading their row in two ways, so that is allowed at first."""
        catalogue = partial(
            Catalogue, self.table, rack, self.rules, self._asked, every_joker=every_joker
        )
        table = self._fitted_from(catalogue(), floor, tidy=tidy)
        ways = ways_to_read(self.table, self.rules.high_one)
        if table is None or len(ways) == 1 or self._obeys_joker_rules(table):
            return table
        tables = (self._fitted_from(catalogue(read_as=way), floor, tidy=tidy) for way in ways)
        return min(filter(None, tables), key=self._weight_left, default=None)

    def _fitted_from(self, catalogue: Catalogue, floor: int, *, tidy: bool) -> Table | None:
        rack = catalogue.rack
        if self.rules.has_discards:
            catalogue.add_keepers(self._keepers(rack))
        fitting = Fitting(self._sweep, catalogue)
        fit = None
        try:
            fit = fitting.find(floor, 0, MOST_WORK) or fitting.find(IMPOSSIBLE - 1, 0, MOST_WORK)
            while (
                fit and fit.loss > floor + 1 and (less := fitting.find(fit.loss - 1, 0, MOST_WORK))
            ):
                fit = less
        except OutOfWork:
            self.proven = False
        table = self._finished(fit.table, rack) if fit else None
        if table is not None and tidy and not self.rules.has_discards:
            return self._tidied(table, catalogue)
        return table

    def _tidied(self, table: Table, catalogue: Catalogue) -> Table:
        """A table as good as this one that breaks as few old melds as a fixed effort finds."""
        catalogue.add_keepers(self._keepers(catalogue.rack))
        fitting = Fitting(self._sweep, catalogue)
        loss, broken = self._loss(table), len(self.table)
        last_work = self._sweep.work + WORK_FOR_TIDYING
        with suppress(OutOfWork):
            while broken >= 0 and (fit := fitting.find(loss, broken, last_work)):
                table, broken = self._finished(fit.table, catalogue.rack) or table, fit.broken - 1
        return table

    def _keepers(self, rack: Row) -> Keepers:
        tiles, rules = self._tiles + rack, self.rules
        shapes = partial(continuing, swap=rules.joker_swap) if rules.has_discards else keeping
        faces = set(rack if rules.has_discards else tiles)
        return partial(shapes, faces=faces, jokers=tiles.count(JOKER), high_one=rules.high_one)

    def _finished(self, table: Table, rack: Row) -> Table | None:
        return with_jokers(table, (self._tiles + rack).count(JOKER), self.rules.high_one)

    def _obeys_joker_rules(self, table: Table) -> bool:
        if not self._asked:
            return True
        played = without(tiles_of(table), self._tiles)
        return not joker_faults(self.table, table, played, self.rules)

    def _weight_left(self, table: Table) -> int:
        return (
            self._loss(table)
            + self._joker_weight(self._tiles + self.rack)
            - self._joker_weight(tiles_of(table))
        )

    def _loss(self, table: Table) -> int:
        """The weight of the numbered tiles that this table leaves on the rack."""
        return self._weight(self._tiles + self.rack) - self._weight(tiles_of(table))

    def _weight(self, tiles: Row) -> int:
        return sum([self.weights[tile.face] for tile in tiles if tile is not JOKER])

    def _joker_weight(self, tiles: Row) -> int:
        return self.weights[JOKER.face] * tiles.count(JOKER)
