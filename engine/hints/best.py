"""The move that plays the most, in steps."""

from engine.hints.discard_game import discard_hint
from engine.hints.position import Goal, Hint, Position
from engine.tiles import JOKER, without


def hint(position: Position, goal: Goal = Goal.TILES, *, quick: bool = False) -> Hint:
    """The move that plays the most tiles or points. Unless `quick`, it also breaks few melds."""
    if position.rules.has_discards:
        return discard_hint(position, goal)
    move = position.solve(goal.weights(position.rules), tidy=not quick)
    return position.in_steps(move, quick=quick)


def thrifty_hint(position: Position) -> Hint:
    """The most tiles, but no joker that neither brings another tile with it nor wins the round."""
    most = position.solve().played
    if len(most) + position.rules.has_discards < position.rack_size:
        for _ in range(most.count(JOKER)):
            spared = position.offering(without(position.rack, [JOKER]))
            fewer = spared.solve().played
            if len(fewer) - fewer.count(JOKER) == len(most) - most.count(JOKER):
                position = spared
    return hint(position)
