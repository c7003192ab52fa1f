"""The turn in hand: the move as it lies, its clocks, and what the players are being waited for."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from companion.following.play import Play
from engine.tiles import Row

# Seconds after a turn in which the buttons that end one are dead: a press that comes just too
# late for one turn must not end the next.
HANDOVER = 0.8
# The same for a press out of habit, after a turn that the camera has passed on by itself.
HABIT = 3.0
LONGEST_WAIT = 5.0  # seconds for which a press waits for hands to leave the table
EXTRA_TIME = 30.0  # seconds


class Stage(StrEnum):
    # These follow from the table.
    THINKING = auto()
    REARRANGING = auto()
    READY = auto()  # a legal play lies there, and may pass by itself
    SWEPT = auto()
    # These are waits, which a press or the camera has brought about.
    JUST_DEALT = auto()  # no camera has shown a clear table yet
    DEALING = auto()  # the last round's tiles are still in view
    HELD = auto()  # as READY, but for a press or another change
    FAULT = auto()
    PENALTY = auto()  # the table is being put back, and the penalty is offered
    RESTORING = auto()  # the table has yet to be as it was recorded
    MISMATCH = auto()  # the table and the record disagree, and nobody is known to be at fault


# In these the timer runs, and a press can end the turn.
PLAYING = (Stage.JUST_DEALT, Stage.THINKING, Stage.REARRANGING, Stage.READY, Stage.HELD)
# In these, what the players do with the tiles is no turn.
UNFOLLOWED = (Stage.DEALING, Stage.PENALTY, Stage.RESTORING, Stage.MISMATCH)


@dataclass(frozen=True)
class TurnState:
    play: Play
    wait: Stage | None = None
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
    def stage(self) -> Stage:
        """An illegal table is no fault for as long as its player may still be moving."""
        stage = self.wait or _stage_of(self.play)
        return Stage.FAULT if stage is Stage.REARRANGING and self.seconds_left == 0 else stage

    @property
    def seconds_left(self) -> float | None:
        limit = self.play.rules.turn_seconds
        return max(limit - self.seconds_used, 0) if limit else None

    @property
    def is_dealing(self) -> bool:
        return self.wait in (Stage.JUST_DEALT, Stage.DEALING)

    @property
    def is_out_of_time(self) -> bool:
        is_late = self.stage in (Stage.JUST_DEALT, Stage.THINKING) or (
            self.stage is Stage.FAULT and self.wait is None
        )
        return self.seconds_left == 0 and is_late

    def waiting(self, wait: Stage | None) -> "TurnState":
        """The putting back of a table outlasts any other wait."""
        is_put_back = self.wait is Stage.PENALTY or (
            self.wait is Stage.RESTORING and self.play.is_begun
        )
        return self if is_put_back else replace(self, wait=wait)

    def held(self) -> "TurnState":
        return self.waiting(Stage.HELD) if self.stage is Stage.READY else self

    def challenged(self) -> "TurnState":
        return self.waiting(Stage.FAULT) if self.stage in PLAYING else self

    def showing(self, play: Play) -> "TurnState":
        """With the table changed, which is judged afresh."""
        was_legal = self.play if self.stage in (Stage.READY, Stage.HELD) else None
        turn = replace(self, play=play, seconds_still=0.0, problem="", before_sweeping=was_legal)
        is_unexplained = self.stage is Stage.MISMATCH and _stage_of(play) is Stage.REARRANGING
        return turn.waiting(Stage.MISMATCH if is_unexplained else None)

    def edited(self, play: Play) -> "TurnState":
        """As `showing`, for a change by hand, which can be undone."""
        return replace(self.showing(play), undoable=(*self.undoable, self.play), redoable=())

    def released(self, play: Play) -> "TurnState":
        """Out of whatever it was waiting in."""
        return replace(self.showing(play), wait=None, undoable=(), redoable=())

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
        if self.stage is Stage.MISMATCH:
            return replace(self, play=Play.unbegun(self.play.round), wait=None)
        return replace(self, wait=Stage.JUST_DEALT) if self.is_dealing else self

    def later(self, seconds: float, *, watched: bool, moving: bool) -> "TurnState":
        return replace(
            self,
            seconds_used=self.seconds_used + seconds * (self.stage in PLAYING),
            seconds_still=self.seconds_still + seconds if watched and not moving else 0.0,
            seconds_old=self.seconds_old + seconds,
        )

    def with_extra_time(self) -> "TurnState":
        return replace(self, seconds_used=self.play.rules.turn_seconds - EXTRA_TIME)


def _stage_of(play: Play) -> Stage:
    if not play.is_begun or play.only_tidied or play.shows_only_singles:
        return Stage.THINKING
    if play.is_swept:
        return Stage.SWEPT
    if play.is_pictured and play.round.unseen:
        return Stage.MISMATCH  # some of its tiles are those that earlier turns only counted
    return Stage.READY if play.verdict.legal else Stage.REARRANGING
