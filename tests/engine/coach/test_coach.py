from dataclasses import replace

import pytest

from engine.coach import PlayedTurn, Situation, advise, draw_odds, review
from engine.coach.policy import MOST_STEPS
from engine.hints import Rung, hint, ladder
from engine.notation import format_row, parse_row
from engine.referee import judge
from engine.rules import PRESETS
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import coach
from engine.tiles import without
from tests.engine.positions import position

LONG_RACK = "k10 b10 J k1 k1 k4 k4 k7 k7 b2 b2 b5 b5 r3 r3 r6 r6 r9 o8 o8 o12 o12 b13 b13 o1 r9"
TEN_ROWS = "k1-3 | k5-7 | k9-11 | b1-3 | b5-7 | b9-11 | r1-3 | r5-7 | o1-3 | o9-11"


@pytest.mark.parametrize(
    ("at", "rack_sizes", "pool", "played", "reason"),
    [
        (position("r1-3", "r4 J"), [9], 40, "r4 J", "Go out"),
        (position("r1-3", "o9"), [9], 40, None, "draw a tile"),
        (position("r1-3", "o9"), [9], 0, None, "pass"),
        (position("r1-3", "r4 J o9"), [9], 40, "r4", "Keep your joker"),
        (position("r1-3", "J o9"), [9], 40, None, "Keep your joker"),
        (position("r1-3 | k5-7", "r4 k8 o8"), [9], 40, "r4", "Keep black 8 for now"),
        (position("k5-7", "k8 o8"), [9], 40, "k8", "need not draw"),
        (position("r1-3", "r4 J o9"), [9], 0, "r4 J", "pool is at its end"),
        (position("r1-3 | k5-7", "r4 k8 o8"), [8, 1], 20, "k8 r4", "nearly out"),
        (position("r1-3", "r4 J o9"), [1], 20, None, "don't open the table"),
        (position("", "k10 b10 r10 o1-4 J r6", opening=True), [9], 40, "k10 b10 r10", "your joker"),
        (position("", "k10 b10 J r6", opening=True), [9], 40, None, "only by spending a joker"),
        (position("", LONG_RACK, opening=True), [9], 40, "k10 b10 J", "Open with just 3"),
        (position("r1-3", "r4 J o9 k1", "american"), [9], 40, "r4", "Discard orange 9"),
        (position("r1-3", "r4 J o9 k1", "american"), [9], 2, "r4 J", "pool is at its end"),
        (position("", "k1-3 r7-9", "american"), [9], 40, "r7 r8 r9", "Discard black"),
        (position("r1-3", "r4 J o9", "american"), [9], 40, "r4 J", "Go out"),
    ],
)
def test_the_coach_weighs_the_state_of_the_round(at, rack_sizes, pool, played, reason):
    advice = advise(at, rack_sizes, pool)
    assert reason in advice.text
    assert (advice.hint and format_row(advice.hint.played)) == played


def test_a_win_too_long_for_the_timer_is_made_in_parts():
    at = position(TEN_ROWS, "k4 k8 k12 b4 b8 b12 r4 r8 o4 o12", "relaxed")
    assert advise(at, [9], 40).hint.goes_out
    hurried = replace(at, rules=replace(at.rules, turn_seconds=15))
    advice = advise(hurried, [9], 40)
    assert "too many for one turn" in advice.text
    assert len(advice.hint.steps) == 2 < len(hint(hurried).steps)
    assert judge(at.table, advice.hint.table, at.rules, opening=False).legal


@pytest.mark.parametrize("name", ["standard", "american"])
def test_ladder_coach_and_review_speak_with_one_voice(name):
    turns = SelfPlayedRound(PRESETS[name], [coach] * 3, seed=2).turns
    for turn in turns[-12:]:
        advice = advise(turn.position, turn.rack_sizes, turn.position.pool)
        rungs = [ladder(turn.position, rung, advice) for rung in Rung]
        assert rungs[0].text.startswith("Yes") == bool(turn.move.played)
        assert (rungs[-1].hint.played if rungs[-1].hint else ()) == turn.move.played
        if turn.move.played:
            assert not any(without(rung.tiles, turn.move.played) for rung in rungs)
        assert len(turn.move.steps) <= MOST_STEPS
    followed = [PlayedTurn(0, t.position, t.move.played, t.rack_sizes) for t in turns]
    assert review(followed) == []
    assert review(replace(turn, played=()) for turn in followed[-12:])


def test_the_ladder_says_draw_when_the_coach_does():
    at = position("r1-3", "J o9")
    advice = advise(at, [9], 40)
    first, *others = (ladder(at, rung, advice) for rung in Rung)
    assert first.text == "There is a move, but it is better left unplayed."
    assert others == [advice] * 3


def test_draw_odds_count_the_unseen_copies_that_would_play():
    odds = draw_odds(position("r1-3", "k8 k9"), also_seen=parse_row("k7"))
    assert {str(tile): n for tile, n in odds.tiles.items()} == {"k7": 1, "k10": 2, "r4": 2, "J": 2}
    assert odds.chance == 7 / 100


def test_tiles_lost_from_the_set_are_not_hoped_for():
    at = position("r1-3", "k8 k9")
    assert "r4" in format_row(Situation(at, lost=parse_row("r4")).odds().tiles)
    odds = Situation(at, lost=parse_row("r4 r4")).odds()
    assert (format_row(odds.tiles), odds.text[:12]) == ("k7 k10 J", "6 of the 99 ")


def test_asked_for_the_most_tiles_the_coach_still_keeps_an_idle_joker():
    assert Situation(position("r1-3", "r4 r5 o9 J")).most().text == "You can play 2 tiles."
    assert Situation(position("r1-3", "o9 J")).most().hint is None


def test_a_discard_that_would_win_is_seen_before_the_draw():
    before = replace(position("", "r7 r8 k1", "american"), unshown=1)
    advice = Situation(before, discards=parse_row("o1 r9")).what_to_draw()
    assert advice.text == "Take the discard, red 9, and go out."


def test_nothing_can_be_drawn_from_an_empty_pool():
    odds = draw_odds(replace(position("r1-3", "k8 k9"), pool=0))
    assert (odds.tiles, odds.chance) == ({}, 0)
    assert "pool is empty" in odds.text


def test_before_the_initial_meld_only_draws_that_reach_it_count():
    odds = draw_odds(position("r1-3", "k9 k10", opening=True))
    assert format_row(odds.tiles) == "k11 J"


def test_the_review_ranks_what_mattered_and_says_each_thing_once():
    turns = [
        PlayedTurn(1, position("r1-3", "o9"), ()),
        PlayedTurn(2, position("r1-3", "o9 r4"), ()),
        PlayedTurn(3, position("r1-3", "o9 r4 k1"), ()),
        PlayedTurn(4, position("r1-3", "o9 r4 r5"), parse_row("r4")),
        PlayedTurn(5, position("r1-3", "o9 J"), ()),
        PlayedTurn(6, position("r1-3", "o9 J"), parse_row("J")),
        PlayedTurn(7, position("r1-3 | k5-7", "o8 r4 k8"), parse_row("r4"), rack_sizes=(1,)),
        PlayedTurn(8, position("r1-3", "r4 r5"), parse_row("r4")),
    ]
    assert [(miss.number, miss.was_win, miss.text) for miss in review(turns)] == [
        (8, True, "You could have gone out, by playing red 4 and red 5."),
        (
            7,
            False,
            "The round was nearly over, and playing black 8 and red 4 would have shed "
            "8 more points.",
        ),
        (6, False, "You spent a joker that would have helped you go out later."),
        (2, False, "You could have played red 4."),
    ]
