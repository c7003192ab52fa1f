"""The exact solver. docs/solver.md explains the method."""

from engine.solver.arrange import Weights
from engine.solver.solve import EACH_TILE, Move, best_move, points_of

__all__ = ["EACH_TILE", "Move", "Weights", "best_move", "points_of"]
