"""A turn of the tile game."""

from collections.abc import Iterable, Iterator

from engine.jokers import duties_of
from engine.openings import openings
from engine.referee.joker_faults import joker_faults
from engine.referee.table import check_table
from engine.referee.turn import Turn, opening_too_low, rack_rows_worth, tiles_taken
from engine.referee.verdict import Fault, FaultCode, Verdict
from engine.rules import Rules
from engine.tiles import JOKER, Row, Table, tiles_of, without
from engine.words import listed, row_in_words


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


def _opening_uses_table(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if turn.opening and turn.disturbed and not rules.table_play_on_opening:
        changed = listed(map(row_in_words, turn.disturbed))
        old_tiles = tiles_of(turn.disturbed)
        yield Fault(
            FaultCode.OPENING_USES_TABLE,
            f"In the turn of the initial meld the table is left alone, but {changed} changed.",
            tuple(i for i, row in turn.changed_rows.items() if set(row) & set(old_tiles)),
            old_tiles,
        )


def _opening_too_low(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if not (turn.opening and turn.played):
        return
    worth = rack_rows_worth(turn)
    if worth >= rules.initial_meld:
        return
    # Where table play is allowed, the initial meld may have been laid and then built on.
    earlier = openings(turn.played, rules.initial_meld) if rules.table_play_on_opening else ()
    if not any(_follows_from(laid, turn, rules) for laid in earlier):
        yield opening_too_low(turn, rules, worth)


def _follows_from(laid: Table, turn: Turn, rules: Rules) -> bool:
    """Whether the table can follow from this initial meld, whose jokers are table jokers then."""
    if JOKER not in tiles_of(laid):
        return True
    played = without(turn.played, tiles_of(laid))
    return not any(joker_faults(turn.before + laid, turn.after, played, duties_of(rules)))


def _jokers(turn: Turn, rules: Rules) -> Iterator[Fault]:
    if turn.disturbed:
        yield from joker_faults(turn.before, turn.after, turn.played, duties_of(rules))


CHECKS = (tiles_taken, _nothing_played, _opening_uses_table, _opening_too_low, _jokers)
