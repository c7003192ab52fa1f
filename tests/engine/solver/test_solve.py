from random import Random

import pytest

from engine.notation import format_row, format_table
from engine.rules import house_rules
from engine.selfplay.positions import crowded
from engine.solver import EACH_TILE, arrange, best_move, helpful_tiles, points_of
from engine.tiles import NUMBERED, sorted_tiles, tiles_of, without
from tests.engine.brute_force import is_legal, most_weight, small_position, small_twist_position
from tests.engine.positions import RULE_SETS, position


def check_against_brute_force(table, rack, rules, random):
    """The weight that can be played."""
    opening, weights = random.random() < 0.25, random.choice([EACH_TILE, points_of(rules)])
    best = most_weight(table, rack, rules, opening, weights)
    case = format_table(table), format_row(rack), opening
    for tidy in (False, True):
        move = best_move(table, rack, rules, opening=opening, weights=weights, tidy=tidy)
        assert sum(weights[tile.face] for tile in move.played) == best, case
        assert not without(move.played, rack), case
        assert sorted_tiles(tiles_of(move.table)) == sorted_tiles(tiles_of(table) + move.played)
        assert is_legal(table, move.table, rules, opening) if best else move.table == table, case
    return best


@pytest.mark.parametrize("name", RULE_SETS)
def test_moves_match_brute_force_on_small_positions(name):
    rules, random = RULE_SETS[name], Random(name)
    for _ in range(30):
        table, rack = small_position(random, rules, most_tiles=10 if rules.jokers < 3 else 9)
        check_against_brute_force(table, rack, rules, random)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"joker_reuse": "any-meld"},
        {"joker_reuse": "two-rack-tiles"},
        {"joker_in_initial_meld": False, "initial_meld": 10},
        {"table_play_on_opening": True, "initial_meld": 15},
    ],
    ids=str,
)
def test_twist_moves_match_brute_force_on_small_positions(fields):
    rules, random = house_rules({"base": "twist", **fields}), Random(str(fields))
    positions = (small_twist_position(random, rules, most_tiles=7) for _ in range(30))
    assert sum(bool(check_against_brute_force(*at, rules, random)) for at in positions) > 8


@pytest.mark.parametrize(
    ("table", "rack", "rules", "opening", "played"),
    [
        ("k5 b5 r5 o5", "J", "relaxed", False, ""),
        ("k5 b5 r5 o5 | k6 b6 r6 o6", "J", "relaxed", False, "J"),
        ("r1-13", "J", "standard", False, "J"),
        ("", "J J J", "six-players", False, ""),
        ("", "r1 r2 r3 k13 J J", "standard", True, "k13 r1 r2 r3 J J"),
        ("", "r1 r2 r4 k13 b13 J", "standard", True, "k13 b13 J"),
        ("J r8-10", "r5 r6 r8", "locked-but-free", False, "r5 r6 r8"),
        ("r3 r4 J r6 r7", "r1 r2 r8", "pressman-2009", False, "r1 r2 r8"),
        ("k1-3 | b1-3", "r10 r11 J k5 b5", "locked-jokers", True, "r10 r11 J"),
    ],
)
def test_awkward_jokers_are_placed_exactly(table, rack, rules, opening, played):
    assert format_row(position(table, rack, rules, opening=opening).solve().played) == played


@pytest.mark.parametrize("name", RULE_SETS)
@pytest.mark.parametrize("opening", [False, True])
def test_the_hardest_positions_are_solved_to_the_end(name, opening):
    rules = RULE_SETS[name]
    at = crowded(rules, 1, table_size=min(90, rules.tile_count - 52), rack_size=50)
    move = best_move(at.table, at.rack, rules, opening=opening, tidy=True)
    assert move.proven
    assert is_legal(at.table, move.table, rules, opening)


def test_a_search_that_is_cut_short_says_so_and_still_moves_legally(monkeypatch):
    monkeypatch.setattr(arrange, "MOST_WORK", 0)
    at = position("r4 J r6 | k9-11", "r5 k12", "pressman-2009")
    move = at.solve()
    assert (format_row(move.played), move.proven) == ("k12", False)
    assert is_legal(at.table, move.table, at.rules, opening=False)


@pytest.mark.parametrize("table", ["k4 JD k7 | r2 r3 JM r3 r2", "o2 o3 JC r5 r6 | k5 b5 J"])
def test_the_tiles_that_would_help_a_twist_rack_are_those_that_a_full_search_finds(table):
    at = position(table, "b7 r9", "twist")
    tiles, playable = NUMBERED[::2], len(at.solve().played)
    helpful = {tile for tile in tiles if len(at.solve(rack=(*at.rack, tile)).played) > playable}
    assert helpful_tiles(at.table, at.rack, tiles, at.rules, opening=False) == helpful
    assert 0 < len(helpful) < len(tiles)
