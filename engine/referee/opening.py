"""The checks of a turn in which a player makes the initial meld."""

from collections.abc import Callable, Iterator
from itertools import combinations, takewhile

from engine.messages import Message, joined
from engine.openings import openings
from engine.referee.change import TableChange
from engine.referee.joker_faults import joker_faults
from engine.referee.verdict import Fault, FaultCode
from engine.rules import Rules
from engine.tiles import Row, Table, jokers_in, tiles_of, without
from engine.words import listed, row_in_words

MOST_ROWS_WEIGHED = 12  # every subset of them may be tried


def opening_faults(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if change.opening:
        yield from _opening_uses_table(change, rules)
        yield from _opening_uses_joker(change, rules)
        yield from _opening_too_low(change, rules)


def opening_worth(before: Table, after: Table, rules: Rules) -> int:
    """What has been laid so far towards an initial meld."""
    change = TableChange(before, after, opening=True, melds=rules.melds)
    return _rack_rows_worth(change, rules.melds.value)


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


def _opening_uses_joker(change: TableChange, rules: Rules) -> Iterator[Fault]:
    """Where table play is allowed, a joker may follow an initial meld that was made without it."""
    barred = without(change.played, rules.for_initial_meld(change.played))
    if barred and not (rules.table_play_on_opening and _holds_initial_meld(change, rules)):
        message = Message("opening-uses-joker", "The initial meld may not hold a joker.")
        rows = tuple(i for i, row in change.changed_rows.items() if set(row) & set(barred))
        yield Fault(FaultCode.OPENING_USES_JOKER, message, rows, barred)


def _opening_too_low(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if not (change.played and change.is_traceable):
        return
    worth = _rack_rows_worth(change, change.melds.value)
    if worth >= rules.initial_meld:
        return
    if not (rules.table_play_on_opening and _holds_initial_meld(change, rules)):
        message = Message(
            "opening-too-low",
            "The initial meld is worth {worth}; it needs {needed}.",
            worth=worth,
            needed=rules.initial_meld,
        )
        advice = _joker_at_other_end(change, rules)
        message = joined(message, advice) if advice else message
        yield Fault(FaultCode.OPENING_TOO_LOW, message, tuple(change.changed_rows), change.played)


def _joker_at_other_end(change: TableChange, rules: Rules) -> Message | None:
    """Advice, if the initial meld would be enough with jokers moved to their runs' high ends."""
    melds = change.melds

    def at_its_best(row: Row) -> Row:
        rising = melds.in_order(row)
        ends = takewhile(lambda at: rising[at].is_joker, range(len(rising)))
        moved = [(*rising[at + 1 :], *rising[: at + 1]) for at in ends]
        return (
            max((row, *map(melds.arranged, moved)), key=melds.value) if melds.is_meld(row) else row
        )

    worth = _rack_rows_worth(change, lambda row: melds.value(at_its_best(row)))
    if worth < rules.initial_meld or not rules.joker_in_initial_meld:
        return None
    own = [row for row in change.changed_rows.values() if not without(row, change.played)]
    return Message(
        "joker-at-other-end",
        "The joker at the other end would do: {melds}.",
        melds=listed(row_in_words(at_its_best(row)) for row in own if at_its_best(row) != row),
    )


def _holds_initial_meld(change: TableChange, rules: Rules) -> bool:
    """Whether an initial meld may have been laid from the tiles played, and then built on."""
    if not change.is_traceable:
        return True
    laid = openings(change.played, rules)
    return any(_follows_from(each, change, rules) for each in laid)


def _follows_from(laid: Table, change: TableChange, rules: Rules) -> bool:
    """Whether the table can follow from this initial meld, whose jokers are table jokers then."""
    if not jokers_in(tiles_of(laid)):
        return True
    played = without(change.played, tiles_of(laid))
    return not joker_faults(change.before + laid, change.after, played, rules)


def _rack_rows_worth(change: TableChange, value: Callable[[Row], int]) -> int:
    """The most that new rows of played tiles alone are worth.

    A row that is no meld counts at face value here: it has a fault of its own already.
    """

    def worth(row: Row) -> int:
        return value(row) or sum(tile.number for tile in row)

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
