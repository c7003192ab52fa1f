"""A round in review: each rack worked out backwards, and what could have been played from it.

The rack before a turn is the rack after it, with what was played and without what was drawn. Which
tile a draw gave is not known, so before it one copy of each tile is in doubt. Only what holds
whichever it was is claimed.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from engine.errors import BadInput
from engine.game import Round, events
from engine.game.match import Result
from engine.hints import Hint, Position, hint
from engine.tiles import Row, Table, Tile, sorted_tiles, tiles_of, without


@dataclass(frozen=True, slots=True)
class ReviewedTurn:
    number: int  # from 1
    player: str
    rack: Row  # the tiles that the player certainly held; in a discard game, after the draw
    unknown: int  # how many they held besides
    played: Row  # as far as they were seen
    laid: int  # how many
    best: Hint  # from `rack`; on an empty table, if the true one is not known


def review_round(result: Result) -> list[ReviewedTurn]:
    """Each turn of a finished round, in order."""
    return list(_Rewind(result).turns())[::-1]


class _Rewind:
    def __init__(self, result: Result) -> None:
        self._end = end = result.round
        racks = result.racks.racks if result.racks else {}
        self._held = {name: Counter(racks.get(name, ())) for name in end.players}
        self._uncounted = Counter[str]()  # tiles that a player drew at some unknown time
        self._misread: Row = ()  # tiles of the recorded table that were not really there
        self._is_table_short = False  # it lacks tiles of the latest play
        for name, rack in racks.items():
            self._miscounted(name, len(rack) - end.racks[name])

    def turns(self) -> Iterator[ReviewedTurn]:
        states = list(self._end.back())
        number = sum(isinstance(state.move, events.Turn) for state in states)
        for after, before in pairwise(states):
            if isinstance(after.move, events.Turn):
                yield self._turn(number, after.move, before, after)
                number -= 1
            else:
                self._correction(before, after)

    def _correction(self, before: Round, after: Round) -> None:
        removed = without(tiles_of(before.table), tiles_of(after.table))
        self._misread = without(self._misread, after.played) + removed
        self._is_table_short |= len(after.played) > len(removed)
        for name, size in after.racks.items():
            self._miscounted(name, size - before.racks[name])

    def _turn(self, number: int, turn: events.Turn, before: Round, after: Round) -> ReviewedTurn:
        name, drawn_first = turn.player, before.rules.turn.drawn_first
        played = without(after.played, self._misread)
        self._misread = without(self._misread, after.played)
        self._is_table_short &= after.laid <= 0
        taken = without(tiles_of(before.table), tiles_of(after.table))
        thrown, picked_up = _discard_and_draw(turn, before)
        self._held[name] = self._held[name] + Counter(played + thrown) - Counter(taken)
        self._drew(
            name, after.racks[name] - before.racks[name] + after.laid + len(thrown) - drawn_first
        )
        # A tile that was drawn face up was held for certain.
        rack = sorted_tiles((self._held[name] | Counter(picked_up)).elements())
        size = before.racks[name] + drawn_first + self._uncounted[name]
        self._held[name] -= Counter(picked_up)
        self._drew(name, drawn_first - len(picked_up))
        unknown = max(size - len(rack), 0)
        best = self._best(before, name, rack, unknown)
        return ReviewedTurn(number, name, rack, unknown, sorted_tiles(played), after.laid, best)

    def _best(self, before: Round, name: str, rack: Row, unknown: int) -> Hint:
        is_known = not (before.unseen or self._misread or self._is_table_short)
        tables: tuple[Table, ...] = (before.table, ()) if is_known else ((),)
        opening = name not in before.opened
        for table in tables:
            with suppress(BadInput):  # no set holds these tiles, so one of them was misread
                at = Position(table, rack, before.rules, opening, before.accepted, unshown=unknown)
                return hint(at, quick=True)
        return Hint((), ())

    def _drew(self, name: str, count: int) -> None:
        if count > 0:
            self._held[name] -= Counter[Tile](dict.fromkeys(self._held[name], count))

    def _miscounted(self, name: str, more: int) -> None:
        self._drew(name, more)
        self._uncounted[name] += max(more, 0)


def _discard_and_draw(turn: events.Turn, before: Round) -> tuple[Row, Row]:
    """The tile that a turn discarded and the one that it drew face up, if there were any."""
    if not isinstance(turn, events.Discarded):
        return (), ()
    face_up = {
        events.Source.DISCARD: before.discards[-1:],
        events.Source.TRUMP: (before.trump,) if before.trump else (),
    }
    return (turn.discard,) if turn.discard else (), face_up.get(turn.source, ())
