"""A turn of the American or the International game."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from engine.errors import BadInput
from engine.melds import Meld, is_meld, readings
from engine.referee.opening import opening_faults
from engine.referee.table import check_played, check_table, check_tiles_exist, set_aside
from engine.referee.turn import Turn, tiles_taken
from engine.referee.verdict import Fault, FaultCode, Verdict, Win
from engine.rules import Rules, Trump, Variant
from engine.tiles import JOKER, Row, Table, Tile, tiles_of, without
from engine.words import row_in_words, sentence


def judge_discard_turn(
    before: Table,
    after: Table,
    rules: Rules,
    *,
    opening: bool,
    discard: Tile | None,
    rack: Row | int | None = None,
    drew_trump: bool = False,
    accepted: Iterable[Row] = (),
) -> Verdict:
    """What was played, every fault, and the kind of win if the player went out.

    `opening`: the player had melded nothing. `rack` is the rack after the draw, or only its size;
    without it, no win can be seen.
    """
    accepted = tuple(accepted)
    turn = Turn(before, after, opening)
    table = check_table(after, rules, accepted=accepted)
    left = _tiles_left(turn.played, discard, rack)
    if isinstance(rack, tuple) and table.legal:
        in_play = set_aside(before, accepted)[0].values()
        check_tiles_exist(tiles_of((*in_play, rack)), rules, "The table and the rack")
    goes_out = left == 0 and discard is not None
    faults = (
        *table.faults,
        *tiles_taken(turn, rules),
        *_rearranged(turn, rules),
        *opening_faults(turn, rules),
        *_no_discard(discard, left),
        *_trump(rules, drew_trump, goes_out),
    )
    win = _kind_of_win(turn, rules) if goes_out and not faults else None
    return Verdict(turn.played, faults, table.remarks, win)


def _tiles_left(played: Row, discard: Tile | None, rack: Row | int | None) -> int | None:
    if rack is None:
        return None
    spent = (*played, discard) if discard else played
    if isinstance(rack, int):
        return max(rack - len(spent), 0)
    check_played(played, rack)
    if discard and without(spent, rack):
        raise BadInput(f"The rack has no {discard.words} left to discard.")
    return len(rack) - len(spent)


def _rearranged(turn: Turn, rules: Rules) -> Iterator[Fault]:
    """Each old meld must lie whole in a row of its own, with no joker's meaning changed."""
    old_melds = [row for row in turn.disturbed if is_meld(row) and turn.is_traceable]
    for old in _unmatched(old_melds, dict(turn.changed_rows), turn.played, rules):
        touched = tuple(i for i, row in turn.changed_rows.items() if set(row) & set(old))
        swap = " A joker may only be swapped for its tile from the rack." * rules.joker_swap
        message = (
            f"{sentence(row_in_words(old))} was changed: melds are added to, never rearranged."
        )
        yield Fault(FaultCode.TABLE_REARRANGED, message + swap * (JOKER in old), touched, old)


def _unmatched(old_melds: list[Row], rows: dict[int, Row], played: Row, rules: Rules) -> list[Row]:
    """The fewest old melds that are left when each of the others is given a row."""
    if not old_melds:
        return []
    old, *others = old_melds
    outcomes = []
    for index, row in rows.items():
        for swapped_in in _swaps(old, row):
            if not swapped_in or (rules.joker_swap and not without(swapped_in, played)):
                rest = {i: other for i, other in rows.items() if i != index}
                outcomes.append(_unmatched(others, rest, without(played, swapped_in), rules))
                if not outcomes[-1]:
                    return []
    return min(outcomes, key=len) if outcomes else [old, *_unmatched(others, rows, played, rules)]


def _swaps(old: Row, row: Row) -> list[Row]:
    """For each way in which the row continues the old meld, the tiles that replaced jokers."""
    if not is_meld(row):  # it has a fault of its own
        return [] if without(old, row) else [()]
    pairs = ((was, now) for was in readings(old) for now in readings(row))
    return list(dict.fromkeys(swap for was, now in pairs for swap in _swaps_between(was, now)))


def _swaps_between(was: Meld, now: Meld) -> Iterator[Row]:
    offset = was.number - now.number
    if was.colour != now.colour or offset < 0 or offset + len(was.tiles) > len(now.tiles):
        return
    if was.is_run:
        pairs = list(zip(was.tiles, now.tiles[offset:], strict=False))
        if all(old is new or old is JOKER for old, new in pairs):
            yield tuple(new for old, new in pairs if old is not new)
    elif offset == 0 and set(gone := without(was.tiles, now.tiles)) <= {JOKER}:
        yield from combinations(without(now.tiles, was.tiles), len(gone))


def _no_discard(discard: Tile | None, left: int | None) -> Iterator[Fault]:
    if discard is None:
        yield Fault(
            FaultCode.NO_DISCARD,
            "Every tile was melded, but a player goes out by keeping one back and discarding it."
            if left == 0
            else "A turn ends with a discard, and there was none.",
        )


def _trump(rules: Rules, drew_trump: bool, goes_out: bool) -> Iterator[Fault]:
    if drew_trump and rules.trump is Trump.NEVER:
        yield Fault(FaultCode.TRUMP_NOT_ALLOWED, "The trump may not be drawn.")
    elif drew_trump and rules.trump is Trump.TO_GO_OUT and not goes_out:
        yield Fault(FaultCode.TRUMP_NOT_ALLOWED, "The trump may be drawn only to go out.")


def _kind_of_win(turn: Turn, rules: Rules) -> Win:
    if rules.variant is Variant.AMERICAN or not turn.opening:
        return Win.OPEN
    return Win.FOOT if turn.disturbed else Win.HAND
