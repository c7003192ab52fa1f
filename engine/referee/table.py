"""Checks of one table as it lies."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from engine.errors import BadInput
from engine.messages import Message
from engine.referee.verdict import Fault, FaultCode, Verdict
from engine.rules import Rules
from engine.rules.rule_set import LARGEST_SET
from engine.tiles import Row, Table, Tile, sorted_tiles, tiles_of, without
from engine.words import row_in_words, tiles_in_words


def check_table(table: Table, rules: Rules, *, accepted: Iterable[Row] = ()) -> Verdict:
    """Every fault of the table. Rows that the players have `accepted` have none."""
    rows, _ = set_aside(table, accepted)
    return Verdict(
        faults=(*_illegal_melds(rows, rules), *_too_many_copies(rows, rules)),
        remarks=tuple(
            Message(
                "out-of-order",
                "{row:capital} should be put in order: {meld}.",
                row=row_in_words(row),
                meld=row_in_words(rules.melds.in_order(row)),
            )
            for row in rows.values()
            if rules.melds.is_out_of_order(row)
        ),
    )


def set_aside(table: Table, accepted: Iterable[Row]) -> tuple[dict[int, Row], dict[int, Row]]:
    """The rows in play and the accepted ones, each by its index. A row's order doesn't matter."""
    waiting = [sorted_tiles(row) for row in accepted]
    in_play, aside = dict(enumerate(table)), {}
    for index, row in enumerate(table):
        if waiting and sorted_tiles(row) in waiting:
            waiting.remove(sorted_tiles(row))
            aside[index] = in_play.pop(index)
    return in_play, aside


def check_tiles_exist(tiles: Iterable[Tile], rules: Rules, where: str) -> None:
    """Refuse tiles that one set can't hold. `where` names them: "The table and the rack"."""
    for tile, count in _excess(tiles, rules):
        rules.check_faces([tile])
        raise BadInput(
            Message(
                "no-such-copies",
                "{where} hold {copies}, but the set has {in_set}.",
                where=where,
                **_copies(tile, count, rules),
            )
        )


def check_size(tiles: Collection[Tile]) -> None:
    """Refuse more tiles than any set has, before time is spent on their faults."""
    if len(tiles) > LARGEST_SET:
        raise BadInput(
            Message(
                "more-than-any-set",
                "That is {count:,} tiles, and no set has more than {most}.",
                count=len(tiles),
                most=LARGEST_SET,
            )
        )


def check_played(played: Row, rack: Row) -> None:
    if missing := without(played, rack):
        raise BadInput(
            Message(
                "not-on-rack", "The rack has no {tiles} to play.", tiles=tiles_in_words(missing)
            )
        )


def _illegal_melds(rows: dict[int, Row], rules: Rules) -> Iterator[Fault]:
    for index, row in rows.items():
        if reason := rules.melds.fault(row):
            message = Message(
                "illegal-meld",
                "{row:capital} is not a meld. {reason}",
                row=row_in_words(row),
                reason=reason,
            )
            yield Fault(FaultCode.ILLEGAL_MELD, message, (index,), row)


def _too_many_copies(rows: dict[int, Row], rules: Rules) -> Iterator[Fault]:
    for tile, count in _excess(tiles_of(rows.values()), rules):
        holders = tuple(index for index, row in rows.items() if tile in row)
        message = Message(
            "too-many-copies",
            "The table has {copies}, but the set has {in_set}.",
            **_copies(tile, count, rules),
        )
        yield Fault(FaultCode.TOO_MANY_COPIES, message, holders, (tile,))


def _excess(tiles: Iterable[Tile], rules: Rules) -> list[tuple[Tile, int]]:
    return [(tile, n) for tile, n in Counter(tiles).items() if n > rules.copies_of(tile)]


def _copies(tile: Tile, count: int, rules: Rules) -> dict[str, Message]:
    in_set = rules.copies_of(tile)
    return {
        "copies": Message.plural("copies", "{count} {tile}", "{count} {tile}s", count, tile=tile),
        "in_set": Message("copies", "only {count}", count=in_set)
        if in_set
        else Message("copies", "none"),
    }
