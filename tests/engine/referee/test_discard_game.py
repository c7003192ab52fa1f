import pytest

from engine.errors import BadInput
from engine.notation import parse_row, parse_table, parse_tile
from engine.referee import judge_discard_turn
from engine.rules import house_rules

OWN_MELDS = "b1-4 | k8 b8 r8 | o9-11 | k13 r13 o13"


def verdict(before, after, rack, discard, *, opening=False, drew_trump=False, **settings):
    return judge_discard_turn(
        parse_table(before),
        parse_table(after),
        house_rules({"base": "international", **settings}),
        opening=opening,
        discard=parse_tile(discard) if discard else None,
        rack=parse_row(rack) if isinstance(rack, str) else rack,
        drew_trump=drew_trump,
    )


def codes(*turn, **more):
    return " ".join(fault.code for fault in verdict(*turn, **more).faults)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("r4-6", "r4-6", ""),
        ("r4-6 | k1 b1 o1", "r3-7 | k1 b1 r1 o1", ""),
        ("r4-9", "r4-6 | r7-9", "table-rearranged"),
        ("r1-3 | r4-6", "r1-6", "table-rearranged"),
        ("r4 J r6", "r4-6 | k1 k2 J", ""),
        ("k7 b7 J", "k7 b7 r7 | k1 k2 J", ""),
        ("r4 r5 J", "r4 r5 r6 J", ""),
        ("r4 r5 J", "J r4 r5", "table-rearranged"),
        ("r4-6 J", "r4-6 | k1 k2 J", "table-rearranged"),
        ("r4 J r6", "r4-6", "tile-taken"),
    ],
)
def test_melds_are_added_to_and_jokers_swapped_but_nothing_is_rearranged(before, after, expected):
    assert codes(before, after, 15, "o13") == expected


def test_tables_that_no_set_could_hold_are_faulted_without_pairing_every_row():
    assert "too-many-copies" in codes(
        " | ".join(["r4-6"] * 30), " | ".join(["r3-6"] * 29), 15, "k1"
    )


def test_a_house_rule_forbids_swapping_a_joker():
    assert codes("r4 J r6", "r4-6 | k1 k2 J", 15, "o13", joker_swap=False) == "table-rearranged"


def test_melding_everything_with_no_discard_is_no_win():
    result = verdict("r4-6", "r4-7", "r7", None)
    assert [fault.code for fault in result.faults] == ["no-discard"]
    assert result.win is None


@pytest.mark.parametrize(
    ("after", "more", "win"),
    [
        (f"r4-7 | {OWN_MELDS}", {"opening": True}, "foot"),
        (f"r4-6 | {OWN_MELDS} b13", {"opening": True}, "hand"),
        (f"r4-7 | {OWN_MELDS}", {}, "open"),
        (f"r4-7 | {OWN_MELDS}", {"opening": True, "base": "american"}, "open"),
        (f"r4-6 | {OWN_MELDS}", {"opening": True}, None),
    ],
)
def test_open_foot_and_hand_are_told_apart(after, more, win):
    assert verdict("r4-6", after, 15, "k2", **more).win == win


@pytest.mark.parametrize(
    ("trump", "rack", "expected"),
    [
        ("to-go-out", 2, ""),
        ("to-go-out", 3, "trump-not-allowed"),
        ("any-turn", 3, ""),
        ("never", 2, "trump-not-allowed"),
    ],
)
def test_when_the_trump_may_be_drawn_is_a_setting(trump, rack, expected):
    assert codes("r4-6", "r4-7", rack, "k2", drew_trump=True, trump=trump) == expected


@pytest.mark.parametrize(("rack", "message"), [("k2 k3", "red 7 to play"), ("r7 k3", "black 2")])
def test_a_tile_that_is_not_on_the_rack_is_bad_input(rack, message):
    with pytest.raises(BadInput, match=message):
        verdict("r4-6", "r4-7", rack, "k2")
