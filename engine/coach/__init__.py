"""Advice beyond the most tiles, the odds of a draw, and the review after a round."""

from engine.coach.misses import Miss, PlayedTurn, review
from engine.coach.odds import DrawOdds, draw_odds
from engine.coach.policy import advise
from engine.coach.situation import Situation

__all__ = ["DrawOdds", "Miss", "PlayedTurn", "Situation", "advise", "draw_odds", "review"]
