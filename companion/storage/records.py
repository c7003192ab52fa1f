"""Players over all matches. Spellings that a reader would take for one name are one player."""

from collections import defaultdict
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from engine.game.players import name_key


@dataclass(frozen=True, slots=True)
class Points:
    """Over the games that score one way round: a sum across both would mean nothing."""

    total: int
    rounds: int
    low_score_wins: bool

    @property
    def average(self) -> float:
        """For a round."""
        return self.total / self.rounds


@dataclass(frozen=True, slots=True)
class Record:
    player: str  # as last spelt
    matches: int
    matches_won: int  # of those that were ended
    rounds: int
    rounds_won: int
    points: tuple[Points, ...]


class Sums(NamedTuple):
    """Of the matches in which one spelling scored, under one way of scoring."""

    player: str
    low_score_wins: bool
    matches: int
    matches_won: int
    rounds: int
    rounds_won: int
    points: int


def sums(db: Connection) -> list[Sums]:
    """The spellings that were used last come first."""
    ask = """
        SELECT player, low, sum(s.rounds > 0), sum(s.rounds > 0 AND ended AND place = 1),
            sum(s.rounds), sum(wins), sum(points)
        FROM (
            SELECT id, started, ended, instr(json, '"variant":"international"') > 0 AS low
            FROM matches CROSS JOIN events ON match = id AND number = 0 GROUP BY id
        ) CROSS JOIN standings s ON match = id
        GROUP BY 1, 2 ORDER BY max(started) DESC, max(id) DESC, player"""
    return [Sums(*row) for row in db.execute(ask)]


def by_player(rows: list[Sums]) -> list[Record]:
    """In the order of the rows."""
    players: dict[str, list[Sums]] = defaultdict(list)
    for row in rows:
        players[name_key(row.player)].append(row)
    return list(map(_record, players.values()))


def _record(rows: list[Sums]) -> Record:
    def points(low: bool) -> Points:
        those = [row for row in rows if row.low_score_wins == low]
        return Points(sum(row.points for row in those), sum(row.rounds for row in those), low)

    return Record(
        rows[0].player,
        sum(row.matches for row in rows),
        sum(row.matches_won for row in rows),
        sum(row.rounds for row in rows),
        sum(row.rounds_won for row in rows),
        tuple(each for each in map(points, (False, True)) if each.rounds),
    )
