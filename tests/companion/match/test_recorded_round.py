import pytest

from companion.following.fit import fit
from companion.match import commands as do
from companion.match.recording import RecordedRound
from companion.storage.store import Store
from engine.errors import BadInput
from engine.game import events
from engine.notation import parse_row
from tests.companion.match.family import Family
from tests.companion.match.watched import Watched


def test_a_recording_lasts_until_the_next_deal_and_has_the_rounds_record_beside_it(tmp_path):
    family, videos = Family(Store(tmp_path)), []
    family.feed.record = videos.append
    family.record(events.Drew("Ann"))
    assert not (tmp_path / "recordings").exists()

    family.press(do.RecordVideo(True), do.RecordVideo(True))
    assert videos == [family.app.view.camera.recording]
    family.record(events.Drew("Ben"))
    assert RecordedRound.beside(videos[0]).round.length == 2

    racks = {"Ann": (), "Ben": parse_row("r5"), "Cy": parse_row("k9")}
    family.record(events.RoundScored(1, racks))
    assert family.app.view.camera.recording
    family.record(events.RoundStarted("Ann"))
    assert (videos[1:], family.app.view.camera.recording) == ([None], None)
    assert RecordedRound.beside(videos[0]).score.scores["Ann"] == 14


def test_starting_again_at_once_overwrites_nothing(tmp_path):
    family, videos = Family(Store(tmp_path)), []
    family.feed.record = videos.append
    family.press(do.RecordVideo(True), do.RecordVideo(False), do.RecordVideo(True))
    assert videos[1] is None
    assert videos[0] != videos[2]


def test_a_recording_goes_on_after_a_restart_and_has_a_log_that_the_follower_can_be_fitted_to(
    tmp_path,
):
    family = Watched(Store(tmp_path))
    family.press(do.RecordVideo(True))
    first = family.app.view.camera.recording
    family.draws("Ann", "Ben")
    family.plays("Cy", "r10 r11 r12")
    family.press(do.EndTurn())
    family.restart()
    assert family.app.view.camera.recording not in (None, first)
    probabilities, used = fit([RecordedRound.beside(first)])
    assert (used, probabilities.counts["Deed | opening"]) == (1, {"draw": 2, "play": 1})


def test_with_no_camera_there_is_nothing_to_record(tmp_path):
    with pytest.raises(BadInput, match="needs a camera"):
        Family(Store(tmp_path), camera=False).press(do.RecordVideo(True))
