"""Turns followed from observations alone, through the app's one entry."""

import pytest

from companion.following.guess import Topic
from companion.match import commands as do
from companion.match.view import Phase
from engine.game import events
from engine.notation import parse_table, parse_tile
from tests.companion.match.family import PLAYERS
from tests.companion.match.watched import SEATS, Watched
from vision.live.observing.observations import PlacedTile, Reach

RUN, ELEVENS, KINGS = "r10 r11 r12", "k11 b11 o11", "k13 b13 r13"
LAP = [f"{name} Drew" for name in PLAYERS]


@pytest.fixture
def family(store):
    family = Watched(store)
    family.draws(*PLAYERS)
    return family


def test_a_guess_looks_like_one_and_is_stored_only_once_the_next_player_acts(family):
    family.plays("Ann", RUN)
    assert (family.shown[3:], family.stored[3:]) == ([f"Ann {RUN}"], [])
    assert (family.match.following.is_guess, family.match.undo) == (True, "Ann's play")
    family.plays("Ben", f"{RUN} | k11 b11")
    assert (family.stored[3:], family.match.following.is_guess) == ([f"Ann {RUN}"], False)


def test_a_pause_does_not_split_a_turn_and_leaves_no_correction_to_undo(family):
    family.plays("Ann", RUN)
    family.plays("Ann", f"{RUN} | k1 k2 k3", seconds=60)
    family.draws("Ben")
    assert family.stored[3:] == ["Ann k1 k2 k3 r10 r11 r12"]
    assert all(not isinstance(entry.event, events.MovesAmended) for entry in family.ledger.log)


def test_a_hand_beside_a_meld_that_looks_faintly_like_the_pool_draws_nothing(family):
    family.plays("Ann", RUN)
    last = max(family.tiles.values(), key=lambda each: each.place.real)
    family.reach("Ben", last.place + 1.6 * last.across, face_down=0.3)
    family.wait(9)
    assert family.shown[3:] == [f"Ann {RUN}"]
    family.draws("Ben")
    assert family.shown[4:] == ["Ben Drew"]


def test_a_prompt_neighbour_is_not_merged_into_the_turn_before(family):
    family.plays("Ann", RUN, report=False, then=0)
    family.plays("Ben", f"{RUN} | {ELEVENS}", seconds=3)
    assert family.shown[3:] == [f"Ann {RUN}", f"Ben {ELEVENS}"]


def test_a_tile_that_the_next_player_moves_before_it_is_reported_is_the_last_players(family):
    family.plays("Ann", RUN)
    family.plays("Ben", f"{RUN} | {ELEVENS}")
    family.draws("Cy")
    family.plays("Ann", f"{RUN} r13 | {ELEVENS}", report=False, then=0)
    family.lay(f"{RUN} | {ELEVENS}", "")  # he lifts it
    family.plays("Ben", f"{RUN} | {ELEVENS} | {KINGS}", seconds=3)
    assert family.shown[-2:] == ["Ann r13", "Ben k13 b13"]


@pytest.mark.parametrize(("changed", "unsure"), [(None, False), (0.5, True)])
def test_a_doubtful_glimpse_in_one_turn_takes_no_tile_from_the_next(family, changed, unsure):
    family.plays("Ann", RUN, then=0)
    now, tile = family.now, PlacedTile(parse_tile("k11"), 0.2j, 0.02, 0.028j, None, unsure)
    family.observe(Reach(now, now - 0.8, now - 0.4, 0.2j, SEATS["Ann"], 0, changed, (tile,)))
    family.plays("Ben", f"{RUN} | {ELEVENS}", seconds=8)
    assert family.shown[3:] == [f"Ann {RUN}", f"Ben {ELEVENS}"]


def test_a_tile_that_an_arm_hid_while_the_next_player_began_is_still_its_players(family):
    family.plays("Ann", f"{RUN} r13", report=False, then=0)
    hidden = [max(family.tiles)]
    family.report(without=hidden)
    family.plays("Ben", f"{RUN} r13 | {ELEVENS}", report=False, then=0)
    family.report(without=hidden)
    family.wait(4)
    family.report()
    family.draws("Cy")
    assert family.stored[3:] == [f"Ann {RUN} r13", f"Ben {ELEVENS}"]


def test_a_half_made_table_is_no_alarm_however_long_its_player_thinks(family):
    family.plays("Ann", "r10 r11 r13", then=300)
    assert (family.phase, family.questions) == (Phase.REARRANGING, ())
    family.draws("Ben")
    assert (family.phase, family.turn.play.round.to_play) == (Phase.FAULT, "Ann")


def test_a_wrong_tile_that_is_taken_back_after_the_next_draw_leaves_both_turns(family):
    family.plays("Ann", RUN, then=0)
    family.plays("Ann", f"{RUN} k4", seconds=1)
    family.draws("Ben")
    assert family.phase is Phase.FAULT
    family.plays("Ann", RUN)
    family.draws("Cy")
    assert (family.phase, family.shown[3:]) == ("thinking", [f"Ann {RUN}", "Ben Drew", "Cy Drew"])


def test_an_illegal_turn_that_play_goes_past_is_asked_about_and_blocks_nothing(family):
    family.plays("Ann", "r10 r11 r13 k2")
    family.plays("Ben", f"r10 r11 r13 k2 | {ELEVENS}")
    family.draws("Cy", "Ann")
    assert family.stored[3:5] == ["Ann k2 r10 r11 r13", f"Ben {ELEVENS}"]
    assert [(each.topic, each.player) for each in family.questions] == [(Topic.ILLEGAL_TURN, "Ann")]
    assert not any(getattr(step.move, "overruled", False) for step in family.round.history)


def test_second_thoughts_are_no_turns(family):
    family.draws("Ann", changed=0)
    family.plays("Ann", RUN)
    family.plays("Ben", f"{RUN} k4")
    family.plays("Ben", RUN)
    assert family.shown[3:] == [f"Ann {RUN}"]
    family.draws("Ben")
    assert (family.shown[3:], family.questions) == ([f"Ann {RUN}", "Ben Drew"], ())


def test_lifting_a_mug_passes_no_turn(family):
    family.reach("Ann", 0.8 * SEATS["Ann"], changed=2)
    family.wait(10)
    assert family.shown == LAP
    family.draws("Ann")
    assert family.shown == [*LAP, "Ann Drew"]


def test_a_draw_that_was_not_seen_follows_from_who_acts_next(family):
    family.draws("Ann")
    family.plays("Cy", RUN, seconds=15)
    family.draws("Ann")
    assert family.shown[3:] == ["Ann Drew", "Ben Drew", f"Cy {RUN}", "Ann Drew"]


def test_one_player_may_draw_for_another(family):
    family.draws(*["Ann", "Cy", "Cy"] * 3, "Ann")
    assert (family.shown, family.questions) == ([*LAP * 4, "Ann Drew"], ())


def test_three_tiles_drawn_after_a_failed_move_are_the_penalty(family):
    family.plays("Ann", RUN)
    family.plays("Ben", "r10 r11 | r12 k12")
    family.plays("Ben", RUN)
    family.draws("Ben", "Ben", "Ben", seconds=2)
    family.draws("Cy", "Ann")
    assert (family.stored[4], family.racks[1], family.questions) == ("Ben Penalised", 18, ())


def out_of_turn(family):
    family.plays("Ben", RUN)
    family.plays("Ann", f"{RUN} | {ELEVENS}")
    family.draws("Cy", "Ann")


def play_after_a_draw(family):
    family.draws("Ann")
    family.plays("Ann", RUN, seconds=1)
    family.draws("Ben", "Cy")


def two_tiles_drawn(family):
    family.draws("Ann")
    family.draws("Ann", seconds=2)
    family.draws("Ben", "Cy")


@pytest.mark.parametrize(
    ("slip", "asked", "racks"),
    [
        (out_of_turn, "Did Ben go out of turn?", (13, 12, 16)),
        (play_after_a_draw, "Did Ann both draw and play?", (13, 16, 16)),
        (two_tiles_drawn, "Did Ann draw more than one tile?", (17, 16, 16)),
    ],
)
def test_a_slip_is_noticed_and_counted(family, slip, asked, racks):
    slip(family)
    assert (family.asked, tuple(family.turn.play.round.racks.values())) == ([asked], racks)
    family.press(do.Answer(family.questions[0]))
    assert family.asked == []


def test_tiles_laid_while_the_camera_was_away_are_nobodys_until_a_tap_says_whose(family):
    family.is_away_while(f"{RUN} r13 | {ELEVENS}")
    family.draws("Cy", "Ann")
    assert (family.stored[3:], family.racks[:2]) == (["Cy Drew"], (15, 15))
    for player in ("Ann", "Ben"):
        family.press(do.Answer(family.questions[0], player))
    assert family.stored[3:] == [f"Ann {RUN} r13", f"Ben {ELEVENS}", "Cy Drew"]
    assert (family.racks, family.questions) == ((11, 12, 16), ())


def test_a_hand_at_work_when_the_camera_returns_is_not_given_what_lay_there_already(family):
    family.is_away_while(RUN, report=False)
    family.plays("Ben", f"{RUN} r13", seconds=20, then=10)
    family.draws("Cy", "Ann")
    assert [each.topic for each in family.questions] == [Topic.WHO_LAID]
    assert not any("r1" in turn for turn in family.shown)


def test_seats_outlast_a_restart_and_tiles_laid_meanwhile_are_nobodys(family):
    family.plays("Ann", RUN)
    family.draws("Ben")
    family.restart()
    family.lay(f"{RUN} | {ELEVENS}", "")
    family.camera_returns()
    family.report()
    family.wait(4)
    assert (family.match.following.is_named, set(family.match.following.seats)) == (
        True,
        set(PLAYERS),
    )
    assert [each.topic for each in family.questions] == [Topic.WHO_LAID]
    assert family.stored[3:] == [f"Ann {RUN}"]


def test_with_the_pool_in_view_the_first_lap_tells_who_sits_where(store):
    family = Watched(store, seated=False)
    family.draws("Ann")
    assert (family.match.following.is_named, family.stored) == (False, [])
    family.draws("Ben", "Cy", "Ann", "Ben")
    assert (family.match.following.is_named, family.stored[:3]) == (True, LAP)


def with_a_bag(store):
    family = Watched(store, seated=False)
    family.plays("Ben", RUN, seconds=15)
    family.plays("Cy", f"{RUN} | {ELEVENS}")
    family.plays("Ben", f"{RUN} r13 | {ELEVENS}", seconds=20)
    family.plays("Ann", f"{RUN} r13 | {ELEVENS} | k1 k2 k3 k4 k5 k6 k7 k8", seconds=20)
    return family


def test_with_a_bag_nothing_is_stored_until_one_tap_says_whose_the_first_play_was(store):
    family = with_a_bag(store)
    (question,) = family.questions
    assert (question.topic, family.stored) == (Topic.WHO_PLAYED, [])
    family.press(do.Answer(question, "Ben"))
    assert (family.stored[:3], family.questions) == (
        ["Ann Drew", f"Ben {RUN}", f"Cy {ELEVENS}"],
        (),
    )


def test_of_two_answers_to_whose_the_first_play_was_the_second_holds(store):
    family = Watched(store, seated=False)
    family.plays("Cy", RUN)
    family.press(do.GivePlay("Ben"), do.GivePlay("Cy"))
    family.plays("Ann", f"{RUN} | {ELEVENS}")
    family.plays("Ben", f"{RUN} | {ELEVENS} | {KINGS}")
    assert family.shown[-3:] == [f"Cy {RUN}", f"Ann {ELEVENS}", f"Ben {KINGS}"]


def test_a_seat_that_is_told_anew_revises_the_turns(store):
    family = Watched(store)
    family.sits("Cy", seat_of="Ann")
    family.sits("Ann")
    family.draws(*PLAYERS, "Ann")
    assert family.shown == [*LAP, "Ann Drew"]


def test_play_may_go_anticlockwise(store):
    family = Watched(store)
    family.seats = {name: seat.conjugate() for name, seat in SEATS.items()}
    family.draws(*PLAYERS * 3)
    assert family.shown == LAP * 3


def test_anyone_may_start_a_round_once_the_seats_are_known(family):
    family.record(events.RoundAbandoned())
    family.record(events.RoundStarted("Ann"))
    family.report()
    family.plays("Cy", RUN, seconds=2)
    family.draws("Ann", "Ben")
    assert family.shown == [f"Cy {RUN}", "Ann Drew", "Ben Drew"]


def test_a_discard_game_is_followed(store):
    family = Watched(store, preset="american")
    family.draws("Ann")
    family.plays("Ann", RUN)
    assert family.shown == []
    family.plays("Ann", RUN, discards="k2")
    family.plays("Ben", RUN, discards="")
    family.plays("Ben", RUN, discards="o7")
    moves = [step.move for step in family.turn.play.round.history[1:]]
    assert [(m.player, m.source, str(m.discard)) for m in moves] == [
        ("Ann", events.Source.POOL, "k2"),
        ("Ben", events.Source.DISCARD, "o7"),
    ]


def test_a_press_and_the_draw_that_goes_with_it_are_one_turn_in_either_order(family):
    family.press(do.EndTurn())
    assert family.stored == LAP
    family.wait(5)
    family.press(do.EndTurn())
    family.draws("Ann", seconds=1)
    family.draws("Ben", "Cy")
    assert family.shown[3:] == LAP


def test_what_is_undone_stays_undone_until_somebody_acts(family):
    family.plays("Ann", RUN)
    family.press(do.Undo())
    family.wait(30)
    assert family.shown == LAP
    family.draws("Ben")
    assert family.shown[3:] == [f"Ann {RUN}", "Ben Drew"]


@pytest.mark.parametrize(("table", "turn"), [(RUN, f"Ann {RUN}"), ("", "Ann Drew")])
def test_a_press_waits_for_the_table(store, table, turn):
    family = Watched(store, follow_turns=False, countdown=0)
    family.hands(True)
    family.wait(1)
    family.press(do.EndTurn())
    assert (family.turn.is_waiting, family.stored) == (True, [])
    family.move(table)
    assert family.stored == [turn]


def test_turns_can_be_kept_manual(store):
    family = Watched(store, follow_turns=False, countdown=0)
    family.draws("Ann")
    family.plays("Ben", RUN)
    assert (family.stored, family.match.following) == ([], None)
    family.press(do.EndTurn())
    assert family.stored == [f"Ann {RUN}"]


def test_just_watching_leaves_the_match_alone_and_remembers_the_last_legal_table(store):
    family = Watched(store)
    family.press(do.JustWatch())
    family.plays("Ann", RUN)
    family.plays("Ann", "r10 r11 | r12")
    assert family.app.view.camera.last_legal.table == parse_table(RUN)
    assert (family.phase, family.stored, family.feed.paused) == (Phase.PAUSED, [], False)
    family.press(do.Pause(False))
    assert family.phase is Phase.REARRANGING
