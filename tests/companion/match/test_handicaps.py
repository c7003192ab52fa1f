from companion.match import commands as do
from companion.match.view import Phase
from engine.game import events
from engine.game.events import Handicap
from engine.notation import format_row
from tests.companion.match.family import Family
from tests.companion.match.watched import Watched


def test_a_learner_sees_how_far_the_initial_meld_is_and_a_handicap_counts_at_once(store):
    family = Family(store, preset="standard")
    family.move("r5-8")
    assert family.turn.opening_progress == ""
    family.press(do.MarkLearner("Ann", Handicap()))
    assert (family.turn.opening_progress, family.turn.seconds_left > 0) == ("26 of 30", True)

    family.press(do.MarkLearner("Ann", Handicap(initial_meld=20, untimed=True)))
    assert (family.phase, family.turn.seconds_left) == (Phase.READY, None)
    family.press(do.EndTurn())
    assert family.round.move == events.Played("Ann", family.round.table)
    family.move("r5-8 | b5-8")
    assert (family.phase, family.turn.seconds_left > 0) == (Phase.REARRANGING, True)


def test_a_handicap_outlasts_a_correction_a_restart_a_new_name_and_the_match(store):
    family = Family(store, camera=False)
    family.press(do.EndTurn(), do.MarkLearner("Ben", Handicap(initial_meld=10)))
    family.record(events.MovesAmended(0, 1, (events.Penalised("Ann"),)))
    family.restart()
    family.press(do.RenamePlayer("Ben", "Bo", (family.match.id,)))
    assert family.turn.play.task == "Needs 10 for the initial meld."

    family.record(events.MatchEnded())
    family.press(do.StartMatch(family.app.view.preferences))
    family.record(events.RoundStarted("Bo"))
    assert family.turn.play.task == "Needs 10 for the initial meld."
    family.press(do.MarkLearner("Bo", None))
    assert family.turn.play.task == "Needs 30 for the initial meld."
    assert family.app.view.preferences.learners == ()


def test_the_camera_alone_follows_an_initial_meld_that_a_handicap_allows(store):
    family = Watched(store, learners=("Ann",))
    family.press(do.MarkLearner("Ann", Handicap(initial_meld=0)))
    family.plays("Ann", "r1-3")
    family.draws("Ben", "Cy")
    assert (family.stored, family.asked) == (["Ann r1 r2 r3", "Ben Drew"], [])
    assert family.phase is Phase.THINKING


def test_a_rack_that_is_laid_under_the_camera_for_a_hint_and_taken_back_is_no_move(store):
    family, run = Watched(store, learners=("Ben",), house={"rack_size": 5}), "r10 r11 r12"
    family.draws("Ann", "Ben", "Cy")
    family.plays("Ann", run)
    assert family.app.view.round.to_play == "Ben"  # though Ann's play is only a guess so far
    family.plays("Ben", f"{run} | r11 k2 r13 o5 b1", then=20)
    assert format_row(family.turn.play.new_tiles.tiles) == "r11 k2 r13 o5 b1"
    family.plays("Ben", run)
    family.draws("Ben", "Cy")
    assert (family.shown[3:], family.asked) == ([f"Ann {run}", "Ben Drew", "Cy Drew"], [])
