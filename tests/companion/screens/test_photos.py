from tests.companion.screens.driving import gone, save_photo, sees, tap, upload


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
    sees(page, "Every row is legal")
    sees(page, "Play 2 tiles")
    sees(page, "Add your black 12 to black 8-9-10-11")

    tap(page, "Try an example")
    gone(page, "Play 2 tiles")
    sees(page, "The table afterwards")
