"""Hints that give away a little more each time."""

from enum import IntEnum

from engine.hints.best import hint
from engine.hints.discard_game import simplest_discard_hint
from engine.hints.position import (
    WINS,
    Advice,
    ByTurn,
    Hint,
    Position,
    as_far_as_shown,
    not_all_shown,
)
from engine.hints.questions import distance_to_opening
from engine.hints.simplest import simplest_hint
from engine.messages import Message, joined
from engine.variants.turns import DiscardTurn
from engine.words import tiles_in_words

EMPTY_RACK = Message("empty-rack", "There are no tiles on the rack.")


class Rung(IntEnum):
    IS_THERE_A_MOVE = 1
    WHICH_TILE = 2
    SIMPLEST_MOVE = 3
    BEST_MOVE = 4


def ladder(position: Position, rung: Rung, coached: Advice | None = None) -> Advice:
    """The top rung is the coach's advice if that is given, or else the most tiles.

    The rungs below lead up to it, and never point at a tile that it keeps back.
    """
    most = hint(position, quick=True)
    best = coached.hint if coached else most
    if position.unshown and not (best and best.played):
        return not_all_shown(position)
    if not most.played:
        return _nothing_to_meld(position, most, rung)
    if rung is Rung.IS_THERE_A_MOVE:
        if best and best.played:
            return Advice(Message("there-is-a-move", "Yes, there is a move."))
        return Advice(Message("better-not", "There is a move, but it is better left unplayed."))
    if coached and (rung is Rung.BEST_MOVE or not (best and best.played)):
        return coached
    assert best is not None
    if rung is Rung.BEST_MOVE:
        best = hint(position)
        text = Message.plural(
            "best-move",
            "The best move plays {count} tile: {tiles}.",
            "The best move plays {count} tiles: {tiles}.",
            len(best.played),
            tiles=tiles_in_words(best.played),
        )
        return as_far_as_shown(position, _showing(best, text))
    simplest = simplest_part(position, best if coached else None)
    if rung is Rung.WHICH_TILE:
        tile = next(tile for step in simplest.steps for tile in step.from_rack)
        return Advice(Message("look-at", "Look at your {tile}.", tile=tile), (tile,))
    text = Message.plural(
        "simplest-move",
        "The simplest move plays {count} tile: {tiles}.",
        "The simplest move plays {count} tiles: {tiles}.",
        len(simplest.played),
        tiles=tiles_in_words(simplest.played),
    )
    return as_far_as_shown(position, _showing(simplest, text))


@ByTurn
def simplest_part(position: Position, of: Hint | None = None) -> Hint:
    """The simplest move that keeps to the tiles of this one, or the simplest of all."""
    return simplest_hint(position.offering(of.played) if of else position)


simplest_part.register(DiscardTurn, lambda position, of=None: of or simplest_discard_hint(position))


def no_move(position: Position) -> str:
    """What to say in the tile game when nothing can be played."""
    if position.pool == 0:
        text = Message("no-move-pass", "There is no move, and the pool is empty: pass.")
    else:
        text = Message("no-move", "There is no move: draw a tile.")
    return joined(text, distance_to_opening(position).text) if position.opening else text


def _nothing_to_meld(position: Position, most: Hint, rung: Rung) -> Advice:
    if not position.rack:
        return Advice(EMPTY_RACK)
    if not (tile := most.discard):
        return Advice(no_move(position))
    if most.win:
        text = Message(
            "only-discard-wins",
            "There is nothing to meld. Discard {tile} and you are out.",
            tile=tile,
        )
    elif rung > Rung.IS_THERE_A_MOVE:
        text = Message("only-discard", "There is nothing to meld. Discard {tile}.", tile=tile)
    else:
        return Advice(Message("nothing-to-meld", "There is nothing to meld: discard a tile."))
    return Advice(text, (tile,), most)


def _showing(move: Hint, text: str) -> Advice:
    return Advice(joined(text, WINS) if move.goes_out else text, move.played, move)
