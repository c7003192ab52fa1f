from contextlib import closing

import numpy as np
import pytest

from companion.cameras.feed import Feed
from companion.cameras.names import PHONE
from companion.layout import Place
from companion.match import commands as do
from companion.match.app_state import AppState
from companion.match.preferences import Preferences
from engine.errors import BadInput
from engine.game import events
from engine.notation import parse_table, parse_tile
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
def app(store, opened):
    with closing(Feed(Reader)) as feed:
        yield AppState(store, feed)


@pytest.fixture
def video(tmp_path):
    (path := tmp_path / "game.avi").touch()
    return str(path)


def play_two_deals(app):
    app.submit(do.StartMatch(Preferences(players=PLAYERS)))
    for event in (events.RoundStarted("Ann"), events.RoundAbandoned(), events.RoundStarted("Ben")):
        app.submit(do.RecordEvent(event))


def test_a_video_starts_again_with_the_first_deal_only(app, opened, video):
    app.submit(do.UseCamera(video))
    play_two_deals(app)
    assert opened == [video, video]


def test_a_webcam_is_left_running(app, opened):
    app.submit(do.UseCamera("0"))
    app.submit(do.UseCamera("0"))
    play_two_deals(app)
    assert opened == ["0"]


def test_a_video_that_is_chosen_again_plays_again(app, opened, video):
    app.submit(do.UseCamera(video))
    app.submit(do.UseCamera(video))
    assert opened == [video, video]


def test_a_mistyped_path_is_refused_and_not_remembered(app, opened, tmp_path):
    app.submit(do.UseCamera(PHONE))
    with pytest.raises(BadInput, match="no video file"):
        app.submit(do.UseCamera(str(tmp_path / "gmae.avi")))
    assert (app.view.preferences.camera, opened) == (PHONE, [])


def watched(app, feed, film):
    for frame in film.rest(2):
        feed.show(frame)
    app.submit(do.Tick(0))
    return rows(app.view.camera.sight.layout.table)


def test_a_correction_reaches_the_real_tracker_and_is_there_after_a_restart(store):
    film = small_film()
    film.lay(parse_table("k9 b9 o9"))
    with closing(Feed(reader)) as feed:
        app = AppState(store, feed)
        app.submit(do.StartMatch(Preferences(players=PLAYERS, camera=PHONE)))
        app.submit(do.UseCamera())
        watched(app, feed, film)
        shown = app.view.camera.sight.layout
        told = shown.corrected(Place(0, 1), parse_tile("r9"))
        app.submit(do.CorrectReading(told))
        assert watched(app, feed, film) == rows("k9 r9 o9")
    with closing(Feed(reader)) as feed:
        assert watched(AppState(store, feed), feed, film) == rows("k9 r9 o9")


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_playing_area_is_where_it_was_after_a_knock_and_a_restart(store, mirrored):
    film = small_film()
    film.change(mirrored=mirrored)
    film.lay(parse_table(TABLE))

    with closing(Feed(reader)) as feed:
        app = AppState(store, feed)
        app.submit(do.StartMatch(Preferences(players=PLAYERS, camera=PHONE)))
        app.submit(do.UseCamera())
        watched(app, feed, film)
        view = feed.view()
        nines = np.concatenate([seen.corners for seen in view.tiles if seen.tile.number == 9])
        shares = nines / (view.width, view.height)
        area = rectangle(*shares.min(axis=0), *shares.max(axis=0))
        app.submit(do.MarkAreas(Zones(play=area)))
        assert watched(app, feed, film) == rows("k9 b9 o9")
        film.change(knock=(0.05, 0.08, 0, 1))
        assert watched(app, feed, film) == rows("k9 b9 o9")
    with closing(Feed(reader)) as feed:
        app = AppState(store, feed)
        assert watched(app, feed, film) == rows("k9 b9 o9")
