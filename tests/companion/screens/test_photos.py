from unittest.mock import AsyncMock

import cv2
from playwright.sync_api import expect

from companion.layout import LaidTile, Layout
from companion.snapshot import Snapshot
from engine.notation import parse_row, parse_tile
from tests.browser import PHONE, running_server
from tests.companion.match.family import played
from tests.companion.screens.driving import gone, match_state, save_photo, sees, tap, upload
from tests.pictures import laid, picture_of, saved


def test_two_photos_and_a_corrected_tile_give_a_hint(server, visit, tmp_path):
    page = visit(server.url)
    tap(page, "Check a photo")

    (tmp_path / "notes.jpg").write_text("not a picture")
    upload(page, "Photo of the table", tmp_path / "notes.jpg")
    sees(page, "notes.jpg")

    upload(page, "Photo of the table", save_photo(tmp_path / "t.png", "k8 k9 k10 k12 | r3 r4 r5"))
    sees(page, "Black 8-9-10-12 is not a meld")
    upload(page, "Photo of the rack", save_photo(tmp_path / "r.png", "k12 r2 b7 o1"))
    sees(page, "orange 1")
    sees(page, "Put the table right first")

    page.get_by_role("group", name="black 8-9-10-12").get_by_role("button").last.click()
    sees(page, "Likeliest first")
    tap(page, "Choose black 11")
    sees(page, "Have you made your initial meld")
    gone(page, "Play 2 tiles")
    tap(page, "Yes, I have")
    sees(page, "Play 2 tiles")
    sees(page, "Add your black 12 to black 8-9-10-11")

    tap(page, "Try an example", "Yes, show it")
    gone(page, "Play 2 tiles")
    sees(page, "Step 1: ")


def test_the_app_asks_about_just_the_unsure_tiles_likeliest_first(server, visit, monkeypatch):
    def piece(tile, others=""):
        return LaidTile(parse_tile(tile), bool(others), parse_row(others))

    row = piece("r4"), piece("o5", "r5 b5"), piece("r6"), piece("J", "r7")
    monkeypatch.setattr(
        "companion.screens.kit.tile_panel.read_photo",
        AsyncMock(return_value=Snapshot(Layout((row,)))),
    )
    page = visit(server.url, viewport=PHONE)
    tap(page, "Check a photo")
    upload(page, "Photo of the table", __file__)
    sees(page, "Not sure about 2 tiles")
    tap(page, "Check the unsure tiles")
    offered = page.get_by_role("button", name="It is ")
    expect(offered).to_have_text(
        ["It is orange 5", "It is red 5", "It is blue 5", "It is not a tile"]
    )
    tap(page, "It is red 5")
    sees(page, "It is joker")
    tap(page, "It is not a tile")
    sees(page, "Every row is legal")
    gone(page, "Not sure")


def test_photos_as_people_have_them_read_the_same_or_are_named(server, visit, tmp_path):
    page = visit(server.url, viewport=PHONE)
    tap(page, "Check a photo")
    forms = {
        "IMG_0001.HEIC": lambda picture: saved(picture, "HEIF", orientation=6),
        "Zoë の 写真.jpg": lambda picture: saved(picture, "JPEG", orientation=8),
        "alpha.png": lambda picture: saved(picture, "PNG", "RGBA"),
        "really webp.jpg": lambda picture: saved(picture, "WEBP"),
        "48 megapixels.jpg": lambda picture: saved(cv2.resize(picture, (8000, 6000)), "JPEG"),
    }
    for low, (name, form) in enumerate(forms.items(), start=1):
        (tmp_path / name).write_bytes(form(picture_of(laid(f"r{low}-{low + 2}"), size=(400, 300))))
        upload(page, "Photo of the table", tmp_path / name)
        sees(page, f"red {low}-{low + 1}-{low + 2}")
    picture = picture_of(laid("r1-3"))
    for content, cause in (
        (saved(picture, "JPEG")[:9000], "bad.jpg is cut off or damaged"),
        (saved(picture, "JPEG", "L"), "This photo is black and white"),
        (b"", "bad.jpg is empty"),
    ):
        (tmp_path / "bad.jpg").write_bytes(content)
        upload(page, "Photo of the table", tmp_path / "bad.jpg")
        sees(page, cause)


def test_a_photo_with_no_tiles_leaves_a_matchs_table_alone(tmp_path, visit):
    played(tmp_path, turns=0)
    with running_server(tmp_path) as server:
        page = visit(server.url)
        for tiles, said in (("r11-13", "Legal: 3 tiles played"), ("", "No tiles found")):
            tap(page, "More")
            upload(page, "Read the table from a photo", save_photo(tmp_path / "t.png", tiles))
            sees(page, said)
        assert match_state(server)["round"]["table_now"] == [["r11", "r12", "r13"]]


def test_tiles_in_a_photo_beyond_those_counted_are_asked_about(tmp_path, visit):
    played(tmp_path, turns=0)
    with running_server(tmp_path) as server:
        page = visit(server.url)
        tap(page, "Played tiles", "3 tiles", "More")
        photo = save_photo(tmp_path / "t.png", "r10-12 | k11 b11 o11 r11")
        upload(page, "Read the table from a photo", photo)
        tap(page, "Ben has just played them")
        sees(page, "Cy's turn")
        state = match_state(server)["round"]
    assert (state["racks"], state["unseen"]) == ({"Ann": 11, "Ben": 10, "Cy": 14}, 0)
