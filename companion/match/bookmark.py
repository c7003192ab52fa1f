"""Where a match had got to between two events, so that a restart carries on from there."""

from dataclasses import replace
from typing import Any, Self

from pydantic import BaseModel

from companion.following.play import Play
from companion.following.turn import UNFOLLOWED, Stage, TurnState
from companion.layout import Layout
from companion.match.pad_timer import PadTimer
from companion.match.preferences import WrittenRow
from companion.match.running import Activity, RunningMatch
from companion.match.score_sheet import ScoreSheet
from companion.snapshot import Snapshot
from engine.game.events import Source
from engine.referee import Win

TIMER_STEP = 5  # seconds; a kill loses no more of the timer than this

_WAITS = *UNFOLLOWED, Stage.JUST_DEALT, Stage.HELD, Stage.FAULT


class _Sheet(BaseModel):
    gone_out: str | None
    ending_is_known: bool
    never_opened: frozenset[str]
    racks: dict[str, tuple[WrittenRow, ...]]
    typed: dict[str, str]
    win: Win
    joker_discard: bool
    could_open: frozenset[str]
    fewest: str | None
    as_scores: bool

    @classmethod
    def of(cls, sheet: ScoreSheet) -> Self:
        fields: dict[str, Any] = {name: getattr(sheet, name) for name in cls.model_fields}
        fields["racks"] = {name: rack.layout.table for name, rack in sheet.racks.items()}
        return cls.model_construct(**fields)

    def restore(self, match: RunningMatch) -> None:
        racks = {name: Snapshot(Layout.of(rows)) for name, rows in self.racks.items()}
        entered: dict[str, Any] = {**dict(self), "racks": racks}
        if {self.gone_out, *racks, *self.typed} <= {None, *match.game.players}:  # none renamed
            match.sheet = replace(ScoreSheet.of(match.game, match.game.round_number), **entered)


class _Turn(BaseModel):
    activity: Activity
    stage: Stage
    seconds_used: int
    table: tuple[WrittenRow, ...]
    is_pictured: bool
    unseen: int
    source: Source
    discard: WrittenRow
    discards_before: WrittenRow | None
    discards_seen: WrittenRow | None
    old_rows: tuple[WrittenRow, ...] | None
    owed: WrittenRow

    @classmethod
    def of(cls, match: RunningMatch, step: int) -> Self:
        follower = match.follower
        turn = follower.current.without_camera() if follower.camera.sight else follower.current
        play = turn.play
        return cls.model_construct(
            activity=match.activity,
            stage=turn.wait or Stage.THINKING,
            seconds_used=0 if turn.seconds_left is None else int(turn.seconds_used // step * step),
            table=play.layout.table,
            is_pictured=play.is_pictured,
            unseen=play.unseen,
            source=play.source,
            discard=(play.discard,) if play.discard else (),
            discards_before=turn.discards_before,
            discards_seen=turn.discards_seen,
            old_rows=follower.old_rows if turn.is_dealing else (),
            owed=follower.owed,
        )

    def restore(self, match: RunningMatch, turn: TurnState) -> None:
        discard = self.discard[0] if self.discard else None
        play = Play(
            turn.play.round,
            Layout.of(self.table),
            self.unseen,
            self.source,
            discard,
            self.is_pictured,
        )
        match.follower.turn = replace(
            turn,
            play=play,
            wait=self.stage if self.stage in _WAITS else None,
            seconds_used=self.seconds_used,
            discards_before=self.discards_before,
            discards_seen=self.discards_seen,
        )
        match.follower.old_rows, match.follower.owed = self.old_rows, self.owed
        match.activity = self.activity


class _PadTurn(BaseModel):
    player: str
    limit: int
    is_paused: bool
    seconds_used: int

    @classmethod
    def of(cls, timer: PadTimer, step: int) -> Self:
        used = int(min(timer.seconds_used, timer.limit) // step * step)
        return cls(
            player=timer.player, limit=timer.limit, is_paused=timer.is_paused, seconds_used=used
        )

    def restore(self, match: RunningMatch) -> None:
        if self.player in match.game.players:  # not renamed
            match.pad_timer = PadTimer(**dict(self))


class Bookmark(BaseModel):
    match: int
    revision: int  # it holds only for the log as it was then
    turn: _Turn | None
    sheet: _Sheet | None
    pad_turn: _PadTurn | None = None
    seats: dict[str, tuple[float, float]] = {}  # as shares of the picture that the camera sends

    @classmethod
    def of(cls, match: RunningMatch, step: int = TIMER_STEP) -> Self:
        turn, sheet, state = match.turn, match.sheet, match.game.round
        is_open = sheet and (match.game.is_score_only or (state and state.deal is sheet.round.deal))
        return cls.model_construct(
            match=match.ledger.id,
            revision=match.ledger.revision,
            turn=_Turn.of(match, step) if turn and not match.follower.is_guessing else None,
            sheet=_Sheet.of(sheet) if sheet and is_open else None,
            pad_turn=_PadTurn.of(match.pad_timer, step) if match.pad_timer else None,
            seats=match.seats,
        )

    def restore(self, match: RunningMatch) -> None:
        if self.match == match.ledger.id:
            match.follower.told_seats = self.seats
        if (self.match, self.revision) != (match.ledger.id, match.ledger.revision):
            return
        if self.turn and match.turn:
            self.turn.restore(match, match.turn)
        if self.sheet:
            self.sheet.restore(match)
        if self.pad_turn:
            self.pad_turn.restore(match)
