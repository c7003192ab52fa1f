"""Strategies compared on the same deals, each taking every seat in turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, stdev

from engine.rules import Rules
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import STRATEGIES

CONFIDENCE = 0.95
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True, slots=True)
class DealResult:
    """One player's mean over the games of one deal."""

    wins: float
    points: float


@dataclass(frozen=True, slots=True)
class Estimate:
    mean: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Performance:
    strategy: str
    win_rate: Estimate
    points: Estimate  # in a game


def deal_seeds(seed: int, deals: int) -> list[int]:
    """Neighbouring seeds share no deals."""
    random = Random(seed)
    return [random.getrandbits(63) for _ in range(deals)]


def play_deal(names: Sequence[str], rules: Rules, seed: int) -> list[DealResult]:
    """Each player's result, over as many games as there are seats."""
    wins, points = [0.0] * len(names), [0.0] * len(names)
    for shift in range(len(names)):
        seated = [(seat + shift) % len(names) for seat in range(len(names))]
        score = SelfPlayedRound(rules, [STRATEGIES[names[player]] for player in seated], seed).score
        for player, (seat, scored) in zip(seated, score.scores.items(), strict=True):
            wins[player] += (seat in score.winners) / len(score.winners)
            points[player] += scored
    return [DealResult(w / len(names), p / len(names)) for w, p in zip(wins, points, strict=True)]


def performances(names: Sequence[str], deals: Sequence[Sequence[DealResult]]) -> list[Performance]:
    """The games of one deal are not independent, so the intervals count deals. Needs two."""
    return [
        Performance(
            name,
            _rate([deal[player].wins for deal in deals]),
            _mean([deal[player].points for deal in deals]),
        )
        for player, name in enumerate(names)
    ]


def _mean(samples: list[float]) -> Estimate:
    # Student's t, by the first terms of its expansion about the normal distribution.
    freedom = len(samples) - 1
    t = _Z + (_Z**3 + _Z) / (4 * freedom) + (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / (96 * freedom**2)
    mean, margin = fmean(samples), t * stdev(samples) / sqrt(len(samples))
    return Estimate(mean, mean - margin, mean + margin)


def _rate(samples: list[float]) -> Estimate:
    """A lost and a won deal are added for the width, so that a few like deals prove nothing."""
    padded, mean = _mean([*samples, 0.0, 1.0]), fmean(samples)
    margin = padded.high - padded.mean
    return Estimate(mean, max(mean - margin, 0.0), min(mean + margin, 1.0))
