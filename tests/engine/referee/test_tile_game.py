from random import Random

import pytest

from engine.game.events import Played
from engine.notation import format_row, format_table, parse_table
from engine.referee import check_table, judge
from engine.rules import STANDARD, house_rules, preset
from tests.engine.brute_force import obeys_joker_rules, small_position, turns
from tests.engine.positions import RULE_SETS


def verdict(before, after, rules="standard", *, opening=False, accepted=""):
    tables = parse_table(before), parse_table(after)
    return judge(*tables, RULE_SETS[rules], opening=opening, accepted=parse_table(accepted))


def codes(*turn, **more):
    return " ".join(fault.code for fault in verdict(*turn, **more).faults)


def test_a_table_check_names_every_fault_and_its_rows():
    result = check_table(parse_table("r1 r2 | k1 b1 r1 | r1 r3 r2 | k5 k6 k8"), STANDARD)
    assert [(fault.code, fault.rows) for fault in result.faults] == [
        ("illegal-meld", (0,)),
        ("illegal-meld", (3,)),
        ("too-many-copies", (0, 1, 2)),
    ]
    assert result.remarks == ("Red 1-3-2 should be put in order: red 1-2-3.",)


def test_a_turn_lists_what_was_played_and_all_that_is_wrong():
    result = verdict("o5-8", "o5-7 | k1 k2", opening=True)
    assert format_row(result.played) == "k1 k2"
    assert [fault.code for fault in result.faults] == [
        "illegal-meld",
        "tile-taken",
        "opening-uses-table",
        "opening-too-low",
    ]
    assert "orange 8" in result.faults[1].message


@pytest.mark.parametrize(
    ("before", "after", "rules", "expected"),
    [
        ("o1-3", "o3-1 | b9-11", "standard", ""),
        ("b9-11", "b9-11 | b9-11", "standard", ""),
        ("o1-3", "o1-3", "standard", "nothing-played"),
        ("", "b8-10", "standard", "opening-too-low"),
        ("", "b10 b11 b13", "standard", "illegal-meld"),
        ("o2 o3 J", "J o2 o3 | b9-11", "relaxed", "opening-uses-table"),
        ("k10 b10 r10 o10", "k10 b10 r10 | o10-12", "locked-jokers", "opening-too-low"),
        ("k7-9", "k7-12", "locked-jokers", ""),
        ("k7-9 | r1-3", "k7-11 | r1-3 J", "locked-jokers", "opening-too-low"),
    ],
)
def test_the_initial_meld_comes_from_the_rack_alone(before, after, rules, expected):
    assert codes(before, after, rules, opening=True) == expected


@pytest.mark.parametrize(
    ("before", "after", "rules", "expected"),
    [
        ("b2 b3 J", "b2 b3 b4 J", "relaxed", ""),
        ("b2 b3 J", "b2 b3 b4 J", "standard", "joker-not-in-new-meld"),
        ("b2 b3 J", "b2 b3 J b5", "pressman-2009", ""),
        ("b2 J b4", "b2-4 | k8 r8 J", "pressman-2009", ""),
        ("b2 J b4 | k8-11", "b2-4 | k9-11 | k8 r8 J", "spear-1988", "joker-needs-rack-tiles"),
        ("b2 J b4 | k8-11", "b2-4 | k8-11 | k8 r8 J", "spear-1988", ""),
        ("b2-4 J", "b2-4 | k8 r8 J", "pressman-2009", "joker-not-replaced"),
        ("k5 J J", "k5 b5 r5 | o1 o2 J | o7 o8 J", "pressman-2009", ""),
        ("k5 b5 J J", "k5 b5 r5 | o1 o2 J | o7 o8 J", "pressman-2009", "joker-not-replaced"),
        ("b1-3 J b5", "b2 b3 J b5 | b1 k1 r1", "locked-jokers", "joker-meld-locked"),
        ("b1-3 J b5", "b1-3 J b5 | b1 k1 r1", "locked-jokers", ""),
        ("b2 J b4", "b2-4", "pressman-2009", "tile-taken"),
        ("b2 J b4", "b2 J b4 k9", "locked-jokers", "illegal-meld"),
    ],
)
def test_joker_rules_differ_by_rule_book(before, after, rules, expected):
    assert codes(before, after, rules) == expected


def test_a_row_that_the_players_accepted_is_no_fault_until_it_changes():
    assert codes("r1 J k9", "k9 J r1 | b1-3", accepted="r1 J k9") == ""
    assert codes("r1 J k9", "r1 J k9 k1", accepted="r1 J k9") == "illegal-meld"
    assert codes("r1 r2", "r1 r2 | r1 r2", accepted="r1 r2") == "illegal-meld"


def test_long_parallel_runs_with_four_jokers_are_judged_without_trying_every_tracing():
    before = "J b3-6 | k8 k9 J | b5-9 | b2-4 | b1-4 | b7-9 | k6 b6 r6 | k7 b7 o7 | k8 b8 o8"
    after = "J b2-13 | J b2-13 | k8-10 | b1-9 | k1 b1 J | k1 b1 J | k6 r6 o6 | k7 r7 o7 | k8 r8 o8"
    assert codes(before, after, "six-players") == ""


def test_two_jokers_share_one_reading_of_their_row():
    assert codes("b11 J J", "J b10 b11 J") == "joker-not-in-new-meld"
    assert codes("b11 J J", "b10 b11 J J") == codes("b11 J J", "J J b11 b12") == ""


def test_a_fault_is_a_message_under_its_own_code():
    faults = verdict("o5-8 | r4 r5 J", "o5-7 | k1 k2 | r4 r5 r6 J", opening=True).faults
    assert len(faults) == 5
    assert all(fault.message.code == fault.code for fault in faults)


def test_tables_that_no_set_could_hold_are_faulted_without_tracing_every_copy():
    before, after = " | ".join(["r4 J r6"] * 30), " | ".join(["r3 r4 J r6"] * 29)
    assert "too-many-copies" in codes(before, after, "pressman-2009")


@pytest.mark.parametrize(
    "name", [n for n, rules in RULE_SETS.items() if Played in rules.turn.moves]
)
def test_joker_faults_match_trying_every_identity_of_every_tile(name):
    rules, random, verdicts = RULE_SETS[name], Random(name), []
    while len(verdicts) < 120:
        table, rack = small_position(random, rules, most_tiles=9)
        afters = [after for _, after in turns(table, rack, rules.melds)]
        for after in random.sample(afters, min(len(afters), 6)):
            verdicts.append(judge(table, after, rules, opening=False).legal)
            expected = obeys_joker_rules(table, after, rules)
            assert verdicts[-1] == expected, (format_table(table), format_table(after))
    assert all(verdicts) == (name in ("relaxed", "high-one"))


@pytest.mark.parametrize(
    ("laid", "advice"),
    [
        ("J r9 r10", " The joker at the other end would do: red 9-10-joker."),
        ("r10 r9 J", " The joker at the other end would do: red 9-10-joker."),
        ("k1-3 | J b7 b8", " The joker at the other end would do: blue 7-8-joker."),
        ("J r8 r9", ""),
        ("r8 J r10", ""),
    ],
)
def test_a_low_initial_meld_says_when_the_joker_at_the_other_end_would_do(laid, advice):
    (fault,) = judge((), parse_table(laid), preset("standard"), opening=True).faults
    assert fault.message.endswith(f"it needs 30.{advice}")


@pytest.mark.parametrize(
    ("after", "opening", "table_play", "codes"),
    [
        ("k1-3 | r10 J r12", True, False, ["opening-uses-joker"]),
        ("k1-3 | r10-12 | b1 b2 J", True, False, ["opening-uses-joker"]),
        ("k1-3 | r10-12", True, False, []),
        ("k1-3 | r10 J r12", False, False, []),
        ("k1-3 | r10 J r12", True, True, ["opening-uses-joker"]),
        ("k1-3 J | r10-12", True, True, []),
    ],
)
def test_a_club_may_bar_jokers_from_the_initial_meld(after, opening, table_play, codes):
    rules = house_rules({"joker_in_initial_meld": False, "table_play_on_opening": table_play})
    verdict = judge(parse_table("k1-3"), parse_table(after), rules, opening=opening)
    assert [fault.code for fault in verdict.faults] == codes
