"""All that can happen in a match. These are stored, so a field is never renamed or removed."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from engine.referee import Win
from engine.rules import MatchRanking, Rules
from engine.scores import Finish, RoundScore, score_totals
from engine.tiles import Row, Table, Tile


class Source(StrEnum):
    """Where a player of a discard game drew from."""

    POOL = "pool"
    DISCARD = "discard"
    TRUMP = "trump"


@dataclass(frozen=True, slots=True)
class Played:
    """A turn that left the table so. A row of it that is no meld, the players have accepted."""

    player: str
    table: Table
    unseen: int = 0  # tiles that were only counted, as with no camera
    overruled: bool = False


@dataclass(frozen=True, slots=True)
class Drew:
    player: str


@dataclass(frozen=True, slots=True)
class Passed:
    """A turn with nothing to play and nothing to draw."""

    player: str


@dataclass(frozen=True, slots=True)
class Penalised:
    """A failed rearrangement was put back, and the player drew the penalty."""

    player: str


@dataclass(frozen=True, slots=True)
class Discarded:
    """A whole turn of a discard game: the draw, any melding, and the discard."""

    player: str
    table: Table
    discard: Tile | None  # None only if the players overruled the referee
    source: Source = Source.POOL
    unseen: int = 0
    win: Win | None = None
    overruled: bool = False


@dataclass(frozen=True, slots=True)
class TableCorrected:
    """The table lies so, with no turn played. Tiles more or fewer count as the last play's."""

    table: Table
    whole: bool = False  # it also holds the tiles that were only counted
    named: int = 0  # if not whole: so many of its new tiles are among those


@dataclass(frozen=True, slots=True)
class RackCounted:
    player: str
    size: int
    opened: bool


@dataclass(frozen=True, slots=True)
class PoolCounted:
    size: int


Turn = Played | Drew | Passed | Penalised | Discarded
Move = Turn | TableCorrected | RackCounted | PoolCounted


@dataclass(frozen=True, slots=True)
class MovesAmended:
    """The round's moves from `start` up to `stop`, counted from 0, were really these."""

    start: int
    stop: int
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class MatchStarted:
    players: tuple[str, ...]  # clockwise
    rules: Rules
    lost: Row = ()  # tiles that the set lacks
    score_only: bool = False  # no turns are recorded, so a round is scored without being started


@dataclass(frozen=True, slots=True)
class PlayersChanged:
    """Between rounds, somebody joined or left. Those who leave keep their scores."""

    players: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TilesLost:
    lost: Row  # all that the set now lacks


@dataclass(frozen=True, slots=True)
class Handicap:
    """What is made easier for one player. It never makes a rule harder."""

    initial_meld: int | None = None
    untimed: bool = False

    def easing(self, rules: Rules) -> Rules:
        needed = rules.initial_meld if self.initial_meld is None else max(self.initial_meld, 0)
        return replace(
            rules,
            initial_meld=min(needed, rules.initial_meld),
            turn_seconds=0 if self.untimed else rules.turn_seconds,
            trusted=True,
        )


@dataclass(frozen=True, slots=True)
class HandicapsSet:
    """All that there are, from this turn on."""

    handicaps: dict[str, Handicap]


@dataclass(frozen=True, slots=True)
class RoundStarted:
    """A fresh deal, or with a table and rack sizes, a round that is joined halfway."""

    starter: str
    table: Table = ()
    racks: dict[str, int] = field(default_factory=dict)
    opened: tuple[str, ...] = ()
    trump: Tile | None = None
    discards: Row = ()


@dataclass(frozen=True, slots=True)
class RoundAbandoned:
    """The tiles were swept up with no score."""


@dataclass(frozen=True, slots=True)
class RoundScored:
    """The racks at the end of a round, counted from 1. For a past round, they replace the old."""

    round: int
    racks: dict[str, Row]
    never_opened: tuple[str, ...] = ()
    win: Win | None = None  # this and the rest are the International game's
    hand_value: int | None = None
    joker_discard: bool = False


@dataclass(frozen=True, slots=True)
class TotalsEntered:
    """As `RoundScored`, with only what each rack was worth."""

    round: int
    totals: dict[str, int]
    went_out: str | None = None  # None if the round was blocked
    never_opened: tuple[str, ...] = ()
    could_open: tuple[str, ...] = ()  # those of them whose rack held an initial meld
    fewest: str | None = None  # who had the fewest tiles, of those who tie for the lowest total
    win: Win | None = None
    hand_value: int | None = None
    joker_discard: bool = False
    also_fewest: tuple[str, ...] = ()  # who had just as few

    def score(self, rules: Rules) -> RoundScore:
        return score_totals(
            self.totals,
            rules,
            went_out=self.went_out,
            never_opened=self.never_opened,
            could_open=self.could_open,
            fewest=() if self.fewest is None else (self.fewest, *self.also_fewest),
            finish=Finish(self.win, self.hand_value, self.joker_discard) if self.win else None,
        )


@dataclass(frozen=True, slots=True)
class PointsEntered:
    """A round's scores as the players worked them out, in place of its racks."""

    round: int
    points: dict[str, int]


@dataclass(frozen=True, slots=True)
class RoundLeftOpen:
    """The round is over, and play goes on while its score waits for any `Scoring` of it."""

    round: int
    racks: dict[str, Row] = field(default_factory=dict)  # as far as they were read


@dataclass(frozen=True, slots=True)
class GoalSet:
    """The match ends by itself after so many rounds, or once a total has reached these points."""

    rounds: int | None = None
    points: int | None = None
    ranking: MatchRanking | None = None  # if it is not said, a race to a score is won on points


@dataclass(frozen=True, slots=True)
class MatchEnded:
    pass


@dataclass(frozen=True, slots=True)
class Undone:
    """Takes back the latest event that still stands."""


Scoring = RoundScored | TotalsEntered | PointsEntered
Event = (
    Move
    | MovesAmended
    | MatchStarted
    | PlayersChanged
    | TilesLost
    | HandicapsSet
    | RoundStarted
    | RoundAbandoned
    | Scoring
    | RoundLeftOpen
    | GoalSet
    | MatchEnded
    | Undone
)
