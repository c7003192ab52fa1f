"""Losing the camera, getting it back and restarting the app change nothing by themselves."""

import pytest

from companion.layout import Place
from companion.match import commands as do
from companion.match.view import Phase
from companion.snapshot import Snapshot
from engine.game import events
from engine.game.events import Source
from engine.notation import parse_row, parse_table, parse_tile
from tests.companion.match.family import Family, layout
from tests.companion.match.test_turns import OPENING, halfway
from vision.live.zones import Zones, rectangle

BENS = "r10 r11 r12"


@pytest.fixture
def family(store):
    family = Family(store)
    family.move(OPENING, wait=5)
    return family


@pytest.mark.parametrize("seen", [OPENING, f"{OPENING} | r10 r11", f"{OPENING} | {BENS}"])
def test_a_play_counted_by_hand_stands_whatever_the_camera_shows_for_a_second(family, seen):
    family.camera_drops()
    family.press(do.CountPlay(3))
    family.move(seen)
    family.camera_returns()
    family.camera_drops()
    assert (family.racks, family.phase) == ((11, 11, 14), Phase.THINKING)
    family.press(do.EndTurn())
    assert family.racks == (11, 11, 15)


def test_a_play_made_while_it_was_away_is_not_the_previous_players(family):
    family.camera_drops()
    family.press(do.CountPlay(3))
    family.move(f"{OPENING} | {BENS} | o9-12")
    family.camera_returns()
    assert (family.racks, family.phase) == ((11, 11, 14), Phase.MISMATCH)
    family.press(do.AcceptTable(as_play=True))
    assert (family.racks, family.round.to_play, family.phase) == ((11, 11, 10), "Ann", "thinking")


def test_a_play_that_nobody_saw_being_made_waits_for_a_press(family):
    family.camera_drops()
    family.move(f"{OPENING} | {BENS}")
    family.camera_returns()
    family.wait(60)
    assert (family.racks, family.phase) == ((11, 14, 14), Phase.READY)
    family.press(do.GivePlay("Cy"))
    assert family.racks == (11, 15, 11)


@pytest.mark.parametrize(
    ("answer", "phase", "recorded"),
    [
        (do.AcceptTable(), Phase.THINKING, "k11 b11 o11"),
        (do.TrustRecord(), Phase.THINKING, OPENING),
        (do.CarryOn(), Phase.REARRANGING, OPENING),
    ],
)
def test_a_tile_swapped_while_it_was_away_is_asked_about(family, answer, phase, recorded):
    family.camera_drops()
    family.move("k11 b11 o11")
    family.camera_returns()
    family.wait(60)
    assert (family.phase, family.turn.play.missing) == (Phase.MISMATCH, parse_row("r11"))
    family.press(answer)
    family.wait(60)
    assert (family.phase, family.round.table) == (phase, parse_table(recorded))
    assert family.racks == (11, 14, 14)


def next_round(family):
    family.record(events.RoundAbandoned())
    family.record(events.RoundStarted("Ben"))


@pytest.mark.parametrize("gap", ["stall", "stall at the deal", "restart"])
def test_the_old_rounds_melds_are_no_play_after_a_gap(family, gap):
    if gap == "stall at the deal":
        family.camera_drops()
    next_round(family)
    family.restart() if gap == "restart" else family.camera_drops()
    family.camera_returns()
    family.wait(60)
    assert (family.phase, family.round.length) == (Phase.DEALING, 0)
    family.move("")
    family.move(BENS, wait=5)
    assert family.racks == (14, 11, 14)


@pytest.mark.parametrize("meld", [OPENING, "k11 b11 r12"])
@pytest.mark.parametrize("gap", ["stall", "restart"])
def test_a_gap_during_the_first_meld_does_not_ask_for_a_new_deal(family, gap, meld):
    next_round(family)
    family.move("")
    family.restart() if gap == "restart" else family.camera_drops()
    family.move(meld)
    family.camera_returns()
    assert family.phase is (Phase.READY if meld == OPENING else Phase.REARRANGING)


@pytest.mark.parametrize("killed", [False, True])
def test_corrected_and_removed_tiles_stay_so_after_a_restart(store, killed):
    family = Family(store)
    family.move("k1 b11 r11 | o2")
    shown = family.turn.play.layout.corrected(Place(0, 0), parse_tile("k11"))
    family.press(do.CorrectReading(shown), do.CorrectReading(shown.without(Place(1, 0))))
    family.wait(5)
    family.restart(killed=killed)
    family.camera_returns()
    family.wait(60)
    assert (family.phase, family.turn.play.layout.table) == ("thinking", parse_table(OPENING))
    assert family.racks == (11, 14, 14)


@pytest.mark.parametrize(("killed", "left"), [(False, 38), (True, 40)])
def test_a_restart_keeps_the_timer_and_the_tiles_being_laid(store, killed, left):
    family = Family(store, camera=False, preset="standard")
    family.lay_by_touch("r10 r11")
    family.wait(22)
    family.restart(killed=killed)
    assert (family.turn.seconds_left, family.turn.play.layout) == (left, layout("r10 r11"))


def test_a_restart_keeps_a_half_entered_score_sheet(store):
    family = Family(store, camera=False)
    family.press(do.OpenScoreSheet())
    sheet = family.match.sheet.went_out("Cy").with_rack("Ann", Snapshot(layout("J r5")))
    family.press(do.FillScoreSheet(sheet), do.OpenScoreSheet(False), do.OpenScoreSheet())
    family.restart(killed=True)
    assert (family.match.sheet.gone_out, family.match.sheet.rack("Ann")) == (
        "Cy",
        parse_row("J r5"),
    )


def test_an_edit_that_crosses_a_new_table_in_the_queue_keeps_the_tile_just_played(store):
    family = halfway(store, "k7 b7 r7 | r1-3")
    edited = family.turn.play.layout.corrected(Place(0, 2), parse_tile("o7"))
    family.feed.lay(parse_table("k7 b7 r7 | r1-4"))
    family.feed.report()
    family.app.submit(do.CorrectReading(edited), family.app.view.stamp)
    family.app.submit(do.Tick(family.now))
    assert family.turn.play.layout.table == parse_table("k7 b7 o7 | r1-3")
    family.wait(5)
    assert (family.round.table, family.racks) == (parse_table("k7 b7 o7 | r1-4"), (13, 14, 14))


@pytest.mark.parametrize(("inside", "outside"), [("r1-3", "k7 b7 r7"), ("k7 b7 | r1-3", "r7")])
def test_marking_the_area_over_recorded_rows_takes_no_tiles(store, inside, outside):
    family = halfway(store, "k7 b7 r7 | r1-3")
    family.feed.lay(parse_table(inside))
    family.feed.outside = parse_row(outside)
    family.press(do.MarkAreas(Zones(play=rectangle(0, 0.5, 1, 1))))
    family.wait(60)
    assert family.phase is Phase.THINKING
    family.move(inside + " r4", wait=5)
    assert (family.racks, family.round.down) == ((13, 14, 14), 7)


def swapped_and_played_while_away(family):
    family.camera_drops()
    family.move("k11 b11 o11 | r5-10")
    family.camera_returns()


@pytest.mark.parametrize(
    ("answers", "group"),
    [([do.AcceptTable(as_play=True)], "k11 b11 o11"), ([do.TrustRecord(), do.EndTurn()], OPENING)],
)
def test_a_swap_and_a_play_while_it_was_away_are_settled_apart(family, answers, group):
    swapped_and_played_while_away(family)
    family.press(*answers)
    assert (family.racks, family.round.table) == ((11, 8, 14), parse_table(group + " | r5-10"))


def test_undoing_an_answer_asks_again_and_hides_nothing_from_the_camera(family):
    swapped_and_played_while_away(family)
    family.press(do.AcceptTable(), do.Undo())
    assert (family.phase, len(family.turn.play.layout.tiles)) == (Phase.MISMATCH, 9)


def test_in_a_discard_game_melds_laid_while_it_was_away_can_be_the_movers(store):
    family = Family(store, preset="american")
    family.camera_drops()
    family.press(do.TellDiscard(Source.POOL, parse_tile("k9"), 3), do.EndTurn())
    family.move(f"{OPENING} | {BENS}", discards="k9")
    family.camera_returns()
    family.press(do.AcceptTable(as_play=True))
    family.move(f"{OPENING} | {BENS}", wait=5, discards="k9 o1")
    assert family.racks == (11, 11, 14)


@pytest.mark.parametrize("gap", ["restart before", "restart after", "stall", "undo"])
def test_a_discard_that_was_misread_and_corrected_invents_no_turn_later(store, gap):
    family = Family(store, preset="american")
    family.move("", discards="k9")
    family.press(do.TellDiscard(Source.POOL, parse_tile("k6"), 0))
    if gap == "restart before":
        family.restart(killed=True)
        family.camera_returns()
    elif gap == "stall":
        family.camera_drops()
    family.press(do.EndTurn())
    if gap == "restart after":
        family.restart(killed=True)
    family.camera_returns()
    assert family.phase is Phase.THINKING
    family.move("", wait=5, discards="k9 o1")
    if gap == "undo":
        family.press(do.Undo(), do.EndTurn())
    assert (family.round.discards, family.round.pool) == (parse_row("k6 o1"), 62)


def test_melds_from_before_the_match_are_no_play_after_a_restart(family):
    family.press(do.StartMatch(family.app.view.preferences, family.match.id))
    family.record(events.RoundStarted("Ann"))
    family.restart()
    family.camera_returns()
    assert family.phase is Phase.DEALING
