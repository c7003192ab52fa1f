"""The product's promise: two rounds with nobody touching the screen, and then their review."""

import cv2

from companion.match.preferences import Preferences
from companion.storage.store import Store
from tests.browser import running_server
from tests.companion import filmed_rounds
from tests.companion.screens.driving import sees, set_up_match, tap


def test_rounds_followed_with_no_press_are_scored_and_reviewed_as_far_as_a_solved_puzzle(
    tmp_path, visit
):
    Store(tmp_path).keep("preferences", Preferences(house=filmed_rounds.HOUSE).stored())
    film = filmed_rounds.small_film()
    with running_server(tmp_path) as server:
        page, feed = visit(server.url), server.services.feed
        set_up_match(page, *filmed_rounds.PLAYERS)
        tap(page, "A phone", "Done", "Start the match", "Start round 1")
        sees(page, "Needs 30")

        for frame in filmed_rounds.first_round(film):
            feed.show(frame)
        sees(page, "Place 1: Ben, 47 points")

        for frame in filmed_rounds.second_round(film):
            feed.show(frame)
        sees(page, "Place 1: Ben, 32 points")
        sees(page, "Place 2: Cy, 8 points")
        sees(page, "Place 3: Ann, -40 points")

        tap(page, "More", "Review a round", "Review round 1")
        sees(page, "No missed chance is certain")
        tap(page, "First turn", "Next turn")
        sees(page, "Ben drew a tile")
        sees(page, "All but 1 of these")
        tap(page, "Tap the drawn tile", "It was red 13")
        sees(page, "Ben could have gone out 1 turn earlier.")
        tap(page, "Try turn 2 as a puzzle", "Your red 10", "Your red 11", "Your red 12")
        sees(page, "Your red 12, picked up")
        tap(page, "New row", "Check")
        sees(page, "Solved")

        tap(page, "Done", "A picture to share")
        with page.expect_download() as saved:
            tap(page, "Save the picture")
        picture = cv2.imread(str(saved.value.path()))
    margins = picture[-12:-4, 4:-4], picture[4:-4, -12:-4]
    assert [margin.std(axis=(0, 1)).max() for margin in margins] == [0, 0]  # nothing is cut off
    assert picture.std() > 30
