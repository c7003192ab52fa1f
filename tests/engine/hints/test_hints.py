from dataclasses import replace
from itertools import islice

import pytest

from engine.errors import BadInput
from engine.hints import (
    Goal,
    IllegalTable,
    Rung,
    distance_to_opening,
    hint,
    ladder,
    thrifty_hint,
    why_not,
)
from engine.notation import format_row, format_table, parse_tile
from engine.referee import judge
from engine.rules import PRESETS
from engine.selfplay.positions import self_played
from tests.engine.positions import position
from tests.engine.test_steps import carry_out, laid

TILE_GAMES = [name for name, rules in PRESETS.items() if not rules.turn.kept_back]


@pytest.mark.parametrize("name", TILE_GAMES)
def test_hints_in_real_games_are_legal_and_their_steps_make_the_table(name):
    with_a_move = 0
    for at in islice(self_played(PRESETS[name], seed=1), 12):
        quick, full = hint(at, quick=True), hint(at)
        assert len(quick.played) == len(full.played)
        for move in (quick, full, ladder(at, Rung.SIMPLEST_MOVE).hint):
            if full.played:
                assert judge(at.table, move.table, at.rules, opening=at.opening).legal
                assert carry_out(at.table, move.steps) == laid(move.table)
        assert full.played or full.table == at.table
        with_a_move += bool(full.played)
    assert with_a_move


def test_a_hint_leaves_alone_what_need_not_change():
    move = hint(position("k1-3 | b1-3 | r1-3 | o7 o8 J | k9 b9 r9", "r4"))
    assert format_table(move.table) == "k1 k2 k3 | b1 b2 b3 | r1 r2 r3 r4 | o7 o8 J | k9 b9 r9"
    assert len(move.steps) == 1


def test_a_hint_takes_no_more_steps_than_its_tiles_need():
    assert [step.text for step in hint(position("k4-6", "k7-11 r1")).steps] in (
        ["Lay black 7-8-9-10-11 from your rack."],
        ["Add your black 7, black 8, black 9, black 10 and black 11 to black 4-5-6."],
    )


def test_a_one_follows_thirteen_where_the_rules_allow_it():
    at = position("r11-13 | k4-6", "r1 b2", "high-one")
    for move in (hint(at), ladder(at, Rung.SIMPLEST_MOVE).hint):
        assert format_table(move.table) == "r11 r12 r13 r1 | k4 k5 k6"
    assert not hint(position("r11-13 | k4-6", "r1 b2")).played


def test_a_move_that_empties_the_rack_says_that_it_wins():
    at = position("b4-6", "b7 b8")
    assert hint(at).goes_out
    assert hint(at).steps[-1].text.endswith("That wins the round.")
    assert ladder(at, Rung.BEST_MOVE).text.endswith("That wins the round.")


@pytest.mark.parametrize(("rack", "rules"), [("b7 b8", "standard"), ("b7 b8 k1", "american")])
def test_no_win_is_claimed_for_a_rack_that_is_only_partly_shown(rack, rules):
    whole = position("b4-6", rack, rules)
    assert ladder(whole, Rung.BEST_MOVE).hint.goes_out
    advice = ladder(replace(whole, unshown=6), Rung.BEST_MOVE)
    assert len(advice.hint.played) == 2
    assert not advice.hint.goes_out
    said = " ".join([advice.text, *(step.text for step in advice.hint.steps)])
    assert "wins" not in said
    assert "go out" not in said


@pytest.mark.parametrize(
    ("at", "played"),
    [
        (position("", "k10 b10 r10 J o2", opening=True), "k10 b10 r10"),
        (position("", "k10 b10 J o2", opening=True), "k10 b10 J"),
        (position("r1-3", "r4 J J k9 k10 o7"), "k9 k10 r4 J"),
        (position("r1-3", "r4 J"), "r4 J"),
        (position("r1-3", "o9 J"), ""),
    ],
)
def test_a_thrifty_hint_spends_a_joker_only_for_another_tile_or_the_win(at, played):
    assert format_row(thrifty_hint(at).played) == played


@pytest.mark.parametrize(
    ("table", "rack", "said"),
    [
        ("", "k2 k5 JD r13", ["Lay black 2-double joker-5 from your rack."]),
        ("", "b3 b3 b4 b4 JM k12", ["Lay blue 3-4-mirror joker-4-3 from your rack."]),
        ("r3 JM r3", "r2 r2 o9", ["Add your red 2 and red 2 to red 3-mirror joker-3."]),
        ("r3-5", "JC k7 k8 o1", ["colour-change joker"]),
        ("k4 JD k7", "k5 k6 r9 r12 o1", ["makes red 9-double joker-12", "black 5 and black 6"]),
    ],
)
def test_twist_hints_name_their_jokers(table, rack, said):
    at = position(table, rack, "twist")
    move = hint(at)
    assert len(move.played) == len(at.rack) - 1
    assert all(part in step.text for part, step in zip(said, move.steps, strict=True))
    assert judge(at.table, move.table, at.rules, opening=False).legal


def test_no_joker_is_offered_for_an_initial_meld_that_may_hold_none():
    at = position("", "k10 b10 J r1-3", "open-without-jokers", opening=True)
    assert not hint(at).played
    assert "worth 6: 14 short of 20" in distance_to_opening(at).text
    assert len(hint(replace(at, opening=False)).played) == 6


def test_the_most_points_may_be_fewer_tiles():
    at = position("", "r1 r2 r4 k13 b13 J")
    assert format_row(hint(at).played) == "r1 r2 r4 J"
    assert format_row(hint(at, Goal.POINTS).played) == "k13 b13 J"


def test_an_accepted_row_is_left_alone():
    move = hint(position("r1 r2 | k4-6", "r3 k7", accepted="r2 r1"))
    assert format_table(move.table) == "r1 r2 | k4 k5 k6 k7"


def test_an_illegal_table_or_a_third_copy_gets_no_hint():
    with pytest.raises(IllegalTable, match="Red 1-2 is not a meld"):
        position("r1 r2", "k7")
    with pytest.raises(BadInput, match="3 red 1s"):
        position("r1-3", "r1 r1")


def test_the_ladder_gives_away_a_little_at_a_time():
    at = position("b4-8 | k1 b1 r1", "b6 o1 J r12")
    is_there, which, simplest, best = (ladder(at, rung) for rung in Rung)
    assert (is_there.text, is_there.tiles, is_there.hint) == ("Yes, there is a move.", (), None)
    assert (which.text, which.hint) == ("Look at your orange 1.", None)
    assert [step.text for step in simplest.hint.steps] == [
        "Add your orange 1 to black-blue-red 1s."
    ]
    assert format_row(best.hint.played) == "b6 o1 J"


@pytest.mark.parametrize("rung", Rung)
def test_with_no_move_every_rung_says_to_draw(rung):
    assert ladder(position("b4-6", "r12"), rung).text == "There is no move: draw a tile."


def test_the_ladder_never_says_to_draw_from_an_empty_pool_or_for_a_rack_it_has_not_seen():
    at = position("b4-6", "r12")
    assert ladder(replace(at, pool=0), Rung.BEST_MOVE).text.endswith("the pool is empty: pass.")
    assert ladder(replace(at, unshown=3), Rung.BEST_MOVE).text.endswith("you have not shown.")


@pytest.mark.parametrize(
    ("at", "tile", "answer"),
    [
        (position("b4-8", "b6 b9"), "b6", "You can play blue 6."),
        (position("b4-6", "r12"), "r12", "nothing to meld with"),
        (position("o2-6", "k5 b5"), "k5", "can't spare orange 5"),
        (position("r4 J r6 | k9-11", "r5"), "r5", "must go into a new meld"),
        (position("k5 b5 r5 o5", "J"), "J", "No meld has room"),
        (position("b4-6", "b7 r1-3", opening=True), "b7", "24 short of 30"),
        (position("b4-6", "b7 r9-11", opening=True), "b7", "can wait until after"),
        (position("o2-5", "k5 b5 r1", "american"), "k5", "only if melds are rearranged"),
        (position("o2-5", "o6", "american"), "o6", "one must be discarded"),
    ],
)
def test_why_not_gives_the_true_reason(at, tile, answer):
    advice = why_not(at, parse_tile(tile))
    assert answer in advice.text
    assert advice.hint is None or format_row(advice.hint.played) == tile


@pytest.mark.parametrize(
    ("rack", "answer"),
    [
        ("r1 k5 b9", "no meld yet"),
        ("r1-3 k7 b7 J", "worth 27: 3 short of 30"),
        ("r1-3 k8 b8 J", "You can open: your rack has melds worth 30."),
    ],
)
def test_the_distance_to_the_initial_meld_counts_the_most_valuable_melds(rack, answer):
    assert answer in distance_to_opening(position("", rack, opening=True)).text
