import pytest

from companion.match.evening import Evening
from companion.match.tally import Tally, typed_points
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import events
from engine.notation import parse_row, parse_table
from tests.companion.match.family import PLAYERS, Family, layout


def test_a_learners_rack_follows_their_plays_and_an_undo(store):
    family = Family(store, learners=("Ann",))
    desk = family.evening.desk("Ann", on_phone=True)
    desk.show(family.round, Snapshot(layout("k11 b11 r11 o4")))
    family.move("k11 b11 r11", wait=5)
    assert desk.rack(family.round).layout.tiles == parse_row("o4")
    family.umpire.undo()
    assert len(desk.rack(family.round).layout.tiles) == 4
    assert not family.evening.desk("Ann", on_phone=False).rack(family.round).layout.tiles


def test_only_those_whom_the_host_chose_have_hints(store):
    with pytest.raises(BadInput, match="switched off for Ben"):
        Family(store, learners=("Ann",)).evening.desk("Ben", on_phone=True)


def test_a_seat_that_changes_hands_is_nobodys_until_its_old_link_is_ended(store):
    family, vacated = Family(store), []
    family.evening.vacate = vacated.extend
    family.umpire.record(events.RoundAbandoned())
    family.umpire.record(events.PlayersChanged(("Ann", "Cy")))
    assert [family.evening.in_seat(seat) for seat in range(3)] == ["Ann", None, None]
    family.evening.tick()
    assert (vacated, family.evening.in_seat(1)) == ([1, 2], "Cy")


def test_the_set_up_is_remembered(store):
    chosen = Family(store, house={"initial_meld": 50}, lost=parse_row("J r1")).evening.preferences
    assert Evening(store).preferences == chosen


def test_racks_are_checked_against_their_size_and_the_table(store):
    deal = events.RoundStarted(
        "Ann", parse_table("r1 r2 J"), {"Ann": 0, "Ben": 2, "Cy": 2}, PLAYERS
    )
    game = Family(store, deal=deal).umpire.game
    tally = Tally.of(game, 1)
    tally.racks["Ben"] = Snapshot(layout("J k5"))
    assert tally.doubts("Ben") == []
    with pytest.raises(BadInput, match="the tiles of Cy"):
        tally.event()
    tally.racks["Cy"] = Snapshot(layout("J"))
    size, copies = tally.doubts("Cy")
    assert "should have 2" in size and "3 jokers" in copies
    assert tally.score(game).scores == {"Ann": 65, "Ben": -35, "Cy": -30}


def test_points_are_taken_as_people_write_them(store):
    game = Family(store).umpire.game
    typed = {"Ann": " 12", "Ben": "", "Cy": "\u2212 3"}
    assert typed_points(game, 1, typed).points == {"Ann": -12, "Ben": 15, "Cy": -3}
    with pytest.raises(BadInput, match="whole number"):
        typed_points(game, 1, typed | {"Ben": "lots"})


def test_a_round_scored_early_is_not_taken_for_a_blocked_one(store):
    game = Family(store).umpire.game
    tally = Tally.of(game, 1)
    tally.racks = {"Ben": Snapshot(layout("k5")), "Cy": Snapshot(layout("r2"))}
    with pytest.raises(BadInput, match="who went out"):
        tally.event()
    tally.went_out("Ann")
    assert tally.score(game).scores == {"Ann": 7, "Ben": -5, "Cy": -2}
