"""Hints for the American and International games: what to draw, meld and discard."""

from dataclasses import replace
from itertools import chain

from engine.hints.position import Advice, Goal, Hint, Position
from engine.hints.simplest import least_move
from engine.messages import Message
from engine.referee import Win, judge_discard_turn
from engine.rules import Trump
from engine.solver import Move, best_move
from engine.steps import Action, Step
from engine.tiles import JOKER, Row, Tile, sorted_tiles, tiles_of, without
from engine.unseen import completions, unseen_tiles

THE_DISCARD, THE_TRUMP = Message("pile", "the discard"), Message("pile", "the trump")
_WINS = {
    Win.OPEN: Message("win", "go out"),
    Win.FOOT: Message("win", "go out by Foot"),
    Win.HAND: Message("win", "go out by Hand"),
}


def discard_hint(position: Position, goal: Goal = Goal.TILES, *, quick: bool = False) -> Hint:
    """For the rack after the draw: the win if there is one, or else the most that can be melded."""
    if not position.rack:
        return Hint((), position.table)
    weights = goal.weights(position.rules)
    size = position.most_playable
    most = position.solve()
    can_win = len(most.played) >= size and not position.unshown
    move = _winning_move(position, most) if can_win else None
    if not move:
        move = most if goal is Goal.TILES else position.solve(weights)
    if len(move.played) > size:
        moves = (position.solve(weights, rack=rack) for rack in _less_one(position.rack))
        move = max(moves, key=lambda move: sum(weights[tile.face] for tile in move.played))
    return with_discard(position, move, quick=quick)


def simplest_discard_hint(position: Position) -> Hint:
    moves = (least_move(position, tile) for tile in dict.fromkeys(sorted_tiles(position.rack)))
    legal = [move for move in moves if move and len(move.played) < position.rack_size]
    if not legal:
        return discard_hint(position)
    return with_discard(position, min(legal, key=lambda m: (JOKER in m.played, len(m.played))))


def advise_draw(position: Position, discard: Tile | None, trump: Tile | None = None) -> Advice:
    """For the rack before the draw. The advice's `tiles` is what to take: none for the pool."""
    offers = {THE_DISCARD: discard}
    if position.rules.trump is not Trump.NEVER:
        offers[THE_TRUMP] = trump
    drawn = {
        pile: (tile, discard_hint(position.holding((*position.rack, tile))))
        for pile, tile in offers.items()
        if tile
    }
    for pile, (tile, move) in drawn.items():
        if move.win:
            text = Message(
                "take-and-win",
                "Take {pile}, {tile}, and {win}.",
                pile=pile,
                tile=tile,
                win=_WINS[move.win],
            )
            return Advice(text, (tile,), move)
    if position.rules.trump is Trump.TO_GO_OUT:
        drawn.pop(THE_TRUMP, None)
    melded_anyway = len(position.solve().played)
    for pile, (tile, move) in drawn.items():
        if tile is JOKER:
            text = Message("take-joker", "Take {pile}: a joker fits any meld.", pile=pile)
            return Advice(text, (tile,), move)
        if (gain := len(move.played) - melded_anyway) > 0:
            text = Message.plural(
                "take-to-meld",
                "Take {pile}, {tile}: it lets you meld {count} more tile.",
                "Take {pile}, {tile}: it lets you meld {count} more tiles.",
                gain,
                pile=pile,
                tile=tile,
            )
            return Advice(text, (tile,), move)
    if not discard:
        return Advice(Message("draw-from-pool", "Draw from the pool."))
    return Advice(
        Message(
            "leave-discard", "Draw from the pool: {tile} lets you meld nothing more.", tile=discard
        )
    )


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
    if not position.opening or Win.HAND not in position.rules.scoring.wins:
        return None
    own = best_move((), tiles, position.rules, opening=True)
    return Move(own.played, position.melds + own.table) if len(own.played) == len(tiles) else None


def _melding_all(position: Position, tiles: Row) -> Move | None:
    move = position.solve(rack=tiles)
    return move if len(move.played) == len(tiles) else None


def _less_one(rack: Row) -> list[Row]:
    """The rack without each of its tiles in turn."""
    return [without(rack, [tile]) for tile in dict.fromkeys(sorted_tiles(rack))]


def with_discard(position: Position, move: Move, keep: Row = (), *, quick: bool = False) -> Hint:
    """The move, and then the discard of the tile that is the least likely to make a meld."""
    melded = position.in_steps(move, quick=quick)
    left = without(position.rack, move.played)
    if not left:  # the discard is among the tiles that were not shown
        return melded
    unseen = unseen_tiles(tiles_of(position.table) + position.rack, position.rules)

    def promise(tile: Tile) -> tuple[bool, int, int]:
        """Whether it is a joker, how many draws would meld it, and how little it costs to keep."""
        draws = sum(unseen[wanted] for wanted in completions(tile, left, position.rules.melds))
        return (
            tile is JOKER,
            draws * (left.count(tile) == 1),
            -position.rules.scoring.tile_value(tile),
        )

    discard = min(sorted_tiles(without(left, keep) or left), key=promise)
    win = judge_discard_turn(
        position.melds,
        move.table,
        position.rules,
        opening=position.opening,
        discard=discard,
        rack=position.rack_size,
    ).win
    if win:
        text = Message(
            "discard-and-win", "Discard your {tile} and {win}.", tile=discard, win=_WINS[win]
        )
    else:
        text = Message("discard", "Discard your {tile}.", tile=discard)
    origins = melded.steps[-1].origins if melded.steps else ()
    step = Step(Action.DISCARD, text, (discard,), melded.table, origins=origins)
    steps = (*melded.steps, step)
    return replace(melded, steps=steps, discard=discard, win=win, goes_out=bool(win))
