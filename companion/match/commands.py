"""Everything that can change a match, whether it comes from a tap, a key, the API or the camera."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from companion.following.guess import Question
from companion.following.play import Sight
from companion.layout import Layout
from companion.match.preferences import Preferences
from companion.match.score_sheet import ScoreSheet
from companion.snapshot import Snapshot
from companion.storage import snapshots
from engine.game.events import Event, GoalSet, Handicap, Source, Turn
from engine.tiles import Tile
from vision.live.observing.observations import Observation
from vision.live.zones import Zones


class Command:
    """Commands are values: `AppState.submit` is the one place where they take effect."""


class MatchCommand(Command):
    """One for the running match."""


class TableCommand(MatchCommand):
    """One that is about the table as it lay when it was given, and is refused if that changed."""


# Time and the camera


@dataclass(frozen=True)
class Tick(Command):
    """Time has passed. The camera's waiting news is taken in first."""

    now: float  # seconds, from any start


@dataclass(frozen=True)
class TableSeen(Command):
    sight: Sight | None  # None when the camera's picture is lost


@dataclass(frozen=True)
class Observed(Command):
    observation: Observation  # of what the players are doing


@dataclass(frozen=True)
class HandsMoving(Command):
    moving: bool


@dataclass(frozen=True)
class UseCamera(Command):
    source: str | None = None  # "" for none; None for the one that was chosen last


@dataclass(frozen=True)
class JustWatch(Command):
    """Watch the table for no match. One that is unfinished waits, until it is resumed."""


@dataclass(frozen=True)
class RecordVideo(Command):
    """Of the round in play, or between rounds of the next. It stops by itself after that round."""

    on: bool


@dataclass(frozen=True)
class MarkAreas(Command):
    zones: Zones


# Which match is played, and how


@dataclass(frozen=True)
class StartMatch(Command):
    chosen: Preferences
    replacing: int | None = None  # the unfinished match that the players have agreed to leave
    is_score_only: bool = False
    goal: GoalSet = field(default_factory=GoalSet)


@dataclass(frozen=True)
class ResumeMatch(Command):
    match: int
    replacing: int | None = None


@dataclass(frozen=True)
class GoBack(Command):
    """All the saved games become what they were then."""

    snapshot: snapshots.Snapshot


@dataclass(frozen=True)
class DeleteMatch(Command):
    match: int


@dataclass(frozen=True)
class RenamePlayer(Command):
    old: str
    new: str
    matches: tuple[int, ...]


@dataclass(frozen=True)
class SeatPlayers(Command):
    """Of the running match: the renames, and then who plays. All of it, or none."""

    players: tuple[str, ...]
    renames: tuple[RenamePlayer, ...] = ()


@dataclass(frozen=True)
class Prefer(Command):
    changes: Mapping[str, Any] = field(default_factory=dict)  # fields of Preferences


@dataclass(frozen=True)
class MarkLearner(Command):
    """For the match being played, and for every later one."""

    player: str
    handicap: Handicap | None  # None: they are a learner no longer


@dataclass(frozen=True)
class ShowRack(Command):
    """A learner's rack as it is now."""

    player: str
    on_phone: bool
    rack: Snapshot


@dataclass(frozen=True)
class RecordEvent(MatchCommand):
    """An event that needs no referee: a deal, a count, an amendment, a score."""

    event: Event
    match: int | None = None  # a past one; otherwise the running match


@dataclass(frozen=True)
class RecordEvents(Command):
    """As `RecordEvent`, for all of them or none."""

    events: tuple[Event, ...]
    match: int | None = None


# Making a move. None of these touches what has been recorded of earlier turns.


@dataclass(frozen=True)
class LayTiles(TableCommand):
    """The table as the player to move has laid it by touch."""

    layout: Layout


@dataclass(frozen=True)
class ShowPhoto(MatchCommand):
    """A picture of the whole table, in place of a camera."""

    layout: Layout


@dataclass(frozen=True)
class TellDiscard(TableCommand):
    """What was drawn, discarded and melded unseen in a discard game."""

    source: Source
    discard: Tile | None
    unseen: int


@dataclass(frozen=True)
class EndTurn(TableCommand):
    """The big button: record the play, or a draw if there is none, or say what is wrong."""


@dataclass(frozen=True)
class CountPlay(TableCommand):
    """End the turn with this many more tiles, which nobody wants to tap in."""

    count: int


@dataclass(frozen=True)
class Overrule(TableCommand):
    """The players allow what the referee does not."""


@dataclass(frozen=True)
class PutBack(MatchCommand):
    pass


@dataclass(frozen=True)
class SettlePenalty(MatchCommand):
    ending: Turn | None  # None lets the player try again


@dataclass(frozen=True)
class CarryOn(MatchCommand):
    """Stop waiting for the table to be cleared, put back or explained."""


@dataclass(frozen=True)
class HoldTurn(MatchCommand):
    """No countdown until the table changes."""


@dataclass(frozen=True)
class AddTime(MatchCommand):
    pass


@dataclass(frozen=True)
class Pause(MatchCommand):
    paused: bool


@dataclass(frozen=True)
class TimeTurn(MatchCommand):
    """On the score pad: this player's time starts now."""

    player: str
    seconds: int  # with 0, the timer is put away


# Putting things right


@dataclass(frozen=True)
class CorrectReading(TableCommand):
    """The camera has misread the table, which is really this."""

    layout: Layout


@dataclass(frozen=True)
class AcceptTable(TableCommand):
    """The table and the record disagree, and the table is right."""

    as_play: bool = False  # its further tiles were just played, by the player to move


@dataclass(frozen=True)
class TrustRecord(TableCommand):
    """The table and the record disagree, and the record is right."""


@dataclass(frozen=True)
class GivePlay(TableCommand):
    """The play on the table, or else the last one recorded, was this player's."""

    player: str
    onward: bool = False  # even if they had the turn before, all the others have drawn since


@dataclass(frozen=True)
class ReopenTurn(MatchCommand):
    """The last turn passed too early: what has been played since belongs to it."""


@dataclass(frozen=True)
class Answer(MatchCommand):
    """Yes to a question that the view shows, or else a name."""

    question: Question
    player: str | None = None  # who it really was


@dataclass(frozen=True)
class TellSeat(MatchCommand):
    """That seat is this player's. The others follow from it, clockwise."""

    player: str
    place: tuple[float, float]  # as shares of the picture's width and height


@dataclass(frozen=True)
class Undo(TableCommand):
    pass


@dataclass(frozen=True)
class Redo(TableCommand):
    pass


# Scoring the round in play


@dataclass(frozen=True)
class OpenScoreSheet(MatchCommand):
    """Play waits while it is open. Closing it keeps what has been entered."""

    is_open: bool = True


@dataclass(frozen=True)
class FillScoreSheet(MatchCommand):
    sheet: ScoreSheet
