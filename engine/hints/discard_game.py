"""Hints for the American and International games: what to draw, meld and discard."""

from dataclasses import replace
from itertools import chain

from engine.hints.position import Advice, Goal, Hint, Position
from engine.hints.simplest import least_move
from engine.referee import Win, judge_discard_turn
from engine.rules import Trump, Variant
from engine.scores import tile_value
from engine.solver import Move, best_move
from engine.steps import Action, Step
from engine.tiles import JOKER, Row, Tile, sorted_tiles, tiles_of, without
from engine.unseen import completions, unseen_tiles
from engine.words import counted

_WINS = {Win.OPEN: "go out", Win.FOOT: "go out by Foot", Win.HAND: "go out by Hand"}


def discard_hint(position: Position, goal: Goal = Goal.TILES) -> Hint:
    """For the rack after the draw: the win if there is one, or else the most that can be melded."""
    if not position.rack:
        return Hint((), position.table)
    weights = goal.weights(position.rules)
    size = len(position.rack) - 1  # one tile must be kept back
    most = position.solve()
    move = _winning_move(position, most) if len(most.played) >= size else None
    if not move:
        move = most if goal is Goal.TILES else position.solve(weights)
    if len(move.played) > size:
        moves = (position.solve(weights, rack=rack) for rack in _less_one(position.rack))
        move = max(moves, key=lambda move: sum(weights[tile.face] for tile in move.played))
    return _with_discard(position, move)


def simplest_discard_hint(position: Position) -> Hint:
    moves = (least_move(position, tile) for tile in dict.fromkeys(sorted_tiles(position.rack)))
    legal = [move for move in moves if move and len(move.played) < len(position.rack)]
    if not legal:
        return discard_hint(position)
    return _with_discard(position, min(legal, key=lambda m: (JOKER in m.played, len(m.played))))


def advise_draw(position: Position, discard: Tile | None, trump: Tile | None = None) -> Advice:
    """For the rack before the draw. The advice's `tiles` is what to take: none for the pool."""
    offers = {"the discard": discard}
    if position.rules.trump is not Trump.NEVER:
        offers["the trump"] = trump
    drawn = {
        name: (tile, position.holding((*position.rack, tile)))
        for name, tile in offers.items()
        if tile
    }
    hints = {name: discard_hint(holding) for name, (_, holding) in drawn.items()}
    for name, (tile, _) in drawn.items():
        if win := hints[name].win:
            return Advice(f"Take {name}, {tile.words}, and {_WINS[win]}.", (tile,), hints[name])
    if position.rules.trump is Trump.TO_GO_OUT:
        drawn.pop("the trump", None)
    melded_anyway = len(position.solve().played)
    for name, (tile, _) in drawn.items():
        if tile is JOKER:
            return Advice(f"Take {name}: a joker fits any meld.", (tile,), hints[name])
        if (gain := len(hints[name].played) - melded_anyway) > 0:
            text = f"Take {name}, {tile.words}: it lets you meld {counted(gain, 'more tile')}."
            return Advice(text, (tile,), hints[name])
    reason = f": {discard.words} lets you meld nothing more" if discard else ""
    return Advice(f"Draw from the pool{reason}.")


def _winning_move(position: Position, most: Move) -> Move | None:
    """A way to meld all tiles but one. A joker to discard is worth most, and then a Hand."""
    rack = position.rack
    if JOKER in rack:
        others = without(rack, [JOKER])
        if move := _hand(position, others) or _melding_all(position, others):
            return move
    hands = (_hand(position, others) for others in _less_one(rack))
    if len(most.played) < len(rack):
        return next(filter(None, hands), most)
    moves = (_melding_all(position, others) for others in _less_one(rack))
    return next(filter(None, chain(hands, moves)), None)


def _hand(position: Position, tiles: Row) -> Move | None:
    if not position.opening or position.rules.variant is not Variant.INTERNATIONAL:
        return None
    own = best_move((), tiles, position.rules, opening=True)
    return Move(own.played, position.melds + own.table) if len(own.played) == len(tiles) else None


def _melding_all(position: Position, tiles: Row) -> Move | None:
    move = position.solve(rack=tiles)
    return move if len(move.played) == len(tiles) else None


def _less_one(rack: Row) -> list[Row]:
    """The rack without each of its tiles in turn."""
    return [without(rack, [tile]) for tile in dict.fromkeys(sorted_tiles(rack))]


def _with_discard(position: Position, move: Move) -> Hint:
    melded = position.in_steps(move)
    left = without(position.rack, move.played)
    unseen = unseen_tiles(tiles_of(position.table) + position.rack, position.rules)

    def promise(tile: Tile) -> tuple[bool, int, int]:
        """Whether it is a joker, how many draws would meld it, and how little it costs to keep."""
        draws = sum(unseen[wanted] for wanted in completions(tile, left))
        return tile is JOKER, draws * (left.count(tile) == 1), -tile_value(tile, position.rules)

    discard = min(sorted_tiles(left), key=promise)
    win = judge_discard_turn(
        position.melds,
        move.table,
        position.rules,
        opening=position.opening,
        discard=discard,
        rack=len(position.rack),
    ).win
    text = f"Discard your {discard.words}" + (f" and {_WINS[win]}." if win else ".")
    step = Step(Action.DISCARD, text, (discard,), melded.table)
    return replace(melded, steps=(*melded.steps, step), discard=discard, win=win)
