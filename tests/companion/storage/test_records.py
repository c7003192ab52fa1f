import json
from pathlib import Path

import pytest

from companion.storage import exchange
from companion.storage.ledger import Ledger
from engine.errors import BadInput
from engine.game import events
from engine.rules import preset

MATCH = (Path(__file__).parents[1] / "match" / "format-1" / "match.json").read_bytes()


def play(store, *rounds, rules="standard", ended=True):
    ledger = Ledger.begun(store, events.MatchStarted(tuple(rounds[0]), preset(rules)))
    for number, points in enumerate(rounds, start=1):
        ledger.record(events.RoundStarted(ledger.game.players[0]))
        ledger.record(events.PointsEntered(number, points))
    if ended:
        ledger.record(events.MatchEnded())
    return ledger


def record_of(store, player):
    return next(record for record in store.records() if record.player == player)


def test_records_have_matches_rounds_points_and_averages(store):
    play(store, {"Ann": -1, "Ben": 1}, {"Ann": -9, "Ben": 9})
    play(store, {"Ann": -5, "Ben": 5}, ended=False)
    best = store.records()[0]
    assert (best.player, best.matches, best.matches_won, best.rounds_won) == ("Ben", 2, 1, 3)
    assert [(each.total, each.average) for each in best.points] == [(15, 5)]


def test_points_of_a_game_where_low_is_good_are_kept_apart(store):
    play(store, {"Ann": -10, "Ben": 10})
    play(store, {"Ann": 40, "Ben": -100}, rules="international")
    points = record_of(store, "Ben").points
    assert [(each.total, each.low_score_wins) for each in points] == [(10, False), (-100, True)]


def test_everyone_has_a_record_and_is_remembered_latest_first(store):
    for number in range(12):
        play(store, {f"A{number}": 1, f"B{number}": -1})
    Ledger.begun(store, events.MatchStarted(("New", "A0"), preset("standard")))
    assert (len(store.records()), store.players()[:4]) == (24, ["A0", "New", "A11", "B11"])


def test_a_capital_letter_makes_no_second_player(store):
    play(store, {"ann": 3, "Ben": -3})
    play(store, {"Ann": 4, "Ben": -4})
    assert (len(store.records()), record_of(store, "Ann").points[0].total) == (2, 7)


def test_mending_a_spelling_makes_one_player_of_two(store):
    play(store, {"Ann": -3, "Bem": 3})
    play(store, {"Ann": -4, "Ben": 4})
    store.rename("Bem", "Ben", store.matches_of("Bem"))
    assert (store.players(), record_of(store, "Ben").points[0].total) == (["Ann", "Ben"], 7)


@pytest.mark.parametrize(
    ("new", "reason"), [("ann", "same match"), ("\u200b", "can be seen"), ("x" * 25, "1 to 24")]
)
def test_a_name_that_cannot_be_changes_no_match(store, new, reason):
    play(store, {"Cy": -3, "Ben": 3})
    play(store, {"Ann": -4, "Ben": 4})
    with pytest.raises(BadInput, match=reason):
        store.rename("Ben", new, store.matches_of("Ben"))
    assert record_of(store, "Ben").matches == 2


def test_a_renamed_match_differs_only_in_the_name_and_its_old_exports_are_recognised(store):
    early = json.loads(MATCH)
    del early["events"][13:]
    match = exchange.add_match(store, *exchange.parse_match(json.dumps(early).encode()))
    store.rename("Ben", "standard", [match])  # also the name of its rules
    assert exchange.add_match(store, *exchange.parse_match(MATCH)) == match
    assert store.load(match)[0] == exchange.parse_match(MATCH.replace(b"Ben", b"standard"))[0]
