"""Putting things right keeps every tile accounted for."""

import pytest

from companion.layout import Place
from companion.match import commands as do
from companion.match.descriptions import effects
from companion.match.view import Phase
from engine.errors import BadInput
from engine.game import amendments, events
from engine.game.events import Source
from engine.notation import parse_table, parse_tile
from tests.companion.match.family import PLAYERS, Family, layout
from tests.companion.match.test_turns import OPENING, halfway

BENS, CYS = "r10 r11 r12", "o9 o10 o11 o12"


def lap(store, camera):
    family = Family(store, camera=camera)
    for table in (OPENING, f"{OPENING} | {BENS}", f"{OPENING} | {BENS} | {CYS}"):
        (family.move if camera else family.lay_by_touch)(table)
        family.press(do.EndTurn())
    return family


def test_a_removed_turn_says_what_it_changes_and_its_tiles_are_nobodys_play(store):
    family = lap(store, camera=True)
    before = family.round
    family.record(amendments.removed(before, before.history[2]))
    assert effects(before, family.round) == (
        "Off the table: red 10, red 11 and red 12.",
        "Ben has 14 tiles, not 11.",
        "Ben has not melded yet.",
    )
    family.wait(60)
    assert (family.phase, family.racks) == (Phase.PUTTING_BACK, (11, 14, 10))
    family.move(f"{OPENING} | {CYS}")
    assert (family.phase, family.round.to_play) == (Phase.THINKING, "Ann")


def test_a_tile_that_the_camera_imagined_goes_back_to_the_one_who_was_charged(store):
    family = Family(store)
    family.move(OPENING + " o11", wait=5)
    family.move(f"{OPENING} o11 | {BENS}", wait=5)
    family.press(do.CorrectReading(family.turn.play.layout.without(Place(0, 3))))
    assert (family.racks, family.phase) == ((11, 11, 14), Phase.THINKING)


@pytest.mark.parametrize("during_a_turn", ["", " | o1 o2"])
def test_correcting_a_recorded_tile_mends_the_record_and_lasts(store, during_a_turn):
    family = halfway(store, "k7 b7 r7")
    family.move("k7 b7 r7" + during_a_turn)
    shown = family.turn.play.layout
    family.press(do.CorrectReading(shown.corrected(Place(0, 2), parse_tile("o7"))))
    assert (family.round.table, family.racks) == (parse_table("k7 b7 o7"), (14, 14, 14))
    family.move("k7 b7 r7 | o1-3", wait=5)
    assert family.round.table == parse_table("k7 b7 o7 | o1-3")


def test_undoing_a_correction_tells_the_camera_too(store):
    family = halfway(store, "k7 b7 r7")
    family.press(
        do.CorrectReading(family.turn.play.layout.corrected(Place(0, 2), parse_tile("o7")))
    )
    family.press(do.Undo())
    assert (family.turn.play.layout.table, family.phase) == (parse_table("k7 b7 r7"), "thinking")
    family.press(do.Redo())
    assert (family.turn.play.layout.table, family.phase) == (parse_table("k7 b7 o7"), "thinking")


def test_a_move_by_touch_never_rewrites_the_record_so_a_joker_swap_is_refereed(store):
    family = halfway(store, "r4 r5 J | k1-3", camera=False, preset="standard")
    family.lay_by_touch("r4 r5 r6 | k1-3")
    family.lay_by_touch("r4 r5 r6 | k1-3 J")
    family.press(do.EndTurn())
    assert [fault.code for fault in family.turn.play.verdict.faults] == ["joker-not-in-new-meld"]
    assert (family.phase, family.round.table) == (Phase.FAULT, parse_table("r4 r5 J | k1-3"))


def test_mending_the_record_in_mid_turn_keeps_the_move(store):
    family = lap(store, camera=False)
    family.lay_by_touch(f"{OPENING} | {BENS} | {CYS} | k1-3")
    family.record(amendments.table_mended(family.round, parse_table(f"{OPENING} | {BENS} | o9-11")))
    family.press(do.EndTurn())
    assert family.racks == (8, 11, 11)


def test_still_my_turn_merges_what_was_played_after_the_turn_passed(store):
    family = Family(store)
    family.move(OPENING, wait=5)
    family.move(OPENING + " | r1 r2 r3", wait=30)
    assert family.phase is Phase.REARRANGING  # as Ben's initial meld
    family.press(do.ReopenTurn())
    family.wait(30)
    assert (family.phase, family.round.to_play) == (Phase.READY, "Ann")
    family.press(do.EndTurn())
    assert family.racks == (8, 14, 14)


@pytest.mark.parametrize("more", [do.EndTurn(), do.CountPlay(2)])
def test_still_my_turn_keeps_the_tiles_that_were_counted_and_those_tapped_in(store, more):
    family = Family(store, camera=False)
    family.press(do.CountPlay(4))
    family.lay_by_touch("k1-3")
    family.press(do.ReopenTurn(), more)
    assert family.racks == (7 - getattr(more, "count", 0), 14, 14)


def test_still_my_turn_keeps_the_draw_and_the_discard(store):
    family = Family(store, camera=False, preset="american")
    family.press(do.TellDiscard(Source.POOL, parse_tile("k9"), 0), do.EndTurn())
    family.press(do.TellDiscard(Source.DISCARD, parse_tile("o2"), 3), do.EndTurn())
    turn = family.round.move
    family.press(do.ReopenTurn(), do.EndTurn())
    assert (family.round.move, family.round.length) == (turn, 2)


@pytest.mark.parametrize("wait", [0, 5])
def test_one_tap_gives_a_play_to_its_player_before_or_after_it_has_passed(store, wait):
    family = Family(store)
    family.move(OPENING, wait)
    family.press(do.GivePlay("Cy"))
    assert (family.racks, family.round.to_play) == ((15, 15, 11), "Ann")


@pytest.mark.parametrize("wait", [0, 5])
def test_a_play_after_an_early_press_takes_the_place_of_the_draw(store, wait):
    family = Family(store)
    family.press(do.EndTurn())
    family.move(OPENING, wait)
    family.press(do.GivePlay("Ann"))
    assert (family.racks, family.round.to_play, family.round.pool) == ((11, 14, 14), "Ben", 64)


def test_a_play_given_to_another_is_judged_as_theirs(store):
    family = Family(store, deal=events.RoundStarted("Ann", parse_table(OPENING), {}, ("Ann",)))
    family.move(OPENING + " o11", wait=5)
    family.press(do.GivePlay("Ben"))
    assert (family.phase, family.racks) == (Phase.FAULT, (15, 14, 14))


def test_an_undone_play_waits_for_a_press(store):
    family = Family(store)
    family.move(OPENING, wait=5)
    family.press(do.Undo())
    family.wait(60)
    assert (family.round.to_play, family.racks) == ("Ann", (14, 14, 14))
    family.press(do.EndTurn())
    assert family.racks == (11, 14, 14)


def test_undo_names_what_it_takes_back_tiles_being_laid_first_and_redo_returns_them(store):
    family = Family(store, camera=False)
    family.press(do.EndTurn())
    family.lay_by_touch("r10")
    family.lay_by_touch("r10 r11")
    names = []
    for _ in range(2):
        names.append(family.match.undo)
        family.press(do.Undo())
    assert (names, family.racks) == (["the last change to the table"] * 2, (15, 14, 14))
    family.press(do.Redo(), do.Redo())
    assert family.turn.play.layout == layout("r10 r11")
    family.press(do.Undo(), do.Undo())
    assert family.match.undo == "Ann's draw"
    family.press(do.Undo())
    assert (family.racks, family.match.redo) == ((14, 14, 14), "Ann's draw")
    family.press(do.Redo())
    assert (family.racks, family.match.redo) == ((15, 14, 14), "")


@pytest.mark.parametrize(("seen", "racks"), [("k1 b5 r9", 11), ("r10-13", 10), ("r10 r11", 12)])
def test_a_reading_that_is_not_the_counted_melds_waits_for_a_tap(store, seen, racks):
    family = Family(store)
    family.camera_drops()
    family.press(do.CountPlay(3))
    family.move(seen)
    family.camera_returns()
    family.wait(60)
    assert (family.phase, family.round.table, family.racks) == ("mismatch", (), (11, 14, 14))
    family.press(do.AcceptTable())
    assert (family.phase, family.round.table) == (Phase.THINKING, parse_table(seen))
    assert (family.racks, family.round.players) == ((racks, 14, 14), PLAYERS)


def test_a_count_made_after_a_turn_holds_when_that_turn_is_reopened(store):
    family = Family(store, camera=False)
    family.press(do.CountPlay(3))
    family.record(events.RackCounted("Ann", 12, True))
    family.press(do.ReopenTurn(), do.EndTurn())
    assert (family.racks, family.round.pool) == ((12, 14, 14), 63)


def test_counts_made_after_a_play_hold_when_it_was_anothers_and_illegal(store):
    deal = events.RoundStarted("Ann", parse_table(OPENING), {}, ("Ann",))
    family = Family(store, camera=False, deal=deal)
    family.lay_by_touch(OPENING + " o11")
    family.press(do.EndTurn())
    family.record(events.RackCounted("Cy", 9, False))
    family.record(events.PoolCounted(20))
    family.press(do.GivePlay("Ben"))
    assert (family.phase, family.racks, family.round.pool) == (Phase.FAULT, (15, 14, 9), 20)


def test_one_counted_tile_cannot_be_given_to_a_player_who_has_not_melded(store):
    family = Family(store, camera=False, deal=events.RoundStarted("Ann", opened=("Ann",)))
    family.press(do.CountPlay(1))
    with pytest.raises(BadInput, match="at least three"):
        family.press(do.GivePlay("Cy"))


def test_redoing_still_my_turn_brings_back_what_was_entered(store):
    family = Family(store, camera=False)
    family.press(do.EndTurn(), do.CountPlay(4), do.ReopenTurn(), do.Undo())
    assert (family.racks, family.turn.play.is_begun) == ((15, 10, 14), False)
    family.press(do.Redo(), do.EndTurn())
    assert family.racks == (15, 10, 14)


@pytest.mark.parametrize("meanwhile", ["the camera is away", "a restart", "another correction"])
def test_the_tiles_of_a_removed_turn_are_nobodys_play_until_they_have_left(store, meanwhile):
    family = lap(store, camera=True)
    if meanwhile == "the camera is away":
        family.camera_drops()
    family.record(amendments.removed(family.round, family.round.history[2]))
    if meanwhile == "a restart":
        family.restart(killed=True)
    elif meanwhile == "another correction":
        family.record(amendments.draw_added(family.round, family.round, "Ben"))
    family.camera_returns()
    family.move(f"{OPENING} | {BENS} | {CYS} | k1-3", wait=60)
    assert (family.phase, family.racks[0]) == (Phase.PUTTING_BACK, 11)
    family.move(f"{OPENING} | {CYS} | k1-3")
    family.press(do.EndTurn())
    assert family.racks[0] == 8


def test_a_missed_tile_is_its_melds_though_a_later_play_was_only_counted(store):
    family = Family(store, camera=False)
    family.lay_by_touch(OPENING)
    family.press(do.EndTurn(), do.CountPlay(5))
    family.record(amendments.table_mended(family.round, parse_table(OPENING + " o11")))
    assert family.racks == (10, 9, 14)


def test_further_tiles_in_a_photo_are_refereed_as_the_move_that_they_are_said_to_be(store):
    family = Family(store, camera=False)
    family.press(do.CountPlay(3), do.ShowPhoto(layout(OPENING + " | k1 b5 r9")))
    family.restart(killed=True)
    family.press(do.AcceptTable(as_play=True), do.EndTurn())
    assert (family.phase, family.racks) == (Phase.FAULT, (11, 14, 14))


def test_counted_tiles_and_new_ones_in_the_same_meld_are_taken_by_their_number(store):
    family = Family(store, camera=False)
    family.press(do.CountPlay(3), do.ShowPhoto(layout("r7-13")), do.AcceptTable(as_play=True))
    assert (family.racks, family.round.unseen) == ((11, 10, 14), 0)


def test_play_can_go_on_by_the_counts_when_no_account_of_the_table_fits(store):
    family = Family(store, deal=events.RoundStarted("Ann", (), {"Ann": 4}))
    family.camera_drops()
    family.press(do.CountPlay(3))
    family.move("r9-13")
    family.camera_returns()
    for as_play in (False, True):
        with pytest.raises(BadInput):
            family.press(do.AcceptTable(as_play))
    family.press(do.CarryOn(), do.EndTurn())
    assert family.racks == (1, 15, 14)
