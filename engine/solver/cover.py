"""A search that lays whole melds, and breaks an old one only to get a tile from it.

It takes a loose tile, tries each meld that holds it, and goes on with the tiles that are loose
then. It knows nothing of runs, groups or kinds of joker but the melds that it is offered.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice, pairwise, permutations, product
from operator import or_

from engine.jokers import duties_of
from engine.referee.joker_faults import joker_faults
from engine.rules import Rules
from engine.solver.fitting import OutOfWork
from engine.solver.options import (
    COLOUR_BITS,
    COUNT,
    EVERY_TILE,
    GUARDS,
    JOKER_CELLS,
    NUMBER_BITS,
    TILE,
    Index,
    Options,
    heap_of,
    holds,
)
from engine.solver.sweep import Weights
from engine.tiles import MIRROR, Colour, Row, Table, Tile, jokers_in, tiles_of, without

WORK_OF_THE_REFEREE = 25  # in states, which take some ten microseconds each
GROWTH = 5  # of the work, with each meld more that may break
MOST_ORDERS = 16  # of a table's rows, that are put to the referee

_COUNTS = GUARDS - EVERY_TILE
_ONE_COLOUR = EVERY_TILE & (1 << COLOUR_BITS) - 1
_EACH_COLOUR = sum(1 << lane * COLOUR_BITS for lane in range(len(Colour)))

_Laid = tuple[int, int]  # a heap, and the bit of the old meld that it is added to, or 0
_Choice = tuple[float, int, int]  # the same, after its price


class _BarredMeld(Exception):  # noqa: N818
    """The table holds a meld that breaks a joker rule whatever the others are."""


class Cover:
    """One position's search. What it has learnt serves until the allowed loss is changed."""

    def __init__(
        self,
        table: Table,
        rack: Row,
        rules: Rules,
        weights: Weights,
        options: Options,
        prices: Mapping[Tile, float] | None = None,
    ) -> None:
        self.work = 0
        self.fewest_breaks = 0  # that have not been ruled out
        self._table, self._rack, self._rules = table, rack, rules
        self._weights, self._options, self._prices = weights, options, prices
        self._rows = {1 << at: row for at, row in enumerate(table)}
        self._heaps = {0: 0} | {bit: heap_of(row) for bit, row in self._rows.items()}
        self._reaches = [(bit, options.reach(row)) for bit, row in self._rows.items()]
        self._bound = 0  # the old melds whose jokers have duties
        if duties_of(rules):
            self._bound = sum(bit for bit in self._rows if self._heaps[bit] & JOKER_CELLS * COUNT)
        self._holders: dict[int, list[tuple[int, int]]] = {}
        self._reach_of: dict[int, int] = {}
        self._failed: dict[tuple[int, int, int, int], int] = {}
        self._barred: set[_Laid] = set()
        self._lawful: dict[Row, bool] = {}
        self._refusals = 0
        self._found: Table = ()

    def with_fewest_breaks(
        self, index: Index, loss: int, work: int, slack: float = 0.0
    ) -> Table | None:
        """As `find`, allowing more and more breaks. None also if that would take too much work."""
        start = self.work
        with suppress(OutOfWork):
            for breaks in range(len(self._table) + 1):
                self.fewest_breaks = breaks
                if (spent := self.work - start) * GROWTH > work:
                    break
                if table := self.find(index, loss, work - spent, slack=slack, breaks=breaks):
                    return table
        return None

    def find(
        self,
        index: Index,
        loss: int,
        work: int,
        *,
        slack: float = 0.0,
        breaks: int = 0,
        whole: Collection[int] | None = None,
        order: Sequence[int] = (),
    ) -> Table | None:
        """A legal table that leaves no more than `loss` on the rack.

        The old melds at the indices `whole`, or all, stay so but for `breaks` of them. The prices
        of the melds that are laid come to `slack` at most. Tiles are taken in the `order` of
        their cells, for which the index was made, or else the loneliest first.
        """
        self._index, self._order, self._last_work = index, order, self.work + work
        bits = list(self._rows) if whole is None else [1 << at for at in whole]
        own, locked = heap_of(self._rack), sum(self._heaps[bit] for bit in bits)
        loose = own + sum(self._heaps.values()) - locked
        while True:
            self._laid: list[_Laid] = []
            try:
                is_found = self._search(loose, own, sum(bits), locked, loss, slack, breaks)
            except _BarredMeld:
                continue
            return self._rejoined(self._found) if is_found else None

    def _search(
        self, loose: int, own: int, whole: int, locked: int, loss: int, slack: float, breaks: int
    ) -> bool:
        """So many of the `loose` tiles as are in `own` may stay on the rack."""
        if not loose:
            return self._is_lawful(whole)
        state = loose, own, whole, loss
        if self._failed.get(state, -1) >= breaks:
            return False
        self._spend(1)
        refusals = self._refusals
        cell = self._next(loose, own if loss else 0, whole)
        choices = self._choices(cell, loose + locked if breaks else loose, whole, slack)
        at_hand, breaking = loose | GUARDS, []
        for choice in choices:
            if at_hand - choice[1] & GUARDS != GUARDS:
                breaking.append(choice)
            elif self._lay(choice, loose, own, whole, locked, loss, slack, breaks):
                return True
        if own & cell * COUNT and (weight := self._weights[TILE[cell].face]) <= loss:
            left = slack - weight + self._prices[TILE[cell]] if self._prices else slack
            rest = loose - cell, own - cell, whole, locked, loss - weight, left, breaks
            if left >= 0 and self._search(*rest):
                return True
        for choice in breaking:
            if self._fetch(choice, loose, own, whole, locked, loss, slack, breaks):
                return True
        if refusals == self._refusals:  # the referee looks at all that was laid, not at the state
            self._failed[state] = breaks
        return False

    def _next(self, loose: int, own: int, whole: int) -> int:
        """The cell of the tile to place. One with few ways that must be placed fails soonest."""
        present = (loose + _COUNTS & GUARDS) >> 3
        for cell in self._order:
            if cell & present:
                return cell
        must = (~((own | GUARDS) - loose) & GUARDS) >> 3
        numbered = present & ~JOKER_CELLS
        runs = numbered & numbered >> NUMBER_BITS & numbered >> 2 * NUMBER_BITS
        colours = (numbered * _EACH_COLOUR) >> 3 * COLOUR_BITS
        groups = (colours + _ONE_COLOUR >> 2 & _ONE_COLOUR) * _EACH_COLOUR
        lone = numbered & ~(runs | runs << NUMBER_BITS | runs << 2 * NUMBER_BITS | groups)
        far = lone & ~self._reach(whole)
        cells = far & must or lone & must or numbered & must or far or lone or numbered or present
        return cells & -cells

    def _reach(self, whole: int) -> int:
        if whole not in self._reach_of:
            self._reach_of[whole] = reduce(or_, [r for bit, r in self._reaches if bit & whole], 0)
        return self._reach_of[whole]

    def _choices(self, cell: int, at_hand: int, whole: int, slack: float) -> list[_Choice]:
        """The ways to place the tile."""
        at_hand, count = at_hand | GUARDS, cell * COUNT
        choices = [
            (0.0, heap, bit)
            for bit, reach in self._reaches
            if cell & reach and bit & whole
            for heap in self._options.additions(self._rows[bit])
            if heap & count and at_hand - heap & GUARDS == GUARDS
        ]
        plain: list[_Choice] = []
        for jokers, options in self._index[cell].items():
            if at_hand - jokers & GUARDS == GUARDS:
                for price, heap in options:
                    if at_hand - heap & GUARDS == GUARDS and price <= slack:
                        (choices if jokers else plain).append((price, heap, 0))
        if not self._prices:  # a meld of its own places three tiles or more in one step
            return plain + choices
        added = [(self._price(heap, bit), heap, bit) for _, heap, bit in choices if bit]
        new = sorted(choice for choice in plain + choices if not choice[2])
        return [choice for choice in added if choice[0] <= slack] + new

    def _price(self, heap: int, bit: int) -> float:
        assert self._prices
        return -sum(map(self._prices.__getitem__, self._orders(heap, bit)[0]))

    def _fetch(
        self,
        choice: _Choice,
        loose: int,
        own: int,
        whole: int,
        locked: int,
        loss: int,
        slack: float,
        breaks: int,
    ) -> bool:
        """Break old melds until the tiles of the choice are loose, and lay it."""
        _, heap, bit = choice
        lacking = ~((loose | GUARDS) - heap) & GUARDS
        for other, freed in self._holding((lacking & -lacking) >> 3):
            if other & whole and other != bit:
                is_enough = (loose + freed | GUARDS) - heap & GUARDS == GUARDS
                if (is_enough or breaks > 1) and (self._lay if is_enough else self._fetch)(
                    choice,
                    loose + freed,
                    own,
                    whole - other,
                    locked - freed,
                    loss,
                    slack,
                    breaks - 1,
                ):
                    return True
        return False

    def _holding(self, cell: int) -> list[tuple[int, int]]:
        """The bit and the heap of each old meld that holds this tile."""
        if cell not in self._holders:
            count = cell * COUNT
            self._holders[cell] = [entry for entry in self._heaps.items() if entry[1] & count]
        return self._holders[cell]

    def _lay(
        self,
        choice: _Choice,
        loose: int,
        own: int,
        whole: int,
        locked: int,
        loss: int,
        slack: float,
        breaks: int,
    ) -> bool:
        price, heap, bit = choice
        if (heap, bit) in self._barred:
            return False
        self._laid.append((heap, bit))
        locked -= self._heaps[bit]
        is_found = self._search(loose - heap, own, whole - bit, locked, loss, slack - price, breaks)
        self._laid.pop()
        return is_found

    def _orders(self, heap: int, bit: int) -> list[Row]:
        return (self._options.additions(self._rows[bit]) if bit else self._options.orders)[heap]

    def _is_lawful(self, whole: int) -> bool:
        """Whether the melds can lie in an order that the joker rules allow."""
        kept = tuple(row for bit, row in self._rows.items() if bit & whole)
        orders = [self._as_they_lay(self._orders(*laid)) for laid in self._laid]
        self._found = kept + tuple(rows[0] for rows in orders)
        if not self._bound & ~whole or self._obeys(self._found):
            return True
        orders = [list(filter(self._can_stand, rows)) for rows in orders]
        if not all(orders):
            self._barred.update(
                laid for laid, rows in zip(self._laid, orders, strict=True) if not rows
            )
            raise _BarredMeld
        for rows in islice(product(*orders), MOST_ORDERS):
            if kept + rows != self._found and self._obeys(kept + rows):
                self._found = kept + rows
                return True
        self._refusals += 1
        return False

    def _as_they_lay(self, rows: list[Row]) -> list[Row]:
        """The ways to lay a heap, first those with the most neighbours of the old table."""
        if MIRROR in rows[0]:
            rows = rows + [_inside_out(row) for row in rows]
        if len(rows) == 1:
            return rows
        pairs = {pair for old in self._table for pair in pairwise(self._rules.melds.in_order(old))}
        return sorted(rows, key=lambda row: -sum(pair in pairs for pair in pairwise(row)))

    def _rejoined(self, table: Table) -> Table:
        """Only short melds were laid. Two are joined if they were one, or one is the rack's."""
        melds, played = self._rules.melds, without(tiles_of(table), tiles_of(self._table))
        for low, high in permutations([row for row in table if row not in self._table], 2):
            if not 0 < high[0].number - low[-1].number < 2 and low[-1].number * high[0].number:
                continue
            is_own = not (without(low, played) and without(high, played))
            if not (is_own or any(not without(low[-2:] + high[:2], old) for old in self._table)):
                continue
            if melds.is_out_of_order(row := low + high) or melds.value(row) < melds.value(
                low
            ) + melds.value(high):
                continue
            others = list(table)
            others.remove(low)
            others[others.index(high)] = row
            joined = tuple(others)
            keeps = len(broken(self._table, joined)) <= len(broken(self._table, table))
            is_bound = self._bound and jokers_in(row)
            if keeps and not (is_bound and joker_faults(self._table, joined, played, self._rules)):
                return self._rejoined(joined)
        return table

    def _can_stand(self, row: Row) -> bool:
        if row not in self._lawful:
            self._lawful[row] = not jokers_in(row) or self._obeys((row,), self._rack)
        return self._lawful[row]

    def _obeys(self, rows: Table, played: Row | None = None) -> bool:
        self._spend(WORK_OF_THE_REFEREE)
        if played is None:
            played = without(tiles_of(rows), tiles_of(self._table))
        return not joker_faults(self._table, rows, played, self._rules)

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > self._last_work:
            raise OutOfWork


def _inside_out(row: Row) -> Row:
    middle = row.index(MIRROR)
    return (*row[:middle][::-1], MIRROR, *row[:middle:-1])


def broken(before: Table, after: Table) -> list[int]:
    """The indices of the old melds that lie whole in no row of their own."""
    rows, lost = [heap_of(row) for row in after], []
    heaps = [heap_of(row) for row in before]
    for at in sorted(range(len(before)), key=lambda at: heaps[at] not in rows):
        if homes := [row for row in rows if holds(row, heaps[at])]:
            rows.remove(heaps[at] if heaps[at] in homes else homes[0])
        else:
            lost.append(at)
    return lost
