"""Of the legal tables that some tiles can form, the one that is the fewest steps away.

A few related rows at a time are dealt out again in every possible way, and a way of less effort
is kept. A small table is also dealt out whole, which proves the answer.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, combinations

from engine.melds import HIGH_ONE, SHORTEST_MELD, Melds, tile_at
from engine.possible_melds import possible_melds
from engine.solver.fitting import OutOfWork
from engine.steps.plan import Effort, plainest_plan
from engine.tiles import JOKER, Colour, Row, Table, Tile, jokers_in, sorted_tiles, tiles_of, without

MOST_ROWS = 5  # dealt out together, unless that is the whole of a small table
SMALL_TABLE = 24  # tiles
WORK_OF_A_TILE_PLANNED = 2  # in melds tried, which take some microseconds each
MELDS_PER_WORK = 10  # that are only looked at
SHAPES_OF_A_JOKER = 3  # each joker makes about so many times as many melds


class NearestTable:
    """One search from `table`. Work is counted, not timed, so that it ends alike everywhere."""

    def __init__(self, table: Table, melds: Melds, most_work: int) -> None:
        self.proven = False
        self._table, self._melds, self._work_left = table, melds, most_work
        self._as_it_lies = {sorted_tiles(row): row for row in table if melds.is_meld(row)}
        self._is_there = cache(lambda meld: any(not without(meld, row) for row in table))
        self._tried: set[frozenset[tuple[Row, int]]] = set()
        self._dealt: set[Row] = set()
        self._special: list[Row] = []

    def like(self, goal: Table, spare: Row = ()) -> Table:
        """A table as good as this legal one. Any tiles may be left out in place of the `spare`."""
        self._goal, self._spare = tuple(map(self._unturned, goal)), spare
        self._effort = self._effort_to(self._goal)
        with suppress(OutOfWork):
            while self._effort > (1, 1) and any(map(self._deal_again, self._neighbourhoods())):
                pass
            is_small = len(tiles_of(goal) + spare) <= SMALL_TABLE
            if self._effort > (1, 1) and is_small:
                self._dealt.clear()
                self._deal_again(frozenset(range(len(self._parts))))
                self.proven = not self._special
        self.proven |= self._effort.steps <= 1
        return self._goal

    @property
    def _parts(self) -> Table:
        return (*self._goal, *((tile,) for tile in self._spare))

    def _neighbourhoods(self) -> Iterator[frozenset[int]]:
        """Sets of related parts around each one that differs from the table, the smallest first."""
        parts = self._parts
        related = cache(lambda i: [j for j, row in enumerate(parts) if _could_mix(parts[i], row)])
        changed = {i for i, row in enumerate(parts) if row not in self._as_it_lies.values()}
        level = [frozenset([i]) for i in sorted(changed)]
        yield from level
        for _ in range(1, MOST_ROWS):
            grown = (old | {j} for old in level for i in old for j in related(i) if j not in old)
            level = sorted(dict.fromkeys(grown), key=lambda chosen: len(chosen - changed))
            yield from level

    def _deal_again(self, chosen: frozenset[int]) -> bool:
        """Whether these parts could be laid with less effort."""
        parts, before = self._parts, self._effort
        tiles = sorted_tiles(tiles_of(parts[i] for i in chosen))
        self._spend(1)
        if tiles in self._dealt:
            return False
        self._dealt.add(tiles)
        kept = tuple(row for i, row in enumerate(self._goal) if i not in chosen)
        everything = tiles_of(parts)
        left_out = len(chosen) - len(self._goal) + len(kept)
        built = sum(not self._is_there(row) for row in kept)
        self._special = self._with_special_jokers(tiles)
        for melds in self._deals(tuple(sorted(tiles, key=self._rank)), left_out, built):
            goal = kept + tuple(map(self._unturned, melds))
            if (key := frozenset(Counter(goal).items())) not in self._tried:
                self._tried.add(key)
                if (effort := self._effort_to(goal)) < self._effort:
                    self._goal, self._effort = goal, effort
                    self._spare = without(everything, tiles_of(goal))
        return self._effort < before

    def _with_special_jokers(self, tiles: Row) -> list[Row]:
        """Of such melds only the short ones are tried, and those that lie there."""
        if not any(tile.kind for tile in tiles):
            return []
        self._spend(len(tiles) * SHAPES_OF_A_JOKER ** len(jokers_in(tiles)))
        rows = (*self._as_it_lies.values(), *self._goal, *possible_melds(tiles, self._melds))
        return [row for row in dict.fromkeys(rows) if any(tile.kind for tile in row)]

    def _deals(self, tiles: Row, left_out: int, built: int) -> Iterator[Table]:
        """Each way to meld all tiles but so many. Every meld that must be built is a step."""
        if built > self._effort.steps or len(tiles) < left_out:
            return
        if len(tiles) == left_out:
            yield ()
            return
        if tiles[0].is_joker:
            return
        special = [row for row in self._special if tiles[0] in row and not without(row, tiles)]
        self._spend(len(self._special) // MELDS_PER_WORK)
        for meld in chain(_melds_with(tiles[0], tiles[1:], self._melds), special):
            self._spend(1)
            rest = self._deals(without(tiles, meld), left_out, built + (not self._is_there(meld)))
            yield from ((meld, *others) for others in rest)
        if left_out:
            yield from self._deals(tiles[1:], left_out - 1, built)

    def _effort_to(self, goal: Table) -> Effort:
        table, changed = list(self._table), []
        for row in goal:
            if row in table:
                table.remove(row)
            else:
                changed.append(row)
        plan = plainest_plan(tuple(table), tuple(changed), self._melds)
        self._work_left -= WORK_OF_A_TILE_PLANNED * plan.tracings * len(tiles_of(changed))
        return plan.effort

    def _unturned(self, meld: Row) -> Row:
        """A meld whose tiles lie together already is left as it lies."""
        return self._as_it_lies.get(sorted_tiles(meld), meld)

    def _rank(self, tile: Tile) -> int:
        """Tiles are dealt from the lowest up. A 1 that may be high waits, and jokers are last."""
        if tile.is_joker:
            return HIGH_ONE + 1
        return HIGH_ONE if HIGH_ONE in self._melds.places and tile.number == 1 else tile.number

    def _spend(self, work: int) -> None:
        self._work_left -= work
        if self._work_left < 0:
            raise OutOfWork


def _could_mix(row: Row, other: Row) -> bool:
    return any(
        a.is_joker or b.is_joker or a.number == b.number or (a.colour is b.colour and _adjoin(a, b))
        for a in row
        for b in other
    )


def _adjoin(one: Tile, other: Tile) -> bool:
    return abs(one.number - other.number) in (1, HIGH_ONE - 2)


def _melds_with(tile: Tile, others: Row, melds: Melds) -> Iterator[Row]:
    """The melds of any length that hold this tile, below which there are only jokers and 1s."""
    jokers = others.count(JOKER)
    mates = [t for t in dict.fromkeys(others) if t.number == tile.number and t is not tile]
    for count in range(1, len(mates) + 1):
        for chosen in combinations(mates, count):
            for size in range(max(SHORTEST_MELD, count + 1), len(Colour) + 1):
                if size - count - 1 <= jokers:
                    yield sorted_tiles((tile, *chosen, *(JOKER,) * (size - count - 1)))

    def grown(run: Row, place: int) -> Iterator[Row]:
        if place > tile.number and len(run) >= SHORTEST_MELD:
            yield run
        if place == tile.number:
            yield from grown((*run, tile), place + 1)
        elif place in melds.places:
            for fitting in (tile_at(tile.colour, place), JOKER):
                if run.count(fitting) < others.count(fitting) + (fitting is tile):
                    yield from grown((*run, fitting), place + 1)

    for start in range(max(tile.number - jokers - 1, 1), tile.number + 1):
        yield from grown((), start)
