"""Pressing twice, going back, and mending the record, through the screens."""

import re

from tests.browser import wake
from tests.companion.screens.driving import (
    button,
    gone,
    match_state,
    sees,
    set_up_match,
    tap,
    tap_in,
)

TWICE = "button => { button.click(); button.click(); }"


def tap_twice(page, name):
    button(page, name).and_(page.locator("[flt-tappable]")).first.evaluate(TWICE)


def test_double_presses_a_second_tab_the_space_bar_and_mending(server, visit):
    page = visit(server.url)
    set_up_match(page, "Ann", "Ben", "Cy")
    tap_twice(page, "Start the match")
    tap(page, "Start round 1", "Add tiles")
    tap_in(page, "r1 r2 r5 o7")
    tap(page, "End turn")
    tap_twice(page, "Allow it")
    sees(page, "Ann played 4 tiles")
    assert len(server.api.get("/matches").json()["matches"]) == 1

    # A screen reader leaves the focus on the last button, which the space bar must not fire.
    tap(page, "Ben draws a tile")
    sees(page, "Ben: 15 tiles")
    button(page, "Cy draws a tile").and_(page.locator("[flt-tappable]")).wait_for()
    button(page, "Pause").focus()
    page.keyboard.press("Space")
    tap(page, "Ann draws a tile")
    sees(page, "Ann: 11 tiles")
    assert match_state(server)["round"]["racks"] == {"Ann": 11, "Ben": 15, "Cy": 15}

    tap(page, "orange 7")
    sees(page, "Ben's move: orange 7")
    tap(page, "Mend the record")
    sees(page, "It is no move")
    tap(page, "orange 7", "Remove tile")
    sees(page, "Ann has 12 tiles, not 11")
    tap(page, "Save the correction")
    sees(page, "Ann: 12 tiles")

    other = visit(server.url)
    tap(other, "More", "Home", "New match", "Start the match")
    sees(other, "Ann, Ben and Cy are in the middle of a match")
    assert match_state(server)["id"] == 1


def test_the_browsers_back_goes_back_a_screen_and_a_checked_photo_is_kept(server, visit):
    page = visit(server.url)
    tap(page, "Check a photo", "Tap in the rack")
    tap_in(page, "r7")
    tap(page, "red 7")
    sees(page, "Which tile is this?")
    page.wait_for_url(re.compile(r"step=[2-9]"))  # an entry for the screen, and one for the sheet
    page.reload()
    sees(wake(page), "Which tile is this?")
    page.go_back()
    gone(page, "Which tile is this?")
    page.go_back()
    tap(page, "Check a photo")
    sees(page, "red 7")

    tap(page, "Back")
    sees(page, "Just keep score")
    page.wait_for_timeout(300)  # for the page to note that it has no way back
    page.evaluate("history.back()")
    page.wait_for_url("about:blank")  # with no dead press for the screen that was left by its arrow
