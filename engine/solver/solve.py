"""The best legal move, initial meld included."""

from dataclasses import dataclass, replace
from functools import singledispatch

from engine.openings import layouts, openings, table_value
from engine.referee.change import TableChange
from engine.referee.joker_faults import joker_faults
from engine.referee.opening import opening_faults
from engine.rules import Rules
from engine.solver.adding import AddingSearch
from engine.solver.arrange import MOST_WORK, TableSearch
from engine.solver.priced import PricedSearch, easy_places
from engine.solver.sweep import Sweep, Weights
from engine.tiles import FACES, Row, Table, Tile, sorted_tiles, tiles_of, without
from engine.variants.turns import DiscardTurn, Turn

EACH_TILE: Weights = (1,) * len(FACES)
WORK_OF_AN_OPENING = 200


@dataclass(frozen=True, slots=True)
class Move:
    played: Row
    table: Table
    proven: bool = True  # False if the search for a better one was cut short


def points_of(rules: Rules) -> Weights:
    """Weights for shedding points. A joker that costs nothing is still worth playing."""
    return tuple(max(rules.scoring.tile_value(tile), 1) for tile in FACES)


def best_move(
    table: Table,
    rack: Row,
    rules: Rules,
    *,
    opening: bool,
    weights: Weights = EACH_TILE,
    tidy: bool = False,
) -> Move:
    """The move that plays the most weight. With `tidy`, it also breaks few melds.

    The table must be legal, and hold with the rack no more copies than the set has.
    """
    sweep = Sweep(weights)
    if not opening or (rules.table_play_on_opening and not rules.initial_meld):
        return _free_move(table, rack, rules, sweep, tidy)
    laid = _initial_meld(rack, rules, sweep)
    alone = Move(sorted_tiles(tiles_of(laid)), table + laid)
    if rules.table_play_on_opening and laid:
        return _opening_on_table(table, rack, rules, sweep, tidy, alone)
    return alone


def helpful_tiles(table: Table, rack: Row, tiles: Row, rules: Rules, *, opening: bool) -> set[Tile]:
    """Those of the tiles with any one of which the rack would play more.

    A search with special jokers is slow, so a place for each tile after the best move is looked
    for first.
    """
    best = best_move(table, rack, rules, opening=opening)
    found: set[Tile] = set()
    if not opening and any(tile.kind for tile in tiles_of(best.table)):
        for tile, after in easy_places(best.table, tiles, rules, EACH_TILE).items():
            if not joker_faults(table, after, (*best.played, tile), rules):
                found.add(tile)
        tiles = without(tiles, found)
    return found | {
        tile
        for tile in tiles
        if len(best_move(table, (*rack, tile), rules, opening=opening).played) > len(best.played)
    }


@singledispatch
def _search(turn: Turn, table: Table, rack: Row, sweep: Sweep) -> TableSearch | PricedSearch:
    """The sweep is by far the quicker, but knows only the plain joker."""
    if any(tile.kind for tile in tiles_of(table) + rack):
        return PricedSearch(table, rack, turn.rules, sweep)
    return TableSearch(table, rack, turn.rules, sweep)


@_search.register
def _(turn: DiscardTurn, table: Table, rack: Row, sweep: Sweep) -> AddingSearch:
    return AddingSearch(table, rack, turn.rules, sweep)


def _free_move(table: Table, rack: Row, rules: Rules, sweep: Sweep, tidy: bool) -> Move:
    search = _search(rules.turn, table, rack, sweep)
    after = search.best(tidy=tidy)
    played = sorted_tiles(without(tiles_of(after), tiles_of(table)))
    return Move(played, after if played else table, search.proven)


def _initial_meld(rack: Row, rules: Rules, sweep: Sweep) -> Table:
    rack, melds = rules.for_initial_meld(rack), rules.melds
    most = _search(rules.turn, (), rack, sweep).best(tidy=False)
    if not most or table_value(most, melds) >= rules.initial_meld:
        return most
    # The rack has so little to lay that every way to lay it can be tried.
    ways = layouts(rack, sweep.weights, melds)
    enough = (laid for laid in ways if table_value(laid, melds) >= rules.initial_meld)
    return max(enough, key=lambda laid: _weight(tiles_of(laid), sweep.weights), default=())


def _opening_on_table(
    table: Table, rack: Row, rules: Rules, sweep: Sweep, tidy: bool, best: Move
) -> Move:
    """Lay the initial meld, then play on. No such move beats that of a player who has opened."""
    weights = sweep.weights
    ceiling = _free_move(table, rack, rules, sweep, tidy)
    most = _weight(ceiling.played, weights)
    if _weight(best.played, weights) >= most:
        return best
    change = TableChange(table, ceiling.table, opening=True, melds=rules.melds)
    if not any(opening_faults(change, rules)):
        return ceiling

    def play_on(laid: Table, tidy: bool) -> Move:
        rest = _free_move(table + laid, without(rack, tiles_of(laid)), rules, sweep, tidy)
        return Move(sorted_tiles(rest.played + tiles_of(laid)), rest.table, rest.proven)

    winner = None
    for laid in openings(rack, rules):
        sweep.work += WORK_OF_AN_OPENING
        if sweep.work > MOST_WORK:
            return replace(best, proven=False)
        move = play_on(laid, tidy=False)
        if _weight(move.played, weights) > _weight(best.played, weights):
            best, winner = move, laid
            if _weight(move.played, weights) == most:
                break
    return play_on(winner, tidy=True) if winner and tidy else best


def _weight(tiles: Row, weights: Weights) -> int:
    return sum(weights[tile.face] for tile in tiles)
