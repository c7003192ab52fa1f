"""An evening with no camera, on the score pad."""

import re

from PIL import Image

from tests.browser import PHONE
from tests.companion.screens.driving import (
    button,
    gone,
    match_state,
    save_photo,
    sees,
    tap,
    type_in,
    upload,
)


def start(page, *players):
    tap(page, "Just keep score")
    for number, name in enumerate(players, start=1):
        if number > 2:
            tap(page, "Add a player")
        type_in(page, f"Player {number}", name)


def enter(page, *entries, shows):
    """Each entry is one tap, or one number. The last saves what is shown."""
    assert len(entries) <= 5
    for entry in entries[:-1]:
        tap(page, *(str(entry) if isinstance(entry, int) else [entry]))
    sees(page, re.compile(r",\s+".join(map(re.escape, shows.replace("-", "\u2212").split(", ")))))
    tap(page, entries[-1])


def test_three_rounds_take_five_entries_each_and_end_in_a_picture(server, visit, tmp_path):
    page = visit(server.url, viewport=PHONE)
    start(page, "Ann", "Ben", "<b>Cy")
    tap(page, "Ends: At a score", "Points: more")
    sees(page, "125")
    tap(page, "Ends: After some rounds")
    sees(page, "Ends: After some rounds, chosen")
    tap(page, "Start scoring", "Turn timer", "30 s", "Ann's turn. Tap to start the timer", "Pause")
    tap(page, "Ann's turn. Paused")
    sees(page, "Ben's turn. Tap for the next player")
    for number, (out, first, second, shows) in enumerate(
        [
            ("Ann", 12, 40, "Ann +52, Ben -12, <b>Cy -40"),
            ("Ben", 7, 30, "Ann -7, Ben +37, <b>Cy -30"),
            ("Ann", 3, 9, "Ann +12, Ben -3, <b>Cy -9"),
        ],
        start=1,
    ):
        sees(page, f"Round {number} of 3")
        enter(page, f"Went out: {out}", first, "Next", second, "Save the scores", shows=shows)
    sees(page, "Ann wins the match!")
    sees(page, "Place 1: Ann, 57 points, 2 rounds won")
    assert match_state(server)["phase"] == "ended"

    tap(page, "Edit round 1", "Ben's number: 12")
    enter(page, 21, "Save the scores", shows="Ann +61, Ben -21, <b>Cy -40")
    sees(page, "Place 1: Ann, 66 points")

    with page.context.expect_page() as opened:
        button(page, "Print or save the sheet").click()
    sheet = opened.value
    assert sheet.locator(".totals td").all_inner_texts() == ["+66", "+13", "\u221279"]
    assert sheet.locator("thead th").last.inner_text() == "<b>Cy"
    with sheet.expect_download() as download:
        button(sheet, "Save as a picture").click()
    picture = Image.open(download.value.path()).convert("L")
    assert picture.width > 900 and sum(picture.histogram()[:128]) / sum(picture.histogram()) > 0.01


def test_by_keyboard_and_photo_and_with_a_name_to_mend(server, visit, tmp_path):
    page = visit(server.url)
    start(page, "Ann", "Bem", "Cy")
    tap(page, "Start scoring", "Went out: Nobody: blocked")
    sees(page, "Still to come: Ann, Bem and Cy")
    page.keyboard.type("5\n20\n8j")
    sees(page, "Ann +48")
    page.keyboard.press("Enter")
    sees(page, "Round 1: Ann +48, Bem \u221215, Cy \u221233")

    button(page, "Went out: Cy").wait_for()
    page.wait_for_timeout(700)  # a tap sooner after Enter is taken for the key's own
    tap(page, "Went out: Cy")
    upload(page, "Photo of Ann's rack", save_photo(tmp_path / "rack.jpg", "k9 r4 b12"))
    sees(page, "Ann's number: 25")
    enter(page, 6, "Save the scores", shows="Ann -25, Bem -6, Cy +31")
    sees(page, "Round 3")

    tap(page, "More", "Players")
    type_in(page, "Player 2", "Ben")
    tap(page, "Save", "Yes, rename")
    sees(page, "Place 3: Ben, -21 points")
    tap(page, "Back", "History", "Rename Cy")
    type_in(page, "Name", "Cyd")
    tap(page, "Save")
    sees(page, "Cyd: Won 0 of 1 match and 1 of 2 rounds. \u22122 points, \u22121.0 a round")
    assert match_state(server)["players"] == ["Ann", "Ben", "Cyd"]

    exported = server.api.get("/matches/1").content
    (other := tmp_path / "other.json").write_bytes(exported.replace(b'"Ben": 6', b'"Ben": 7'))
    upload(page, "Import a match", other)
    sees(page, "Which is right?")
    tap(page, "Take the file's")
    sees(page, "Place 3: Ben, -22 points")


def test_a_typed_round_and_newer_scores_are_never_lost_unasked(server, visit):
    page = visit(server.url)
    start(page, "Ann", "Ben", "Cy")
    tap(page, "Start scoring", "Went out: Nobody: blocked")
    enter(page, 20, "Next", 90, "Next", shows="Still to come: Cy")
    tap(page, "2", "0")
    sees(page, "A tie. Who has the fewest tiles?")
    gone(page, re.compile("Fewest tiles: .*chosen"))
    enter(page, "Fewest tiles: Cy", "Save the scores", shows="Ann 0, Ben -70, Cy +70")
    sees(page, "Round 1: Ann 0")

    other = visit(server.url)
    tap(other, "Edit round 1")
    sees(other, "Score round 1")
    tap(page, "Edit round 1", "Fewest tiles: Ann")
    enter(page, "Save the scores", shows="Ann +70, Ben -70, Cy 0")
    sees(page, "Place 1: Ann")
    tap(other, "Save the scores")
    sees(other, "Round 1 has been changed meanwhile")
    sees(other, "Fewest tiles: Ann, chosen")

    tap(page, "Went out: Ben", "3", "Next", "4", "More", "Players")
    type_in(page, "Player 1", "Anne")
    type_in(page, "Player 3", "Ben")
    tap(page, "Save", "Yes, rename")
    sees(page, 'Two players are called "Ben"')
    assert match_state(server)["players"] == ["Ann", "Ben", "Cy"]
    type_in(page, "Player 3", "Cy")
    tap(page, "Save", "Yes, rename")
    sees(page, "Anne's number: 3")

    tap(page, "More", "No set end", "Ends: At a score")
    sees(page, "The match goes to: Most rounds won, chosen")
    tap(page, "Save")
    sees(page, "Ranked by rounds won")
    tap(page, "More")
    sees(page, "Ends at 100 points")
    tap(page, "End the match")
    sees(page, "Round 2 is not saved")
    tap(page, "Save it and end")
    sees(page, "Anne wins the match!")
    sees(page, "Round 2: Anne \u22123, Ben +7, Cy \u22124")
