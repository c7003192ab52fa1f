"""A match as a fold over events: `fold(events)` is the game, and `apply` takes it one further."""

from engine.game.match import Game, Result, apply, fold
from engine.game.round import Round
from engine.game.standings import Standing, standings

__all__ = ["Game", "Result", "Round", "Standing", "apply", "fold", "standings"]
