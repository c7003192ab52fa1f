"""The move that plays the most, in steps."""

from engine.hints.discard_game import discard_hint
from engine.hints.position import ByTurn, Goal, Hint, Position
from engine.tiles import jokers_in, without
from engine.variants.turns import DiscardTurn


@ByTurn
def hint(position: Position, goal: Goal = Goal.TILES, *, quick: bool = False) -> Hint:
    """The move that plays the most tiles or points. Unless `quick`, it also breaks few melds."""
    move = position.solve(goal.weights(position.rules), tidy=not quick)
    return position.in_steps(move, quick=quick)


hint.register(DiscardTurn, discard_hint)


def thrifty_hint(position: Position) -> Hint:
    """The most tiles, but no joker that neither brings another tile with it nor wins the round."""
    most = position.solve().played
    if len(most) < position.most_playable:
        for joker in jokers_in(most):
            spared = position.offering(without(position.rack, [joker]))
            fewer = spared.solve().played
            if len(fewer) - len(jokers_in(fewer)) == len(most) - len(jokers_in(most)):
                position = spared
    return hint(position)
