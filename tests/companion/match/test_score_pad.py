"""Keeping score with no referee, and scoring any round from typed totals."""

from dataclasses import replace

import pytest

from companion.match import commands as do
from companion.match.preferences import Preferences
from companion.match.score_sheet import THE_SAME, Key, ScoreSheet
from companion.screens.scoring import printed_sheet
from companion.screens.scoring.columns import columns
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import events, standings
from engine.game.events import GoalSet
from engine.referee import Win
from engine.rules import MatchRanking
from tests.companion.match.family import PLAYERS, Family, layout, reopened


def typed(sheet, *numbers):
    for number in numbers:
        for key in str(number):
            sheet = sheet.pressed(key)
        sheet = sheet.select(sheet.next_blank)
    return sheet


class Pad:
    def __init__(self, folder, players=PLAYERS, goal=None, **preferences):
        self.app = reopened(folder)
        chosen, replacing = Preferences(players=players, **preferences), self.app.view.stamp.match
        self.app.submit(do.StartMatch(chosen, replacing, True, goal or GoalSet()))

    @property
    def match(self):
        return self.app.view.match

    @property
    def game(self):
        return self.match.game

    def filled(self, out, *numbers):
        return typed(self.match.sheet.went_out(out), *numbers)

    def scores(self, sheet):
        return list(sheet.score(self.game).scores.values())

    def save(self, sheet):
        self.app.submit(do.RecordEvent(sheet.event()))

    def round(self, out, *numbers):
        self.save(self.filled(out, *numbers))


@pytest.fixture
def pad(tmp_path):
    return Pad(tmp_path)


@pytest.mark.parametrize(
    ("out", "numbers", "scores"),
    [
        ("Ann", (12, 40), [52, -12, -40]),
        ("Ann", ("-12", "-40"), [52, -12, -40]),
        (None, (0, 12, 40), [52, -12, -40]),
        (None, (5, 20, 38), [48, -15, -33]),
        ("Ben", ("5+12J", "J3+"), [-47, 80, -33]),
        ("Cy", ("++007", "1234567"), [-7, -12345, 12352]),
    ],
)
def test_totals_are_scored_by_the_rules(pad, out, numbers, scores):
    assert pad.scores(pad.filled(out, *numbers)) == scores


@pytest.mark.parametrize(
    ("out", "numbers", "reason"),
    [("Ann", (12,), "Still to come: Cy"), ("Ann", (0, 4), "If Ben"), (None, (0, 4, 0), "If Cy")],
)
def test_what_is_missing_or_cannot_be_is_named(pad, out, numbers, reason):
    with pytest.raises(BadInput, match=reason):
        pad.filled(out, *numbers).event()


def test_a_slip_of_the_finger_is_doubted(pad):
    assert [pad.filled("Ann", 12, total).is_doubtful for total in (40, 400)] == [False, True]


def test_a_blocked_tie_is_not_scored_until_it_is_said_who_has_fewer_tiles(pad):
    sheet = pad.filled(None, 20, 90, 20)
    assert (sheet.tied, sheet.with_fewest) == (("Ann", "Cy"), ())
    with pytest.raises(BadInput, match="Who has the fewest"):
        sheet.event()
    assert pad.scores(sheet.fewest_is("Cy")) == [0, -70, 70]
    pad.save(sheet.fewest_is(THE_SAME))
    assert pad.scores(past := ScoreSheet.of(pad.game, 1)) == [35, -70, 35]
    assert typed(past.select("Ben"), 20).with_fewest == ()


def test_a_blocked_tie_goes_by_the_tiles_that_are_shown(pad):
    sheet = pad.match.sheet.went_out(None).with_rack("Ann", Snapshot(layout("k10 r10")))
    sheet = typed(sheet.with_rack("Cy", Snapshot(layout("b2-6"))), 90)
    assert (sheet.tied, pad.scores(sheet)) == ((), [70, -70, 0])


@pytest.mark.parametrize(
    ("sizes", "totals", "scores"),
    [((7, 20, 14), (20, 90, 20), [70, -70, 0]), ((7, 14, 7), (20, 20, 20), [0, 0, 0])],
)
def test_a_blocked_tie_goes_by_the_counts_of_a_round_that_was_recorded_to_its_end(
    store, sizes, totals, scores
):
    deal = events.RoundStarted("Ann", racks=dict(zip(PLAYERS, sizes, strict=True)))
    family = Family(store, camera=False, deal=deal)
    unfinished = ScoreSheet.of(family.match.game, 1).went_out(None)
    assert typed(unfinished, *totals).with_fewest == ()
    for event in (events.PoolCounted(0), *map(events.Passed, PLAYERS)):
        family.record(event)
    family.record(typed(ScoreSheet.of(family.match.game, 1), *totals).event())
    game = family.match.game
    assert game.results[0].score.winners == tuple(
        name for name, size in zip(PLAYERS, sizes, strict=True) if size == 7
    )
    assert list(game.results[0].score.scores.values()) == scores
    assert ScoreSheet.of(game, 1).score(game) == game.results[0].score


def test_a_typed_round_outlasts_a_change_of_players(pad):
    pad.app.submit(do.FillScoreSheet(pad.filled("Ann", 12, 40)))
    pad.app.submit(do.RecordEvent(events.PlayersChanged((*PLAYERS, "Dee"))))
    assert pad.scores(typed(pad.match.sheet, 5)) == [57, -12, -40, -5]
    pad.app.submit(do.RecordEvent(events.PlayersChanged(("Ben", "Cy"))))
    assert (pad.match.sheet.ending_is_known, pad.match.sheet.total("Cy")) == (False, 40)


@pytest.mark.parametrize("goal", [GoalSet(), GoalSet(rounds=1)])
def test_a_typed_round_can_be_saved_as_the_match_is_ended(tmp_path, goal):
    pad = Pad(tmp_path, goal=goal)
    sheet = pad.filled("Ann", 12, 40)
    pad.app.submit(do.RecordEvents(sheet.saved_before(pad.game, events.MatchEnded())))
    assert (pad.game.is_ended, standings(pad.game)[0].points) == (True, 52)


def test_the_lowest_total_wins_a_pad_of_typed_scores(tmp_path):
    pad = Pad(tmp_path, house={"match_ranking": "lowest-total"})
    pad.round("Ann", -101, 40, 202)
    pad.round("Cy", 300, 5, 0)
    ranked = [(each.player, each.points) for each in standings(reopened(tmp_path).view.match.game)]
    assert ranked == [("Ben", 45), ("Ann", 199), ("Cy", 202)]


def test_a_pad_can_turn_to_the_lowest_total_until_a_round_is_scored(pad):
    sheet = typed(pad.match.sheet.went_out("Ann").typing_scores(True), -101, 40, 202)
    assert sheet.looks_lowest_wins
    pad.app.submit(do.FillScoreSheet(sheet))
    pad.app.submit(do.RecordEvent(GoalSet(ranking=MatchRanking.LOWEST_TOTAL)))
    pad.save(pad.match.sheet)
    assert (standings(pad.game)[0].player, pad.match.sheet.as_scores) == ("Ann", True)
    with pytest.raises(BadInput, match="can't change"):
        pad.app.submit(do.RecordEvent(GoalSet(ranking=MatchRanking.POINTS)))


def test_partners_share_their_score_their_column_and_a_typed_number(tmp_path):
    pad = Pad(tmp_path, (*PLAYERS, "Dee"), house={"partners": True})
    pad.round("Cy", 7, 20, 30)
    assert pad.game.next_starter == "Cy"
    pad.save(typed(pad.match.sheet.went_out("Dee").typing_scores(True), 0, 9))
    assert pad.scores(ScoreSheet.of(pad.game, 2)) == [0, 9, 0, 9]
    shown = [(it.name, it.standing.place, it.standing.points) for it in columns(pad.game)]
    assert shown == [("Ann & Cy", 1, 43), ("Ben & Dee", 2, 9)]
    assert "<bdi>Ben &amp; Dee</bdi>" in printed_sheet.page(pad.app.ledger(pad.match.id))
    with pytest.raises(BadInput, match="four or six"):
        pad.app.submit(do.RecordEvent(events.PlayersChanged(PLAYERS)))
    pad.app.submit(do.RecordEvent(events.PlayersChanged(("Ben", "Ann", "Cy", "Dee"))))
    assert len(columns(pad.game)) == 4


def test_six_players_are_ranked_by_points(tmp_path):
    pad = Pad(tmp_path, ("Ann", "Ben"), preset="six-players")
    for each in (("Ann", 10), ("Ann", 10), ("Ben", 100)):
        pad.round(*each)
    assert standings(pad.game)[0].player == "Ben"


def test_twists_jokers_can_be_shown_or_typed(tmp_path):
    pad = Pad(tmp_path, preset="twist")
    sheet = pad.match.sheet.went_out("Ann").with_rack("Ben", Snapshot(layout("JD JM JC k5")))
    sheet = typed(sheet, "JJJJJ")
    assert (pad.scores(sheet), sheet.is_doubtful) == ([245, -95, -150], False)


def test_a_round_left_open_counts_for_nothing_and_decides_nothing_until_it_is_settled(store):
    deal = events.RoundStarted("Ann", racks={"Ann": 1, "Ben": 0, "Cy": 2}, opened=PLAYERS)
    family = Family(store, camera=False, deal=deal)
    family.record(GoalSet(rounds=2))
    family.record(events.RoundLeftOpen(1, {"Ann": layout("k5").tiles}))
    assert family.match.game.next_starter == "Ben"
    family.record(events.RoundStarted("Ben"))
    family.record(events.TotalsEntered(2, {"Ann": 0, "Ben": 1, "Cy": 2}, "Ann"))
    game = family.match.game
    assert (game.is_ended, standings(game)[0].rounds) == (False, (None, 3))
    printed = printed_sheet.page(family.ledger)
    assert ("Round 1 is still to be scored" in printed, printed.count("<bdi>?<")) == (True, 3)
    with pytest.raises(BadInput, match="Settle round 1"):
        family.record(events.RoundStarted("Ann"))
    family.record(typed(ScoreSheet.of(game, 1), 9).event())
    game = family.match.game
    assert (game.is_decided, standings(game)[0].rounds) == (True, (14, -1))


def test_one_rack_may_be_photographed_and_another_typed(pad):
    sheet = pad.match.sheet.went_out("Ann").with_rack("Ben", Snapshot(layout("J k5")))
    assert pad.scores(sheet := typed(sheet, 7)) == [42, -35, -7]
    assert pad.scores(typed(sheet.select("Ben"), 3)) == [10, -3, -7]


def test_scores_of_ones_own_cannot_make_another_player_win(pad):
    for out in ("Ann", None):
        sheet = pad.match.sheet.went_out(out).typing_scores(True)
        with pytest.raises(BadInput, match="minus missing"):
            typed(sheet, 0, 12, 40).event()
        assert pad.scores(typed(sheet, 0, "-12", "40-")) == [0, -12, -40]


def test_editing_one_loser_changes_the_winner_too(pad):
    pad.round("Ann", 12, 40)
    sheet = ScoreSheet.of(pad.game, 1)
    assert (sheet.gone_out, sheet.typed) == ("Ann", {"Ben": "12", "Cy": "40"})
    pad.save(sheet.select("Cy").pressed("4").pressed("5").pressed(Key.BACK))
    assert pad.game.results[0].score.scores == {"Ann": 16, "Ben": -12, "Cy": -4}


@pytest.mark.parametrize(
    ("points", "shown", "mended"),
    [
        ((52, -12, -40), {"Ben": "12", "Cy": "40"}, [14, -12, -2]),
        ((9, -1, -1), {"Ann": "9", "Ben": "-1", "Cy": "-1"}, [9, -1, 2]),
    ],
)
def test_points_typed_in_the_first_release_open_as_they_were(store, points, shown, mended):
    family = Family(store)
    family.record(events.PointsEntered(1, dict(zip(PLAYERS, points, strict=True))))
    game = family.match.game
    sheet = ScoreSheet.of(game, 1)
    assert (sheet.typed, sheet.score(game)) == (shown, game.results[0].score)
    assert list(typed(sheet.select("Cy"), 2).score(game).scores.values()) == mended


def test_the_international_game_takes_the_kind_of_win_and_who_never_melded(tmp_path):
    pad = Pad(tmp_path, preset="international")
    told = {"win": Win.HAND, "never_opened": frozenset({"Ben"})}
    sheet = replace(pad.match.sheet.went_out("Ann"), **told)
    assert sheet.fields == ("Ann", "Cy")
    pad.save(typed(sheet, 500, 7))
    assert pad.scores(ScoreSheet.of(pad.game, 1)) == [-500, 100, 7]


def test_never_melding_costs_double_if_it_was_possible(tmp_path):
    pad = Pad(tmp_path, house={"never_opened_penalty": 100})
    told = {"never_opened": frozenset({"Ben", "Cy"}), "could_open": frozenset({"Cy"})}
    sheet = replace(pad.match.sheet.went_out("Ann"), **told)
    assert pad.scores(sheet) == [300, -100, -200]


def test_one_undo_takes_back_a_round_and_a_restart_keeps_one_half_entered(pad, tmp_path):
    pad.round("Ann", 12, 40)
    pad.round("Ben", 1, 2)
    assert pad.match.undo == "the scores of round 2"
    pad.app.submit(do.Undo())
    pad.app.submit(do.FillScoreSheet(pad.filled("Cy", "5+J")))
    sheet = reopened(tmp_path).view.match.sheet
    assert (sheet.number, sheet.gone_out, sheet.total("Ann"), sheet.cursor) == (2, "Cy", 35, "Ben")


def test_a_match_ends_after_its_rounds_and_can_be_played_on(tmp_path):
    pad = Pad(tmp_path, goal=GoalSet(rounds=2))
    pad.round("Ann", 1, 2)
    assert not pad.game.is_ended
    pad.round("Ann", 1, 2)
    assert (pad.app.store.summaries(1)[0].ended, pad.match.sheet) == (True, None)
    pad.app.submit(do.RecordEvent(GoalSet(rounds=3)))
    assert (pad.game.is_ended, pad.match.sheet.number) == (False, 3)


def test_a_race_to_a_score_is_won_on_points_and_a_mended_round_reopens_it(tmp_path):
    pad = Pad(tmp_path, goal=GoalSet(points=100))
    for each in (("Ann", 1, 2), ("Ann", 1, 2), ("Ben", 62, 40)):
        pad.round(*each)
    assert (pad.game.is_ended, standings(pad.game)[0].player) == (True, "Ben")
    pad.save(typed(ScoreSheet.of(pad.game, 3).select("Ann"), 26))
    assert not pad.game.is_ended


def test_a_goal_that_names_the_ranking_leaves_the_leader_as_they_were(pad):
    for each in (("Ann", 1, 2), ("Ann", 1, 2), ("Ben", 30, 40)):
        pad.round(*each)
    pad.app.submit(do.RecordEvent(GoalSet(points=500, ranking=pad.game.ranking)))
    assert standings(pad.game)[0].player == "Ann"


def test_a_match_that_was_called_off_stays_ended_when_a_round_is_mended(tmp_path):
    pad = Pad(tmp_path, goal=GoalSet(rounds=5))
    pad.round("Ann", 1, 2)
    pad.app.submit(do.RecordEvent(events.MatchEnded()))
    pad.save(typed(ScoreSheet.of(pad.game, 1).select("Ben"), 9))
    assert (pad.game.is_ended, standings(pad.game)[0].points) == (True, 11)


def test_a_refereed_round_is_played_out_though_the_goal_is_reached_meanwhile(store):
    family = Family(store)
    family.record(events.TotalsEntered(1, {"Ann": 0, "Ben": 1, "Cy": 2}, "Ann"))
    family.record(events.RoundStarted("Ann"))
    family.record(GoalSet(rounds=1))
    assert not family.match.game.is_ended
    family.record(events.RoundAbandoned())
    assert family.match.game.is_ended


@pytest.mark.parametrize("first", [2, 6])
def test_six_may_keep_score_under_any_rule_book(tmp_path, first):
    pad = Pad(tmp_path, tuple("ABCDEF"[:first]), preset="spear-1988")
    pad.app.submit(do.RecordEvent(events.PlayersChanged(tuple("ABCDEF"))))
    assert pad.scores(pad.filled("F", 1, 2, 3, 4, 5))[-1] == 15


def test_a_player_renamed_in_mid_match_keeps_their_scores(pad, tmp_path):
    pad.round("Ben", 12, 40)
    pad.app.submit(do.FillScoreSheet(pad.filled("Ben", 3)))
    pad.app.submit(do.RenamePlayer("Ben", "Benn", (pad.match.id,)))
    pad.save(typed(pad.match.sheet, 2))
    view = reopened(tmp_path).view
    assert {each.player: each.points for each in standings(view.match.game)}["Benn"] == 57
    assert view.preferences.players == view.players == ("Ann", "Benn", "Cy")
