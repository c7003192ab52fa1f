from companion.match import commands as do
from companion.match.announcements import Announcer, Voice
from companion.match.preferences import Preferences
from tests.companion.match.family import PLAYERS, reopened


def test_the_pads_timer_calls_each_turn_and_stops_when_somebody_goes_out(tmp_path):
    app = reopened(tmp_path)
    app.submit(do.StartMatch(Preferences(players=PLAYERS), is_score_only=True))
    announcer = Announcer(app.view.match)

    def said_at(now, *commands):
        for command in (do.Tick(now), *commands):
            app.submit(command)
        return [each.words(Voice.BRIEF) for each in announcer.due(app.view.match, now)]

    assert said_at(0, do.TimeTurn("Ann", 30)) == ["Ann's turn."]
    assert said_at(0.2, do.TimeTurn("Ben", 30)) == []  # a double press
    assert said_at(20, do.Pause(True)) == ["Ann, 10 seconds left."]
    assert said_at(100, do.Pause(False)) == []
    assert said_at(110) == ["Ann, your time is up."]
    assert said_at(115, do.TimeTurn("Ben", 30)) == ["Ben's turn."]
    assert app.view.match.pad_timer.seconds_left == 30
    assert said_at(120, do.FillScoreSheet(app.view.match.sheet.went_out("Ben"))) == []
    assert said_at(200) == []
    assert app.view.match.pad_timer is None


def test_the_pads_turn_outlasts_a_kill(tmp_path):
    app = reopened(tmp_path)
    app.submit(do.StartMatch(Preferences(players=PLAYERS), is_score_only=True))
    for command in (do.Tick(0), do.TimeTurn("Ben", 30), do.Tick(12), do.Pause(True)):
        app.submit(command)
    timer = reopened(tmp_path).view.match.pad_timer
    assert (timer.player, timer.seconds_left, timer.is_paused) == ("Ben", 20, True)
