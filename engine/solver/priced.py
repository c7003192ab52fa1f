"""The best table where jokers give melds shapes that the sweep does not know.

The prices rule out most melds, and a search of whole melds tries the rest, for one loss after
another from the least that the prices allow.
"""

from collections.abc import Collection
from contextlib import suppress

from engine.possible_melds import possible_melds
from engine.rules import Rules
from engine.solver.cover import Cover, broken
from engine.solver.fitting import OutOfWork
from engine.solver.options import CELL, Index, Options
from engine.solver.prices import prices_of
from engine.solver.sweep import Sweep, Weights
from engine.tiles import MIRROR, Row, Table, Tile, jokers_in, tiles_of

# In states of the cover.
FIRST_WORK = 500  # from each end of the numbers in turn, and then twice as much each time
MOST_WORK = 130_000  # after which the best move so far is given, as not proven
WORK_WITHOUT_PROOF = 4_000  # for each loss, from then on
WORK_FOR_FEW_BREAKS = 3_000
WORK_TO_KEEP_A_MELD = 300
WORK_FOR_ONE_TILE = 600
WORK_OF_A_MELD = 4  # made and priced, in states of the sweep

FEW_JOKERS = 2  # in one meld; melds with more are many, and seldom needed to play a whole rack
MANY_JOKERS = 5  # in a position
TABLE_TILE_COST = 50  # times the greatest weight
SPARE_JOKER_WORTH = 0.1  # gives melds a price even where every tile can be played
ROUNDING = 1e-4


class PricedSearch:
    """One position's search. `proven` turns False if it had to stop short of a proof."""

    def __init__(self, table: Table, rack: Row, rules: Rules, sweep: Sweep) -> None:
        self.table, self.rack, self.rules, self.weights = table, rack, rules, sweep.weights
        self.proven = True
        self.sweep = sweep

    def best(self, *, tidy: bool) -> Table:
        """The table that leaves the least weight on the rack; if `tidy`, with old melds kept."""
        if not self.rack:
            return self.table
        if len(jokers_in(tiles_of(self.table) + self.rack)) >= MANY_JOKERS:
            with suppress(OutOfWork):
                priced = _Priced(self, FEW_JOKERS)
                if table := priced.table_within(0, WORK_WITHOUT_PROOF):
                    return priced.tidied(table) if tidy else table
        priced = _Priced(self, None)
        for loss in self._losses()[:-1]:
            try:
                work = max(MOST_WORK - priced.cover.work, WORK_WITHOUT_PROOF)
                if table := priced.table_within(loss, work):
                    return priced.tidied(table) if tidy else table
            except OutOfWork:
                self.proven = False
        return self.table

    def _losses(self) -> list[int]:
        """The weights that some tiles of the rack come to, rising."""
        losses = {0}
        for tile in self.rack:
            losses |= {loss + self.weights[tile.face] for loss in losses}
        return sorted(losses)


def easy_places(table: Table, tiles: Row, rules: Rules, weights: Weights) -> dict[Tile, Table]:
    """For those tiles that a short search can play alone, the table afterwards."""
    down = tiles_of(table)
    rows = possible_melds(down + tiles, rules.melds, FEW_JOKERS)
    options = Options(rows, rules.melds, jokers_in(down + tiles))
    index, found = options.index((0.0, heap) for heap in options.orders), {}
    for tile in tiles:
        cover = Cover(table, (tile,), rules, weights, options)
        if after := cover.with_fewest_breaks(index, 0, WORK_FOR_ONE_TILE):
            found[tile] = after
    return found


class _Priced:
    """The melds of a position with their prices."""

    def __init__(self, search: PricedSearch, most_jokers: int | None) -> None:
        table, rack, rules, weights = search.table, search.rack, search.rules, search.weights
        tiles = tiles_of(table) + rack
        rows = (*possible_melds(tiles, rules.melds, most_jokers), *table)
        jokers = jokers_in(tiles)
        self._table, self._options = table, Options(rows, rules.melds, jokers)
        melds = {heap: rows[0] for heap, rows in self._options.orders.items()}

        def cost(tile: Tile) -> float:
            if tile.is_joker and tile is not MIRROR:  # there is nearly always room for it
                return -SPARE_JOKER_WORTH
            return weights[tile.face] if tile in rack else TABLE_TILE_COST * max(weights)

        prices = prices_of(tiles, {tile: cost(tile) for tile in tiles}, melds.values())
        price = prices.__getitem__
        search.sweep.work += WORK_OF_A_MELD * len(melds)
        self.cover = Cover(table, rack, rules, weights, self._options, prices)
        self._floor = sum(map(price, tiles)) - ROUNDING
        self._priced = [(-sum(map(price, row)), heap) for heap, row in melds.items()]
        numbered = sorted({*tiles} - {*jokers}, key=lambda tile: (tile.number, tile.face))
        self._orders = [[CELL[t] for t in (*way, *jokers)] for way in (numbered, numbered[::-1])]

    def table_within(self, loss: int, most_work: int) -> Table | None:
        """A search's effort depends much on the end that it starts from, so both are tried."""
        self._loss, self._slack = loss, loss - self._floor
        if self._slack < 0:
            return None
        self._affordable = [option for option in self._priced if option[0] <= self._slack]
        self._indices: dict[int, Index] = {}
        work, last_work = FIRST_WORK, self.cover.work + most_work
        while self.cover.work < last_work:
            for end in range(len(self._orders)):
                with suppress(OutOfWork):
                    return self._from_end(end, (), work)
            work *= 2
        raise OutOfWork

    def tidied(self, table: Table) -> Table:
        """A table as good as the one just found that breaks as few melds as some effort finds."""
        index = self._options.index(self._affordable)
        if found := self.cover.with_fewest_breaks(
            index, self._loss, WORK_FOR_FEW_BREAKS, self._slack
        ):
            return found
        lost = broken(self._table, table)
        kept: list[int] = []
        for at in range(len(self._table)):
            for end in range(len(self._orders)) if at in lost else ():
                with suppress(OutOfWork):
                    table = self._from_end(end, [*kept, at], WORK_TO_KEEP_A_MELD) or table
                    lost = broken(self._table, table)
                    break
            if at not in lost:
                kept.append(at)
        return table

    def _from_end(self, end: int, whole: Collection[int], work: int) -> Table | None:
        order = self._orders[end]
        if end not in self._indices:
            self._indices[end] = self._options.index(self._affordable, order)
        return self.cover.find(
            self._indices[end], self._loss, work, slack=self._slack, whole=whole, order=order
        )
