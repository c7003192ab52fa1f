"""Players over many matches. Spellings that a reader would take for one name are one player."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from companion.history.summary import Placing, Summary
from engine.game.players import name_key


class RankedBy(StrEnum):
    """What counts first. The other two break ties, in this order."""

    MATCHES = "matches"
    ROUNDS = "rounds"
    POINTS = "points"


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
    player: str
    matches: int
    matches_won: int  # of those that are decided
    rounds: int
    rounds_won: int
    points: tuple[Points, ...]
    place: int = 0  # from 1; equals share a place


def spellings(newest_first: Iterable[Summary]) -> dict[str, str]:
    """Each player's name by its key: as last spelt, unless only the capital was left out."""
    names: dict[str, str] = {}
    for match in newest_first:
        for each in match.placings:
            known = names.setdefault(key := name_key(each.player), each.player)
            if known.islower():
                names[key] = each.player
    return names


def ranked(newest_first: Sequence[Summary], by: RankedBy = RankedBy.MATCHES) -> list[Record]:
    """Of all who have scored a round, the best first."""
    played: dict[str, list[tuple[Summary, Placing]]] = defaultdict(list)
    for match in newest_first:
        for each in match.placings:
            if _rounds(each):
                played[name_key(each.player)].append((match, each))
    names = spellings(newest_first)
    records = [_record(names[key], placings) for key, placings in sorted(played.items())]
    ranks = {record: _rank(record, by) for record in records}
    places = {rank: place for place, rank in reversed(list(enumerate(sorted(ranks.values()), 1)))}
    return [
        replace(each, place=places[ranks[each]]) for each in sorted(records, key=ranks.__getitem__)
    ]


def _rank(record: Record, by: RankedBy) -> tuple[float, ...]:
    """Less is better. Where low scores win, a total would punish turning up, so the mean counts."""
    points = {each.low_score_wins: each for each in record.points}
    measures: dict[RankedBy, tuple[float, ...]] = {
        RankedBy.MATCHES: (-record.matches_won,),
        RankedBy.ROUNDS: (-record.rounds_won,),
        RankedBy.POINTS: (
            -points[False].total if False in points else 0,
            points[True].average if True in points else 0,
        ),
    }
    return sum(measures.values(), measures[by])


def _rounds(placing: Placing) -> int:
    return len(placing.rounds) - placing.rounds.count(None)


def _record(player: str, played: list[tuple[Summary, Placing]]) -> Record:
    def points(low: bool) -> Points:
        those = [each for match, each in played if match.low_score_wins == low]
        return Points(sum(each.points for each in those), sum(map(_rounds, those)), low)

    return Record(
        player,
        len({match.id for match, _ in played}),
        len({match.id for match, each in played if match.is_decided and each.place == 1}),
        sum(_rounds(each) for _, each in played),
        sum(len(each.won) for _, each in played),
        tuple(each for each in map(points, (False, True)) if each.rounds),
    )
