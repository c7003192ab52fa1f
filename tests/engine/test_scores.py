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
    ("fewest", "winners"), [("", ("A", "B")), ("B", ("B",)), ("C", ("A", "B"))]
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


def totals(racks, went_out="A", **house):
    named = dict(zip("ABCDEF", racks, strict=False))
    scored = score_totals(named, house_rules({"box": "six-players", **house}), went_out=went_out)
    return "".join(scored.winners), list(scored.scores.values())


@pytest.mark.parametrize(
    ("racks", "went_out", "expected"),
    [
        ((0, 25, 15, 10), "A", [100, -25, -15, -5]),
        ((0, 60, 30, 40), "A", [180, -25, -20, -25]),
        ((0, 8, 8, 9), "A", [75, -3, -3, -9]),
        ((4, 50, 10), None, [52, -25, -1]),
    ],
    ids=["as printed", "the cap spares only the losers", "second place shared", "blocked"],
)
def test_a_league_has_bonuses_and_caps_the_losses(racks, went_out, expected):
    league = {"going_out_bonus": 50, "second_place_bonus": 5, "loss_cap": 25}
    assert totals(racks, went_out, **league) == ("A", expected)


@pytest.mark.parametrize(
    ("racks", "went_out", "expected"),
    [
        ((7, 20, 0, 30), "C", ("CA", [43, 0, 43, 0])),
        ((0, 2, 60, 3), "A", ("AC", [0, 0, 0, 0])),
        ((1, 10, 40, 11), None, ("BD", [0, 20, 0, 20])),
        ((5, 6, 7, 6), None, ("ACBD", [0, 0, 0, 0])),
        ((0, 2, 3, 4, 5, 6), "A", ("AD", [12, 0, 0, 12, 0, 0])),
    ],
    ids=["gone out", "never below 0", "blocked", "tied", "three pairs"],
)
def test_partners_score_the_opponents_racks_less_their_own(racks, went_out, expected):
    assert totals(racks, went_out, partners=True) == expected


@pytest.mark.parametrize("count", [2, 3, 5])
def test_everyone_needs_a_partner_and_an_opponent(count):
    with pytest.raises(BadInput, match=f"four or six players, not {count}"):
        totals(range(count), partners=True)


def test_where_the_lowest_total_wins_each_adds_their_rack():
    house = {"match_ranking": "lowest-total", "going_out_bonus": 101}
    assert totals((0, 40, 202), **house) == ("A", [-101, 40, 202])
    assert totals((9, 4, 20), None, **house) == ("B", [9, 4, 20])


def test_every_twist_joker_costs_what_a_plain_one_does():
    assert scores(["", "J JD JM", "JC k2"], PRESETS["twist"]) == [122, -90, -32]
