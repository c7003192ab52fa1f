"""`tilesight score` under clubs' rules and Twist."""

import pytest

from tests.companion.commands.running import tilesight

RACKS = "A=", "B=k12 k13", "C=r7 r8", "D=o10"


@pytest.mark.parametrize(
    ("rule", "winners", "scores"),
    [
        ('base = "league"', ["A"], [100, -25, -15, -5]),
        ("partners = true", ["A", "C"], [20, 0, 20, 0]),
        ('match_ranking = "lowest-total"\ngoing_out_bonus = 101', ["A"], [-101, 25, 15, 10]),
    ],
)
def test_a_clubs_rules_are_scored(tmp_path, rule, winners, scores):
    (house := tmp_path / "club.toml").write_text(rule)
    answer = tilesight("score", *RACKS, "--rules", house, "--json").answer
    assert (answer["winners"], list(answer["scores"].values())) == (winners, scores)


def test_a_twist_joker_is_scored_only_in_twist():
    words = "score", "A=", "B=JD JM k1", "--json"
    assert tilesight(*words, "--rules", "twist").answer["scores"] == {"A": 61, "B": -61}
    assert "twist" in tilesight(*words).err
