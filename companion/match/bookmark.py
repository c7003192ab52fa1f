"""Where a match had got to between two events, so that a restart carries on from there."""

from dataclasses import replace
from typing import Any, Self

from pydantic import BaseModel

from companion.layout import Layout
from companion.match.play import Play
from companion.match.preferences import WrittenRow
from companion.match.running import Activity, RunningMatch
from companion.match.score_sheet import ScoreSheet
from companion.match.turn import Stage
from companion.snapshot import Snapshot
from engine.game.events import Source
from engine.referee import Win

TIMER_STEP = 5  # seconds; a kill loses no more of the timer than this


class _Sheet(BaseModel):
    gone_out: str | None
    ending_is_known: bool
    never_opened: frozenset[str]
    racks: dict[str, tuple[WrittenRow, ...]]
    win: Win
    hand_value: int | None
    joker_discard: bool


class Bookmark(BaseModel):
    match: int
    revision: int  # it holds only for the log as it was then
    activity: Activity
    stage: Stage
    seconds_used: int
    table: tuple[WrittenRow, ...]
    is_pictured: bool
    unseen: int
    source: Source
    discard: WrittenRow
    sheet: _Sheet | None

    @classmethod
    def of(cls, match: RunningMatch, step: int = TIMER_STEP) -> Self | None:
        if match.turn is None:
            return None
        turn = match.turn.without_camera()
        play, sheet, entered = turn.play, match.sheet, None
        if sheet and sheet.round.deal is play.round.deal:
            racks = {name: rack.layout.table for name, rack in sheet.racks.items()}
            fields: dict[str, Any] = {name: getattr(sheet, name) for name in _Sheet.model_fields}
            fields["racks"] = racks
            entered = _Sheet.model_construct(**fields)
        return cls.model_construct(
            match=match.ledger.id,
            revision=match.ledger.revision,
            activity=match.activity,
            stage=turn.stage,
            seconds_used=0 if turn.seconds_left is None else int(turn.seconds_used // step * step),
            table=turn.play.layout.table,
            is_pictured=play.is_pictured,
            unseen=play.unseen,
            source=play.source,
            discard=(play.discard,) if play.discard else (),
            sheet=entered,
        )

    def restore(self, match: RunningMatch) -> None:
        turn, game = match.turn, match.game
        if turn is None or (self.match, self.revision) != (match.ledger.id, match.ledger.revision):
            return
        discard = self.discard[0] if self.discard else None
        play = Play(
            turn.play.round,
            Layout.of(self.table),
            self.unseen,
            self.source,
            discard,
            self.is_pictured,
        )
        match.turn = replace(turn, play=play, stage=self.stage, seconds_used=self.seconds_used)
        match.activity = self.activity
        if self.sheet:
            racks = {name: Snapshot(Layout.of(rows)) for name, rows in self.sheet.racks.items()}
            entered: dict[str, Any] = {**dict(self.sheet), "racks": racks}
            match.sheet = replace(ScoreSheet.of(game, game.round_number), **entered)
