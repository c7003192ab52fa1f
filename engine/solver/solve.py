"""The best legal move, initial meld included."""

from dataclasses import dataclass, replace

from engine.jokers import joker_meanings
from engine.openings import layouts, melds_in, openings, table_value
from engine.referee.change import TableChange
from engine.referee.opening import opening_faults
from engine.rules import Rules
from engine.scores import tile_value
from engine.solver.arrange import MOST_WORK, TableSearch
from engine.solver.shapes import continuing
from engine.solver.sweep import Sweep, Weights
from engine.tiles import FACES, JOKER, Row, Table, sorted_tiles, tiles_of, without

EACH_TILE: Weights = (1,) * len(FACES)
WORK_OF_AN_OPENING = 200


@dataclass(frozen=True, slots=True)
class Move:
    played: Row
    table: Table
    proven: bool = True  # False if the search for a better one was cut short


def points_of(rules: Rules) -> Weights:
    """Weights for shedding points. A joker that costs nothing is still worth playing."""
    return tuple(max(tile_value(tile, rules), 1) for tile in FACES)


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


def _free_move(table: Table, rack: Row, rules: Rules, sweep: Sweep, tidy: bool) -> Move:
    melds, tiles, aside = (
        _within_reach(table, rack, rules) if rules.has_discards else (table, rack, ())
    )
    search = TableSearch(melds, tiles, rules, sweep)
    after = search.best(tidy=tidy) + aside
    played = sorted_tiles(without(tiles_of(after), tiles_of(table)))
    return Move(played, after if played else table, search.proven)


def _within_reach(table: Table, rack: Row, rules: Rules) -> tuple[Table, Row, Table]:
    """Where melds are only added to: those of any use, the rack's tiles of any use, and the rest.

    The sweep would rearrange all of them, and so be a poor bound.
    """
    high_one, faces = rules.high_one, set(rack)
    meanings = (each for row in table for each in joker_meanings(row, high_one))
    swapped = rules.joker_swap * sum(not each.isdisjoint(faces) for each in meanings)
    spare = rack.count(JOKER) + swapped
    usable = {JOKER, *tiles_of(melds_in(rack + (JOKER,) * swapped, high_one))}
    melds, aside, rooms = list[Row](), list[Row](), 0
    for old in sorted(table, key=lambda row: JOKER in row):
        grown = continuing(old, faces, old.count(JOKER) + spare, high_one, swap=rules.joker_swap)
        added = {tile for meld in grown for tile in without(meld.tiles, old)}
        usable |= added
        is_room = added == {JOKER} and rooms < spare  # a spare joker needs one place, anywhere
        rooms += is_room
        (melds if is_room or added - {JOKER} else aside).append(old)
    return tuple(melds), tuple(tile for tile in rack if tile in usable), tuple(aside)


def _initial_meld(rack: Row, rules: Rules, sweep: Sweep) -> Table:
    melds = TableSearch((), rack, rules, sweep).best(tidy=False)
    if not melds or table_value(melds, rules.high_one) >= rules.initial_meld:
        return melds
    # The rack has so little to lay that every way to lay it can be tried.
    ways = layouts(rack, sweep.weights, rules.high_one)
    enough = (laid for laid in ways if table_value(laid, rules.high_one) >= rules.initial_meld)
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
    change = TableChange(table, ceiling.table, opening=True, high_one=rules.high_one)
    if not any(opening_faults(change, rules)):
        return ceiling

    def play_on(laid: Table, tidy: bool) -> Move:
        rest = _free_move(table + laid, without(rack, tiles_of(laid)), rules, sweep, tidy)
        return Move(sorted_tiles(rest.played + tiles_of(laid)), rest.table, rest.proven)

    winner = None
    for laid in openings(rack, rules.initial_meld, rules.high_one):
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
