"""A turn as a hypothesis has it, and the event that records it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property

from companion.following.outcomes import Result
from companion.following.play import discard_and_source, judged
from companion.following.timeline import Placement
from engine.game import Round, events
from engine.game.events import Move, Source
from engine.game.provenance import rows_without
from engine.melds import SHORTEST_MELD
from engine.referee import FaultCode, Verdict
from engine.rules import Rules
from engine.tiles import Row, Table, Tile, sorted_tiles, tiles_of, without


class Slip(StrEnum):
    """A breach of the rules that leaves no trace on the table."""

    OUT_OF_TURN = auto()
    DREW_AND_PLAYED = auto()
    DREW_TWICE = auto()


@dataclass(frozen=True, eq=False)
class Turn:
    player: str | None  # None if its tiles were laid while the camera was away
    rules: Rules
    is_opening: bool
    before: Table
    table: Table
    discards_before: Row
    discards: Row
    time: float  # of its latest act
    draws: int = 0
    is_tried: bool = False  # its player has moved tiles, if only to put them back
    is_out_of_turn: bool = False
    is_recorded: bool = False  # by a press, before its player's hand went to the pool
    goes_out: bool = False

    @cached_property
    def played(self) -> Row:
        return sorted_tiles(without(tiles_of(self.table), tiles_of(self.before)))

    @cached_property
    def laid(self) -> int:
        return sum(map(len, self.table)) - sum(map(len, self.before))

    @cached_property
    def discard(self) -> tuple[Tile | None, Source]:
        return discard_and_source(self.discards_before, self.discards)

    @cached_property
    def is_play(self) -> bool:
        """Whether it has put a tile down or picked one up."""
        return bool(self.played or self.laid or self.discards != self.discards_before)

    @cached_property
    def verdict(self) -> Verdict:
        return judged(self.rules, self.before, self.table, self.is_opening, None, *self.discard)

    @cached_property
    def gain(self) -> int:
        """Of its player's rack."""
        if self.is_recorded or self.player is None:
            return 0
        return self.draws - self.laid + self.rules.turn.drawn_first - bool(self.discard[0])

    @cached_property
    def deed(self) -> object:
        """Two turns that agree in this are recorded alike."""
        return self.player, self.played, self.gain, self.discard, self.goes_out

    @cached_property
    def result(self) -> Result:
        verdict = self.verdict
        codes = {fault.code for fault in verdict.faults}
        if not codes:
            return Result.LEGAL
        if not self.is_play and codes <= {FaultCode.NOTHING_PLAYED, FaultCode.NO_DISCARD}:
            return Result.PUT_BACK
        melds, joker = self.rules.melds, self.rules.melds.jokers[0]
        strays = [row for row in self.faulty_rows if not without(row, self.played)]
        are_unrelated = any(len(row) > 1 and not melds.is_meld((*row, joker)) for row in strays)
        if are_unrelated or len(strays) >= SHORTEST_MELD:
            return Result.JUMBLE
        return Result.UNOPENED if FaultCode.OPENING_USES_TABLE in codes else Result.HALF_MADE

    @property
    def is_sound(self) -> bool:
        return self.result in (Result.LEGAL, Result.PUT_BACK)

    @property
    def faulty_rows(self) -> list[Row]:
        rows = (self.table[at] for at in self.verdict.faulty_rows)
        return [row for row in rows if not self.rules.melds.is_meld(row)]

    def placed(self, act: Placement) -> "Turn":
        return replace(self, table=act.table, discards=act.discards, time=act.time, is_tried=True)

    @property
    def slip(self) -> Slip | None:
        if self.is_out_of_turn:
            return Slip.OUT_OF_TURN
        if self.is_play and self.draws:
            return Slip.DREW_AND_PLAYED
        is_penalty = self.is_tried and self.draws <= self.rules.penalty_tiles
        return Slip.DREW_TWICE if self.draws > 1 and not is_penalty else None

    def event(self, state: Round) -> events.Event:
        """One event, which an undo takes back whole."""
        first, *more = moves = self._moves(state)
        is_in_turn = isinstance(first, events.Turn) and first.player == state.to_play
        if is_in_turn and not more:
            return first
        return events.MovesAmended(state.length, state.length, tuple(moves))

    def _moves(self, state: Round) -> Sequence[Move]:
        player = self.player
        if player is None:  # a mended table counts against the last to meld, which this undoes
            last = state.last_to_meld
            undone = _counted(state, last, state.racks[last] + self.laid) if last else []
            return [*undone, events.TableCorrected(self.table)]
        if self.is_play:
            return self._play(state, player)
        is_tidied = rows_without(self.table, state.table) and same_tiles(self.table, state.table)
        moves = [events.TableCorrected(self.table)] * bool(is_tidied and self.is_sound)
        if self.is_tried and self.draws == self.rules.penalty_tiles > 1:
            return [*moves, events.Penalised(player)]
        more = min(max(self.draws - 1, 0), max(state.pool - 1, 0))
        idle = self.rules.turn.idle(player, state.pool)
        assert idle is not None
        return [*moves, *_counted(state, player, state.racks[player] + more), idle]

    def _play(self, state: Round, player: str) -> list[Move]:
        """The rack is counted anew if it can't have been as the record says."""
        turn, (discard, source) = self.rules.turn, self.discard
        spent = self.laid + bool(discard) - turn.drawn_first
        size = spent if self.goes_out else max(state.racks[player] + self.draws, spent + 1)
        rack = size + turn.drawn_first
        verdict = judged(
            self.rules, self.before, self.table, self.is_opening, rack, discard, source
        )
        # The players have allowed nothing, so whatever its faults it is not marked as overruled.
        faultless = replace(verdict, faults=())
        play = turn.recorded(player, self.table, faultless, discard=discard, source=source)
        return [*_counted(state, player, size), play]


def same_tiles(one: Table, other: Table) -> bool:
    first, second = tiles_of(one), tiles_of(other)
    return len(first) == len(second) and not without(first, second)


def _counted(state: Round, player: str, size: int) -> list[Move]:
    if size == state.racks[player]:
        return []
    return [events.RackCounted(player, size, player in state.opened)]
