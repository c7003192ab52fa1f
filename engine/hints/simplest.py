"""The move that is easiest to see."""

from collections.abc import Iterator
from itertools import islice

from engine.hints.position import Hint, Position
from engine.openings import melds_in, openings
from engine.referee import judge
from engine.rules import Rules
from engine.solver import Move, Weights
from engine.tiles import FACES, Row, Table, Tile, jokers_in, sorted_tiles, tiles_of, without

OPENINGS_COMPARED = 200
TILES_COMPARED = 3  # each costs a search for the tidiest way to play it
FAVOURED_WEIGHT = 1000  # more than any rack full of other tiles, at 1 each


def simplest_hint(position: Position) -> Hint:
    """A move of few steps, sparing the jokers if that is as easy."""
    if move := next(plain_moves(position), None):
        return position.in_steps(move)
    most = position.solve()
    if not most.played:
        return Hint((), position.table)
    moves = (least_move(position, tile) for tile in dict.fromkeys(most.played))
    hints = [
        position.in_steps(position.solve(rack=move.played, tidy=True))
        for move in islice(filter(None, moves), TILES_COMPARED)
    ]
    return min(hints, key=lambda hint: len(hint.steps))


def least_move(position: Position, tile: Tile) -> Move | None:
    """A move that plays the tile, and from which no other tile can be left out."""
    move = position.solve(_favouring(tile))
    if tile not in move.played:
        return None
    for other in reversed(without(move.played, [tile])):
        if other in without(move.played, [tile]):
            smaller = position.solve(_favouring(tile), rack=without(move.played, [other]))
            move = smaller if tile in smaller.played else move
    return move


def _favouring(tile: Tile) -> Weights:
    return tuple(FAVOURED_WEIGHT if face is tile else 1 for face in FACES)


def small_openings(rack: Row, rules: Rules) -> list[Table]:
    """Some initial melds with no meld to spare, those of the most valuable melds first."""
    return list(islice(openings(rack, rules), OPENINGS_COMPARED))


def least_opening(position: Position) -> Move | None:
    """The initial meld with the fewest jokers, and then the fewest tiles."""
    choices = small_openings(position.rack, position.rules)
    if not choices:
        return None
    laid = min(choices, key=lambda melds: (len(jokers_in(tiles_of(melds))), len(tiles_of(melds))))
    return position.laying(laid)


def plain_moves(position: Position) -> Iterator[Move]:
    """Moves that leave every meld whole."""
    for rack in dict.fromkeys((tuple(t for t in position.rack if not t.is_joker), position.rack)):
        if position.opening:
            choices = small_openings(rack, position.rules)
        else:
            yield from _additions(position, rack)
            choices = [(meld,) for meld in melds_in(rack, position.rules.melds)]
        if choices:
            laid = min(choices, key=lambda melds: (len(melds), len(tiles_of(melds))))
            yield position.laying(laid)


def _additions(position: Position, rack: Row) -> Iterator[Move]:
    melds, in_order = position.melds, position.rules.melds.in_order
    rows = [in_order(row) for row in melds]
    for tile in dict.fromkeys(sorted_tiles(rack)):
        for index, row in enumerate(rows):
            for longer in ((*row, tile), (tile, *row)):
                if position.rules.melds.is_meld(longer):
                    after = (*melds[:index], in_order(longer), *melds[index + 1 :])
                    if judge(melds, after, position.rules, opening=False).legal:
                        yield Move((tile,), after)
