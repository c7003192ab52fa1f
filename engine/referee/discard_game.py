"""A turn of the American or the International game."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from engine.errors import BadInput
from engine.melds import Meld, Melds
from engine.messages import Message, joined, phrase
from engine.referee.change import TableChange, tiles_taken
from engine.referee.opening import opening_faults
from engine.referee.table import check_played, check_table, check_tiles_exist, set_aside
from engine.referee.verdict import Fault, FaultCode, Verdict, Win
from engine.rules import Rules, Trump
from engine.tiles import JOKER, Row, Table, Tile, tiles_of, without
from engine.words import row_in_words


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
    change = TableChange(before, after, opening, rules.melds)
    table = check_table(after, rules, accepted=accepted)
    left = _tiles_left(change.played, discard, rack)
    if isinstance(rack, tuple) and table.legal:
        in_play = set_aside(before, accepted)[0].values()
        check_tiles_exist(tiles_of((*in_play, rack)), rules, phrase("The table and the rack"))
    goes_out = left == 0 and discard is not None
    faults = (
        *table.faults,
        *tiles_taken(change, rules),
        *_rearranged(change, rules),
        *opening_faults(change, rules),
        *_no_discard(discard, left),
        *_trump(rules, drew_trump, goes_out),
    )
    win = _kind_of_win(change, rules) if goes_out and not faults else None
    return Verdict(change.played, faults, table.remarks, win)


def _tiles_left(played: Row, discard: Tile | None, rack: Row | int | None) -> int | None:
    if rack is None:
        return None
    spent = (*played, discard) if discard else played
    if isinstance(rack, int):
        return max(rack - len(spent), 0)
    check_played(played, rack)
    if discard and without(spent, rack):
        raise BadInput(
            Message("not-on-rack", "The rack has no {tile} left to discard.", tile=discard)
        )
    return len(rack) - len(spent)


def _rearranged(change: TableChange, rules: Rules) -> Iterator[Fault]:
    """Each old meld must lie whole in a row of its own, with no joker's meaning changed."""
    old_melds = [
        row for row in change.disturbed if rules.melds.is_meld(row) and change.is_traceable
    ]
    for old in _unmatched(old_melds, dict(change.changed_rows), change.played, rules):
        touched = tuple(i for i, row in change.changed_rows.items() if set(row) & set(old))
        message = Message(
            "table-rearranged",
            "{meld:capital} was changed: melds are added to, never rearranged.",
            meld=row_in_words(old),
        )
        if rules.joker_swap and JOKER in old:
            swap = Message(
                "table-rearranged", "A joker may only be swapped for its tile from the rack."
            )
            message = joined(message, swap)
        yield Fault(FaultCode.TABLE_REARRANGED, message, touched, old)


def _unmatched(old_melds: list[Row], rows: dict[int, Row], played: Row, rules: Rules) -> list[Row]:
    """The fewest old melds that are left when each of the others is given a row."""
    if not old_melds:
        return []
    old, *others = old_melds
    outcomes = []
    for index, row in rows.items():
        for swapped_in in _swaps(old, row, rules.melds):
            if not swapped_in or (rules.joker_swap and not without(swapped_in, played)):
                rest = {i: other for i, other in rows.items() if i != index}
                outcomes.append(_unmatched(others, rest, without(played, swapped_in), rules))
                if not outcomes[-1]:
                    return []
    return min(outcomes, key=len) if outcomes else [old, *_unmatched(others, rows, played, rules)]


def _swaps(old: Row, row: Row, melds: Melds) -> list[Row]:
    """For each way in which the row continues the old meld, the tiles that replaced jokers."""
    if not melds.is_meld(row):  # it has a fault of its own
        return [] if without(old, row) else [()]
    pairs = ((was, now) for was in melds.readings(old) for now in melds.readings(row))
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
            Message(
                "no-discard",
                "Every tile was melded, but a player goes out "
                "by keeping one back and discarding it.",
            )
            if left == 0
            else Message("no-discard", "A turn ends with a discard, and there was none."),
        )


def _trump(rules: Rules, drew_trump: bool, goes_out: bool) -> Iterator[Fault]:
    if drew_trump and rules.trump is Trump.NEVER:
        yield Fault(
            FaultCode.TRUMP_NOT_ALLOWED, Message("trump-not-allowed", "The trump may not be drawn.")
        )
    elif drew_trump and rules.trump is Trump.TO_GO_OUT and not goes_out:
        yield Fault(
            FaultCode.TRUMP_NOT_ALLOWED,
            Message("trump-not-allowed", "The trump may be drawn only to go out."),
        )


def _kind_of_win(change: TableChange, rules: Rules) -> Win:
    all_at_once = Win.FOOT if change.disturbed else Win.HAND
    return all_at_once if change.opening and all_at_once in rules.scoring.wins else Win.OPEN
