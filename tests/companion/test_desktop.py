"""Starting from an icon, with no terminal."""

import configparser
import os
import plistlib
import subprocess
import sys
import webbrowser
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from companion.commands import serve
from companion.desktop import launcher, shortcut
from tests.browser import PATIENCE, running_server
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


def test_a_second_start_brings_up_the_running_copy_even_if_that_is_locked(tmp_path, opened):
    with running_server(tmp_path, small_site, locked=True):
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
def test_the_mac_app_runs_the_launcher_and_may_ask_for_the_camera(tmp_path):
    python = tmp_path / "Zoë's $python"
    python.write_text('#!/bin/sh\necho "$@"\n')
    python.chmod(0o755)
    contents = shortcut.add_mac_app(tmp_path, str(python)) / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    ran = subprocess.check_output([contents / "MacOS" / about["CFBundleExecutable"]], text=True)
    assert ran.split() == list(shortcut.LAUNCH)
    assert (contents / "Resources" / about["CFBundleIconFile"]).read_bytes()[:4] == b"icns"
    assert about["NSCameraUsageDescription"]
