"""A phone's page in real Chromium, over HTTPS, through to a table on the main screen."""

from contextlib import asynccontextmanager, closing
from urllib.parse import urlsplit

import cv2
import pytest
from playwright.sync_api import expect

from companion.cameras.names import PHONE as PHONE_SOURCE
from companion.server.roles import CAMERA
from datasets.film import write_video
from engine.notation import parse_table
from tests.browser import PHONE, launched, new_page, running_server, wake
from tests.companion.screens.driving import sees, set_up_match, tap
from tests.companion.server.small_site import small_site
from tests.process import free_port
from tests.vision.live.rig import TABLE, rows, small_film
from tests.waiting import eventually


@asynccontextmanager
async def watching_site(services):
    services.feed.use(PHONE_SOURCE)
    async with small_site(services) as site:
        yield site


@pytest.fixture(scope="module")
def film():
    film = small_film()
    film.lay(parse_table(TABLE))
    return film


@pytest.fixture(scope="module")
def browser(playwright, film, tmp_path_factory):
    """Its camera shows the film. A context gets it only if it is given the permission."""
    video = tmp_path_factory.mktemp("camera") / "table.mjpeg"
    write_video(film.rest(0.5), video)
    fake = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={video}"
    with launched(playwright, *fake) as browser:
        yield browser


def table_of(server):
    settled = server.services.feed.settled
    return settled and rows(settled.table)


def test_a_phones_camera_puts_the_table_on_the_main_screen(browser, tmp_path):
    with running_server(tmp_path) as server:
        laptop = wake(new_page(browser, server.url))
        with closing(laptop.context):
            set_up_match(laptop, "Ann", "Ben")
            tap(laptop, "A phone")
            sees(laptop, "connection is not private")
            tap(laptop, "Done", "Start the match", "Start round 1")
            sees(laptop, "Waiting for the phone")
            phone = new_page(browser, server.link(CAMERA), PHONE, permissions=["camera"])
            with closing(phone.context):
                assert phone.url.startswith("https://")
                expect(phone.get_by_role("status")).to_have_text("Watching the table: 10 tiles.")
                sees(laptop, "The table as the camera sees it")
                tap(laptop, "These tiles are in play")
                sees(laptop, "orange 9")
            assert table_of(server) == rows(TABLE)


def test_the_phone_reconnects_by_itself_after_a_restart(browser, tmp_path):
    with running_server(tmp_path, watching_site, port=free_port()) as server:
        link = server.link(CAMERA)
        phone = new_page(browser, link, PHONE, permissions=["camera"])
        expect(phone.get_by_role("status")).to_contain_text("Watching")
    with closing(phone.context):
        expect(phone.get_by_role("status")).to_contain_text("can't be reached")
        with running_server(tmp_path, watching_site, port=urlsplit(server.url).port) as server:
            assert server.link(CAMERA) == link
            expect(phone.get_by_role("status")).to_have_text("Watching the table: 10 tiles.")
            assert table_of(server) == rows(TABLE)


def test_where_live_video_is_refused_a_photo_will_do(browser, film, tmp_path):
    photo = tmp_path / "table.png"
    cv2.imwrite(str(photo), cv2.resize(next(film.rest()).picture, None, fx=3, fy=3))
    with running_server(tmp_path, watching_site) as server:
        phone = new_page(browser, server.link(CAMERA), PHONE)
        with closing(phone.context):
            expect(phone.get_by_role("status")).to_contain_text("take a photo after each turn")
            with phone.expect_file_chooser() as chooser:
                phone.get_by_role("button", name="Take a photo").click()
            chooser.value.set_files(photo)
            expect(phone.get_by_role("status")).to_contain_text("on the main screen")
            assert eventually(lambda: table_of(server) == rows(TABLE))
