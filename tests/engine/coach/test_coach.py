import pytest

from engine.coach import PlayedTurn, advise, draw_odds, review
from engine.notation import format_row, parse_row
from tests.engine.positions import position

BIG_TABLE = "k1-11 | k1-11 | b1-11 | b1-11 | r1-10 | r1-10"


@pytest.mark.parametrize(
    ("at", "rack_sizes", "pool", "played", "reason"),
    [
        (position("r1-3", "r4 r5"), [9], 40, "r4 r5", "Go out"),
        (position("r1-3", "o9"), [9], 40, None, "no move"),
        (position("r1-3", "o9"), [9], 0, None, "Pass"),
        (position("r1-3", "r4 J o9"), [9], 40, None, "hold your joker"),
        (position("r1-3", "r4 o9"), [9], 0, "r4", "pool is empty"),
        (position(BIG_TABLE, "r11 o13 o13"), [8, 1], 20, "r11", "down to 1 tile"),
        (position("", "k10 b10 r10 o1-4 J r6", opening=True), [9], 40, "k10 b10 r10", "your joker"),
        (position("r1-3", "r4 o9 k1", "american"), [9], 40, "r4", "discard orange 9"),
        (position("r1-3", "r4 o9 k1", "international", opening=True), [9], 40, "", "Foot"),
        (position("r1-3", "r4 o9 k1", "international", opening=True), [1], 40, "r4", "soon end"),
    ],
)
def test_the_coach_weighs_the_state_of_the_round(at, rack_sizes, pool, played, reason):
    advice = advise(at, rack_sizes, pool)
    assert reason in advice.text
    assert (advice.hint and format_row(advice.hint.played)) == played


def test_draw_odds_count_the_unseen_copies_that_would_play():
    odds = draw_odds(position("r1-3", "k8 k9"), also_seen=parse_row("k7"))
    assert {str(tile): n for tile, n in odds.tiles.items()} == {"k7": 1, "k10": 2, "r4": 2, "J": 2}
    assert odds.chance == 7 / 100


def test_before_the_initial_meld_only_draws_that_reach_it_count():
    odds = draw_odds(position("r1-3", "k9 k10", opening=True))
    assert format_row(odds.tiles) == "k11 J"


def test_the_review_lists_missed_plays_and_wins():
    turns = [
        PlayedTurn(1, position("r1-3", "o9"), ()),
        PlayedTurn(3, position("r1-3", "o9 r4"), ()),
        PlayedTurn(5, position("r1-3", "o9 r4"), parse_row("r4")),
        PlayedTurn(7, position("r1-3", "r4 r5"), parse_row("r4")),
    ]
    assert [(miss.number, miss.was_win, miss.text) for miss in review(turns)] == [
        (3, False, "You could have played red 4."),
        (7, True, "You could have gone out, by playing red 4 and red 5."),
    ]
