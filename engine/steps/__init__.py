"""From one table to another, in steps that a person can carry out by hand."""

from engine.steps.plan import steps_between
from engine.steps.step import Action, Place, Step

__all__ = ["Action", "Place", "Step", "steps_between"]
