"""A turn from its beginning to its end."""

import pytest

from companion.match import commands as do
from companion.match.app_state import MatchUnfinished, Outdated, Repeated
from companion.match.view import Phase
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import events
from engine.game.events import Source
from engine.notation import parse_row, parse_table, parse_tile
from engine.referee import Win
from tests.companion.match.family import PLAYERS, Family, layout

OPENING = "k11 b11 r11"


@pytest.fixture
def family(store):
    return Family(store)


def halfway(store, table, **options):
    deal = events.RoundStarted("Ann", parse_table(table), {}, PLAYERS)
    return Family(store, deal=deal, **options)


def test_a_legal_play_passes_only_when_the_countdown_ends(family):
    family.move(OPENING, wait=4)
    assert (family.round.to_play, family.turn.passes_in) == ("Ann", 1)
    family.wait(1)
    assert (family.round.to_play, family.racks) == ("Ben", (11, 14, 14))


def test_a_further_move_or_a_hand_over_the_table_cancels_the_countdown(family):
    family.move(OPENING, wait=4)
    family.hands(True)
    family.wait(30)
    family.move(OPENING + " o11", wait=4)
    assert family.round.to_play == "Ann"
    family.wait(1)
    assert family.racks == (10, 14, 14)


@pytest.mark.parametrize("stop", [do.Prefer({"countdown": 0}), do.HoldTurn(), do.Pause(True)])
def test_a_countdown_that_is_stopped_leaves_the_turn_to_a_press(family, stop):
    family.move(OPENING)
    family.press(stop)
    family.wait(60)
    assert family.round.to_play == "Ann"
    family.press(do.Pause(False), do.EndTurn())
    assert family.racks == (11, 14, 14)


def test_the_timer_asks_and_never_records_a_draw(store):
    family = Family(store, preset="standard", camera=False)
    family.wait(20)
    family.press(do.Pause(True))
    family.wait(100)
    family.press(do.Pause(False))
    assert family.turn.seconds_left == 40
    family.wait(100)
    assert (family.turn.is_out_of_time, family.racks) == (True, (14, 14, 14))
    family.press(do.AddTime())
    assert family.turn.seconds_left == 30


@pytest.mark.parametrize(
    ("table", "command", "racks"),
    [
        ("", do.EndTurn(), (15, 14, 14)),
        ("r1 r2 r5", do.Overrule(), (11, 14, 14)),
        ("", do.CountPlay(3), (11, 14, 14)),
        ("", do.RecordEvent(events.Penalised("Ann")), (17, 14, 14)),
    ],
)
def test_a_double_press_makes_one_turn(store, table, command, racks):
    family = Family(store, camera=False)
    family.lay_by_touch(table)
    seen = family.app.view.stamp
    family.app.submit(command, seen)
    with pytest.raises(Repeated):
        family.app.submit(command, seen)
    assert (family.racks, family.round.to_play, family.turn.is_handing_over) == (racks, "Ben", True)


def test_a_press_for_a_draw_is_refused_if_tiles_have_been_laid_since_it_was_shown(family):
    seen = family.app.view.stamp
    family.move(OPENING)
    with pytest.raises(Outdated, match="changed meanwhile"):
        family.app.submit(do.EndTurn(), seen)
    family.app.submit(do.Pause(True), seen)
    assert (family.phase, family.racks) == (Phase.PAUSED, (14, 14, 14))


def test_another_match_takes_the_place_of_an_unfinished_one_only_when_agreed(family, store):
    chosen, running = family.app.view.preferences, family.match.id
    with pytest.raises(MatchUnfinished, match="Ann, Ben and Cy are in the middle"):
        family.press(do.StartMatch(chosen))
    assert len(store.summaries(9)) == 1
    family.press(do.StartMatch(chosen, replacing=running))
    with pytest.raises(MatchUnfinished):
        family.press(do.ResumeMatch(running, replacing=running))
    family.press(do.ResumeMatch(running, replacing=family.match.id))
    assert (family.match.id, len(store.summaries(9))) == (running, 2)


@pytest.mark.parametrize("table", ["k11 b11 r12", "k11 b11"])
def test_a_fault_is_announced_only_when_the_turn_is_ended(family, table):
    family.move(table, wait=600)
    assert family.phase is Phase.REARRANGING
    family.press(do.EndTurn())
    assert family.phase is Phase.FAULT
    family.move(table + " o1")
    assert family.phase is Phase.REARRANGING


def test_a_fault_is_announced_when_the_time_is_up_unless_more_is_allowed(store):
    family = Family(store, preset="standard")
    family.move("k11 b11", wait=58)
    assert family.phase is Phase.REARRANGING
    family.wait(2)
    assert (family.phase, family.turn.is_out_of_time) == (Phase.FAULT, True)
    family.press(do.AddTime())
    assert family.phase is Phase.REARRANGING


def test_the_next_player_is_not_blamed_while_the_table_is_being_put_back(family):
    family.move("r1 r2 r5")
    family.press(do.EndTurn(), do.PutBack(), do.SettlePenalty(events.Penalised("Ann")))
    family.move("r1", wait=60)
    assert (family.phase, family.racks) == (Phase.PUTTING_BACK, (17, 14, 14))
    family.move("")
    assert (family.phase, family.round.to_play) == (Phase.THINKING, "Ben")


def test_a_row_that_the_players_allowed_is_no_fault_later_and_hints_leave_it(store):
    family = Family(store, learners=("Cy",))
    family.move("r12 r13 r1")
    family.press(do.Overrule())
    family.move(f"r12 r13 r1 | {OPENING}", wait=5)
    assert family.racks == (11, 11, 14)
    family.press(do.ShowRack("Cy", True, Snapshot(layout("r11"))))
    position = family.app.learner_rack("Cy", on_phone=True).situation(family.round).position
    assert position.melds == parse_table(OPENING)


def test_tidying_and_then_drawing_is_not_held_against_the_next_player(store):
    family = halfway(store, "r1-6")
    family.move("r1-3 | r4-6", wait=60)
    family.press(do.EndTurn())
    assert (family.racks, family.turn.play.is_begun) == ((15, 14, 14), False)
    assert family.match.undo == "Ann's draw"


def test_sweeping_up_straight_after_going_out_still_records_the_win(store):
    deal = events.RoundStarted("Ann", parse_table("r1-9"), {"Ann": 1}, PLAYERS)
    family = Family(store, deal=deal)
    family.move("r1-10", wait=1)
    family.move("")
    assert (family.phase, family.round.gone_out) == (Phase.ROUND_OVER, "Ann")


def test_sweeping_and_dealing_are_not_turns(store):
    family = halfway(store, "r1-9")
    family.move("r1", wait=60)
    assert family.phase is Phase.SWEPT
    family.move("r1-9 | k10-13")
    family.record(events.RoundAbandoned())
    family.record(events.RoundStarted("Ben"))
    family.move("k10-13", wait=60)
    assert family.phase is Phase.DEALING
    family.move("k3 | r9 | o2", wait=60)  # turned up to settle who starts
    assert (family.phase, family.round.length) == (Phase.THINKING, 0)
    family.move("k10-13", wait=5)
    assert family.racks == (14, 10, 14)


def test_with_no_camera_a_photo_accounts_for_the_tiles_that_were_only_counted(store):
    family = Family(store, camera=False)
    family.press(do.CountPlay(3), do.ShowPhoto(layout(OPENING)))
    assert (family.racks, family.round.unseen, family.round.pool) == ((11, 14, 14), 0, 64)
    family.lay_by_touch(OPENING + " | r10-12")
    family.wait(60)
    assert (family.phase, family.round.to_play) == (Phase.READY, "Ben")


def test_one_counted_tile_is_no_initial_meld_but_is_a_later_play(store):
    family = Family(store, camera=False)
    with pytest.raises(BadInput, match="at least three"):
        family.press(do.CountPlay(1))
    family.press(do.CountPlay(3), do.EndTurn(), do.EndTurn(), do.CountPlay(1))
    assert family.racks == (10, 15, 15)


def test_a_play_of_more_tiles_than_the_rack_had_is_not_recorded_but_explained(store):
    family = Family(store, deal=events.RoundStarted("Ann", (), {"Ann": 2}))
    family.move(OPENING, wait=60)
    assert "1 tile more than Ann had" in family.turn.problem
    assert family.round.length == 0


def test_melds_that_are_tapped_in_after_they_were_counted_are_no_fault(store):
    family = Family(store, camera=False)
    family.press(do.CountPlay(6))
    family.lay_by_touch("r1-3")
    family.press(do.EndTurn())
    assert (family.phase, family.racks, family.round.unseen) == (Phase.THINKING, (8, 14, 14), 3)
    assert family.round.to_play == "Ben"


def test_in_a_discard_game_the_discard_ends_the_turn_and_a_taken_one_is_noticed(store):
    family = Family(store, preset="international")
    with pytest.raises(BadInput, match="ends with a discard"):
        family.press(do.EndTurn())
    family.move("r1-3", wait=10)
    assert family.round.to_play == "Ann"
    family.move("r1-3", wait=5, discards="k9")
    family.move("r1-3", wait=5)
    family.move("r1-4 | k1-13", wait=5, discards="o2")
    assert (family.round.gone_out, family.round.discards) == ("Ben", parse_row("o2"))
    assert (family.round.move.source, family.round.move.win) == (Source.DISCARD, Win.FOOT)


def test_in_a_discard_game_tiles_counted_and_then_tapped_in_count_once(store):
    family = Family(store, preset="international", camera=False)
    family.press(do.TellDiscard(Source.POOL, parse_tile("k9"), unseen=4))
    family.lay_by_touch("r1-3")
    family.press(do.EndTurn())
    assert (family.racks, family.round.unseen) == ((10, 14, 14), 1)


def test_trying_again_with_no_camera_gives_no_more_time(store):
    family = Family(store, camera=False, preset="standard")
    family.wait(20)
    family.lay_by_touch("r1 r2")
    family.press(do.EndTurn(), do.PutBack(), do.SettlePenalty(None))
    assert (family.phase, family.turn.seconds_left) == (Phase.THINKING, 40)
