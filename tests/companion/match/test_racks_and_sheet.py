import pytest

from companion.match import commands as do
from companion.match.score_sheet import ScoreSheet
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import events
from engine.notation import parse_row, parse_table
from tests.companion.match.family import PLAYERS, Family, layout, reopened


def test_a_learners_rack_follows_their_plays_and_an_undo(store):
    family = Family(store, learners=("Ann",))
    learner = family.app.learner_rack("Ann", on_phone=True)
    family.press(do.ShowRack("Ann", True, Snapshot(layout("k11 b11 r11 o4"))))
    family.move("k11 b11 r11", wait=5)
    assert learner.rack(family.round).layout.tiles == parse_row("o4")
    family.press(do.Undo())
    assert len(learner.rack(family.round).layout.tiles) == 4
    assert not family.app.learner_rack("Ann", on_phone=False).rack(family.round).layout.tiles


def test_only_those_whom_the_host_chose_have_hints(store):
    with pytest.raises(BadInput, match="switched off for Ben"):
        Family(store, learners=("Ann",)).app.learner_rack("Ben", on_phone=True)


def test_the_set_up_is_remembered(store):
    chosen = Family(store, house={"initial_meld": 50}, lost=parse_row("J r1")).app.view.preferences
    assert reopened(store.path.parent).view.preferences == chosen


def test_racks_are_checked_against_their_size_and_the_table(store):
    deal = events.RoundStarted(
        "Ann", parse_table("r1 r2 J"), {"Ann": 0, "Ben": 2, "Cy": 2}, PLAYERS
    )
    game = Family(store, deal=deal).match.game
    sheet = ScoreSheet.of(game, 1)
    sheet = sheet.with_rack("Ben", Snapshot(layout("J k5")))
    assert sheet.doubts("Ben") == []
    with pytest.raises(BadInput, match="Still to come: Cy"):
        sheet.event()
    sheet = sheet.with_rack("Cy", Snapshot(layout("J")))
    size, copies = sheet.doubts("Cy")
    assert "should have 2" in size and "3 jokers" in copies
    assert sheet.score(game).scores == {"Ann": 65, "Ben": -35, "Cy": -30}


def test_a_round_scored_early_is_not_taken_for_a_blocked_one(store):
    game = Family(store).match.game
    sheet = ScoreSheet.of(game, 1)
    sheet = sheet.with_rack("Ben", Snapshot(layout("k5"))).with_rack("Cy", Snapshot(layout("r2")))
    with pytest.raises(BadInput, match="who went out"):
        sheet.event()
    assert sheet.went_out("Ann").score(game).scores == {"Ann": 7, "Ben": -5, "Cy": -2}
