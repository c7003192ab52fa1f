"""A followed round is scored only if its racks fit all that is known."""

import pytest

from companion.following.guess import Topic
from companion.match import commands as do
from companion.match.score_sheet import ScoreSheet
from companion.match.view import Phase
from engine.game import events
from engine.notation import parse_row
from tests.companion.match.family import PLAYERS
from tests.companion.match.test_following import ELEVENS, KINGS, LAP, RUN
from tests.companion.match.watched import Watched

BENS, CYS, SCORES = "k1 b5 o9", "o2 k4 o1", (22, -15, -7)


@pytest.fixture
def family(store):
    """Ann has just gone out, and the others have three tiles each."""
    family = Watched(store, house={"rack_size": 2})
    family.draws(*PLAYERS)
    family.plays("Ann", RUN)
    assert family.phase is Phase.ROUND_OVER
    return family


def deals(family):
    family.sweeps()
    family.draws("Ann", "Cy", "Ben", "Cy", "Ann", "Ben", changed=1, seconds=1)
    family.wait(15)


def test_a_round_is_scored_and_followed_by_the_next(family):
    family.shows(Ben=BENS, Cy=CYS)
    assert (family.stored, family.scores) == ([*LAP, f"Ann {RUN}"], [SCORES])
    deals(family)
    assert (family.phase, family.shown) == (Phase.THINKING, [])
    family.draws("Ann", "Ben")
    assert family.shown == LAP[:2]


@pytest.mark.parametrize(
    ("racks", "asked"),
    [
        ({"Ben": BENS, "Cy": "o2 k4"}, "Does Cy have 2 tiles left? The turns came to 3."),
        ({"Ben": f"{BENS} r1", "Cy": "o2 k4"}, "Does Ben have 4 tiles left? The turns came to 3."),
        ({"Ben": "r10 b5 o9", "Cy": "r10 k4 o1"}, "Are Ben's tiles read rightly?"),
    ],
)
def test_racks_that_do_not_fit_are_scored_only_after_a_yes(family, racks, asked):
    family.shows(**racks, then=10)
    assert (family.scores, family.asked[0]) == ([], asked)
    if "r10" not in racks["Ben"]:
        while family.questions:
            family.press(do.Answer(family.questions[0]))
        assert len(family.scores) == 1


def test_a_rack_that_is_not_shown_takes_more_than_a_yes_and_the_others_are_filled_in(family):
    family.shows(Ben=BENS, then=10)
    assert [(q.topic, q.player) for q in family.questions] == [(Topic.RACK_UNREAD, "Cy")]
    family.press(do.Answer(family.questions[0]))
    family.camera_drops()
    family.press(do.OpenScoreSheet())
    assert (family.scores, family.match.sheet.rack("Ben")) == ([], parse_row(BENS))


def test_far_racks_can_be_shown_to_the_camera_one_at_a_time(family):
    family.unsure = parse_row(f"{BENS} {CYS}")
    family.shows(Ben=BENS, Cy=CYS, then=10)
    assert (family.scores, len(family.questions)) == ([], 2)
    family.unsure = ()
    for player, rack in (("Ben", BENS), ("Cy", CYS)):
        family.racks_at = {}
        family.plays(player, RUN, then=10)
        family.racks_at = {rack: 0.15j}
        family.plays(player, RUN)
    assert family.scores == [SCORES]


def test_a_round_in_doubt_stays_open_through_the_next_deal_and_is_settled_later(family):
    family.shows(Ben=BENS, Cy="o2 k4", then=10)
    deals(family)
    family.draws("Ann", "Ben", "Cy")
    assert (family.scores, family.shown) == ([None], LAP)
    sheet = ScoreSheet.of(family.match.game, 1)
    assert (sheet.gone_out, sheet.rack("Cy")) == ("Ann", parse_row("o2 k4"))
    family.record(sheet.select("Cy").pressed("7").event())
    family.draws("Ann")
    assert (family.scores, family.shown) == ([SCORES], [*LAP, "Ann Drew"])


def with_three_melds(store):
    family = Watched(store)
    family.draws(*PLAYERS)
    for at, player in enumerate(PLAYERS):
        family.plays(player, " | ".join([RUN, ELEVENS, KINGS][: at + 1]))
    return family, [*LAP, f"Ann {RUN}", f"Ben {ELEVENS}", f"Cy {KINGS}"]


def test_a_round_that_is_swept_up_with_no_end_seen_stays_open_and_the_next_is_followed(store):
    family, turns = with_three_melds(store)
    deals(family)
    family.draws(*PLAYERS)
    assert (family.scores, family.shown) == ([None], LAP)
    assert not ScoreSheet.of(family.match.game, 1).ending_is_known
    while family.scores:
        family.press(do.Undo())
    family.wait(30)
    assert (family.scores, family.shown, family.phase) == ([], turns, Phase.SWEPT)


def test_sweeping_up_the_last_rounds_melds_does_not_end_one_that_was_begun_by_a_press(store):
    family, _ = with_three_melds(store)
    family.record(events.RoundLeftOpen(1))
    family.record(events.RoundStarted("Ann"))
    family.report()
    family.wait(10)
    deals(family)
    family.draws(*PLAYERS)
    assert (family.scores, family.shown) == ([None], LAP)


def test_tiles_that_are_knocked_apart_end_no_round(store):
    family, turns = with_three_melds(store)
    family.plays("Ann", f"{RUN} {ELEVENS} {KINGS}".replace(" ", " | "), then=30)
    family.plays("Ann", f"{RUN} | {ELEVENS} | {KINGS}")
    family.draws("Ann")
    assert (family.scores, family.shown) == ([], [*turns, "Ann Drew"])


def test_racks_shown_again_on_the_swept_table_begin_no_round(family):
    family.shows(Ben=BENS, Cy=CYS)
    family.sweeps()
    family.shows(Ben=BENS, Cy=CYS, then=20)
    assert (family.scores, family.phase) == ([SCORES], Phase.BETWEEN_ROUNDS)


def with_a_bag(store, seated):
    family = Watched(store, seated=seated, house={"rack_size": 4})
    family.plays("Ben", RUN, seconds=15)  # Ann has drawn
    family.plays("Cy", f"{RUN} | {ELEVENS}")
    family.plays("Ann", f"{RUN} | {ELEVENS} | {KINGS}")
    family.plays("Ben", f"r9 {RUN} r13 | {ELEVENS} | {KINGS}", seconds=40)  # after a lap of draws
    family.shows(Cy="b2 o7", Ann="k1 o5 b9", then=10)
    return family


def test_with_a_bag_the_winners_count_tells_how_many_laps_went_unseen(store):
    assert with_a_bag(store, seated=True).scores == [(-15, 24, -9)]


def test_where_nobody_has_said_who_sits_where_the_racks_do_not_decide_it(store):
    family = with_a_bag(store, seated=False)
    assert (family.scores, family.questions[0].topic) == ([], Topic.WHO_PLAYED)
    family.press(do.Answer(family.questions[0], "Ben"))
    family.wait(2)
    assert family.scores == [(-15, 24, -9)]


def test_after_turns_that_nobody_saw_the_score_waits_for_a_yes(store):
    family = Watched(store, house={"rack_size": 4})
    family.draws(*PLAYERS)
    family.is_away_while(ELEVENS)
    family.plays("Ben", f"{ELEVENS} | r9 {RUN} r13")
    family.shows(Ann="k1 b5", Cy="o2 k4 o1 b7 k9", then=10)
    assert (family.scores, family.questions[0].topic) == ([], Topic.RACK)


def test_a_blocked_round_is_scored_when_the_racks_go_down(store):
    family = Watched(store, house={"rack_size": 4})
    family.record(events.PoolCounted(2))
    family.plays("Ann", RUN)
    family.draws("Ben", "Cy")
    family.wait(20)
    family.shows(Ann="k3", Ben="k1 b5 o9 k2 b7", Cy="o2 k4 o1 b2 k8")
    assert family.stored[3:] == ["Ann Passed", "Ben Passed", "Cy Passed"]
    assert family.scores == [(35, -21, -14)]
