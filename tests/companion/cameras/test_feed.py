import threading
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.cameras import lookout
from companion.cameras.feed import Feed
from companion.cameras.host import NO_PHONE, Status
from companion.cameras.lookout import TOO_BUSY, UNREADABLE
from companion.cameras.names import PHONE
from companion.cameras.preview import ILLEGAL, LEGAL
from companion.cameras.session import Restart
from engine.errors import BadInput
from engine.notation import parse_row, parse_table
from engine.tiles import sorted_tiles, tiles_of
from tests.pictures import reader
from tests.vision.live.rig import NEXT, TABLE, rows, small_film
from tests.waiting import eventually
from vision.live.corrections import Correction
from vision.live.frame import Frame
from vision.live.settled import Settled
from vision.live.zones import Zones, rectangle


@pytest.fixture
def film():
    film = small_film()
    film.lay(parse_table(TABLE))
    return film


@pytest.fixture
def feed(film):
    with closing(Feed(reader)) as feed:
        show(feed, film.rest())
        yield feed


def show(feed, frames):
    for frame in frames:
        feed.show(frame)


def test_listeners_hear_of_hands_and_then_of_the_table_until_they_unsubscribe(feed, film):
    heard = []
    unsubscribe = feed.subscribe(heard.append)
    show(feed, film.move(parse_table(NEXT)))
    assert [type(news) for news in heard] == [Status, Settled, Status]
    assert (heard[0].moving, rows(heard[1].table), heard[2].moving) == (True, rows(NEXT), False)
    unsubscribe()
    show(feed, film.move(parse_table(TABLE)))
    assert len(heard) == 3


@pytest.mark.parametrize(("frames", "is_too_busy"), [(25, False), (90, True)])
def test_a_slow_tracker_falls_behind_before_it_skips_frames_and_then_says_so(
    feed, monkeypatch, frames, is_too_busy
):
    busy, free, seen = threading.Event(), threading.Event(), []

    def see(frame):
        seen.append(frame.time)
        busy.set()
        free.wait()

    monkeypatch.setattr(feed._session.tracker, "see", see)
    picture = feed.picture()
    feed.offer(Frame(picture, 0))
    busy.wait()
    for tenth in range(1, frames):
        feed.offer(Frame(picture, tenth / 10))
    free.set()
    eventually(lambda: (frames - 1) / 10 in seen)
    assert (len(seen) < frames, TOO_BUSY in feed.status.advice) == (is_too_busy, is_too_busy)
    assert np.diff(seen).max() < 0.35


def test_a_frame_that_breaks_the_tracker_does_not_end_the_feed(feed, film):
    feed.offer(Frame(np.zeros((0, 0, 3), np.uint8), film.time + 1))
    eventually(lambda: feed.status.problem == UNREADABLE)
    show(feed, film.move(parse_table(NEXT)))
    assert (feed.status.problem, rows(feed.settled.table)) == (None, rows(NEXT))


def test_a_phone_that_falls_silent_is_missed_and_the_table_is_kept(film, monkeypatch):
    monkeypatch.setattr(lookout, "SILENCE_SECONDS", 0.05)
    with closing(Feed(reader)) as feed:
        heard = []
        feed.use(PHONE)
        feed.subscribe(heard.append)
        show(feed, film.rest())
        eventually(lambda: feed.status.problem == NO_PHONE)
        assert any(isinstance(news, Status) and news.problem is None for news in heard)
        assert rows(feed.settled.table) == rows(TABLE)


def test_the_preview_outlines_legal_and_illegal_rows(feed, film):
    def shows(colour):
        preview = cv2.imdecode(np.frombuffer(feed.preview(), np.uint8), cv2.IMREAD_COLOR)
        marked = np.abs(preview.astype(int) - colour).max(axis=2) < 30
        return marked.sum() > 300

    assert (shows(LEGAL), shows(ILLEGAL)) == (True, False)
    show(feed, film.move(parse_table("r3 r4 r5 r9 | k9 b9 o8 | b10 b3 J")))
    assert (shows(LEGAL), shows(ILLEGAL)) == (False, True)


def test_a_rack_shown_while_paused_is_read_and_is_no_move(feed, film):
    with pytest.raises(BadInput, match="No rack is in view"):
        feed.read_rack()
    feed.paused = True
    show(feed, film.move(parse_table(f"{TABLE} | k1 o12 b2")))
    assert sorted_tiles(tiles_of(feed.read_rack().table)) == parse_row("k1 b2 o12")
    assert rows(feed.settled.table) == rows(TABLE)


@pytest.mark.parametrize("shape", [(16, 16), (16, 2000), (2000, 16)])
def test_frames_of_odd_shapes_are_taken_in_stride(feed, film, shape):
    odd = np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)
    show(feed, (replace(frame, content=odd) for frame in film.rest()))
    assert feed.preview()
    show(feed, film.rest(2))
    assert rows(feed.settled.table) == rows(TABLE)


def tables_heard(feed):
    heard = []
    feed.subscribe(lambda news: isinstance(news, Settled) and heard.append(news))
    return heard


def test_requests_are_answered_in_order_with_no_frame(feed):
    heard, ids = tables_heard(feed), feed.settled.ids
    assert feed.send(Correction(ids[:1], ())) == 1
    assert feed.send(Zones(play=rectangle(0, 0, 0.01, 0.01))) == 2
    eventually(lambda: len(heard) == 2)
    assert [(each.handled, each.ids) for each in heard] == [(1, ids[1:]), (2, ())]
    assert sorted_tiles(heard[1].outside) == sorted_tiles(tiles_of(heard[0].table))


def test_nothing_that_a_screen_calls_waits_for_a_busy_tracker(feed, monkeypatch):
    busy, free = threading.Event(), threading.Event()
    monkeypatch.setattr(
        feed._session.tracker, "see", lambda frame: busy.set() or (free.wait() and None)
    )
    heard = tables_heard(feed)
    feed.offer(Frame(feed.picture(), 9))
    busy.wait()
    assert feed.preview()
    number = feed.send(Correction(feed.settled.ids[:1], ()))
    feed.use(PHONE)
    assert (feed.status.problem, heard) == (NO_PHONE, [])
    free.set()
    eventually(lambda: heard)
    assert (heard[0].handled, feed.status.problem) == (number, NO_PHONE)


@pytest.mark.parametrize("break_off", [lambda f: f.use(PHONE), lambda f: f.send(Restart())])
def test_after_a_break_the_table_is_told_again_but_only_from_new_frames(feed, film, break_off):
    heard, frames = tables_heard(feed), film.rest(2)
    break_off(feed)
    feed.show(next(frames))
    number = feed.send(Zones())
    feed.show(next(frames))
    assert heard == []
    show(feed, frames)
    assert [(rows(each.table), each.handled) for each in heard] == [(rows(TABLE), number)]
