import pickle

import pytest

from engine.errors import BadInput
from engine.lesson import TWIST_LESSON
from engine.melds import CLASSIC
from engine.notation import format_row, parse_row, parse_table
from engine.referee import check_table, judge
from engine.rules import STANDARD, house_rules, preset
from engine.tiles import sorted_tiles

TWIST = preset("twist")


def test_the_set_has_two_of_each_of_four_jokers():
    assert TWIST.tile_count == 112
    assert format_row(TWIST.tiles[-8:]) == "J J JD JD JM JM JC JC"
    assert pickle.loads(pickle.dumps(TWIST.melds)) is TWIST.melds


@pytest.mark.parametrize(
    ("row", "value"),
    [
        ("r6 JD r9", 30),
        ("r9 JD r6", 30),
        ("JD b3 b4", 10),
        ("k9 o9 JD", 36),
        ("k9 J JD", 42),
        ("r5 JD JD", 35),
        ("r6 r7 JM r7 r6", 26),
        ("r7 r6 JM r6 r7", 26),
        ("r8 JM r8", 16),
        ("r8 JM J", 16),
        ("o4 k4 JM k4 o4", 16),
        ("o4 J JM k4 J", 16),
        ("k1 k2 JM J k1", 6),
        ("r2 JD JM r4 r3 r2", 18),
        ("r9 JC b11", 30),
        ("r12 r11 JC b9", 42),
        ("r3 r4 JC", 12),
        ("r3 JC JC r6", 18),
        ("r3 JC J JC r7", 25),
        ("r3 JC JD b7", 25),
        ("r2 JC b4 JM b4 JC r2", 18),
        ("r2 JC b4 JM b4 b3 r2", 18),
        ("o3 o5 o4", 12),
    ],
)
def test_a_meld_counts_what_its_jokers_stand_for(row, value):
    assert TWIST.melds.fault(parse_row(row)) is None
    assert TWIST.melds.value(parse_row(row)) == value


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("b7 JD", "at least three"),
        ("J JM JD", "one numbered tile"),
        ("JD b2 b3", "from 1 to 13"),
        ("o11 o12 JD", "from 1 to 13"),
        ("k4 JD k8", "takes two numbers"),
        ("k4 k7 JD", "as it lies"),
        ("k9 o9 r9 JD", "four colours"),
        ("k9 k9 JD", "black 9 more than once"),
        ("k1 k2 JM", "in the middle"),
        ("b9 b10 b11 JM b11 b10", "in the middle"),
        ("b10 b11 JM r11 r10", "blue 10 faces red 10"),
        ("r3 JM r3 JM r3", "one mirror"),
        ("r3 r5 JM r5 r3", "no number left out"),
        ("k7 JC k9", "another colour"),
        ("k7 J JC k10", "another colour"),
        ("k7 JC o8", "no number left out"),
        ("k7 o7 JC", "never a group"),
        ("k6 b7 JC o9", "nowhere else"),
    ],
)
def test_a_row_that_is_no_meld_says_why(row, reason):
    assert reason in TWIST.melds.fault(parse_row(row))


@pytest.mark.parametrize(
    ("row", "meanings"),
    [
        ("k7 JD k4", ["k5"]),
        ("r3 JC J", ["k4 b4 r4 o4", "k5 b5 o5"]),
        ("k1 J JM k2 k1", ["k2", "JM"]),
    ],
)
def test_each_joker_has_its_meanings(row, meanings):
    best = TWIST.melds.readings(parse_row(row))[0]
    assert [format_row(sorted_tiles(each)) for each in best.joker_meanings] == meanings


def test_a_house_rule_lets_a_double_reach_a_high_one():
    melds = house_rules({"base": "twist", "high_one": True}).melds
    assert melds.value(parse_row("o11 o12 JD")) == 37


def test_a_special_joker_under_other_rules_names_twist():
    row = parse_row("k4 JD k6")
    assert "twist" in CLASSIC.fault(row)
    assert not check_table((row,), STANDARD).legal
    with pytest.raises(BadInput, match=r"double joker.*twist"):
        STANDARD.check_faces(row)


def test_a_mirror_counts_nothing_towards_the_initial_meld():
    verdict = judge((), parse_table("r6 r7 JM r7 r6"), TWIST, opening=True)
    assert [fault.message for fault in verdict.faults] == [
        "The initial meld is worth 26; it needs 30."
    ]


@pytest.mark.parametrize(
    ("before", "after", "codes"),
    [
        ("k4 JD k7", "k4 JD k7 k8", []),
        ("k4 JD k7", "k4-7 | r1 JD r4", []),
        ("k3 k4 JD", "k3 k4 k5 JD", ["joker-not-in-new-meld"]),
        ("k4 JD k7 | r1-3", "k4-7 | r1 r2 r3 JD", ["joker-not-in-new-meld"]),
        ("r8 JM r8", "r7 r8 JM r8 r7", []),
        ("r7 r8 JM r8 r7", "r7-9 | r6-8 | b1 JM b1", []),
        ("r8 JM r8 | b1-3", "r8-10 | r6-8 | b1 b2 b3 JM b3 b2 b1", ["joker-not-in-new-meld"]),
        ("r8 JM r8 | b1-3 | b1-3", "r8-10 | r6-8 | b1-3 JM b3-1", ["joker-not-in-new-meld"]),
        ("r8 JM r8 | b1-5 | b1-5", "r8-10 | r6-8 | b1 b2 JM b2 b1 | b3-5 | b3-5", []),
        ("r3 r4 JC", "r3 r4 JC b6", []),
        ("r3 r4 JC", "r3 r4 r5 JC b7", ["joker-not-in-new-meld"]),
        ("r3 r4 J", "r3 r4 JC | k1 k2 J", []),
        ("r3 r4 J", "r3 r4 JC J", ["joker-not-in-new-meld"]),
        ("r3 r4 J | k1 k2 JC", "r3 r4 JC | k1 k2 J | b1-3", []),
        ("r3 r4 J", "r3 r4 JC", ["tile-taken"]),
        ("k1 J JM J k1", "k1 J k3 JM k3 J k1", []),
    ],
)
def test_a_freed_joker_of_any_kind_goes_into_a_new_meld(before, after, codes):
    verdict = judge(parse_table(before), parse_table(after), TWIST, opening=False)
    assert [fault.code for fault in verdict.faults] == codes


def test_a_turn_is_traced_past_all_eight_jokers():
    others = "b1 J b3 b4 | r1 JD r4 | o1 JD o4 | k5 k6 JM k6 k5 | b5 JM b5 | r7 JC o9 | k9 JC b11"
    before = parse_table(f"k1 k2 J | {others}")
    legal, slid = (parse_table(f"{row} | {others}") for row in ("k1 k2 J k4", "k1 k2 k3 J"))
    assert judge(before, legal, TWIST, opening=False).legal
    assert judge(before, slid, TWIST, opening=False).faulty_rows == {0}


@pytest.mark.parametrize(
    ("tiles", "meld"),
    [
        ("r2 r2 r3 r3 JM", "r2 r3 JM r3 r2"),
        ("k7 k7 b7 J JM", "k7 b7 JM J k7"),
        ("k7 k8 r4 r5 JC", "r4 r5 JC k7 k8"),
        ("k4 k7 JD", "k4 JD k7"),
        ("k4 k9 JD", "k4 k9 JD"),
        ("o3 o5 o4", "o3 o4 o5"),
    ],
)
def test_tiles_picked_in_any_order_are_laid_as_a_meld_if_they_make_one(tiles, meld):
    assert format_row(TWIST.melds.arranged(parse_row(tiles))) == meld


def test_each_exercise_needs_its_joker_and_as_many_tiles_as_it_says():
    played = [format_row(sorted_tiles(each.puzzle.solution.played)) for each in TWIST_LESSON]
    assert played == ["k4 k7 JD", "r2 r2 r3 r3 JM", "k7 k8 JC"]
