"""Following each tile through a round's tables, so that a mended tile is mended wherever it lay.

A turn stores the whole table, and its tiles are whatever the table gained. So a tile that is taken
out of every table since it was laid goes back to the one who laid it, with no more said.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby, pairwise
from typing import NamedTuple

from engine.tiles import Table, Tile, sorted_tiles


class Known(NamedTuple):
    """A tile, told apart from its copies."""

    id: int
    tile: Tile


KnownRow = tuple[Known, ...]
KnownTable = tuple[KnownRow, ...]


def identified(table: Table, ids: Iterator[int]) -> KnownTable:
    return tuple(tuple(Known(next(ids), tile) for tile in row) for row in table)


def followed(before: KnownTable, after: Table, ids: Iterator[int]) -> KnownTable:
    """The later table with the earlier one's ids. A copy is sought in the most similar row."""
    old = [list(row) for row in before]
    found: dict[tuple[int, int], Known] = {}
    for was, now in _similar_rows(_faces(before), after):
        for column, tile in enumerate(after[now]):
            same = (known for known in old[was] if known.tile is tile)
            if (now, column) not in found and (known := next(same, None)):
                old[was].remove(known)
                found[now, column] = known
    return tuple(
        tuple(found.get((now, column)) or Known(next(ids), tile) for column, tile in enumerate(row))
        for now, row in enumerate(after)
    )


def retold(before: KnownTable, edited: Table, ids: Iterator[int]) -> KnownTable:
    """As `followed`, but a new tile where an old one has gone is that tile, renamed."""
    after = followed(before, edited, ids)
    old, kept = _ids(*before), _ids(*after)
    renamed: dict[int, int] = {}
    for was, row in enumerate(before):
        neighbours = _ids(row) & kept
        for column, gone in enumerate(row):
            candidates = [
                (abs(at - column), new.id)
                for now, other in enumerate(after)
                if (neighbours & _ids(other) if neighbours else now == was)
                for at, new in enumerate(other)
                if new.id not in old and new.id not in renamed
            ]
            if gone.id not in kept and candidates:
                renamed[min(candidates)[1]] = gone.id
    return tuple(tuple(Known(renamed.get(id_, id_), tile) for id_, tile in row) for row in after)


def as_shown(table: Table, later: Table) -> Table:
    """The table's own tiles as a later one shows them: renamed, or left out if it lacks them."""
    ids = count()
    known = identified(table, ids)
    names = {each.id: each.tile for row in retold(known, later, ids) for each in row}
    return _faces(_renamed(known, names, _ids(*known) - names.keys()))


def mended(tables: Sequence[Table], at: int, edited: Table, *, since: int = 0) -> list[Table]:
    """Successive tables, after the one at this index has turned out to be `edited`.

    A tile that was missed is added from when its neighbour was laid, or with no neighbour from the
    last change before; but never before the index `since`.
    """
    ids = count()
    history = [identified(tables[0], ids)]
    for earlier, table in pairwise(tables):
        history.append(history[-1] if table == earlier else followed(history[-1], table, ids))
    wrong = history[at]
    right = retold(wrong, edited, ids)

    names = {known.id: known.tile for row in right for known in row}
    removed = _ids(*wrong) - names.keys()
    history = [_renamed(table, names, removed) for table in history]
    for row in right:
        for neighbour, goes_after, missed in _missed(row, _ids(*wrong)):
            start = _laid_at(history, at, neighbour, since)
            history[start:] = [_with(t, neighbour, goes_after, missed) for t in history[start:]]

    misgrouped = [row for row in history[at] if row not in right]
    regrouped = [row for row in right if row not in history[at]]
    for steps in (range(at, -1, -1), range(at + 1, len(history))):
        for index in steps:
            if not all(_ids(row) in map(_ids, history[index]) for row in misgrouped):
                break
            history[index] = _replaced(history[index], misgrouped, regrouped)
    return [edited if index == at else _faces(table) for index, table in enumerate(history)]


def _similar_rows(before: Table, after: Table) -> list[tuple[int, int]]:
    """Each pair of rows with a face in common, the most alike first."""
    old, new = ([Counter(row) for row in table] for table in (before, after))
    pairs = [
        (before[was] != after[now], one != other, -(one & other).total(), abs(was - now), was, now)
        for was, one in enumerate(old)
        for now, other in enumerate(new)
        if not one.keys().isdisjoint(other)
    ]
    return [(was, now) for *_, was, now in sorted(pairs)]


def _renamed(table: KnownTable, names: dict[int, Tile], removed: frozenset[int]) -> KnownTable:
    rows = (
        tuple(Known(id_, names.get(id_, tile)) for id_, tile in row if id_ not in removed)
        for row in table
    )
    return tuple(row for row in rows if row)


def _missed(row: KnownRow, old: frozenset[int]) -> Iterator[tuple[int | None, bool, KnownRow]]:
    """Each stretch of new tiles, with the old tile that it touches and whether it follows that."""
    column = 0
    for is_old, group in groupby(row, key=lambda known: known.id in old):
        stretch = tuple(group)
        if not is_old:
            beside = row[column - 1 : column] or row[column + len(stretch) :]
            yield (beside[0].id if beside else None), column > 0, stretch
        column += len(stretch)


def _laid_at(history: Sequence[KnownTable], at: int, neighbour: int | None, since: int) -> int:
    """The first table in which the neighbour lay in its present row, or a part of it."""

    def row_in(table: KnownTable) -> frozenset[int]:
        return next((ids for ids in map(_ids, table) if neighbour in ids), frozenset())

    def was_there(table: KnownTable) -> bool:
        if neighbour is None:
            return _ids(*table) >= _ids(*history[at])
        return bool(row_in(table)) and row_in(table) <= row_in(history[at])

    start = at
    while start > since and was_there(history[start - 1]):
        start -= 1
    return start


def _with(table: KnownTable, neighbour: int | None, after: bool, tiles: KnownRow) -> KnownTable:
    for index, row in enumerate(table):
        for column, known in enumerate(row):
            if known.id == neighbour:
                longer = (*row[: column + after], *tiles, *row[column + after :])
                return (*table[:index], longer, *table[index + 1 :])
    return (*table, tiles)


def _replaced(table: KnownTable, old: Sequence[KnownRow], new: Sequence[KnownRow]) -> KnownTable:
    gone = set(map(_ids, old))
    return (*(row for row in table if _ids(row) not in gone), *new)


def _ids(*rows: KnownRow) -> frozenset[int]:
    return frozenset(known.id for row in rows for known in row)


def _faces(table: KnownTable) -> Table:
    return tuple(tuple(known.tile for known in row) for row in table)


def rows_without(table: Table, others: Table) -> Table:
    """The rows, less one for each of the others that has the same tiles in whatever order."""
    left = Counter(map(sorted_tiles, others))
    kept = []
    for row in table:
        left[sorted_tiles(row)] -= 1
        if left[sorted_tiles(row)] < 0:
            kept.append(row)
    return tuple(kept)
