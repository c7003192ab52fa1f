"""The checks of a turn in which a player makes the initial meld."""

from collections.abc import Iterator
from itertools import combinations

from engine.messages import Message
from engine.openings import openings
from engine.referee.change import TableChange
from engine.referee.joker_faults import joker_faults
from engine.referee.verdict import Fault, FaultCode
from engine.rules import Rules
from engine.tiles import JOKER, Row, Table, tiles_of, without
from engine.words import listed, row_in_words

MOST_ROWS_WEIGHED = 12  # every subset of them may be tried


def opening_faults(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if change.opening:
        yield from _opening_uses_table(change, rules)
        yield from _opening_too_low(change, rules)


def _opening_uses_table(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if change.disturbed and not rules.table_play_on_opening:
        changed = listed(map(row_in_words, change.disturbed))
        old_tiles = tiles_of(change.disturbed)
        yield Fault(
            FaultCode.OPENING_USES_TABLE,
            Message(
                "opening-uses-table",
                "In the turn of the initial meld the table is left alone, but {melds} changed.",
                melds=changed,
            ),
            tuple(i for i, row in change.changed_rows.items() if set(row) & set(old_tiles)),
            old_tiles,
        )


def _opening_too_low(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if not (change.played and change.is_traceable):
        return
    worth = _rack_rows_worth(change)
    if worth >= rules.initial_meld:
        return
    # Where table play is allowed, the initial meld may have been laid and then built on.
    if not rules.table_play_on_opening or not any(
        _follows_from(laid, change, rules)
        for laid in openings(change.played, rules.initial_meld, rules.high_one)
    ):
        message = Message(
            "opening-too-low",
            "The initial meld is worth {worth}; it needs {needed}.",
            worth=worth,
            needed=rules.initial_meld,
        )
        yield Fault(FaultCode.OPENING_TOO_LOW, message, tuple(change.changed_rows), change.played)


def _follows_from(laid: Table, change: TableChange, rules: Rules) -> bool:
    """Whether the table can follow from this initial meld, whose jokers are table jokers then."""
    if JOKER not in tiles_of(laid):
        return True
    played = without(change.played, tiles_of(laid))
    return not joker_faults(change.before + laid, change.after, played, rules)


def _rack_rows_worth(change: TableChange) -> int:
    """The most that new rows of played tiles alone are worth.

    A row that is no meld counts at face value here: it has a fault of its own already.
    """

    def worth(row: Row) -> int:
        return change.melds.value(row) or sum(tile.number for tile in row)

    rows = [row for row in change.changed_rows.values() if not without(row, change.played)]
    if without(tiles_of(rows), change.played):  # they compete for copies
        rows = sorted(rows, key=worth, reverse=True)[:MOST_ROWS_WEIGHED]
        return max(
            sum(map(worth, chosen))
            for count in range(len(rows) + 1)
            for chosen in combinations(rows, count)
            if not without(tiles_of(chosen), change.played)
        )
    return sum(map(worth, rows))
