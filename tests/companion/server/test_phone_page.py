"""A phone's page in real Chromium, over HTTPS, through to the live view on a main screen."""

import socket
from contextlib import asynccontextmanager, closing
from urllib.parse import urlsplit

import cv2
import flet as ft
import pytest
from playwright.sync_api import expect

from companion.cameras.sources import PHONE as PHONE_SOURCE
from companion.screens.live_view import live_view
from companion.server.roles import CAMERA
from companion.server.site import Site
from datasets.film import write_video
from engine.notation import parse_table
from tests.browser import PHONE, launched, new_page, running_server, wake
from tests.vision.live.rig import TABLE, rows, small_film
from tests.waiting import eventually

VIEW = 720, 480


@asynccontextmanager
async def watching_site(services):
    feed = services.feed
    feed.use(PHONE_SOURCE)

    @ft.component
    def screen():
        said, say = ft.use_state("")
        marking, set_marking = ft.use_state(None)
        view = live_view(
            feed,
            *VIEW,
            on_tile_tap=lambda index: say(f"Tapped {feed.settled.reading.tiles[index].tile.words}"),
            marking=marking,
            on_marked=lambda: set_marking(None),
        )
        mark = ft.Button("Mark", on_click=lambda: set_marking("play"))
        return ft.Column([view, mark, ft.Text(said)])

    async def main(page):
        page.padding = 0
        page.render(screen)

    yield Site(main=main)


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


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def table_of(server):
    settled = server.services.feed.settled
    return settled and rows(settled.table)


def test_a_phones_camera_puts_the_table_on_the_main_screen(browser, tmp_path):
    with running_server(tmp_path, watching_site) as server:
        feed, laptop = server.services.feed, wake(new_page(browser, server.url))
        with closing(laptop.context):
            expect(laptop.get_by_text("Waiting for the phone")).to_be_visible()
            phone = new_page(browser, server.link(CAMERA), PHONE, permissions=["camera"])
            with closing(phone.context):
                expect(phone.get_by_role("status")).to_have_text("Watching the table: 10 tiles.")
            assert table_of(server) == rows(TABLE)

            laptop.reload()
            wake(laptop)
            expect(laptop.get_by_label("The table as the camera sees it")).to_be_visible()
            view = feed.view()
            at = {str(t.tile): (t.centre * VIEW[0] / view.width).tolist() for t in view.tiles}
            laptop.mouse.click(*at["b9"])
            expect(laptop.get_by_text("Tapped blue 9")).to_be_visible()

            laptop.get_by_role("button", name="Mark").click()
            expect(laptop.get_by_text("Drag across the picture").last).to_be_visible()
            (left, right), y = sorted([at["k9"][0], at["o9"][0]]), at["b9"][1]
            laptop.mouse.move(left - 25, y - 35)
            laptop.mouse.down()
            laptop.mouse.move(right + 25, y + 35, steps=4)
            laptop.mouse.up()
            assert eventually(lambda: table_of(server) == rows("k9 b9 o9"))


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
