"""Rounds followed from signs alone, through the app's one entry."""

import cmath

import pytest

from companion.match import commands as do
from companion.match.inference import Topic
from companion.match.view import Phase
from engine.game import events
from engine.notation import format_row, parse_row, parse_table
from engine.tiles import sorted_tiles
from tests.companion.match.family import PLAYERS, Family
from vision.live.players import (
    Arrangement,
    Change,
    HandsOff,
    Lull,
    Lying,
    PoolReach,
    PoolSeen,
    Reach,
    ViewChanged,
)

SEATS = {name: cmath.rect(0.4, 2.1 * seat) for seat, name in enumerate(PLAYERS)}
RUN, NINES, KINGS = "r10 r11 r12", "k11 b11 o11", "k13 b13 r13"
SHORT = {"rack_size": 4}


class Watched(Family):
    """Whose camera also sees their arms."""

    hands_leave = True
    covered = frozenset()
    unsure = ()
    rival = None  # another's hand, which may as well have laid the tiles

    def __init__(self, store, *, pool=True, **preferences):
        super().__init__(store, **preferences)
        self.seats, self.places, self.melds, self.lying = dict(SEATS), {}, "", {}
        self.sign(PoolSeen(self.now, pool))
        self.sign(Arrangement(self.now, ()))

    @property
    def turns(self):
        state = self.round or self.match.game.results[-1].round
        turns = [step for step in state.history if isinstance(step.move, events.Turn)]
        deeds = (format_row(sorted_tiles(t.played)) or type(t.move).__name__ for t in turns)
        return [f"{turn.move.player} {deed}" for turn, deed in zip(turns, deeds, strict=True)]

    @property
    def questions(self):
        return self.match.following.questions

    @property
    def scores(self):
        return [tuple(result.score.scores.values()) for result in self.match.game.results]

    def sign(self, sign):
        for listener in self.feed.listeners:
            listener(sign)
        self.wait(0)

    def reach(self, player, changed=0.5):
        return Reach(self.now, 0.5, 0j, (self.seats[player],), changed)

    def draws(self, *players, changed=0.5, seconds=4):
        for player in players:
            self.wait(seconds)
            self.sign(PoolReach(self.now, self.reach(player, changed), 0.9))

    def plays(self, player, melds, discards="", seconds=4):
        self.melds = melds
        self._lay([player], melds, discards, seconds)

    def shows(self, **racks):
        for count, (player, rack) in enumerate(racks.items(), start=1):
            self.places[parse_row(rack)] = 0.7 * self.seats[player]
            self._lay([player], " | ".join([self.melds, *list(racks.values())[:count]]), "", 1)

    def both_play(self, first, second, melds):
        """With no table seen in between: the last row is the second player's."""
        self._lay([first, second], melds, "", 6)

    def lull(self):
        self.wait(6)
        self.sign(Lull(self.now))

    def _lay(self, players, table, discards, seconds):
        first = self.reach(players[0])
        self.wait(seconds)
        last = self.reach(players[-1])
        self.move(parse_table(table), discards=discards)
        rows = tuple(
            tuple(
                Lying(
                    id,
                    tile,
                    self.places.get(tuple(t for _, t in row), 0.02j * n),
                    tile in self.unsure,
                )
                for id, tile in row
            )
            for n, row in enumerate(self.feed.lying)
        )
        was, self.lying = self.lying, {each.id: each for row in rows for each in row}
        rivalry = self.rival and ((self.reach(self.rival), 0.6), (last, 0.39))
        changes = tuple(
            Change(each, id in self.lying, rivalry or ((first if early else last, 0.99),))
            for id, each in (was | self.lying).items()
            if (id in was) != (id in self.lying)
            for early in [len(players) > 1 and each not in rows[-1]]
        )
        self.sign(Arrangement(self.now, rows, (), parse_row(discards), changes, self.covered))
        if self.hands_leave:
            self.sign(HandsOff(self.now))


def test_a_round_is_followed_scored_and_followed_by_the_next(store):
    family = Watched(store, house=SHORT)
    family.draws("Ann")
    family.plays("Ben", RUN)
    family.draws("Cy", "Ann")
    assert set(family.match.following.seats) == set(PLAYERS)
    family.plays("Ben", f"{RUN} r13")
    assert family.phase is Phase.ROUND_OVER
    family.shows(Ann="k1 b5 o9 k2 b7 r1", Cy="o2 k4 J b2 k8")
    assert family.turns == ["Ann Drew", "Ben r10 r11 r12", "Cy Drew", "Ann Drew", "Ben r13"]
    assert family.scores == [(-25, 71, -46)]

    family.plays("Cy", "")
    family.draws("Ann", "Cy", "Ben", "Cy", "Ann", "Ben", changed=3, seconds=1)
    assert family.phase is Phase.BETWEEN_ROUNDS
    family.lull()
    assert (family.phase, family.turns) == (Phase.THINKING, [])
    family.plays("Ben", KINGS)
    assert family.turns == ["Ben k13 b13 r13"]


def test_anyone_may_start_a_round_once_the_seats_are_known(store):
    family = Watched(store)
    family.draws(*PLAYERS)
    family.record(events.RoundAbandoned())
    family.record(events.RoundStarted("Ann"))
    family.plays("Cy", RUN)
    assert family.turns == ["Cy r10 r11 r12"]


def test_a_pause_does_not_split_a_turn_and_a_prompt_neighbour_is_not_merged_into_it(store):
    family = Watched(store)
    family.plays("Ann", RUN)
    family.lull()
    family.plays("Ann", f"{RUN} | k1 k2 k3", seconds=60)
    family.both_play("Ben", "Cy", f"{RUN} | k1 k2 k3 | {NINES} | {KINGS}")
    assert family.turns == ["Ann k1 k2 k3 r10 r11 r12", "Ben k11 b11 o11", "Cy k13 b13 r13"]


def test_a_legal_table_is_no_turn_while_hands_are_still_at_work(store):
    family = Watched(store)
    family.hands_leave = False
    family.plays("Ann", RUN)
    family.wait(10)
    assert (family.turns, family.phase) == ([], Phase.READY)
    family.sign(HandsOff(family.now))
    assert family.turns == ["Ann r10 r11 r12"]


def test_second_thoughts_are_no_turns(store):
    family = Watched(store)
    family.draws("Ann", changed=0)
    family.plays("Ann", RUN)
    family.plays("Ben", f"{RUN} k4")
    family.plays("Ben", RUN)
    family.plays("Cy", "r12 r11 r10")
    assert family.turns == ["Ann r10 r11 r12"]
    family.draws("Ben")
    assert family.turns == ["Ann r10 r11 r12", "Ben Drew"]


def test_a_draw_that_was_not_seen_follows_from_who_acts_next(store):
    family = Watched(store)
    family.draws(*PLAYERS, "Ann")
    family.plays("Cy", RUN, seconds=10)
    assert family.turns[3:] == ["Ann Drew", "Ben Drew", "Cy r10 r11 r12"]
    assert not family.match.following.counts_are_low


def test_three_tiles_drawn_after_a_failed_move_are_the_penalty(store):
    family = Watched(store)
    family.plays("Ann", RUN)
    family.plays("Ben", "r10 r11 | r12 k12")
    family.plays("Ben", RUN)
    family.draws("Ben", "Ben", "Ben", seconds=2)
    assert (family.turns[1:], family.racks) == (["Ben Penalised"], (11, 17, 14))


def test_with_a_bag_counts_are_at_least_and_the_racks_tell_who_started(store):
    family = Watched(store, pool=False, house=SHORT)
    family.plays("Ben", RUN, seconds=15)  # Ann has drawn
    family.plays("Cy", f"{RUN} | {NINES}")
    family.plays("Ann", f"{RUN} | {NINES} | {KINGS}")
    family.plays("Ben", f"{RUN} r13 | {NINES} | {KINGS}")
    assert family.match.following.counts_are_low
    assert family.phase is Phase.THINKING
    family.shows(Cy="b2", Ann="k1 o5")
    family.lull()
    assert family.turns[:2] == ["Ann Drew", "Ben r10 r11 r12"]
    assert family.scores == [(-6, 8, -2)]


def test_a_pool_that_nobody_draws_from_is_not_believed_for_long(store):
    family = Watched(store, pool=True)
    family.plays("Ann", RUN)
    family.plays("Ben", f"{RUN} | {NINES}")
    family.plays("Cy", f"{RUN} | {NINES} | {KINGS}")
    family.plays("Ben", f"{RUN} r13 | {NINES} | {KINGS}", seconds=15)
    assert not family.match.following.counts_are_low
    family.plays("Ann", f"r9 {RUN} r13 | {NINES} | {KINGS}", seconds=15)
    assert family.match.following.counts_are_low


def test_a_first_arm_that_was_in_doubt_does_not_fix_a_seat_for_good(store):
    family = Watched(store, pool=False)
    family.rival = "Cy"
    family.plays("Ann", RUN)
    family.rival = None
    family.plays("Ann", f"r9 {RUN}")
    assert family.turns == [f"Ann r9 {RUN}"]
    assert family.match.following.seats["Ann"][0] == pytest.approx(0.9)


def test_a_tile_that_was_taken_to_be_covered_had_moved_when_its_like_turned_up(store):
    family = Watched(store)
    family.plays("Ann", "k12 b12 o12 r12")
    family.draws("Ben", "Cy")
    family.covered = frozenset({max(family.lying)})
    family.plays("Ann", "k12 b12 o12 r12 | r11 r12 r13")
    assert family.turns[3:] == ["Ann r11 r12 r13"]
    family.covered, ghost = frozenset(), family.lying.pop(min(family.covered))
    rows = tuple(
        tuple(family.lying[id] for id, _ in row if id != ghost.id) for row in family.feed.lying
    )
    family.sign(Arrangement(family.now, rows, changes=(Change(ghost, False, ()),)))
    assert family.turns[3:] == ["Ann r11 r13"]


def test_a_tile_that_an_arm_hid_while_the_next_player_began_is_still_its_players(store):
    family = Watched(store)
    family.draws(*PLAYERS)
    family.plays("Ann", RUN)
    hidden = family.reach("Ann")
    family.wait(1)
    family.plays("Ben", f"{RUN} | {NINES}", seconds=2)
    family.reach = lambda player: hidden
    family.plays("Ann", f"{RUN} r13 | {NINES}", seconds=2)
    assert family.turns[3:] == ["Ann r10 r11 r12 r13", "Ben k11 b11 o11"]


def test_one_tap_says_whose_the_first_play_was(store):
    family = Watched(store, pool=False)
    family.sign(ViewChanged(family.now))
    family.plays("Ben", RUN, seconds=15)
    family.lull()
    (question,) = family.questions
    assert (question.topic, question.player) == (Topic.WHO_PLAYED, "Ann")
    family.press(do.Answer(question, player="Ben"))
    family.plays("Cy", f"{RUN} | {NINES}")
    assert family.turns == ["Ann Drew", "Ben r10 r11 r12", "Cy k11 b11 o11"]
    assert not family.questions


def test_giving_the_first_play_to_another_moves_the_names_round(store):
    family = Watched(store, pool=False)
    family.plays("Ben", RUN, seconds=15)
    family.press(do.GivePlay("Ben"))
    family.plays("Cy", f"{RUN} | {NINES}")
    family.plays("Ben", f"{RUN} r13 | {NINES}", seconds=15)
    assert family.turns[2:] == ["Cy k11 b11 o11", "Ann Drew", "Ben r13"]


def test_a_corrected_seat_revises_the_guesses(store):
    family = Watched(store)
    family.draws("Ben", "Cy")
    family.press(do.TellSeat("Ben", family.match.following.seats["Ann"]))
    family.draws("Ann")
    assert family.turns[-3:] == ["Ben Drew", "Cy Drew", "Ann Drew"]


def test_seats_are_learnt_again_when_the_camera_is_moved(store):
    family = Watched(store)
    family.draws(*PLAYERS)
    family.sign(ViewChanged(family.now + 1))
    family.seats = dict(zip(PLAYERS, [SEATS["Cy"], SEATS["Ann"], SEATS["Ben"]], strict=True))
    family.draws(*PLAYERS)
    assert family.turns == [f"{name} Drew" for name in PLAYERS] * 2


def test_play_may_go_anticlockwise(store):
    family = Watched(store)
    family.seats = {name: seat.conjugate() for name, seat in SEATS.items()}
    family.draws(*PLAYERS, *PLAYERS)
    assert family.turns == [f"{name} Drew" for name in PLAYERS] * 2


def test_an_opening_fault_is_a_question_until_the_player_is_confirmed(store):
    family = Watched(store)
    family.plays("Ann", RUN)
    family.plays("Ben", f"{RUN} r13")
    family.wait(30)
    (question,) = family.questions
    assert (family.phase, question.message) == (Phase.REARRANGING, "Was that Ben's turn?")
    family.press(do.Answer(question))
    assert (family.phase, family.questions) == (Phase.FAULT, ())


def test_an_illegal_turn_that_play_goes_past_is_asked_about_and_blocks_nothing(store):
    family = Watched(store)
    family.draws(*PLAYERS)
    family.plays("Ann", "r10 r11 r13 k2")
    family.draws("Ben", "Cy")
    family.plays("Ann", f"r10 r11 r13 k2 | {NINES}")
    family.lull()
    assert family.turns[3:] == ["Ann k2 r10 r11 r13", "Ben Drew", "Cy Drew", "Ann k11 b11 o11"]


def test_more_tiles_than_a_player_had_are_noticed(store):
    family = Watched(store, house=SHORT)
    family.draws(*PLAYERS)
    family.plays("Ann", f"{RUN} | {NINES}")
    family.lull()
    (question,) = family.questions
    assert (question.topic, family.phase) == (Topic.WENT_OUT, Phase.THINKING)
    family.press(do.Answer(question))
    assert family.round.gone_out == "Ann"


def test_a_rack_that_is_not_shown_is_asked_for_and_the_others_are_filled_in(store):
    family = Watched(store, house={"rack_size": 2})
    family.draws(*PLAYERS)
    family.plays("Ann", RUN)
    family.shows(Ben="k1 b5 o9")
    family.lull()
    assert [(q.topic, q.player) for q in family.questions] == [(Topic.RACK_UNREAD, "Cy")]
    family.press(do.Answer(family.questions[0]))
    assert len(family.questions) == 1
    family.press(do.OpenScoreSheet())
    assert (family.scores, family.match.sheet.rack("Ben")) == ([], parse_row("k1 b5 o9"))


def test_a_rack_too_far_away_to_be_sure_of_is_scored_only_after_a_yes(store):
    family = Watched(store, house={"rack_size": 2})
    family.draws(*PLAYERS)
    family.plays("Ann", RUN)
    family.unsure = parse_row("o2 k4 o1")
    family.shows(Ben="k1 b5 o9", Cy="o2 k4 o1")
    family.lull()
    (question,) = family.questions
    assert (family.scores, question.rack.tiles) == ([], family.unsure)
    assert len(question.rack.unsure) == 3
    family.plays("Ann", "")
    assert family.questions == (question,)
    family.press(do.Answer(question))
    assert (family.scores, family.questions) == ([(22, -15, -7)], ())


def with_two_of_cys_tiles_unseen(store, bens):
    family = Watched(store, house={"rack_size": 5})
    family.draws(*PLAYERS)
    family.plays("Ann", f"{RUN} | {NINES}")
    family.shows(Ben=bens, Cy="o2 k4 o1 b7")
    family.lull()
    return family


def test_a_rack_with_tiles_out_of_sight_is_scored_only_after_a_yes(store):
    family = with_two_of_cys_tiles_unseen(store, bens="k1 b5 o9 r1 k3 b1")
    (question,) = family.questions
    assert question.message == "Does Cy have 4 tiles left? The turns came to 6."
    assert family.scores == []
    family.press(do.Answer(question))
    assert (family.scores, family.questions) == ([(34, -20, -14)], ())


def test_racks_that_add_up_together_are_scored_though_each_was_miscounted(store):
    family = with_two_of_cys_tiles_unseen(store, bens="k1 b5 o9 r1 k3 b1 r5 k7")
    assert family.scores == [(46, -32, -14)]


def left_unscored(store):
    family = Watched(store, house={"rack_size": 2})
    family.draws(*PLAYERS)
    family.plays("Ann", RUN)
    family.unsure = parse_row("o2 k4 o1")
    family.shows(Ben="k1 b5 o9", Cy="o2 k4 o1")
    family.lull()
    family.plays("Ann", "")
    return family


def say_yes(family):
    family.press(do.Answer(*family.questions))


def score_by_hand(family):
    family.press(do.OpenScoreSheet())
    family.record(family.match.sheet.event())


@pytest.mark.parametrize("score", [say_yes, score_by_hand])
def test_a_round_begun_before_the_last_is_scored_is_caught_up_with(store, score):
    family = left_unscored(store)
    family.draws("Ann", "Cy", "Ben", "Cy", "Ann", "Ben", changed=3, seconds=1)
    family.lull()
    family.draws(*PLAYERS, *PLAYERS)
    family.plays("Ann", KINGS)
    family.draws("Ben")
    score(family)
    assert family.scores == [(22, -15, -7)]
    assert family.turns[5:] == ["Cy Drew", "Ann k13 b13 r13", "Ben Drew"]
    family.plays("Cy", f"{KINGS} | {NINES}")
    assert (family.phase, family.turns[8:]) == (Phase.THINKING, ["Cy k11 b11 o11"])


@pytest.mark.parametrize("is_swept_again", [False, True])
def test_racks_shown_again_on_the_swept_table_begin_no_round(store, is_swept_again):
    family = left_unscored(store)
    family.shows(Ben="k1 b5 o9", Cy="o2 k4 o1")
    if is_swept_again:
        family.plays("Ann", "")
    family.lull()
    say_yes(family)
    family.lull()
    assert (family.scores, family.phase) == ([(22, -15, -7)], Phase.BETWEEN_ROUNDS)


def test_the_racks_that_were_read_outlast_the_camera(store):
    family = Watched(store, house={"rack_size": 2})
    family.draws(*PLAYERS)
    family.plays("Ann", RUN)
    family.shows(Ben="k1 b5 o9")
    family.camera_drops()
    family.press(do.OpenScoreSheet())
    assert family.match.sheet.rack("Ben") == parse_row("k1 b5 o9")


def test_a_blocked_round_is_scored_when_the_racks_go_down(store):
    family = Watched(store, house=SHORT)
    family.record(events.PoolCounted(2))
    family.plays("Ann", RUN)
    family.draws("Ben", "Cy")
    family.wait(20)
    family.shows(Ann="k3", Ben="k1 b5 o9 k2 b7", Cy="o2 k4 o1 b2 k8")
    family.lull()
    assert family.turns[3:] == ["Ann Passed", "Ben Passed", "Cy Passed"]
    assert family.scores == [(35, -21, -14)]


def test_a_discard_game_is_followed(store):
    family = Watched(store, preset="american")
    family.draws("Ann")
    family.plays("Ann", RUN)
    assert family.turns == []
    family.plays("Ann", RUN, discards="k2")
    family.plays("Ben", RUN, discards="")
    family.plays("Ben", RUN, discards="o7")
    moves = [step.move for step in family.round.history[1:]]
    assert [(m.player, m.source, str(m.discard)) for m in moves] == [
        ("Ann", events.Source.POOL, "k2"),
        ("Ben", events.Source.DISCARD, "o7"),
    ]


def test_a_press_and_the_draw_that_goes_with_it_are_one_turn_in_either_order(store):
    family = Watched(store)
    family.draws(*PLAYERS)
    family.press(do.EndTurn())
    assert len(family.turns) == 3
    family.wait(5)
    family.press(do.EndTurn())
    family.draws("Ann", seconds=1)
    family.draws("Ben")
    assert family.turns[3:] == ["Ann Drew", "Ben Drew"]


def test_what_is_undone_stays_undone_until_somebody_acts(store):
    family = Watched(store)
    family.plays("Ann", RUN)
    family.press(do.Undo())
    family.lull()
    assert family.turns == []
    family.draws("Ben")
    assert family.turns == ["Ann r10 r11 r12", "Ben Drew"]


@pytest.mark.parametrize(("table", "turn"), [(RUN, "Ann r10 r11 r12"), ("", "Ann Drew")])
def test_a_press_waits_for_the_table(store, table, turn):
    family = Watched(store, follow_turns=False, countdown=0)
    family.hands(True)
    family.wait(1)
    family.press(do.EndTurn())
    assert (family.turn.is_waiting, family.turns) == (True, [])
    family.move(table)
    assert family.turns == [turn]


def test_turns_can_be_kept_manual(store):
    family = Watched(store, follow_turns=False, countdown=0)
    family.draws("Ann")
    family.plays("Ben", RUN)
    assert (family.turns, family.match.following) == ([], None)
    family.press(do.EndTurn())
    assert family.turns == ["Ann r10 r11 r12"]


def test_just_watching_leaves_the_match_alone_and_remembers_the_last_legal_table(store):
    family = Watched(store)
    family.press(do.JustWatch())
    family.plays("Ann", RUN)
    family.plays("Ann", "r10 r11 | r12")
    assert family.app.view.camera.last_legal.table == parse_table(RUN)
    assert (family.phase, family.turns, family.feed.paused) == (Phase.PAUSED, [], False)
    family.press(do.Pause(False))
    assert family.phase is Phase.REARRANGING
