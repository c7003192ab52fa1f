from contextlib import asynccontextmanager

import flet as ft
from playwright.sync_api import expect

from companion.screens.kit.page_state import PageState
from companion.screens.table.live_view import live_view
from companion.server.site import Site
from engine.notation import parse_table
from tests.browser import running_server, wake
from tests.vision.live.rig import TABLE, rows, small_film
from tests.waiting import eventually

VIEW = 720, 480
PAINTED_WIDTH = 'document.querySelector("canvas.live")?.width'


@asynccontextmanager
async def watching_site(services):
    feed = services.feed

    def tile_with(id):
        return feed.settled.reading.tiles[feed.settled.ids.index(id)].tile

    @ft.component
    def screen():
        said, say = ft.use_state("")
        marking, set_marking = ft.use_state(None)
        view = live_view(
            feed,
            *VIEW,
            on_tile_tap=lambda id: say(f"Tapped {tile_with(id).words}"),
            marking=marking,
            on_marked=lambda zones: (feed.send(zones), set_marking(None)),
        )
        mark = ft.Button("Mark", on_click=lambda: set_marking("play"))
        return ft.Column([view, mark, ft.Text(said)])

    def main(page, uploads):
        PageState(page, uploads, is_computer=True)
        page.padding = 0
        page.render(screen)

    yield Site(main=main, player_main=lambda *_: None)


def test_the_view_follows_the_feed_across_a_reload_and_takes_taps_and_drags(tmp_path, visit):
    film = small_film()
    film.lay(parse_table(TABLE))
    with running_server(tmp_path, watching_site) as server:
        feed, page = server.services.feed, visit(server.url)
        expect(page.get_by_text("No camera is chosen")).to_be_visible()
        page.reload()
        expect(wake(page).get_by_text("No camera is chosen")).to_be_visible()
        for frame in film.rest():
            feed.show(frame)
        expect(page.get_by_label("The table as the camera sees it")).to_be_visible()
        assert eventually(lambda: page.evaluate(PAINTED_WIDTH) == frame.picture.shape[1])

        at = {str(seen.tile): seen.centre.tolist() for seen in feed.view().tiles}
        page.mouse.click(*at["b9"])
        expect(page.get_by_text("Tapped blue 9")).to_be_visible()

        page.get_by_role("button", name="Mark").click()
        expect(page.get_by_text("Drag across the picture").last).to_be_visible()
        (left, right), y = sorted([at["k9"][0], at["o9"][0]]), at["b9"][1]
        page.mouse.move(left - 25, y - 35)
        page.mouse.down()
        page.mouse.move(right + 25, y + 35, steps=4)
        page.mouse.up()
        assert eventually(lambda: rows(feed.settled.table) == rows("k9 b9 o9"))

        feed.use("missing.avi")
        expect(page.get_by_text("There is no video file").last).to_be_visible()
