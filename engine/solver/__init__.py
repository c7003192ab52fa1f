"""The exact solver. docs/solver.md explains the method."""

from engine.solver.solve import EACH_TILE, Move, best_move, helpful_tiles, points_of
from engine.solver.sweep import Weights

__all__ = ["EACH_TILE", "Move", "Weights", "best_move", "helpful_tiles", "points_of"]
