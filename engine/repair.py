"""Making a table legal again, when a rearrangement has failed and nobody remembers how it lay."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.melds import SHORTEST_MELD, Melds
from engine.messages import Message, joined
from engine.referee import check_tiles_exist
from engine.rules import Rules, unrestricted
from engine.solver import best_move
from engine.steps import NearestTable, Step, steps_between
from engine.tiles import Row, Table, sorted_tiles, tiles_of, without
from engine.words import tiles_in_words

MOST_WORK = 40_000  # of the search for fewer steps: under a second


@dataclass(frozen=True, slots=True)
class Repair:
    table: Table  # afterwards
    steps: tuple[Step, ...] = ()
    taken_back: Row = ()  # no legal table leaves out fewer tiles
    proven: bool = True  # False if a way with fewer steps may exist

    @property
    def text(self) -> str:
        count = len(self.steps)
        if not count:
            return Message("nothing-to-repair", "The table is legal as it lies.")
        steps = Message.plural(
            "repair-steps",
            "{count} step makes the table legal.",
            "{count} steps make the table legal.",
            count,
        )
        if not self.taken_back:
            return steps
        back = Message.plural(
            "repair-takes-back",
            "No legal table holds every tile. {count} must go back to the rack: {tiles}.",
            "No legal table holds every tile. {count} must go back to the rack: {tiles}.",
            len(self.taken_back),
            tiles=tiles_in_words(self.taken_back),
        )
        return joined(steps, back)


def repair(table: Table, rules: Rules) -> Repair:
    """The legal table that leaves out the fewest tiles, and then takes the fewest steps."""
    table, tiles = tuple(filter(None, table)), tiles_of(table)
    check_tiles_exist(tiles, rules, Message("the-rows", "The rows"))
    if all(rules.melds.is_meld(row) for row in table):
        return Repair(table)
    first = _fullest(table, unrestricted(rules))
    search = NearestTable(table, rules.melds, MOST_WORK)
    goal = search.like(first, without(tiles, tiles_of(first)))
    steps = steps_between(table, goal, rules.melds)
    taken_back = sorted_tiles(without(tiles, tiles_of(goal)))
    return Repair(steps[-1].table, steps, taken_back, search.proven)


def _fullest(table: Table, rules: Rules) -> Table:
    """A legal table of as many tiles as can be, which breaks few of the melds that are there."""
    tiles = tiles_of(table)
    most = best_move((), tiles, rules, opening=False).played
    melds = tuple(meld for row in table for meld in _melds_within(row, rules.melds))
    goal = best_move(melds, without(tiles, tiles_of(melds)), rules, opening=False, tidy=True).table
    if len(tiles_of(goal)) == len(most):
        return goal
    # A tile of a sound meld is among those that must go.
    kept: list[Row] = []
    for meld in melds:
        if not without(meld, most):
            kept.append(meld)
            most = without(most, meld)
    return best_move(tuple(kept), most, rules, opening=False, tidy=True).table


def _melds_within(row: Row, melds: Melds) -> Iterator[Row]:
    """The longest stretches of the row that are melds."""
    for end in range(len(row), SHORTEST_MELD - 1, -1):
        if melds.is_meld(row[:end]):
            yield melds.in_order(row[:end])
            yield from _melds_within(row[end:], melds)
            return
    if len(row) > SHORTEST_MELD:
        yield from _melds_within(row[1:], melds)
