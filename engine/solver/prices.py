"""A lower bound on the loss, from the linear programme in which melds may be laid in part.

Its dual gives each tile a price, such that no meld's tiles come to more than nothing and no tile's
price is above the cost of leaving it out. The price of all the tiles is then a loss that no table
beats, and a meld whose tiles come to less than nothing adds that much to it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nlargest

from engine.tiles import Row, Tile

TINY = 1e-7
MELDS_PER_ROUND = 60  # of all those that would lower the loss, the simplex method is shown the best
MOST_ROUNDS = 60
MOST_PIVOTS = 200  # in a round


def prices_of(tiles: Row, costs: Mapping[Tile, float], melds: Iterable[Row]) -> dict[Tile, float]:
    """`costs` are those of leaving out a copy of each tile."""
    copies = Counter(tiles)
    faces = list(copies)
    index = {tile: at for at, tile in enumerate(faces)}
    columns = [(0.0, [index[tile] for tile in meld]) for meld in melds]
    simplex = _Simplex([copies[tile] for tile in faces], [costs[tile] for tile in faces])
    for _ in range(MOST_ROUNDS):
        price = simplex.prices.__getitem__
        gains = [(gain, c) for c in columns if (gain := sum(map(price, c[1]))) > TINY]
        if not gains:
            break
        simplex.improve([column for _, column in nlargest(MELDS_PER_ROUND, gains)])
    price = simplex.prices.__getitem__
    excess = max([0.0, *(sum(map(price, rows)) for _, rows in columns)])
    return {tile: min(price(index[tile]) - excess, costs[tile]) for tile in faces}


_Column = tuple[float, list[int]]  # its cost, and the rows in which it has a one


class _Simplex:
    """The revised simplex method, starting with every tile left out."""

    def __init__(self, copies: list[int], costs: list[float]) -> None:
        rows = range(len(copies))
        self.prices = list(costs)
        self._singles: list[_Column] = [(cost, [row]) for row, cost in enumerate(costs)]
        # Amounts that differ a little keep the method from going round in circles.
        self._amounts = [count + (row * 37 % 101) * 1e-6 for row, count in enumerate(copies)]
        self._inverse = [[float(row == other) for other in rows] for row in rows]

    def improve(self, columns: list[_Column]) -> None:
        columns = columns + self._singles
        for _ in range(MOST_PIVOTS):
            price = self.prices.__getitem__
            gains = [sum(map(price, rows)) - cost for cost, rows in columns]
            if (gain := max(gains)) <= TINY:
                return
            self._pivot(columns[gains.index(gain)][1], gain)

    def _pivot(self, rows: list[int], gain: float) -> None:
        inverse, amounts = self._inverse, self._amounts
        rates = [sum(map(line.__getitem__, rows)) for line in inverse]
        step, leaving = min((amounts[i] / rate, i) for i, rate in enumerate(rates) if rate > TINY)
        pivot = [value / rates[leaving] for value in inverse[leaving]]
        for i, rate in enumerate(rates):
            if abs(rate) > TINY:
                inverse[i] = [
                    value - rate * by for value, by in zip(inverse[i], pivot, strict=True)
                ]
                amounts[i] -= rate * step
        inverse[leaving], amounts[leaving] = pivot, step
        self.prices = [price - gain * by for price, by in zip(self.prices, pivot, strict=True)]
