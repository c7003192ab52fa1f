"""The real app, in a process of its own, while it is killed, starved and sent too much."""

import http.client
import json
import subprocess
import sys
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from companion.folder import LINK_FILE
from companion.server.keys import Keys
from companion.server.roles import CAMERA
from companion.storage import exchange
from companion.storage.contents import Contents
from companion.storage.store import FILE
from tests.browser import wake
from tests.companion.match.family import played
from tests.companion.screens.driving import gone, sees, tap, upload
from tests.pictures import jpeg_claiming, png_claiming
from tests.process import IN_FULL, app_process, free_port

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and prlimit")

GIGABYTE = 10**9


def end_turn(api):
    revision = api.get("/match").json()["match"]["revision"]
    return api.post("/match/end-turn", json={"revision": revision})


def test_killed_at_any_moment_every_acknowledged_turn_survives_and_none_is_doubled(tmp_path):
    folders = [tmp_path / str(number) for number in range(10 if IN_FULL else 1)]
    for folder in folders:
        folder.mkdir()
        played(folder, turns=0, preset="six-players", house={"rack_size": 1})
    command = [sys.executable, "-m", "tests.companion.kills", *folders]
    report = subprocess.run(command, capture_output=True, check=True, cwd=Path(__file__).parents[2])
    matches = list(map(json.loads, report.stdout.splitlines()))
    assert sum(map(len, matches)) == 20 * len(folders)
    for folder, lives in zip(folders, matches, strict=True):
        answered = list(filter(None, lives))
        assert answered[-1][-1] > answered[0][0]
        for before, after in pairwise(answered):
            assert after[0] in (before[-1], before[-1] + 1)  # a turn may outlive its answer
        assert Contents.read(folder / FILE).is_sound
    assert not [*tmp_path.rglob("*damaged*"), *tmp_path.rglob("*replaced*")]


def test_an_open_page_says_that_the_app_has_gone_and_carries_on_when_it_is_back(tmp_path, visit):
    played(tmp_path, turns=0)
    port = free_port()
    with app_process(tmp_path, "--port", port) as app:
        page = visit(app.link)
        tap(page, "Ann draws a tile")
        sees(page, "Ann: 15 tiles")
    expect(page.get_by_text("Tilesight has stopped")).to_be_visible()
    with app_process(tmp_path, "--port", port):
        expect(page.get_by_text("Tilesight has stopped")).to_be_hidden()
        tap(wake(page), "Ben draws a tile")
        sees(page, "Ben: 15 tiles")
        sees(page, "Ann: 15 tiles")


def test_while_the_system_refuses_every_write_no_turn_is_lost_or_shown(tmp_path):
    played(tmp_path, turns=3)
    with app_process(tmp_path) as app:
        before, process = app.api.get("/match").json(), psutil.Process(app.pid)
        # Each size stops another of a turn's writes: the journal's, and then the file's.
        for size in range(0, (tmp_path / FILE).stat().st_size // 2, 2048):
            process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))
            refusal = end_turn(app.api)
            assert (refusal.status_code, "Free some space" in refusal.text) == (507, True)
            assert app.api.get("/match").json() == before
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        after = end_turn(app.api).json()
    with app_process(tmp_path) as app:
        assert app.api.get("/match").json() == after
    assert after["match"]["revision"] == before["match"]["revision"] + 1
    assert not list(tmp_path.glob("*damaged*"))


def cap(app, more_bytes, more_seconds):
    """From now on the process dies, or fails, if it takes more memory or processor time."""
    process = psutil.Process(app.pid)
    memory = process.memory_info().data + more_bytes
    seconds = round(sum(process.cpu_times()[:2])) + more_seconds
    process.rlimit(psutil.RLIMIT_DATA, (memory, memory))
    process.rlimit(psutil.RLIMIT_CPU, (seconds, seconds))


def announce(url, cookie):
    """The status for a gigabyte that is announced and never sent."""
    address = urlsplit(url)
    with closing(http.client.HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.putrequest("POST", f"{address.path}?{address.query}")
        connection.putheader("content-length", GIGABYTE)
        connection.putheader("cookie", cookie)
        connection.endheaders()
        return connection.getresponse().status


def test_requests_past_a_limit_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    played(tmp_path, turns=3)
    camera = Keys(tmp_path).link("", CAMERA).partition("=")[2]
    with app_process(tmp_path, "--lan", "--lan-address", "127.0.0.1") as app:
        host = (tmp_path / LINK_FILE).read_text().partition("=")[2]
        cookie = app.api.headers["cookie"] = (
            f"tilesight-host-{urlsplit(app.url).port}={host}; tilesight-key={camera}"
        )
        exported, frames = app.api.get("/matches/1").json(), f"{app.url}/camera/frame?phone=a"
        cap(app, GIGABYTE // 2, 15)

        for path in ("/api/matches", "/api/match/end-turn", "/relay/a?number=0"):
            assert announce(app.url + path, cookie) == 413
        assert "megapixels at most" in app.api.post(frames, content=jpeg_claiming(60_000)).text
        exported["events"] += exported["events"][-1:] * 20_000
        crowded = b"[" + b"[]," * (exchange.MOST_BYTES // 3 - 2) + b"[]]"
        for content, cause in (
            (json.dumps(exported), "20,000 events at most"),
            (b"[" * exchange.MOST_BYTES, "not an exported match"),
            (crowded, "more values than any match"),
        ):
            assert cause in app.api.post("/matches", content=content).text
        assert announce(frames, cookie) == 413
        assert end_turn(app.api).status_code == httpx.codes.OK


def test_files_past_a_limit_are_refused_on_the_screen_under_such_a_cap(tmp_path, visit):
    with (tmp_path / "film.jpg").open("wb") as file:
        file.truncate(GIGABYTE)
    (tmp_path / "vast.png").write_bytes(png_claiming(40_000))
    with app_process(tmp_path / "games") as app:
        page = visit(app.link)
        tap(page, "More", "Try an example")
        sees(page, "All the steps")
        cap(app, GIGABYTE // 4, 15)
        upload(page, "Photo of the table", tmp_path / "film.jpg")
        sees(page, "film.jpg is too large: the limit is 100 MB")
        upload(page, "Photo of the table", tmp_path / "vast.png")
        sees(page, "vast.png has 1600 megapixels; the limit is 200")
        tap(page, "Back", "More", "History")
        gone(page, "megapixels")
        upload(page, "Import a match", tmp_path / "film.jpg")
        sees(page, "film.jpg is too large: the limit is 10 MB")
