"""The checks of a turn in which a player makes the initial meld."""

from collections.abc import Iterator
from itertools import combinations

from engine.jokers import duties_of
from engine.melds import meld_value
from engine.openings import openings
from engine.referee.joker_faults import joker_faults
from engine.referee.turn import Turn
from engine.referee.verdict import Fault, FaultCode
from engine.rules import Rules
from engine.tiles import JOKER, Row, Table, tiles_of, without
from engine.words import listed, row_in_words

MOST_ROWS_WEIGHED = 12  # every subset of them may be tried


def opening_faults(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if turn.opening:
        yield from _opening_uses_table(turn, rules)
        yield from _opening_too_low(turn, rules)


def _opening_uses_table(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if turn.disturbed and not rules.table_play_on_opening:
        changed = listed(map(row_in_words, turn.disturbed))
        old_tiles = tiles_of(turn.disturbed)
        yield Fault(
            FaultCode.OPENING_USES_TABLE,
            f"In the turn of the initial meld the table is left alone, but {changed} changed.",
            tuple(i for i, row in turn.changed_rows.items() if set(row) & set(old_tiles)),
            old_tiles,
        )


def _opening_too_low(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if not (turn.played and turn.is_traceable):
        return
    worth = _rack_rows_worth(turn)
    if worth >= rules.initial_meld:
        return
    # Where table play is allowed, the initial meld may have been laid and then built on.
    earlier = openings(turn.played, rules.initial_meld) if rules.table_play_on_opening else ()
    if not any(_follows_from(laid, turn, rules) for laid in earlier):
        message = f"The initial meld is worth {worth}; it needs {rules.initial_meld}."
        yield Fault(FaultCode.OPENING_TOO_LOW, message, tuple(turn.changed_rows), turn.played)


def _follows_from(laid: Table, turn: Turn, rules: Rules) -> bool:
    """Whether the table can follow from this initial meld, whose jokers are table jokers then."""
    if JOKER not in tiles_of(laid):
        return True
    played = without(turn.played, tiles_of(laid))
    return not joker_faults(turn.before + laid, turn.after, played, duties_of(rules))


def _rack_rows_worth(turn: Turn) -> int:
    """The most that new rows of played tiles alone are worth.

    A row that is no meld counts at face value here: it has a fault of its own already.
    """
    rows = [row for row in turn.changed_rows.values() if not without(row, turn.played)]
    if without(tiles_of(rows), turn.played):  # they compete for copies
        rows = sorted(rows, key=_worth, reverse=True)[:MOST_ROWS_WEIGHED]
        return max(
            sum(map(_worth, chosen))
            for count in range(len(rows) + 1)
            for chosen in combinations(rows, count)
            if not without(tiles_of(chosen), turn.played)
        )
    return sum(map(_worth, rows))


def _worth(row: Row) -> int:
    return meld_value(row) or sum(tile.number for tile in row)
