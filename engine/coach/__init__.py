"""Advice beyond the most tiles, and the odds of a draw."""

from engine.coach.odds import DrawOdds, draw_odds
from engine.coach.policy import advise
from engine.coach.situation import Situation

__all__ = ["DrawOdds", "Situation", "advise", "draw_odds"]
