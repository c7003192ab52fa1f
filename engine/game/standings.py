"""Who leads the match."""

from dataclasses import dataclass

from engine.game.match import Game


@dataclass(frozen=True, slots=True)
class Standing:
    player: str
    place: int  # from 1; equals share a place
    wins: int
    points: int
    rounds: tuple[int | None, ...]  # each round's points; None where they didn't play


def standings(game: Game) -> tuple[Standing, ...]:
    """Everyone who is playing or has played, the leader first."""
    scores = [result.score for result in game.results]
    names = dict.fromkeys((*game.players, *(name for score in scores for name in score.scores)))
    rounds = {name: tuple(score.scores.get(name) for score in scores) for name in names}
    points = {name: sum(filter(None, rounds[name])) for name in names}
    wins = {name: sum(name in score.winners for score in scores) for name in names}

    def rank(name: str) -> tuple[int, int]:
        better = 1 if game.rules.low_score_wins else -1
        return -wins[name] * game.ranks_by_wins, points[name] * better

    ranks = sorted(map(rank, names))
    return tuple(
        Standing(name, ranks.index(rank(name)) + 1, wins[name], points[name], rounds[name])
        for name in sorted(names, key=rank)
    )
