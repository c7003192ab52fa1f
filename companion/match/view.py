"""All that screens, phones and the API know of the app, as one frozen value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from companion.following.guess import Question
from companion.following.play import Play, Sight
from companion.following.turn import Stage
from companion.layout import Layout
from companion.match.pad_timer import PadTimer
from companion.match.preferences import Preferences
from companion.match.score_sheet import ScoreSheet
from engine.game import Game, Round
from engine.game.events import Handicap
from vision.live.zones import Zones


class Phase(StrEnum):
    """What a match is waiting for. The values are part of the JSON API."""

    BETWEEN_ROUNDS = "between-rounds"
    PAUSED = "paused"
    DEALING = "dealing"
    THINKING = "thinking"
    REARRANGING = "rearranging"
    READY = "ready"
    FAULT = "fault"
    PUTTING_BACK = "putting-back"
    SWEPT = "swept"
    MISMATCH = "mismatch"
    ROUND_OVER = "round-over"
    ENDED = "ended"


PHASES = {
    Stage.JUST_DEALT: Phase.THINKING,
    Stage.DEALING: Phase.DEALING,
    Stage.THINKING: Phase.THINKING,
    Stage.REARRANGING: Phase.REARRANGING,
    Stage.READY: Phase.READY,
    Stage.HELD: Phase.READY,
    Stage.FAULT: Phase.FAULT,
    Stage.PENALTY: Phase.PUTTING_BACK,
    Stage.RESTORING: Phase.PUTTING_BACK,
    Stage.SWEPT: Phase.SWEPT,
    Stage.MISMATCH: Phase.MISMATCH,
}


@dataclass(frozen=True)
class Stamp:
    """What a player was looking at. A command that comes with an old one is refused."""

    match: int | None = None
    revision: int = 0
    table: object = None


@dataclass(frozen=True)
class TurnView:
    play: Play
    stage: Stage
    problem: str  # what went wrong unasked
    is_out_of_time: bool
    is_counting_down: bool
    is_handing_over: bool  # the last turn has only just ended, so no button should end this one
    is_waiting: bool  # a press is waiting for the table to settle
    opening_progress: str  # of a learner, as in "26 of 30"
    # These change by the second, so they make no new view: a clock's own part reads them.
    seconds_left: int | None = field(compare=False)
    passes_in: int | None = field(compare=False)


@dataclass(frozen=True)
class FollowingView:
    """While turns are followed by the camera alone."""

    seats: Mapping[str, tuple[float, float]]  # as shares of the picture, on its edge
    is_named: bool = True  # it is known who sits where
    is_guess: bool = False  # that the last turn is over; it is stored when the next player acts
    mover: str | None = None  # who seems to be at work, if the turns before are still in doubt
    counts_are_low: bool = False  # draws go unseen, so racks hold at least their counts
    questions: tuple[Question, ...] = ()
    racks: Mapping[str, Layout] = field(default_factory=dict)  # laid face up at the round's end


@dataclass(frozen=True)
class MatchView:
    id: int
    revision: int  # grows with every event, an undo included
    game: Game
    phase: Phase
    turn: TurnView | None  # None between rounds
    sheet: ScoreSheet | None  # while the round in play is being scored
    undo: str  # says what it would take back; empty if nothing
    redo: str
    following: FollowingView | None = None
    pad_timer: PadTimer | None = None


@dataclass(frozen=True)
class CameraView:
    source: str | None = None
    problem: str | None = None  # why there is no picture
    sight: Sight | None = None
    zones: Zones = field(default_factory=Zones)  # as last marked, or as they moved with the table
    last_legal: Layout | None = None  # the table before the rearranging that is under way
    recording: Path | None = None  # the file in which this round is being recorded
    is_dropping_frames: bool = False


@dataclass(frozen=True)
class View:
    """It holds no learner's rack, only how often one has changed."""

    preferences: Preferences
    match: MatchView | None
    camera: CameraView
    notice: str  # after the file of games was found damaged or gone
    racks_shown: int

    @property
    def stamp(self) -> Stamp:
        if (match := self.match) is None:
            return Stamp()
        play = match.turn and match.turn.play
        return Stamp(match.id, match.revision, play and (play.round.to_play, play.entered))

    @property
    def players(self) -> tuple[str, ...]:
        return self.match.game.players if self.match else ()

    @property
    def round(self) -> Round | None:
        """As it is shown: with the turns that the camera has only guessed so far."""
        return self.match.turn.play.round if self.match and self.match.turn else None

    @property
    def unfinished(self) -> MatchView | None:
        return self.match if self.match and not self.match.game.is_ended else None

    def handicaps(self, players: Iterable[str]) -> dict[str, Handicap]:
        """Of those who have one. A match that they are playing counts over what is remembered."""
        game = self.unfinished.game if self.unfinished else None
        found = {}
        for name in players:
            is_playing = game and name in game.players and not game.is_score_only
            given = game.handicaps if game and is_playing else self.preferences.handicaps
            found[name] = given.get(name, Handicap())
        return {name: handicap for name, handicap in found.items() if handicap != Handicap()}

    @property
    def has_picture(self) -> bool:
        """Whether a camera is showing the table just now."""
        return self.camera.sight is not None
