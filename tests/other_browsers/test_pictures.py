"""The app in WebKit and Firefox, checked by its pixels: `pytest -m other_browsers`."""

import time
from importlib.resources import files
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from companion.server.roles import CAMERA, player
from tests.browser import running_server
from tests.companion.match.family import played
from tests.other_browsers.drivers import firefox, webkit
from tests.other_browsers.wifi import NAME, WiFi
from tests.waiting import eventually
from vision.live.frame import Frame

pytestmark = pytest.mark.other_browsers

EXAMPLE = cv2.imread(str(files("companion") / "examples" / "table.jpg"))


def shows(pixels, picture):
    small = [cv2.resize(each, (48, 32), interpolation=cv2.INTER_AREA) for each in (pixels, picture)]
    return np.abs(np.subtract(*small, dtype=float)).mean() < 12


@pytest.mark.parametrize("start", [webkit, firefox])
def test_a_photo_a_code_and_the_live_view_are_painted(start, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.cameras.lookout.SILENCE_SECONDS", 600)
    with running_server(tmp_path / "games") as server, start(tmp_path) as browser:
        browser.open(server.host_link)
        browser.tap("More", "Try an example")
        assert eventually(lambda: shows(browser.pixels_of("The photo of the table"), EXAMPLE))

        browser.tap("Back", "New match", "A phone")
        decode = cv2.QRCodeDetectorAruco().detectAndDecode
        assert eventually(lambda: decode(browser.pixels_of("QR code"))[0]) == server.link(CAMERA)

        browser.tap("Done", "Back", "More", "Just watch")
        for picture in (EXAMPLE, 255 - EXAMPLE):
            server.services.feed.show(Frame(picture, time.monotonic()))
            live = "The table as the camera sees it"
            assert eventually(
                lambda picture=picture, live=live: shows(browser.pixels_of(live), picture)
            )


def test_a_players_page_in_webkit_gets_a_hint_under_a_name_that_is_not_localhost(
    tmp_path, monkeypatch
):
    wifi = WiFi(monkeypatch)
    played(tmp_path / "games", turns=0, learners=("Ann",))
    with running_server(tmp_path / "games") as server:
        link = server.link(player(0), plain=True)
        with webkit(tmp_path, proxy=urlsplit(link).netloc) as browser:
            browser.open(link.replace("127.0.0.1", NAME))
            assert browser.run("[location.hostname, isSecureContext]") == [NAME, False]
            browser.tap("Tap in your rack")
            assert 4e6 < wifi.bytes_sent < 6e6  # the first load
            browser.tap("Choose red 11", "Choose red 12", "Choose red 13", "Done", "Hint")
            browser.box_of("Step 1: Lay red 11-12-13")
            assert eventually(lambda: browser.pixels_of("Step 1: Lay red 11-12-13").std() > 10)
