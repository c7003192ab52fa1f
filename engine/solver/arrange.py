"""The best table for a player who is free to play on it."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from engine.jokers import Duty, duties_of, ways_to_read
from engine.melds import Meld
from engine.referee.joker_faults import joker_faults
from engine.rules import Rules
from engine.solver.catalogue import Catalogue
from engine.solver.cover import Cover
from engine.solver.fitting import Fitting, OutOfWork
from engine.solver.layout import lay_out, with_jokers
from engine.solver.options import of_whole_set
from engine.solver.shapes import keeping
from engine.solver.stock import stocks
from engine.solver.sweep import IMPOSSIBLE, Column, Sweep
from engine.tiles import JOKER, Row, Table, tiles_of, without

# In states expanded, which take a few microseconds each.
MOST_WORK = 150_000  # after which the best move so far is given, as not proven
WORK_FOR_TIDYING = 1_800
WORK_FOR_FEW_BREAKS = 500  # in states of the cover


class TableSearch:
    """One position's search. `proven` turns False if it had to stop short of a proof."""

    def __init__(self, table: Table, rack: Row, rules: Rules, sweep: Sweep) -> None:
        self.table, self.rack, self.rules, self.weights = table, rack, rules, sweep.weights
        self.proven = True
        self._tiles = tiles_of(table)
        self._sweep = sweep
        self._fewest_broken = 0  # old melds, as far as the cover has looked
        self._asked = duties_of(rules) if JOKER in self._tiles else Duty(0)
        self._is_lenient = self._asked in (Duty(0), Duty.IN_NEW_MELD)  # so few tables break them

    def best(self, *, tidy: bool) -> Table:
        """The table that leaves the least weight on the rack; if `tidy`, with old melds kept."""
        jokers = (self._tiles + self.rack).count(JOKER)
        floor, columns = self._sweep.best(self._stocks(self.rack), jokers)
        if floor == self._loss(self.table) and not self._joker_weight(self.rack):
            return self.table
        if tidy and self._is_lenient and (table := self._with_few_breaks(floor, jokers)):
            return table
        if table := self._unbound(floor, columns, tidy=tidy):
            return table
        table = self._fitted(self.rack, floor, tidy=tidy, every_joker=False)
        if table is None and self.proven:
            table = self._without_room(floor, tidy=tidy)
        tables = [self.table if table is None else table]
        if not self.proven:
            tables.append(self._leaving_jokers_alone(tidy=tidy))
        return min(tables, key=self._weight_left)

    def _stocks(self, rack: Row) -> list[int]:
        return stocks(self.table, rack, self.rules.melds)

    def _catalogue(
        self,
        rack: Row,
        asked: Duty,
        every_joker: bool = False,
        read_as: Mapping[int, Meld] | None = None,
    ) -> Catalogue:
        melds = self.rules.melds
        return Catalogue(self.table, rack, melds, self._stocks(rack), asked, every_joker, read_as)

    def _with_few_breaks(self, floor: int, jokers: int) -> Table | None:
        """Most moves break two melds or fewer, and are found soonest from the rack outwards."""
        options, index = of_whole_set(self.rules.melds, jokers)
        cover = Cover(self.table, self.rack, self.rules, self.weights, options)
        table = cover.with_fewest_breaks(index, floor, WORK_FOR_FEW_BREAKS)
        self._fewest_broken = cover.fewest_breaks
        return table

    def _unbound(self, floor: int, columns: list[Column], *, tidy: bool) -> Table | None:
        """What is best with free jokers is often legal as it stands."""
        table = self._finished(lay_out(columns), self.rack)
        if table is None or (tidy and not self._is_lenient):
            return None
        if tidy:
            table = self._tidied(table, self._catalogue(self.rack, Duty(0)), floor)
        return table if self._obeys_joker_rules(table) else None

    def _leaving_jokers_alone(self, *, tidy: bool) -> Table:
        """A table that is legal under any joker rule, and quick to find."""
        plain = tuple(row for row in self.table if JOKER not in row)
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
        catalogue = partial(self._catalogue, rack, self._asked, every_joker)
        table = self._fitted_from(catalogue(), floor, tidy=tidy)
        ways = ways_to_read(self.table, self.rules.melds)
        if table is None or len(ways) == 1 or self._obeys_joker_rules(table):
            return table
        tables = (self._fitted_from(catalogue(read_as=way), floor, tidy=tidy) for way in ways)
        return min(filter(None, tables), key=self._weight_left, default=None)

    def _fitted_from(self, catalogue: Catalogue, floor: int, *, tidy: bool) -> Table | None:
        rack = catalogue.rack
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
        if table is not None and tidy:
            return self._tidied(table, catalogue, floor)
        return table

    def _tidied(self, table: Table, catalogue: Catalogue, floor: int) -> Table:
        """A table as good as this one that breaks as few old melds as a fixed effort finds."""
        faces, melds = set(self._tiles + catalogue.rack), self.rules.melds
        catalogue.add_keepers(partial(keeping, faces=faces, jokers=catalogue.jokers, melds=melds))
        fitting = Fitting(self._sweep, catalogue)
        loss, broken = self._loss(table), len(self.table)
        fewest = self._fewest_broken if loss == floor else 0
        last_work = self._sweep.work + WORK_FOR_TIDYING
        with suppress(OutOfWork):
            while broken >= fewest and (fit := fitting.find(loss, broken, last_work)):
                table, broken = self._finished(fit.table, catalogue.rack) or table, fit.broken - 1
        return table

    def _finished(self, table: Table, rack: Row) -> Table | None:
        return with_jokers(table, (self._tiles + rack).count(JOKER), self.rules.melds)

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
