"""The product's promise: two rounds with nobody touching the screen."""

from companion.match.preferences import Preferences
from companion.storage.store import Store
from tests.browser import running_server
from tests.companion import filmed_rounds
from tests.companion.screens.driving import sees, set_up_match, tap


def test_two_rounds_reach_the_right_standings_with_no_press_after_start(tmp_path, visit):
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
