"""What can be done with the copies of one tile, given the runs of its colour that are open.

Only choices that no other choice beats are offered. A joker is spent only where a meld would
otherwise fall short, and never at the low end of a run, since it could as well lie at the high
end; runs may therefore overshoot 13. Jokers that are not needed find room afterwards.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

from engine.rules.rule_set import LIMITS
from engine.solver.stock import counts

MOST_COPIES = LIMITS["copies"][-1]

# The open runs of a colour: how many have one tile, two, and three or more. More runs side by
# side than there are copies never help, as two of them could be joined to save a joker.
OPEN_RUNS = tuple(r for r in product(range(MOST_COPIES + 1), repeat=3) if sum(r) <= MOST_COPIES)
NO_RUNS = OPEN_RUNS.index((0, 0, 0))


class Choice(NamedTuple):
    loss: int  # the weight of the copies left on the rack
    jokers: int  # a joker is paid for as soon as it is sure to be needed
    grouped: int  # copies given to groups
    runs: int  # the open runs afterwards, as an index into OPEN_RUNS
    in_runs: int  # copies given to runs
    prolonged: int  # complete runs that go on
    started: int


def jokers_owed(runs: int, here: int, ahead: int) -> int:
    """The jokers that short runs are sure to need, with so many copies of the next two tiles."""
    ones, twos, _ = OPEN_RUNS[runs]
    return max(ones + twos - here, 0) + max(ones - ahead, 0)


class Lane(dict[int, tuple[Choice, ...]]):
    """For each state of the open runs, the choices at one tile, the least loss first."""

    def __init__(self, must: int, can: int, ahead: int, beyond: int, weight: int) -> None:
        self.must, self.can, self.ahead, self.beyond, self.weight = must, can, ahead, beyond, weight

    def __missing__(self, runs: int) -> tuple[Choice, ...]:
        ones, twos, complete = OPEN_RUNS[runs]
        short = ones + twos
        paid = jokers_owed(runs, self.can, self.ahead)
        choices = []
        for placed in range(self.must, self.can + 1):
            for grouped in range(placed + 1):
                in_runs = placed - grouped
                fewest = max(in_runs, short)
                most = max(in_runs, short + complete) if in_runs == self.can else in_runs
                for width in range(fewest, most + 1):
                    prolonged = min(complete, width - short)
                    started = width - short - prolonged
                    wastes_tile = placed < self.can and prolonged < complete
                    wastes_joker = width > fewest and self.ahead <= started + ones
                    if wastes_tile or wastes_joker:
                        continue
                    useful = max(self.ahead, self.beyond, started + ones) - started - ones
                    after = OPEN_RUNS.index((started, ones, min(twos + prolonged, useful)))
                    jokers = width - in_runs + jokers_owed(after, self.ahead, self.beyond) - paid
                    loss = self.weight * (self.can - placed)
                    choices.append(
                        Choice(loss, jokers, grouped, after, in_runs, prolonged, started)
                    )
        self[runs] = tuple(sorted(choices))
        return self[runs]


_shared_lane = cache(Lane)


@cache
def lane(three_cells: int, weight: int) -> Lane:
    """The lane of a tile, from its cell of the stock and those of the next two numbers."""
    (must, can), (_, ahead), (_, beyond) = (counts(three_cells, step) for step in range(3))
    return _shared_lane(must, can, ahead, beyond, weight)
