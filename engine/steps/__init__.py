"""From one table to another, in steps that a person can carry out by hand."""

from engine.steps.nearest import NearestTable
from engine.steps.step import RACK, Action, Place, Step
from engine.steps.wording import steps_between

__all__ = ["RACK", "Action", "NearestTable", "Place", "Step", "steps_between"]
