"""A match in brief. It is stored beside the log, so fields may be added only with a default."""

from datetime import datetime, timedelta
from itertools import pairwise
from typing import Self

from pydantic import BaseModel

from companion.storage.codec import Entry
from engine.game import Game, events, standings

LONGEST_PAUSE = timedelta(hours=2)  # after a longer one, the match was taken up another time


class Placing(BaseModel, frozen=True):
    player: str
    place: int
    points: int
    rounds: tuple[int | None, ...]  # each round's points; None where they didn't play
    won: tuple[int, ...]  # the rounds, counted from 1


class Summary(BaseModel, frozen=True):
    id: int
    uid: str
    started: datetime
    seconds: int  # of play, until the last round was scored
    rules: str
    low_score_wins: bool
    rounds: int
    ended: bool
    is_decided: bool  # ended, with no round's score still waiting
    placings: tuple[Placing, ...]  # the leader first
    named: tuple[str, ...]  # everyone in the log, also those who left with no score

    @classmethod
    def of(cls, number: int, log: list[Entry], game: Game, uid: str) -> Self:
        winners = list(enumerate((result.score.winners for result in game.results), start=1))
        seatings = (
            e.event for e in log if isinstance(e.event, events.MatchStarted | events.PlayersChanged)
        )
        return cls(
            id=number,
            uid=uid,
            started=log[0].at,
            seconds=seconds_played(log, game),
            rules=game.rules.name,
            low_score_wins=game.rules.low_score_wins,
            rounds=len(game.results),
            ended=game.is_ended,
            is_decided=game.is_decided,
            placings=tuple(
                Placing(
                    player=each.player,
                    place=each.place,
                    points=each.points,
                    rounds=each.rounds,
                    won=tuple(number for number, names in winners if each.player in names),
                )
                for each in standings(game)
            ),
            named=tuple(dict.fromkeys(name for seating in seatings for name in seating.players)),
        )

    @property
    def points(self) -> dict[str, int]:
        return {each.player: each.points for each in self.placings}


def seconds_played(log: list[Entry], game: Game) -> int:
    """Neither a night's break nor a score that is mended later adds to it."""
    played = timedelta()
    for before, entry in pairwise(log) if game.results else ():
        if timedelta() < entry.at - before.at <= LONGEST_PAUSE:
            played += entry.at - before.at
        if isinstance(entry.event, events.Scoring) and entry.event.round == len(game.results):
            break
    return int(played.total_seconds())
