"""A turn of the tile game."""

from collections.abc import Iterable, Iterator

from engine.jokers import duties_of
from engine.referee.joker_faults import joker_faults
from engine.referee.opening import opening_faults
from engine.referee.table import check_table
from engine.referee.turn import Turn, tiles_taken
from engine.referee.verdict import Fault, FaultCode, Verdict
from engine.rules import Rules
from engine.tiles import Row, Table


def judge(
    before: Table, after: Table, rules: Rules, *, opening: bool, accepted: Iterable[Row] = ()
) -> Verdict:
    """What was played, and every fault. `opening`: the player had not made the initial meld."""
    turn = Turn(before, after, opening)
    table = check_table(after, rules, accepted=accepted)
    faults = (*table.faults, *(fault for check in CHECKS for fault in check(turn, rules)))
    return Verdict(turn.played, faults, table.remarks)


def _nothing_played(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if not turn.played:
        message = "No tile was played: a turn plays at least one from the rack, or draws one."
        yield Fault(FaultCode.NOTHING_PLAYED, message, tuple(turn.changed_rows))


def _jokers(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if turn.disturbed and turn.is_traceable:
        yield from joker_faults(turn.before, turn.after, turn.played, duties_of(rules))


CHECKS = (tiles_taken, _nothing_played, opening_faults, _jokers)
