"""A match as a fold over events: `fold(events)` is the game, and `apply` takes it one further."""

from engine.game.match import Game, Result, Standing, apply, fold, standings
from engine.game.round import Round

__all__ = ["Game", "Result", "Round", "Standing", "apply", "fold", "standings"]
