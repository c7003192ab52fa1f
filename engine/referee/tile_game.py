"""A turn of the tile game."""

from collections.abc import Iterable, Iterator

from engine.messages import Message
from engine.referee.change import TableChange, tiles_taken
from engine.referee.joker_faults import joker_faults
from engine.referee.opening import opening_faults
from engine.referee.table import check_table
from engine.referee.verdict import Fault, FaultCode, Verdict
from engine.rules import Rules
from engine.tiles import Row, Table


def judge(
    before: Table, after: Table, rules: Rules, *, opening: bool, accepted: Iterable[Row] = ()
) -> Verdict:
    """What was played, and every fault. `opening`: the player had not made the initial meld."""
    change = TableChange(before, after, opening, rules.melds)
    table = check_table(after, rules, accepted=accepted)
    faults = (*table.faults, *(fault for check in CHECKS for fault in check(change, rules)))
    return Verdict(change.played, faults, table.remarks)


def _nothing_played(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if not change.played:
        message = Message(
            "nothing-played",
            "No tile was played: a turn plays at least one from the rack, or draws one.",
        )
        yield Fault(FaultCode.NOTHING_PLAYED, message, tuple(change.changed_rows))


def _jokers(change: TableChange, rules: Rules) -> Iterator[Fault]:
    if change.disturbed and change.is_traceable:
        yield from joker_faults(change.before, change.after, change.played, rules)


CHECKS = (tiles_taken, _nothing_played, opening_faults, _jokers)
