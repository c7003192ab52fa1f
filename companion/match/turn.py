"""A turn as a state machine: its stages, what moves it between them, and its clocks."""

from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from companion.match.play import Play
from engine.tiles import Row

# Seconds for which an illegal table must lie still before it is called a fault.
FAULT_DELAY = 8.0
FAULT_DELAY_WHEN_HALF_MADE = 25.0
# Seconds after a turn in which the buttons that end one are dead: a press that comes just too
# late for one turn must not end the next.
HANDOVER = 0.8
# The same for a press out of habit, after a turn that the camera has recorded by itself.
HABIT = 3.0
LONGEST_WAIT = 5.0  # seconds for which a press waits for hands to leave the table
EXTRA_TIME = 30.0  # seconds


class Stage(StrEnum):
    JUST_DEALT = auto()  # no camera has shown a clear table yet
    DEALING = auto()  # the last round's tiles are still in view
    THINKING = auto()
    REARRANGING = auto()
    READY = auto()  # a legal play lies there, and may pass by itself
    HELD = auto()  # as READY, but it waits for a press or another change
    FAULT = auto()
    PENALTY = auto()  # the table is being put back, and the penalty is offered
    RESTORING = auto()  # the table has yet to be as it was recorded
    SWEPT = auto()
    MISMATCH = auto()  # the table and the record disagree, and nobody is known to be at fault


class Signal(Enum):
    # The table has changed, and now is or has
    AS_RECORDED = auto()
    NO_MOVE = auto()  # only tidied, or tiles turned up to settle who starts
    ILLEGAL_MOVE = auto()
    LEGAL_MOVE = auto()
    CLEARED = auto()
    LEFTOVERS = auto()
    UNEXPLAINED = auto()
    # The players, the clock or the camera
    CHALLENGE = auto()
    HOLD = auto()
    OFFER_PENALTY = auto()
    RESTORE = auto()
    CAMERA_LOST = auto()


_ANY_TABLE = {
    Signal.AS_RECORDED: Stage.THINKING,
    Signal.NO_MOVE: Stage.THINKING,
    Signal.ILLEGAL_MOVE: Stage.REARRANGING,
    Signal.LEGAL_MOVE: Stage.READY,
    Signal.CLEARED: Stage.SWEPT,
    Signal.UNEXPLAINED: Stage.MISMATCH,
    Signal.RESTORE: Stage.RESTORING,
}
_IN_PLAY = _ANY_TABLE | {Signal.CHALLENGE: Stage.FAULT, Signal.OFFER_PENALTY: Stage.PENALTY}

# A signal that a stage does not list leaves it as it is.
TRANSITIONS: dict[Stage, dict[Signal, Stage]] = {
    Stage.JUST_DEALT: _IN_PLAY | {Signal.LEFTOVERS: Stage.DEALING},
    Stage.DEALING: _ANY_TABLE | {Signal.CAMERA_LOST: Stage.JUST_DEALT},
    Stage.THINKING: _IN_PLAY,
    Stage.REARRANGING: _IN_PLAY,
    Stage.READY: _IN_PLAY | {Signal.HOLD: Stage.HELD},
    Stage.HELD: _IN_PLAY,
    Stage.FAULT: _IN_PLAY,
    Stage.PENALTY: {},
    Stage.RESTORING: {Signal.AS_RECORDED: Stage.THINKING},
    Stage.SWEPT: _ANY_TABLE,
    Stage.MISMATCH: _ANY_TABLE
    | {Signal.ILLEGAL_MOVE: Stage.MISMATCH, Signal.CAMERA_LOST: Stage.THINKING},
}
# In these the timer runs, and a press can end the turn.
PLAYING = (Stage.JUST_DEALT, Stage.THINKING, Stage.REARRANGING, Stage.READY, Stage.HELD)


@dataclass(frozen=True)
class TurnState:
    """Nothing here is recorded: that is for the running match."""

    play: Play
    stage: Stage = Stage.THINKING
    seconds_used: float = 0.0  # of the turn's time
    seconds_still: float = 0.0  # since the table changed or a hand left it
    seconds_old: float = 0.0
    pressed_at: float | None = None  # its age at a press that is waiting for the table
    problem: str = ""  # what went wrong unasked, such as a turn that could not be saved
    discards_before: Row | None = None  # in the discard area when the turn began, if that was seen
    discards_seen: Row | None = None  # until the area differs, what the players said of it stands
    before_sweeping: Play | None = None  # the legal play that lay there until it was swept up
    undoable: tuple[Play, ...] = ()  # as it was before each change by hand, the latest last
    redoable: tuple[Play, ...] = ()

    @property
    def seconds_left(self) -> float | None:
        limit = self.play.round.rules.turn_seconds
        return max(limit - self.seconds_used, 0) if limit else None

    @property
    def is_dealing(self) -> bool:
        return self.stage in (Stage.JUST_DEALT, Stage.DEALING)

    @property
    def is_out_of_time(self) -> bool:
        is_ready = self.stage in (Stage.READY, Stage.HELD)
        return self.seconds_left == 0 and self.stage in PLAYING and not is_ready

    @property
    def is_left_illegal(self) -> bool:
        """Whether a camera has seen an illegal table lie still for long enough to say so."""
        delay = FAULT_DELAY_WHEN_HALF_MADE if self.play.looks_unfinished else FAULT_DELAY
        return self.stage is Stage.REARRANGING and self.seconds_still >= delay

    def after(self, signal: Signal) -> "TurnState":
        return replace(self, stage=TRANSITIONS[self.stage].get(signal, self.stage))

    def showing(self, play: Play, signal: Signal | None = None) -> "TurnState":
        """With the table changed. It is judged afresh, unless the signal says what it means."""
        was_legal = self.play if self.stage in (Stage.READY, Stage.HELD) else None
        turn = replace(self, play=play, seconds_still=0.0, problem="", before_sweeping=was_legal)
        return turn.after(signal or _signal_of(play))

    def edited(self, play: Play) -> "TurnState":
        """As `showing`, for a change by hand, which can be undone."""
        return replace(self.showing(play), undoable=(*self.undoable, self.play), redoable=())

    def released(self, play: Play) -> "TurnState":
        """Out of whatever it was waiting in."""
        return replace(self, stage=Stage.THINKING, undoable=(), redoable=()).showing(play)

    def with_discard_area(self, area: Row, play: Play) -> tuple["TurnState", Play]:
        """The draw and the discard that follow from the area, if it has changed."""
        if area == self.discards_seen:
            return self, play
        before, recorded = self.discards_before, play.round.discards
        if before is None and len(area) == len(recorded):
            # It may read an old discard otherwise than the record does, which is no turn.
            return replace(self, discards_before=area, discards_seen=area), play
        before = recorded if before is None else before
        turn = replace(self, discards_before=before, discards_seen=area)
        return turn, play.with_discards(before, area)

    def without_camera(self) -> "TurnState":
        """What it had shown stands, unless that was still to be explained."""
        play = Play.unbegun(self.play.round) if self.stage is Stage.MISMATCH else self.play
        return replace(self, play=play).after(Signal.CAMERA_LOST)

    def later(self, seconds: float, *, watched: bool, moving: bool) -> "TurnState":
        return replace(
            self,
            seconds_used=self.seconds_used + seconds * (self.stage in PLAYING),
            seconds_still=self.seconds_still + seconds if watched and not moving else 0.0,
            seconds_old=self.seconds_old + seconds,
        )

    def with_extra_time(self) -> "TurnState":
        return replace(self, seconds_used=self.play.round.rules.turn_seconds - EXTRA_TIME)


def _signal_of(play: Play) -> Signal:
    if not play.is_begun:
        return Signal.AS_RECORDED
    if play.only_tidied or play.shows_only_singles:
        return Signal.NO_MOVE
    if play.is_swept:
        return Signal.CLEARED
    if play.is_pictured and play.round.unseen:
        return Signal.UNEXPLAINED  # some of its tiles are those that earlier turns only counted
    return Signal.LEGAL_MOVE if play.verdict.legal else Signal.ILLEGAL_MOVE
