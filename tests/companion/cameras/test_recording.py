from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from companion.cameras.feed import Feed
from companion.cameras.recording import CANNOT_WRITE, DISK_FULL
from companion.cameras.sources import frames_of
from tests.pictures import reader
from tests.waiting import eventually
from vision.live.frame import Frame


def grey(level, time, shape=(48, 64)):
    return Frame(np.full((*shape, 3), level, np.uint8), time)


@pytest.fixture
def feed():
    with closing(Feed(reader)) as feed:
        feed.paused = True
        yield feed


def test_a_recording_keeps_time_through_slow_frames_a_turned_phone_and_a_long_gap(feed, tmp_path):
    feed.show(grey(10, 6))
    feed.record(tmp_path / "rounds" / "one.avi")
    for frame in (grey(50, 7), grey(100, 7.5, (64, 48)), grey(150, 7.7), grey(200, 500)):
        feed.show(frame)
    assert feed.status.is_recording
    feed.record(None)
    feed.show(grey(250, 501))
    assert not feed.status.is_recording
    feed.close()
    levels = [round(f.picture[8, 8, 0] / 50) for f in frames_of(str(tmp_path / "rounds/one.avi"))]
    assert levels == [1] * 5 + [2] * 2 + [3] * 30 + [4]


@pytest.mark.parametrize(("folder", "problem"), [("file", CANNOT_WRITE), ("folder", DISK_FULL)])
def test_a_recording_that_fails_says_why_and_the_picture_goes_on(
    feed, tmp_path, monkeypatch, folder, problem
):
    (tmp_path / "file").touch()
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    feed.record(tmp_path / folder / "one.avi")
    times = iter(range(10_000))
    eventually(lambda: feed.show(grey(50, next(times))) or problem in feed.status.advice)
    assert (feed.status.is_recording, feed.status.problem) == (False, None)
