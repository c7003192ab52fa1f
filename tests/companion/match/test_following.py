from contextlib import closing

import pytest

from companion.cameras.feed import Feed
from companion.cameras.sources import PHONE
from companion.match.evening import Evening
from companion.match.following import Following
from companion.match.preferences import Preferences
from engine.errors import BadInput
from engine.game import events
from tests.companion.match.family import PLAYERS
from vision.reader import Reader


@pytest.fixture
def opened(monkeypatch):
    """Each source that the feed opens, in order. None of them gives a picture."""
    sources = []
    monkeypatch.setattr("companion.cameras.feed.Camera", lambda s, *_, after: sources.append(s))
    return sources


@pytest.fixture
def evening(store):
    return Evening(store)


@pytest.fixture
def following(evening, opened):
    with closing(Feed(Reader)) as feed:
        yield Following(evening, feed)


@pytest.fixture
def video(tmp_path):
    (path := tmp_path / "game.avi").touch()
    return str(path)


def play_two_deals(evening, following):
    evening.begin_match(Preferences(players=PLAYERS))
    for event in (events.RoundStarted("Ann"), events.RoundAbandoned(), events.RoundStarted("Ben")):
        following.tick()
        evening.umpire.record(event)
        following.tick()


def test_a_video_starts_again_with_the_first_deal_only(evening, following, opened, video):
    following.use(video)
    play_two_deals(evening, following)
    assert opened == [video, video]


def test_a_webcam_is_left_running(evening, following, opened):
    following.use("0")
    following.use("0")
    play_two_deals(evening, following)
    assert opened == ["0"]


def test_a_video_that_is_chosen_again_plays_again(following, opened, video):
    following.use(video)
    following.use(video)
    assert opened == [video, video]


def test_a_mistyped_path_is_refused_and_not_remembered(evening, following, opened, tmp_path):
    following.use(PHONE)
    with pytest.raises(BadInput, match="no video file"):
        following.use(str(tmp_path / "gmae.avi"))
    assert (evening.preferences.camera, opened) == (PHONE, [])
