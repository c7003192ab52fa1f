import pytest

from engine.melds import CLASSIC, HIGH_ONES
from engine.notation import format_row, parse_row


@pytest.mark.parametrize(
    ("row", "value"),
    [
        ("r3 r4 r5", 12),
        ("r9 J r7", 24),
        ("k7 b7 J o7", 28),
        ("J b9 b10", 27),
        ("b9 b10 J", 30),
        ("J J r9", 30),
        ("r13 J J", 39),
        ("r12 r13 J", 36),
        ("r1-13", 91),
    ],
)
def test_a_meld_is_worth_its_highest_reading_as_it_lies(row, value):
    assert CLASSIC.fault(parse_row(row)) is None
    assert CLASSIC.value(parse_row(row)) == value


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("b6 b7", "at least three"),
        ("J J J", "one numbered tile"),
        ("b8 b8 r8", "blue 8 more than once"),
        ("k2 b2 r2 o2 J", "four tiles at most"),
        ("k12 k13 k1", "1 is low only"),
        ("k8 k9 k10 k12", "lacks black 11"),
        ("r1 r3 r5 J", "only one joker"),
        ("r3 r4 r4 r5", "red 4 more than once"),
        ("r3 b4 r5", "blue 4 is not red"),
        ("k8 b8 r9", "red 9 is not an 8"),
        ("k1 b5 r9", "neither"),
        ("r1-13 J", "thirteen"),
    ],
)
def test_a_row_that_is_no_meld_says_why(row, reason):
    assert reason in CLASSIC.fault(parse_row(row))


@pytest.mark.parametrize(
    ("row", "ordered", "is_muddled"),
    [
        ("o3 o5 o4", "o3 o4 o5", True),
        ("r12 r13 J", "J r12 r13", True),
        ("r9 J r7", "r7 J r9", False),
    ],
)
def test_a_falling_run_is_in_order_but_a_muddled_one_is_not(row, ordered, is_muddled):
    assert format_row(CLASSIC.in_order(parse_row(row))) == ordered
    assert CLASSIC.is_out_of_order(parse_row(row)) == is_muddled


@pytest.mark.parametrize(
    ("row", "value", "ordered"),
    [
        ("r12 r13 r1", 26, "r12 r13 r1"),
        ("r1 r13 J r11", 37, "r11 J r13 r1"),
        ("r13 r1 r12", 26, "r12 r13 r1"),
        ("r12 r13 J", 26, "r12 r13 J"),
        ("J J r1", 26, "J J r1"),
        ("r1 r2 r3", 6, "r1 r2 r3"),
        ("r1-13 r1", 92, "r1-13 r1"),
    ],
)
def test_a_high_one_follows_13_and_counts_1(row, value, ordered):
    assert HIGH_ONES.value(parse_row(row)) == value
    assert HIGH_ONES.in_order(parse_row(row)) == parse_row(ordered)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("r13 r1 r2", "the run ends there"),
        ("r12 r13 r1 r2", "the run ends there"),
        ("r11 r13 r1", "lacks red 12."),
        ("r1-13 r1 J", "more than once"),
    ],
)
def test_no_run_goes_round_the_corner(row, reason):
    assert reason in HIGH_ONES.fault(parse_row(row))
