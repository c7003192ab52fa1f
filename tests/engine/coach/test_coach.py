from dataclasses import replace

import pytest

from engine.coach import Situation, advise, draw_odds
from engine.coach.policy import MOST_STEPS
from engine.hints import Rung, distance_to_opening, hint, ladder, why_not
from engine.notation import format_row, parse_row, parse_tile
from engine.referee import judge
from engine.rules import PRESETS, MatchRanking
from engine.selfplay.rounds import SelfPlayedRound
from engine.selfplay.strategies import coach
from engine.tiles import without
from tests.engine.positions import position

LONG_RACK = "k10 b10 J k1 k1 k4 k4 k7 k7 b2 b2 b5 b5 r3 r3 r6 r6 r9 o8 o8 o12 o12 b13 b13 o1 r9"
CROWDED = "k1-5 | k1-5 | r1-5 | r1-5 | b1-5 | b1-5 | o1-4 | o1-4 | k9-11 | k9-11 | r9-11 | r9-11"
TEN_ROWS = "k1-3 | k5-7 | k9-11 | b1-3 | b5-7 | b9-11 | r1-3 | r5-7 | o1-3 | o9-11"


@pytest.mark.parametrize(
    ("at", "rack_sizes", "pool", "played", "reason"),
    [
        (position("r1-3", "r4 J"), [9], 40, "r4 J", "Go out"),
        (position("r1-3", "o9"), [9], 40, None, "draw a tile"),
        (position("r1-3", "o9"), [9], 0, None, "pass"),
        (position("r1-3", "r4 J o9"), [9], 40, "r4", "keep your joker"),
        (position("r1-3", "J o9"), [9], 40, None, "keep your joker"),
        (position("r1-3 | k5-7", "r4 k8 o4"), [9], 40, "k8", "keep your red 4"),
        (position("r1-3 | k5-7", "r4 k8 o8"), [9], 40, "k8 r4", "need not draw"),
        (position("k5-7", "k8 o8"), [9], 40, "k8", "need not draw"),
        (position("r1-3", "r4 J o9"), [9], 0, "r4 J", "may end soon"),
        (position(CROWDED, "J b13 o8", "league"), [2, 2, 2], 5, "J", "may end soon"),
        (position(CROWDED, "J b13 o8", "league"), [9], 5, None, "keep your joker"),
        (position("r1-3", "r4 J o9"), [1], 20, "r4", "keep your joker"),
        (position("r1-3", "r4-10 o9 k2 b12"), [1], 20, "r4 r5 r6 r7 r8 r9 r10", "Play 7"),
        (position("", "k10 b10 r10 o1-4 J r6", opening=True), [9], 40, "k10 b10 r10", "little to"),
        (position("", "k10 b10 J r6", opening=True), [9], 40, None, "only with your joker"),
        (position("", LONG_RACK, opening=True), [9], 40, "k10 b10 J", "Open with just 3"),
        (position("r1-3", "r4 J o9 k1", "american"), [9], 40, "r4", "discard orange 9"),
        (position("r1-3", "r4 J o9 k1", "american"), [9], 2, "r4 J", "may end soon"),
        (position("", "k1-3 r7-9", "american"), [9], 40, "r7 r8 r9", "discard black"),
        (position("r1-3", "r4 J o9", "american"), [9], 40, "r4 J", "Go out"),
    ],
)
def test_the_coach_weighs_the_state_of_the_round(at, rack_sizes, pool, played, reason):
    advice = advise(at, rack_sizes, pool)
    assert reason in advice.text
    assert advice.text.count(".") == 1
    assert (advice.hint and format_row(advice.hint.played)) == played


def test_of_a_move_that_is_too_long_the_highest_tiles_are_played():
    at = position(TEN_ROWS, "k4 k12 b8 o12 r13", "relaxed")
    hurried = replace(at, rules=replace(at.rules, turn_seconds=14))
    assert format_row(advise(hurried, [9], 0).hint.played) == "k12 o12"


def test_the_coach_plays_for_what_the_match_is_ranked_by():
    at = position("", "k10 b10 J r6", opening=True)
    assert advise(at, [9], 40, MatchRanking.WINS).hint is None
    assert advise(at, [9], 40, MatchRanking.POINTS).hint.played == parse_row("k10 b10 J")
    for_points = replace(at, rules=PRESETS["pressman-2009"])
    assert advise(for_points, [9], 40).hint.played == parse_row("k10 b10 J")


def test_no_draw_is_advised_when_most_of_the_rack_can_be_played_even_with_a_joker():
    table, rack = "k1-3 | k1-3", "k5 k6 k8 k9 k11 k12 J J"
    assert advise(position(table, f"{rack} o1 b2 r4 o7 b9 r13"), [9], 40).hint is None
    assert len(advise(position(table, f"{rack} o13"), [9], 40).hint.played) == 8


@pytest.mark.parametrize(
    "question",
    [
        Situation.best,
        Situation.most,
        Situation.odds,
        lambda at: at.rung(Rung.IS_THERE_A_MOVE),
        lambda at: at.rung(Rung.WHICH_TILE),
        lambda at: why_not(at.position.offering(at.position.rack[3:]), parse_tile("k7")),
        lambda at: distance_to_opening(replace(at.position, opening=True, rack=parse_row("k7"))),
    ],
)
def test_nothing_is_stated_that_a_tile_which_was_not_shown_could_overturn(question):
    at = replace(position("b4-6 | k11 b11 r11", "r1 r2 J k13 o13 k7"), unshown=1)
    advice = question(Situation(at, (9,)))
    is_a_move = advice.hint and advice.text.startswith("Of the tiles that you have shown")
    assert is_a_move or advice.text.startswith("That depends on the")


def test_a_win_too_long_for_the_timer_is_made_in_parts():
    at = position(TEN_ROWS, "k4 k8 k12 b4 b8 b12 r4 r8 o4 o12", "relaxed")
    assert advise(at, [9], 40).hint.goes_out
    hurried = replace(at, rules=replace(at.rules, turn_seconds=15))
    advice = advise(hurried, [9], 40)
    assert "too many for one turn" in advice.text
    assert len(advice.hint.steps) == 2 < len(hint(hurried).steps)
    assert judge(at.table, advice.hint.table, at.rules, opening=False).legal


@pytest.mark.parametrize("name", ["standard", "american"])
def test_ladder_and_coach_speak_with_one_voice(name):
    turns = SelfPlayedRound(PRESETS[name], [coach] * 3, seed=2).turns
    for turn in turns[-12:]:
        advice = advise(turn.position, turn.rack_sizes, turn.position.pool)
        rungs = [ladder(turn.position, rung, advice) for rung in Rung]
        assert rungs[0].text.startswith("Yes") == bool(turn.move.played)
        assert (rungs[-1].hint.played if rungs[-1].hint else ()) == turn.move.played
        if turn.move.played:
            assert not any(without(rung.tiles, turn.move.played) for rung in rungs)
        assert len(turn.move.steps) <= MOST_STEPS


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
