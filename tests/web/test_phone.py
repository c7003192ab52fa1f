"""A family with one phone, and nothing else."""

import json
import shutil

import cv2
import pytest
from playwright.sync_api import expect

from companion.storage import exchange
from datasets.render.surface import plain
from installers.web.site import write_index
from installers.web.trial import hosted
from tests.browser import launched
from tests.companion.screens.driving import button, save_photo, sees, tap, upload
from tests.pictures import laid, picture_of
from tests.waiting import eventually
from tests.web.phone import IS_KEPT, new_phone, opened, score, start_pad

pytestmark = pytest.mark.web

# A browser aborts the transaction. Chromium would notice a lowered quota only after half a minute.
FILL_THE_DEVICE = """() => {
    const { transaction } = IDBDatabase.prototype;
    self.isFull = true;
    IDBDatabase.prototype.transaction = function (stores, mode) {
        const made = transaction.call(this, stores, mode);
        if (isFull && mode === "readwrite") queueMicrotask(() => made.abort());
        return made;
    };
}"""


@pytest.fixture
def phone(chromium):
    with new_phone(chromium) as context:
        yield context


def test_offline_a_match_outlasts_a_reload_and_photos_give_a_score_and_a_hint(
    site, phone, tmp_path
):
    page, asked = phone.new_page(), []
    phone.on("requestfinished", lambda request: asked.append(request.url))
    with hosted(site) as url:
        opened(page, url)
        eventually(lambda: page.evaluate(IS_KEPT % 1))
    start_pad(page, "Ann", "Ben")
    score(page, 1, "Ann", 12)
    sees(page, "Round 2 of 3")
    page.reload()
    score(opened(page), 2, "Ben", 7)
    sees(page, "Round 3 of 3")
    tap(page, "Went out: Ann")
    upload(page, "Photo of Ben's rack", save_photo(tmp_path / "rack.jpg", "k9 r4 b12"))
    sees(page, "Ben's number: 25")
    tap(page, "Save the scores")
    sees(page, "Place 1: Ann, 30 points")

    tap(page, "Print or save the sheet")
    expect(page.frame_locator("#sheet").locator(".totals td").first).to_have_text("+30")
    page.locator("#printed button").click()
    tap(page, "Back", "Check a photo")
    (tmp_path / "notes.jpg").write_text("not a picture")
    upload(page, "Photo of the table", tmp_path / "notes.jpg")
    sees(page, "can't open notes.jpg")
    upload(page, "Photo of the table", save_photo(tmp_path / "t.png", "k9 k10 k11 | r3 r4 r5"))
    sees(page, "black 9-10-11")
    upload(page, "Photo of the rack", save_photo(tmp_path / "r.png", "k12 r2 b7 o1"))
    sees(page, "orange 1")
    tap(page, "Yes, I have")
    sees(page, "Add your black 12 to black 9-10-11")
    assert [each for each in asked if not each.removeprefix("blob:").startswith(url[:-4])] == []

    tap(page, "Back", "History")
    page.get_by_role("button", name="3 rounds").first.dispatch_event("click")
    with page.expect_download() as download:
        tap(page, "Match (JSON)")
    match = exchange.parse_match(download.value.path().read_bytes())
    assert [each.score.scores["Ann"] for each in match.game.results] == [12, -7, 25]


def test_one_tab_has_the_games_and_a_full_device_or_an_update_loses_none(site, phone, tmp_path):
    shutil.copytree(site, site := tmp_path / "web")
    with hosted(site) as url:
        first = opened(phone.new_page(), url)
        start_pad(first, "Ann", "Ben")
        score(first, 1, "Ann", 12)
        sees(first, "Round 2 of 3")
        eventually(lambda: first.evaluate(IS_KEPT % 1))
        old = first.evaluate("BUILD.id")
        (site / "news.txt").write_text("a newer build")
        write_index(site)

        page = phone.new_page()
        page.goto(url)
        eventually(lambda: page.evaluate(IS_KEPT % 2))
        page.get_by_role("button", name="Use it here").click()
        expect(first.get_by_text("open in another tab")).to_be_visible()
        first.close()
        sees(opened(page), "Round 2 of 3")
        assert page.evaluate("BUILD.id") == old  # since the match is unfinished

        [worker] = page.workers
        worker.evaluate(FILL_THE_DEVICE)
        score(page, 2, "Ben", 7)
        expect(page.get_by_text("storage is full")).to_be_visible()
        worker.evaluate("self.isFull = false")
        expect(page.get_by_text("storage is full")).to_be_hidden()
        score(page, 3, "Ann", 3)
        sees(page, "Place 1: Ann, 8 points")
        eventually(lambda: page.evaluate("localStorage['tilesight.playing']") == "false")

        page.reload()
        new = json.loads((site / "build.json").read_text())["id"]
        page.wait_for_function(f"window.BUILD?.id == '{new}'")
        tap(opened(page), "History")
        sees(page, "Ann: Won 1 of 1 match and 2 of 3 rounds")


def test_the_camera_is_followed_once_it_is_allowed(url, playwright, tmp_path):
    picture = picture_of(laid("k9 k10 k11 | r3 r4 r6"), surface=plain)
    (film := tmp_path / "table.mjpeg").write_bytes(cv2.imencode(".jpg", picture)[1].tobytes() * 2)
    camera = "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"
    with launched(playwright, *camera) as browser, new_phone(browser) as phone:
        page = opened(phone.new_page(), url)
        tap(page, "More", "Just watch")
        sees(page, "may not use the camera")
        phone.grant_permissions(["camera"])
        sees(page, "Red 3-4-6 is not a meld")
        centre = "(c => c.getContext('2d').getImageData(9, 9, 1, 1).data[1])(liveCanvases[0])"
        eventually(lambda: abs(page.evaluate(centre) - int(picture[9, 9, 1])) < 20)
        assert not button(page, "Record this round").count()


def test_an_old_browser_is_told_what_to_do_in_its_language(url, chromium):
    with new_phone(chromium, locale="nl-NL") as phone:
        phone.add_init_script("delete window.OffscreenCanvas")
        page = phone.new_page()
        page.goto(url)
        expect(page.get_by_role("alert").first).to_contain_text("te oud")
        assert page.workers == []
