import pytest

from engine.errors import BadInput
from engine.notation import parse_row, parse_table
from engine.referee import Win
from engine.rules import PRESETS, STANDARD, house_rules, stored_rules
from engine.scores import Finish, rack_value, score_round, score_totals

INTERNATIONAL = PRESETS["international"]


def scores(racks, rules=STANDARD, **more):
    named = dict(zip("ABCDE", map(parse_row, racks), strict=False))
    return list(score_round(named, rules, **more).scores.values())


@pytest.mark.parametrize(
    ("racks", "expected"),
    [
        (["b2 J", "", "o12"], [-32, 44, -12]),
        (["k7", "r2", "b9 b1"], [-5, 13, -8]),
        (["k2 b3", "r5", "o6"], [0, 1, -1]),
        (["o9", "r4", "k4"], [-5, 3, 2]),
        (["r4", "k4"], [0, 0]),
    ],
    ids=["gone out", "blocked", "fewer tiles", "odd point to the earlier seat", "all tied"],
)
def test_the_winner_gains_what_the_others_lose(racks, expected):
    assert scores(racks) == expected


def test_house_rules_price_the_joker_and_a_missing_initial_meld():
    rules = house_rules({"joker_penalty": 25, "never_opened_penalty": 100})
    racks = ["", "J", "r1 r2 r3", "k10 b10 r10"]
    assert scores(racks, rules, never_opened="CD") == [325, -25, -100, -200]
    assert scores(racks, never_opened="CD") == [66, -30, -6, -30]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, [-100, 25, 40]),
        ({"never_opened": "BC"}, [-200, 100, 100]),
        ({"never_opened": "B"}, [-100, 100, 40]),
        ({"finish": Finish(Win.FOOT)}, [-200, 25, 40]),
        ({"finish": Finish(Win.HAND, 500, joker_discard=True)}, [-1000, 50, 80]),
    ],
)
def test_international_scores_go_by_the_kind_of_win(more, expected):
    assert scores(["", "r1 k13 b5", "J o11"], INTERNATIONAL, **more) == expected


def test_a_blocked_international_round_has_no_bonus():
    assert scores(["r1", "k5"], INTERNATIONAL) == [10, 5]


def test_a_house_rule_makes_the_losers_of_a_blocked_round_pay_their_whole_racks():
    racks, rules = ["r5", "k10 b10", "J o8"], house_rules({"whole_racks_when_blocked": True})
    assert scores(racks) == [48, -15, -33]
    assert scores(racks, rules) == [58, -20, -38]
    assert scores(["r4", "k4", "o9"], rules) == [5, 4, -9]


@pytest.mark.parametrize("more", [{}, {"never_opened_penalty": 100}])
def test_a_match_stored_before_the_flat_100_keeps_its_scores(more):
    rules = stored_rules({"base": "international", **more})
    assert scores(["", "r1 k13 b5", "J o11"], rules, never_opened="B") == [-100, 25, 40]


@pytest.mark.parametrize("rules", [STANDARD, INTERNATIONAL], ids=["standard", "international"])
@pytest.mark.parametrize("first", ["", "r5"])
def test_totals_score_as_the_racks_that_they_were_counted_from(rules, first):
    racks = dict(zip("ABC", map(parse_row, (first, "k10 b10", "J o8")), strict=True))
    totals = {name: rack_value(rack, rules) for name, rack in racks.items()}
    scored = score_totals(totals, rules, went_out=None if first else "A", never_opened="B")
    assert scored == score_round(racks, rules, never_opened="B")


@pytest.mark.parametrize(
    ("totals", "went_out", "message"),
    [((3, 5), "A", "no tiles to count"), ((0, -5), "A", "less than"), ((0, 5), "Z", "not one of")],
)
def test_totals_that_cannot_be_are_refused(totals, went_out, message):
    with pytest.raises(BadInput, match=message):
        score_totals(dict(zip("AB", totals, strict=True)), STANDARD, went_out=went_out)


@pytest.mark.parametrize(
    ("fewest", "winners"), [(None, ("A", "B")), ("B", ("B",)), ("C", ("A", "B"))]
)
def test_equal_totals_go_to_the_fewest_tiles(fewest, winners):
    totals = {"A": 5, "B": 5, "C": 9}
    assert score_totals(totals, STANDARD, went_out=None, fewest=fewest).winners == winners


def test_house_rules_round_racks_up_and_reward_waiting_out_the_pool():
    rules = house_rules({"base": "international", "blocked_bonus": 100, "round_up_racks": True})
    assert scores(["r9 r5", "k5", "o1"], rules, never_opened="B") == [20, -100, 10]


@pytest.mark.parametrize(
    ("racks", "more", "message"),
    [
        (["", ""], {}, "Only one player"),
        (["r1 r1", "r1"], {}, "3 red 1s"),
        (["", "J"], {"table": parse_table("J J r3")}, "3 jokers"),
        ([""], {}, "2 to 4 players"),
        (["", "r1"], {"never_opened": "Z"}, "not one of the players"),
        (["", "r1"], {"never_opened": "A"}, "went out"),
        (["", "r1"], {"rules": INTERNATIONAL, "finish": Finish(Win.HAND)}, "value"),
        (["r2", "r1"], {"rules": INTERNATIONAL, "finish": Finish()}, "Nobody went out"),
    ],
)
def test_a_round_that_cannot_be_is_refused(racks, more, message):
    with pytest.raises(BadInput, match=message):
        scores(racks, **more)
