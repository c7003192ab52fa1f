"""From the sweep's choices to rows of tiles."""

from collections.abc import Iterator, Sequence

from engine.melds import HIGH_ONE, SHORTEST_MELD, Melds
from engine.solver.lanes import Choice
from engine.solver.stock import COLOURS, TILES
from engine.solver.sweep import Column
from engine.tiles import JOKER, NUMBERS, Row, Table, Tile, tiles_of


def lay_out(columns: Sequence[Column]) -> Table:
    """The melds of one column for each number."""
    rows: list[Row] = []
    for tiles, choices in zip(TILES, zip(*columns, strict=True), strict=True):
        rows += _runs(tiles, choices)
    for number, column in enumerate(columns, 1):
        rows += _groups(number, [choice.grouped for choice in column])
    return tuple(rows)


def with_jokers(table: Table, jokers: int, melds: Melds) -> Table | None:
    """The table with melds added to until it holds so many jokers; None if they have no room."""
    rows = list(table)
    for _ in range(jokers - tiles_of(table).count(JOKER)):
        longer = (
            (i, row) for i in reversed(range(len(rows))) for row in _with_joker(rows[i], melds)
        )
        index, row = next(longer, (None, ()))
        if index is None:
            return None
        rows[index] = row
    return tuple(rows)


def _with_joker(row: Row, melds: Melds) -> Iterator[Row]:
    for meld in melds.readings(row):
        if meld.number + len(row) in NUMBERS if meld.is_run else len(row) < len(COLOURS):
            yield (*meld.tiles, JOKER)
        elif meld.is_run and meld.number - 1 in NUMBERS:
            yield (JOKER, *meld.tiles)
        elif HIGH_ONE in melds.places and meld.places == NUMBERS:
            yield (*meld.tiles, JOKER)


def _runs(tiles: Row, choices: Sequence[Choice]) -> list[Row]:
    runs: list[list[Tile]] = []
    open_runs: list[list[Tile]] = []  # the shortest first
    for number, choice in enumerate(choices, 1):
        if not (open_runs or choice.started):
            continue
        short = sum(len(run) < SHORTEST_MELD for run in open_runs)
        started: list[list[Tile]] = [[] for _ in range(choice.started)]
        runs += started
        open_runs = started + open_runs[: short + choice.prolonged]
        for place, run in enumerate(open_runs):
            run.append(tiles[number] if place < choice.in_runs else JOKER)
    # What would overshoot the last column lies at the low end instead.
    return [(JOKER,) * (SHORTEST_MELD - len(run)) + tuple(run) for run in runs]


def _groups(number: int, given: list[int]) -> list[Row]:
    count = max(given)
    if not count:
        return []
    dealt = [tiles[number] for tiles, n in zip(TILES, given, strict=True) for _ in range(n)]
    groups = (tuple(dealt[first::count]) for first in range(count))
    return [group + (JOKER,) * (SHORTEST_MELD - len(group)) for group in groups]
