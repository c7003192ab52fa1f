from contextlib import closing

import numpy as np
import pytest

from companion.cameras.feed import Feed
from companion.cameras.sources import PHONE
from companion.match.evening import Evening
from companion.match.following import Following
from companion.match.preferences import Preferences
from engine.errors import BadInput
from engine.game import events
from engine.notation import parse_table
from tests.companion.match.family import PLAYERS
from tests.pictures import reader
from tests.vision.live.rig import TABLE, rows, small_film
from vision.live.zones import Zones, rectangle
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


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_playing_area_is_where_it_was_after_a_knock_and_a_restart(store, mirrored):
    film = small_film()
    film.change(mirrored=mirrored)
    film.lay(parse_table(TABLE))

    def watched(feed):
        for frame in film.rest(2):
            feed.show(frame)
        return rows(feed.settled.table)

    with closing(Feed(reader)) as feed:
        evening = Evening(store)
        evening.begin_match(Preferences(players=PLAYERS, camera=PHONE))
        following = Following(evening, feed)
        watched(feed)
        view = feed.view()
        nines = np.concatenate([seen.corners for seen in view.tiles if seen.tile.number == 9])
        shares = nines / (view.width, view.height)
        feed.mark(Zones(play=rectangle(*shares.min(axis=0), *shares.max(axis=0))))
        film.change(knock=(0.05, 0.08, 0, 1))
        assert watched(feed) == rows("k9 b9 o9")
        following.tick()
    with closing(Feed(reader)) as feed:
        Following(Evening(store), feed)
        assert watched(feed) == rows("k9 b9 o9")
