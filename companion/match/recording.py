"""A round that the players asked to have recorded: its video, and beside it what was played.

The record has the players' corrections in it, and the log of what was observed. `watch --compare`
follows the video afresh, and sets what it finds against the record. The follower's probabilities
are fitted to such logs.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, Field, JsonValue, NonNegativeInt, PositiveInt, ValidationError

from companion.folder import RECORDINGS
from companion.storage.exchange import match_json, parse_match
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, Round, events
from engine.game.events import Event
from engine.messages import Message
from engine.scores import RoundScore
from vision.live.observing.observations import Arrangement, Observation
from vision.live.zones import Polygon, Zones


class _Record(BaseModel):
    round: PositiveInt
    moves_before: NonNegativeInt  # the video began
    areas: tuple[Polygon | None, Polygon | None]  # as the camera sends them
    seats: Mapping[str, tuple[float, float]] = {}  # likewise, once they were known
    match: JsonValue  # as it is exported
    observations: list[Annotated[Observation, Field(discriminator="kind")]] = []


class RoundRecording:
    """Of the round in play, or between rounds of the next."""

    def __init__(
        self, data_dir: Path, ledger: Ledger, zones: Zones, table: Arrangement | None
    ) -> None:
        game, self._ledger, self._zones, self._revision = ledger.game, ledger, zones, 0
        self.round, self._moves_before = game.round_number, game.round.length if game.round else 0
        self.observations: list[Observation] = [table] if table else []
        self.seats: Mapping[str, tuple[float, float]] = {}
        name = f"{ledger.uid}-round-{self.round}-{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        self.path = data_dir / RECORDINGS / f"{name}.json"
        self.video = self.path.with_suffix(".avi")

    @property
    def is_behind(self) -> bool:
        return self._revision != self._ledger.revision

    def goes_on(self, ledger: Ledger | None) -> bool:
        """Until the next round, so that a corrected score is in the record too."""
        game = self._ledger.game
        is_later = game.round is not None and game.round_number > self.round
        if ledger and ledger.uid == self._ledger.uid:
            self._ledger = ledger  # as after a change of name
        return ledger is self._ledger and not (is_later or game.is_ended)

    def as_json(self) -> bytes:
        self._revision = self._ledger.revision
        record = _Record.model_construct(
            round=self.round,
            moves_before=self._moves_before,
            areas=astuple(self._zones),
            seats=self.seats,
            match=json.loads(match_json(self._ledger)),
            observations=self.observations,
        )
        return record.model_dump_json().encode()


@dataclass(frozen=True)
class RecordedRound:
    start: tuple[Event, ...]  # a match that stands as this one did when the video began
    zones: Zones
    round: Round
    score: RoundScore | None
    seats: Mapping[str, tuple[float, float]]
    observations: Sequence[Observation]

    @classmethod
    def beside(cls, video: Path) -> Self:
        path = video.with_suffix(".json")
        try:
            return cls.parsed(path.read_bytes())
        except (OSError, ValidationError):
            raise BadInput(
                Message(
                    "no-record",
                    "{path} is missing, or is not the record of a recorded round.",
                    path=str(path),
                )
            ) from None

    @classmethod
    def parsed(cls, content: bytes) -> Self:
        record = _Record.model_validate_json(content)
        game: Game = parse_match(json.dumps(record.match).encode())[1]
        state, scored = game.round_numbered(record.round), game.results[record.round - 1 :]
        earlier = tuple(step.move for step in state.history[: record.moves_before + 1] if step.move)
        start: tuple[Event, ...] = (
            events.MatchStarted(state.players, state.rules, game.lost),
            state.deal,
            *[events.MovesAmended(0, 0, earlier)] * bool(earlier),
        )
        score = scored[0].score if scored and not scored[0].is_open else None
        return cls(start, Zones(*record.areas), state, score, record.seats, record.observations)
