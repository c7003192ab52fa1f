"""The joker rules that a turn breaks, under the tracing of its tiles that breaks fewest."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.jokers import Claim, Duty, JokerDuties, TableJoker, Way
from engine.melds import readings
from engine.referee.verdict import Fault, FaultCode
from engine.tiles import JOKER, Row, Table, Tile, sorted_tiles, tiles_of
from engine.words import listed, row_in_words, sentence


class _Progress(NamedTuple):
    duties: int
    rack_jokers: int
    claims: tuple[Claim, ...]  # those that rows still to come could also make


Homes = tuple[tuple[int, int], ...]  # a row's index, and the duties met there


def joker_faults(before: Table, after: Table, played: Row, asked: Duty) -> Iterator[Fault]:
    if not asked or JOKER not in tiles_of(before):
        return
    duties = JokerDuties(before, played, asked)
    reports = (
        [fault for joker in duties.jokers for fault in _faults(joker, homes, duties, after)]
        for homes in _tracings(duties, after)
    )
    # Two jokers of one meld break its lock only once.
    yield from dict.fromkeys(min(reports, key=_gravity, default=[]))


def _gravity(faults: list[Fault]) -> tuple[int, int]:
    return len(faults), sum(fault.code is FaultCode.JOKER_NOT_IN_NEW_MELD for fault in faults)


def _tracings(duties: JokerDuties, after: Table) -> list[Homes]:
    """One tracing of the whole table for each set of duties that can be met together."""
    old_tiles = set(tiles_of(duties.before[joker.row] for joker in duties.jokers))
    rows = {index: row for index, row in enumerate(after) if old_tiles.intersection(row)}
    if not duties.asked & (Duty.REPLACED | Duty.MELD_TOGETHER):
        rows = {index: row for index, row in rows.items() if JOKER in row}
    reached: dict[_Progress, Homes] = {_Progress(0, 0, ()): ()}
    earlier: set[Tile] = set()
    for index, row in rows.items():
        later = set(tiles_of(other for i, other in rows.items() if i > index))
        ways = _ways(duties, row, earlier | later)
        earlier.update(row)
        reached = {
            joined: (*homes, (index, way.duties))
            for progress, homes in reached.items()
            for way in ways
            if (joined := _join(progress, way, duties, later))
        }
    return list(reached.values())


def _ways(duties: JokerDuties, row: Row, shared: set[Tile]) -> list[Way]:
    meanings = [meld.joker_meanings for meld in readings(row)]
    return list(
        dict.fromkeys(
            way._replace(claims=frozenset(claim for claim in way.claims if claim[0] in shared))
            for meaning in meanings or (None,)
            for way in duties.ways(row, meaning, shared)
        )
    )


def _join(progress: _Progress, way: Way, duties: JokerDuties, later: set[Tile]) -> _Progress | None:
    rack_jokers = progress.rack_jokers + way.rack_jokers
    if progress.duties & way.duties & duties.placed or rack_jokers > duties.rack[JOKER]:
        return None
    if any(progress.claims.count(claim) >= duties.stock(claim) for claim in way.claims):
        return None
    claims = [claim for claim in (*progress.claims, *way.claims) if claim[0] in later]
    claims.sort(key=lambda claim: (claim[0].face, claim[1]))
    return _Progress(progress.duties | way.duties, rack_jokers, tuple(claims))


def _faults(joker: TableJoker, homes: Homes, duties: JokerDuties, after: Table) -> Iterator[Fault]:
    def lacks(duty: Duty) -> bool:
        return duty in duties.asked and not any(met & joker.bit(duty) for _, met in homes)

    if not joker.meanings:  # it lay in a row that was no meld
        return
    old = duties.before[joker.row]
    if lacks(Duty.MELD_TOGETHER):
        yield Fault(
            FaultCode.JOKER_MELD_LOCKED,
            f"{sentence(row_in_words(old))} holds a joker, so its other tiles must stay together.",
            tuple(index for index, row in enumerate(after) if set(row) & set(old) - {JOKER}),
            old,
        )
    home = tuple(index for index, met in homes if met & joker.bit(Duty.PLACED))
    if not home:  # it was taken, which is a fault of another kind
        return
    freed, new = f"The joker freed from {row_in_words(old)}", row_in_words(after[home[0]])
    if lacks(Duty.REPLACED):
        stood_for = listed((tile.words for tile in sorted_tiles(joker.meanings)), "or")
        message = f"{freed} must be replaced there by {stood_for} from the rack."
        yield Fault(FaultCode.JOKER_NOT_REPLACED, message, home, (JOKER,))
    if lacks(Duty.IN_NEW_MELD):
        message = (
            f"{freed} must go into a new meld, and {new} is not new: "
            "three of its tiles lay together before."
        )
        yield Fault(FaultCode.JOKER_NOT_IN_NEW_MELD, message, home, (JOKER,))
    elif lacks(Duty.WITH_RACK_TILES):
        message = f"{freed} must be melded with two tiles from the rack, and {new} has fewer."
        yield Fault(FaultCode.JOKER_NEEDS_RACK_TILES, message, home, (JOKER,))
