"""A round that the players asked to have recorded: its video, and beside it what was played.

`watch --compare` replays the video and sets what it finds against that record, which has the
players' corrections in it. That is how a bad evening becomes a test.
"""

import json
from dataclasses import astuple, dataclass
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import Self

from pydantic import BaseModel, JsonValue, NonNegativeInt, PositiveInt, ValidationError

from companion.folder import write_private
from companion.storage.exchange import match_json, parse_match
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import Game, Round, events
from engine.game.events import Event
from engine.messages import Message
from engine.scores import RoundScore
from vision.live.zones import Polygon, Zones

FOLDER = "recordings"


class _Record(BaseModel):
    round: PositiveInt
    moves_before: NonNegativeInt  # the video began
    areas: tuple[Polygon | None, Polygon | None]  # as the camera sends them
    match: JsonValue  # as it is exported


class RoundRecording:
    """Of the round in play, or between rounds of the next."""

    def __init__(self, data_dir: Path, ledger: Ledger, zones: Zones) -> None:
        game, self._ledger, self._revision = ledger.game, ledger, 0
        stem = f"{datetime.now().astimezone():%Y-%m-%d-%H%M%S}-round-{game.round_number}"
        names = chain([stem], (f"{stem}-{again}" for again in count(2)))
        records = (data_dir / FOLDER / f"{name}.json" for name in names)
        self.video = next(path for path in records if not path.exists()).with_suffix(".avi")
        self._record = _Record(
            round=game.round_number,
            moves_before=game.round.length if game.round else 0,
            areas=astuple(zones),
            match=None,
        )

    def goes_on(self, ledger: Ledger | None) -> bool:
        """Until the next round, so that a corrected score is in the record too."""
        game = self._ledger.game
        is_later = game.round is not None and game.round_number > self._record.round
        return ledger is self._ledger and not (is_later or game.is_ended)

    def keep(self) -> None:
        if self._revision != self._ledger.revision:
            self._revision = self._ledger.revision
            self._record.match = json.loads(match_json(self._ledger))
            write_private(self.video.with_suffix(".json"), self._record.model_dump_json().encode())


@dataclass(frozen=True)
class RecordedRound:
    start: tuple[Event, ...]  # a match that stands as this one did when the video began
    zones: Zones
    round: Round
    score: RoundScore | None

    @classmethod
    def beside(cls, video: Path) -> Self:
        path = video.with_suffix(".json")
        try:
            record = _Record.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            raise BadInput(
                Message(
                    "no-record",
                    "{path} is missing, or is not the record of a recorded round.",
                    path=str(path),
                )
            ) from None
        game: Game = parse_match(json.dumps(record.match).encode())[1]
        state, scored = game.round_numbered(record.round), game.results[record.round - 1 :]
        earlier = tuple(step.move for step in state.history[: record.moves_before + 1] if step.move)
        start: tuple[Event, ...] = (
            events.MatchStarted(state.players, state.rules, game.lost),
            state.deal,
            *[events.MovesAmended(0, 0, earlier)] * bool(earlier),
        )
        return cls(start, Zones(*record.areas), state, scored[0].score if scored else None)
