"""A player's page in WebKit, on Wi-Fi that fails: `python -m tests.other_browsers.phone_return`."""

import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from companion.server.roles import player
from tests.browser import running_server
from tests.companion.match.family import played
from tests.other_browsers.drivers import webkit
from tests.other_browsers.wifi import NAME, WiFi
from tests.waiting import eventually

OUTAGES = (10, 11, 12, 13, 70)  # seconds; they end at different moments of the page's retries


def measure(folder, monkeypatch):
    wifi = WiFi(monkeypatch)
    played(folder, turns=0, learners=("Ann",))
    with running_server(folder) as server:
        link = server.link(player(0), plain=True)
        with webkit(folder, proxy=urlsplit(link).netloc) as browser:
            browser.open(link.replace("127.0.0.1", NAME))
            browser.box_of("Your turn")
            print(f"First load: {wifi.bytes_sent / 1e6:.2f} MB")

            def is_back():
                return browser.run('document.getElementById("cut-off").hidden')

            for seconds in OUTAGES:
                wifi.is_up = False
                time.sleep(seconds)
                assert not is_back()
                wifi.is_up, start = True, time.monotonic()
                eventually(is_back)
                print(f"Back {time.monotonic() - start:.1f} s after {seconds} s away", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        measure(Path(folder), pytest.MonkeyPatch())
