"""The best table when jokers are free to go anywhere: a pruned sweep from 1 to 13.

All that the numbers below pass on is the length of each open run and the jokers left, so what is
learnt about such a state holds however it was reached.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from engine.melds import SHORTEST_MELD
from engine.solver.lanes import MOST_COPIES, NO_RUNS, Choice, Lane, jokers_owed, lane
from engine.solver.stock import CELL_BITS, COLOURS, COLUMN_BITS, EMPTY, THREE_CELLS, number_of
from engine.tiles import JOKER, NUMBERS

Weights = Sequence[int]  # what playing each of FACES is worth; none is negative
Runs = tuple[int, int, int, int]  # for each colour, an index into OPEN_RUNS
Column = tuple[Choice, Choice, Choice, Choice]
Path = tuple[Column, "Path"] | None

START: Runs = (NO_RUNS,) * 4
IMPOSSIBLE = 1 << 40  # a loss

# The jokers that groups need, by how many copies of each colour they are given.
_GROUP_JOKERS = {
    given: max(SHORTEST_MELD * max(given) - sum(given), 0)
    for given in product(range(MOST_COPIES + 1), repeat=len(COLOURS))
}


class Sweep:
    """Finds the least loss: the weight of the numbered tiles that stay on the rack."""

    def __init__(self, weights: Weights) -> None:
        self.work = 0  # states expanded: a measure of effort that is the same on any machine
        self.weights = weights
        self._lanes: dict[int, list[Lane]] = {}
        self._at_least: dict[tuple[int, Runs, int], int] = {}
        self._found: dict[tuple[int, Runs, int], tuple[int, Path]] = {}

    def best(self, stocks: Sequence[int], jokers: int) -> tuple[int, list[Column]]:
        """The least loss of any stock, and the choices that lead to it.

        The table alone must be legal.
        """
        stock, loss = next(
            ((s, 0) for s in stocks if not self.loss(s, START, jokers, 0)), (stocks[0], IMPOSSIBLE)
        )
        for other in stocks:
            while loss and (less := self.loss(other, START, jokers, loss - 1)) < loss:
                stock, loss = other, less
        columns = []
        path = self._found[stock, START, jokers][1]
        while path:
            column, path = path
            columns.append(column)
        return loss, columns

    def loss(self, stock: int, runs: Runs, jokers: int, budget: int) -> int:
        """A loss within the budget that can be had, or else one above it that can't be beaten."""
        if stock <= EMPTY:
            return 0
        state = stock, runs, jokers
        if (floor := self._at_least.get(state, 0)) > budget:
            return floor
        if (found := self._found.get(state)) and found[0] <= budget:
            return found[0]
        self.work += 1
        rest = stock >> COLUMN_BITS
        floor = IMPOSSIBLE
        for loss, after, left, column in self.moves(stock, runs, jokers):
            if loss <= budget:
                loss += self.loss(rest, after, left, budget - loss)
                if loss <= budget:
                    onward = self._found.get((rest, after, left))
                    self._found[state] = loss, (column, onward[1] if onward else None)
                    return loss
            if loss < floor:
                floor = loss
        self._at_least[state] = floor
        return floor

    def moves(self, stock: int, runs: Runs, jokers: int) -> Iterator[tuple[int, Runs, int, Column]]:
        """Each way to place the lowest number: its loss, and the runs and jokers that it leaves."""
        lanes = self._lanes.get(stock) or self._look_up(stock)
        thirds, fourths = lanes[2][runs[2]], lanes[3][runs[3]]
        # The hottest loop of all: indices are faster than names. See Choice for their meaning.
        for a in lanes[0][runs[0]]:
            for b in lanes[1][runs[1]]:
                if (after_two := jokers - a[1] - b[1]) < 0:
                    continue
                for c in thirds:
                    if (after_three := after_two - c[1]) < 0:
                        continue
                    for d in fourths:
                        left = after_three - d[1] - _GROUP_JOKERS[a[2], b[2], c[2], d[2]]
                        if left >= 0:
                            loss = a[0] + b[0] + c[0] + d[0]
                            yield loss, (a[3], b[3], c[3], d[3]), left, (a, b, c, d)

    def owed(self, stock: int, runs: Runs) -> int:
        """The jokers that have been paid for, and not yet laid."""
        lanes = self._lanes.get(stock) or self._look_up(stock)
        return sum(
            jokers_owed(open_runs, tile.can, tile.ahead)
            for open_runs, tile in zip(runs, lanes, strict=True)
            if open_runs != NO_RUNS
        )

    def _look_up(self, stock: int) -> list[Lane]:
        weights = self.weights[(number_of(stock) - 1) % len(NUMBERS) : JOKER.face : len(NUMBERS)]
        self._lanes[stock] = [
            lane(stock >> colour * CELL_BITS & THREE_CELLS, weight)
            for colour, weight in enumerate(weights)
        ]
        return self._lanes[stock]
