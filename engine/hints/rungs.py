"""Hints that give away a little more each time."""

from enum import IntEnum

from engine.hints.best import hint
from engine.hints.discard_game import simplest_discard_hint
from engine.hints.position import Advice, Hint, Position
from engine.hints.questions import distance_to_opening
from engine.hints.simplest import simplest_hint
from engine.words import counted, tiles_in_words


class Rung(IntEnum):
    IS_THERE_A_MOVE = 1
    WHICH_TILE = 2
    SIMPLEST_MOVE = 3
    BEST_MOVE = 4


def ladder(position: Position, rung: Rung) -> Advice:
    has_discards = position.rules.has_discards
    quick = hint(position, quick=True)
    if not quick.played:
        return _no_move(position, quick, rung)
    if rung is Rung.IS_THERE_A_MOVE:
        return Advice("Yes, there is a move.")
    if rung is Rung.BEST_MOVE:
        best = quick if has_discards else hint(position)
        return Advice(f"The best move {_outcome(position, best)}.", best.played, best)
    simplest = simplest_discard_hint(position) if has_discards else simplest_hint(position)
    if rung is Rung.WHICH_TILE:
        tile = next(tile for step in simplest.steps for tile in step.from_rack)
        return Advice(f"Look at your {tile.words}.", (tile,))
    return Advice(f"The simplest move {_outcome(position, simplest)}.", simplest.played, simplest)


def _no_move(position: Position, quick: Hint, rung: Rung) -> Advice:
    if not position.rack:
        return Advice("There are no tiles on the rack.")
    if quick.discard and (quick.win or rung > Rung.IS_THERE_A_MOVE):
        text = f"Discard {quick.discard.words}" + (" and you are out." if quick.win else ".")
        return Advice(f"There is nothing to meld. {text}", (quick.discard,), quick)
    if quick.discard:
        return Advice("There is nothing to meld: discard a tile.")
    if position.opening:
        return Advice(f"There is no move: draw a tile. {distance_to_opening(position).text}")
    return Advice("There is no move: draw a tile.")


def _outcome(position: Position, move: Hint) -> str:
    plays = f"plays {counted(len(move.played), 'tile')}: {tiles_in_words(move.played)}"
    if move.win or len(move.played) == len(position.rack):
        return f"{plays}. That wins the round"
    return plays
