"""The best move, in steps."""

from engine.hints.discard_game import discard_hint
from engine.hints.position import Goal, Hint, Position


def hint(position: Position, goal: Goal = Goal.TILES, *, quick: bool = False) -> Hint:
    """The move that plays the most tiles or points. Unless `quick`, it also breaks few melds."""
    if position.rules.has_discards:
        return discard_hint(position, goal)
    return position.in_steps(position.solve(goal.weights(position.rules), tidy=not quick))
