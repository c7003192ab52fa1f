"""Starting from an icon, with no terminal."""

import configparser
import os
import plistlib
import subprocess
import sys
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import cv2
import httpx
import pytest
import wakepy

from companion.cameras import webcams
from companion.commands import serve
from companion.desktop import launcher, shortcut
from companion.desktop.upkeep import Wakefulness
from companion.match import commands as do
from engine.game import events
from tests.browser import PATIENCE, running_server
from tests.companion.match.family import Family
from tests.companion.server.small_site import small_site
from tests.waiting import eventually


@pytest.fixture
def opened(monkeypatch):
    """The pages that the browser was given."""
    pages = []

    def browse(url):
        with httpx.Client(trust_env=False, timeout=PATIENCE, follow_redirects=True) as browser:
            pages.append(browser.get(url).raise_for_status().text)

    monkeypatch.setattr(webbrowser, "open", browse)
    return pages


def test_with_no_output_to_print_to_it_opens_the_browser_and_can_be_quit(
    tmp_path, opened, monkeypatch
):
    def site_that_quits_once_seen(services):
        loop = serve.asyncio.get_running_loop()
        pool.submit(lambda: eventually(lambda: opened) and loop.call_soon_threadsafe(services.quit))
        return small_site(services)

    monkeypatch.setattr(serve, "open_site", site_that_quits_once_seen)
    for stream in ("stdout", "stderr"):
        monkeypatch.setattr(sys, stream, None)
    with ThreadPoolExecutor() as pool:
        assert launcher.main(["--port", "0", "--data-dir", str(tmp_path)]) == 0
    assert "flutter_bootstrap" in opened[0]


def test_a_second_start_brings_up_the_running_copy(tmp_path, opened):
    with running_server(tmp_path, small_site):
        assert launcher.main(["--data-dir", str(tmp_path)]) == 0
    assert "flutter_bootstrap" in opened[0]


def test_an_unusable_folder_is_explained_in_the_browser(tmp_path, opened):
    (file := tmp_path / "Tom & Zoë").touch()
    assert launcher.main(["--data-dir", str(file)]) == 1
    assert "could not start" in eventually(lambda: opened)[0]
    assert "Tom &amp; Zoë (it is a file)" in opened[0]


@pytest.mark.parametrize(
    ("error", "words"),
    [(ImportError("no DLL"), "Install Tilesight again"), (KeyError("no DLL"), launcher.LOG_FILE)],
)
def test_a_broken_installation_is_explained_and_logged(tmp_path, opened, monkeypatch, error, words):
    def fail(_):
        raise error

    monkeypatch.setattr(serve, "run", fail)
    assert launcher.main(["--data-dir", str(tmp_path)]) == 1
    assert words in eventually(lambda: opened)[0] and "no DLL" in opened[0]
    assert "Traceback" in (tmp_path / launcher.LOG_FILE).read_text()


def test_the_linux_entry_quotes_the_programs_path(tmp_path):
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(shortcut.add_linux_entry(tmp_path, "/Zoë's 100% $HOME/python"), encoding="utf-8")
    fields = entry["Desktop Entry"]
    assert fields["Exec"] == r""""/Zoë's 100%% \\$HOME/python" -I -m companion.desktop.launcher"""
    assert os.path.getsize(fields["Icon"]) > 1000  # noqa: PTH202


@pytest.mark.skipif(os.name != "posix", reason="runs a shell script")
def test_the_mac_app_runs_the_launcher_in_terminal_which_may_have_the_camera(tmp_path):
    python, opener = tmp_path / "Zoë's $python", tmp_path / "open"
    python.write_text('#!/bin/sh\necho "$@"\n')
    opener.write_text('#!/bin/sh\necho "$1 $2"\nexec "$3"\n')
    for program in (python, opener):
        program.chmod(0o755)
    contents = shortcut.add_mac_app(tmp_path / "My Apps", str(python)) / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    ran = subprocess.check_output(
        [contents / "MacOS" / about["CFBundleExecutable"]],
        text=True,
        env={"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"},
    )
    assert ran.splitlines() == ["-a Terminal", shortcut.KEEP_OPEN, " ".join(shortcut.LAUNCH)]
    assert (contents / "Resources" / about["CFBundleIconFile"]).read_bytes()[:4] == b"icns"


@pytest.mark.skipif(os.name != "posix", reason="runs a shell script")
def test_a_mac_that_is_too_old_is_told_so_before_anything_is_fetched(tmp_path):
    for name, answer in {"uname": "Darwin", "sw_vers": "12.7.6"}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\necho {answer}\n")
        (tmp_path / name).chmod(0o755)
    there = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    script = Path(__file__).parents[2] / "install.sh"
    ran = subprocess.run(["/bin/sh", script], env=there, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "needs macOS 13 or later, and this is 12.7.6" in ran.stderr


def test_the_computer_is_kept_awake_only_while_a_match_is_being_played(store):
    family, wakefulness = Family(store, camera=False), Wakefulness()

    def is_held(minute):
        wakefulness.follow(family.app.view, 60 * minute)
        return wakepy.modecount() == 1

    with closing(wakefulness):
        assert [is_held(minute) for minute in (0, 29, 31)] == [True, True, False]
        family.press(do.EndTurn())
        assert is_held(600)
        family.record(events.MatchEnded())
        assert not is_held(601)


def test_a_mac_lists_its_cameras_again_while_one_is_missing(monkeypatch):
    asked = []
    monkeypatch.setattr(webcams, "BACKEND", cv2.CAP_AVFOUNDATION)
    monkeypatch.setattr(webcams, "enumerate_cameras", lambda backend: asked.append(backend) or [])
    for source, problem in [("0", None), ("phone", "No picture"), ("webcam:Desk|1", "Unplugged")]:
        webcams.look_for_missing(source, problem)
    assert asked == [cv2.CAP_AVFOUNDATION]
