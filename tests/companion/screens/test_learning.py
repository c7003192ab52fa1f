from playwright.sync_api import expect

from companion.storage.store import Store
from tests.browser import PHONE, running_server
from tests.companion.match.family import Family
from tests.companion.screens.driving import (
    Table,
    gone,
    match_state,
    save_photo,
    sees,
    shown,
    tap,
    upload,
)


def test_a_table_is_repaired_from_a_photo_and_from_the_camera(server, visit, tmp_path):
    page = visit(server.url)
    tap(page, "More", "Repair the table")
    upload(page, "Photo of the table", save_photo(tmp_path / "t.png", "r1 r2 | r3-6 | k8-10 k12"))
    sees(page, "1 must go back to the rack: black 12.")
    sees(page, "Move red 3 from red 3-4-5-6 to red 1-2.")
    sees(page, "Step 2 of 2")  # it plays by itself
    tap(page, "Previous step")
    sees(page, "Step 1 of 2")

    Table(server).shows("b4 b5 | k6 b6 r6 o6", "")
    tap(page, "Camera")
    sees(page, "1 step makes the table legal.")
    sees(page, "The table, with this step's tiles marked")


def test_check_a_photo_on_a_phone_answers_truly_in_sight_and_keeps_the_work(
    server, visit, tmp_path
):
    page = visit(server.url, viewport=PHONE)
    tap(page, "Check a photo")
    upload(page, "Photo of the rack", save_photo(tmp_path / "r.png", "r1 r2 r3 k9"))
    expect(page.get_by_text("24 short of 30").first).to_be_in_viewport()
    upload(page, "Photo of the rack", save_photo(tmp_path / "none.png", ""))
    sees(page, "No tiles found")
    tap(page, "Back", "Check a photo")
    sees(page, "24 short of 30")


def test_a_hint_is_one_tap_with_the_rack_under_the_camera(tmp_path, visit):
    Family(Store(tmp_path), learners=("Ann",), house={"rack_size": 5})
    with running_server(tmp_path) as server:
        page, table = visit(server.url, viewport=PHONE), Table(server)
        table.shows("", "")
        table.shows("r11 k2 r13 o5 r12", "")
        sees(page, "orange 5")
        tap(page, "Hint")
        expect(shown(page, "Step 1: Lay red 11-12-13")).to_be_in_viewport()
        sees(page, "Enough for 30")

        table.shows("", "")
        server.api.post("/match/end-turn", json={"revision": match_state(server)["revision"]})
        sees(page, "Ben's turn")
        gone(page, "orange 5")
