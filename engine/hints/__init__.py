"""Hints that a person can follow, and true answers to a learner's questions."""

from engine.hints.best import hint, thrifty_hint
from engine.hints.discard_game import advise_draw
from engine.hints.position import Advice, Goal, Hint, IllegalTable, Position
from engine.hints.questions import distance_to_opening, why_not
from engine.hints.rungs import Rung, ladder
from engine.steps import Action, Step, steps_between

__all__ = [
    "Action",
    "Advice",
    "Goal",
    "Hint",
    "IllegalTable",
    "Position",
    "Rung",
    "Step",
    "advise_draw",
    "distance_to_opening",
    "hint",
    "ladder",
    "steps_between",
    "thrifty_hint",
    "why_not",
]
