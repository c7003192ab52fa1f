from dataclasses import replace

import pytest

from companion.layout import Place
from companion.match.phase import Phase
from companion.match.progress import PATIENCE, PATIENCE_WHEN_HALF_MADE
from companion.match.umpire import Outdated
from engine.errors import BadInput
from engine.game import events
from engine.notation import parse_row, parse_table, parse_tile
from engine.referee import Win
from tests.companion.match.family import PLAYERS, Family, layout

OPENING = "k11 b11 r11"


@pytest.fixture
def family(store):
    return Family(store)


def halfway(store, table, **options):
    return Family(
        store, deal=events.RoundStarted("Ann", parse_table(table), {}, PLAYERS), **options
    )


def test_a_legal_play_passes_only_when_the_countdown_ends(family):
    family.move(OPENING, wait=4)
    assert (family.round.to_play, family.umpire.turn.passes_in) == ("Ann", 1)
    family.wait(1)
    assert (family.round.to_play, family.racks) == ("Ben", (11, 14, 14))


def test_a_further_move_or_a_hand_over_the_table_cancels_the_countdown(family):
    family.move(OPENING, wait=4)
    family.umpire.turn.set_moving(True)
    family.wait(30)
    family.move(OPENING + " o11", wait=4)
    assert family.round.to_play == "Ann"
    family.wait(1)
    assert family.racks == (10, 14, 14)


@pytest.mark.parametrize("stop", ["switched off", "not yet", "paused"])
def test_a_countdown_that_is_stopped_never_passes_the_turn(family, stop):
    family.move(OPENING)
    {
        "switched off": lambda: family.evening.prefer(countdown=0),
        "not yet": family.umpire.turn.hold,
        "paused": lambda: family.umpire.turn.pause(True),
    }[stop]()
    family.wait(60)
    assert family.round.to_play == "Ann"


def test_the_timer_asks_and_never_records_a_draw(store):
    family = Family(store, preset="standard")
    family.wait(20)
    family.umpire.turn.pause(True)
    family.wait(100)
    family.umpire.turn.pause(False)
    assert family.umpire.turn.seconds_left == 40
    family.wait(100)
    assert (family.umpire.turn.out_of_time, family.racks) == (True, (14, 14, 14))
    family.umpire.turn.add_time()
    assert family.umpire.turn.seconds_left == 30


def test_two_presses_of_the_big_button_make_one_turn(family):
    shown = family.umpire.ledger.revision
    family.umpire.end_turn(shown)
    with pytest.raises(Outdated):
        family.umpire.end_turn(shown)
    assert (family.racks, family.umpire.turn.handing_over) == ((15, 14, 14), True)


@pytest.mark.parametrize(
    ("table", "patience"), [("k11 b11 r12", PATIENCE), ("k11 b11", PATIENCE_WHEN_HALF_MADE)]
)
def test_a_fault_is_not_announced_while_a_player_may_still_be_rearranging(family, table, patience):
    family.move(table, wait=patience - 1)
    assert family.umpire.phase is Phase.REARRANGING
    family.wait(1)
    assert family.umpire.phase is Phase.FAULT
    family.move(table + " o1")
    assert family.umpire.phase is Phase.REARRANGING


def test_the_next_player_is_not_blamed_while_the_table_is_being_put_back(family):
    family.move("r1 r2 r5")
    family.umpire.end_turn()
    family.umpire.turn.put_back()
    family.umpire.settle_penalty(events.Penalised("Ann"))
    family.move("r1", wait=60)
    assert (family.umpire.phase, family.racks) == (Phase.PUTTING_BACK, (17, 14, 14))
    family.move("")
    assert (family.umpire.phase, family.round.to_play) == (Phase.THINKING, "Ben")


def test_a_row_that_the_players_allowed_is_no_fault_later_and_hints_leave_it(store):
    family = Family(store, learners=("Cy",))
    family.move("r12 r13 r1")
    family.umpire.overrule()
    family.move(f"r12 r13 r1 | {OPENING}", wait=5)
    assert family.racks == (11, 11, 14)
    desk = family.evening.desk("Cy", on_phone=True)
    desk.show(family.round, replace(desk.rack(family.round), layout=layout("r11")))
    assert desk.position(family.round).melds == parse_table(OPENING)


def test_still_my_turn_merges_what_was_played_after_the_turn_passed(family):
    family.move(OPENING, wait=5)
    family.move(OPENING + " | r1 r2 r3", wait=30)
    assert family.umpire.phase is Phase.FAULT  # as Ben's initial meld
    family.umpire.still_my_turn()
    family.wait(30)
    assert (family.umpire.phase, family.round.to_play) == (Phase.READY, "Ann")
    family.umpire.end_turn()
    assert family.racks == (8, 14, 14)


@pytest.mark.parametrize("wait", [0, 5])
def test_one_tap_gives_a_play_to_its_player_before_or_after_it_has_passed(family, wait):
    family.move(OPENING, wait)
    family.umpire.give_to("Cy")
    assert (family.racks, family.round.to_play) == ((15, 15, 11), "Ann")


def test_a_play_given_to_another_is_judged_as_theirs(store):
    family = Family(store, deal=events.RoundStarted("Ann", parse_table(OPENING), {}, ("Ann",)))
    family.move(OPENING + " o11", wait=5)
    family.umpire.give_to("Ben")
    assert (family.umpire.phase, family.racks) == (Phase.FAULT, (15, 14, 14))


def test_an_undone_play_does_not_pass_again_by_itself(family):
    family.move(OPENING, wait=5)
    family.umpire.undo()
    family.wait(60)
    assert (family.round.to_play, family.racks) == ("Ann", (14, 14, 14))


def test_tidying_and_then_drawing_is_not_held_against_the_next_player(store):
    family = halfway(store, "r1-6")
    family.move("r1-3 | r4-6", wait=60)
    family.umpire.end_turn()
    assert (family.racks, family.umpire.play.is_begun) == ((15, 14, 14), False)


def test_sweeping_up_straight_after_going_out_still_records_the_win(store):
    deal = events.RoundStarted("Ann", parse_table("r1-9"), {"Ann": 1}, PLAYERS)
    family = Family(store, deal=deal)
    family.move("r1-10", wait=1)
    family.move("")
    assert (family.umpire.phase, family.round.gone_out) == (Phase.ROUND_OVER, "Ann")


def test_sweeping_and_dealing_are_not_turns(store):
    family = halfway(store, "r1-9")
    family.move("r1", wait=60)
    assert family.umpire.phase is Phase.SWEPT
    family.move("r1-9 | k10-13")
    family.umpire.record(events.RoundAbandoned())
    family.umpire.record(events.RoundStarted("Ben"))
    family.move("k10-13", wait=60)
    assert family.umpire.phase is Phase.DEALING
    family.move("k3 | r9 | o2", wait=60)  # turned up to settle who starts
    assert (family.umpire.phase, family.round.length) == (Phase.THINKING, 0)


@pytest.mark.parametrize("during_a_turn", ["", " | o1 o2"])
def test_correcting_a_recorded_tile_mends_the_record_and_tells_the_camera(store, during_a_turn):
    family, told = halfway(store, "k7 b7 r7"), []
    family.umpire.tell_camera = told.append
    family.move("k7 b7 r7" + during_a_turn)
    shown = family.umpire.play.layout
    family.umpire.edit(shown, shown.corrected(Place(0, 2), parse_tile("o7")))
    assert (family.round.table, family.racks) == (parse_table("k7 b7 o7"), (14, 14, 14))
    assert told == [parse_table("k7 b7 o7" + during_a_turn)]


def test_undoing_a_correction_tells_the_camera_too(store):
    family, told = halfway(store, "k7 b7 r7"), []
    family.umpire.tell_camera = told.append
    family.umpire.edit(layout("k7 b7 r7"), layout("k7 b7 o7"))
    family.umpire.undo()
    assert (told[-1], family.umpire.phase) == (parse_table("k7 b7 r7"), Phase.THINKING)


def test_a_correction_of_a_table_that_has_since_changed_is_refused(store):
    family = halfway(store, "k7 b7 r7")
    family.move("k7 b7 r7 | r1-3", wait=5)
    with pytest.raises(BadInput, match="changed meanwhile"):
        family.umpire.edit(layout("k7 b7 r7"), layout("k7 b7 o7"))
    assert family.racks == (11, 14, 14)


def test_with_no_camera_a_photo_accounts_for_the_tiles_that_were_only_counted(store):
    family = Family(store, camera=False)
    family.umpire.count_played(3)
    family.umpire.take_photo(layout(OPENING))
    assert (family.racks, family.round.unseen, family.round.pool) == ((11, 14, 14), 0, 64)
    family.umpire.edit(layout(OPENING), layout(OPENING + " | r10-12"))
    family.wait(60)
    assert (family.umpire.phase, family.round.to_play) == (Phase.READY, "Ben")


def test_a_play_of_more_tiles_than_the_rack_had_is_not_recorded_but_explained(store):
    family = Family(store, deal=events.RoundStarted("Ann", (), {"Ann": 2}))
    family.move(OPENING, wait=60)
    assert "1 tile more than Ann had" in family.umpire.turn.problem


def test_in_a_discard_game_the_discard_ends_the_turn_and_a_taken_one_is_noticed(store):
    family = Family(store, preset="international")
    family.move("r1-3", wait=10)
    assert family.round.to_play == "Ann"
    family.move("r1-3", wait=5, discards="k9")
    family.move("r1-3", wait=5)
    family.move("r1-4 | k1-13", wait=5, discards="o2")
    assert (family.round.gone_out, family.round.discards) == ("Ben", parse_row("o2"))
    assert (family.round.move.source, family.round.move.win) == (events.Source.DISCARD, Win.FOOT)


def test_trying_again_with_no_camera_gives_no_more_time(store):
    family = Family(store, camera=False, preset="standard")
    umpire = family.umpire
    family.wait(20)
    umpire.edit(layout(""), layout("r1 r2"))
    umpire.end_turn()
    umpire.turn.put_back()
    umpire.settle_penalty(None)
    assert (umpire.phase, umpire.turn.seconds_left) == (Phase.THINKING, 40)


def test_a_camera_that_sees_more_than_was_counted_says_whose_it_took_them_for(store):
    umpire = Family(store, camera=False).umpire
    umpire.count_played(3)
    umpire.see(layout("r10-13"))
    assert "1 tile more than were counted, taken as Ann's" in umpire.turn.problem
