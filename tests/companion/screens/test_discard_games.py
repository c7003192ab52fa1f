from companion.server.roles import player
from tests.browser import PHONE
from tests.companion.screens.driving import (
    Table,
    choose_rules,
    match_state,
    save_photo,
    sees,
    set_up_match,
    shown,
    tap,
    tap_in,
    upload,
)
from tests.waiting import eventually


def test_an_international_round_before_the_camera_is_recorded_and_won_by_foot(server, visit):
    page, table = visit(server.url), Table(server)
    set_up_match(page, "Ann", "Ben")
    choose_rules(page, "International")
    tap(page, "House rules", "Racks are rounded up to ten: Yes", "Close")
    tap(page, "No timer", "Done", "A phone", "Done", "Start the match")
    tap(page, "Choose the trump", "Choose red 9", "Start round 1")
    sees(page, "Draw, meld if you wish, and discard")
    table.shows("", "")

    tap(page, "Mark it")
    sees(page, "mark where the discards go")
    picture = shown(page, "The table as the camera sees it").bounding_box()
    left, top, width, height = (picture[side] for side in ("x", "y", "width", "height"))
    page.mouse.move(left + 0.78 * width, top + 0.05 * height)
    page.mouse.down()
    page.mouse.move(left + 0.98 * width, top + 0.95 * height, steps=4)
    page.mouse.up()
    sees(page, "Clear the marks")
    tap(page, "Close")

    tap(page, "More", "Camera", "Record this round")
    sees(page, "ask everyone first")
    tap(page, "Yes, record it")
    table.shows("k1-3", "")
    sees(page, "Recording")
    tap(page, "More", "Stop recording")
    sees(page, "The video is in")
    assert eventually(lambda: list(server.services.data_dir.glob("recordings/*.avi")))
    sees(page, "Moving tiles")
    tap(page, "End turn")
    sees(page, "A turn ends with a discard")
    table.shows("k1-3", "k4")
    sees(page, "Ann melded 3 tiles, discarded black 4")

    table.shows("k1-4 | r1-7 | b8-13", "")
    table.shows("k1-4 | r1-7 | b8-13", "o2")
    sees(page, "Ben is out!")
    sees(page, "Ben took the discard, melded 14 tiles, discarded orange 2")
    tap(page, "Score the round")
    sees(page, "Won by: Foot, chosen")
    table.shows("k1-4 | r1-7 | b8-13 | o1-4 o6-12", "o2")
    tap(page, "Read Ann's rack from the camera", "Save the scores")
    sees(page, "Ben wins round 1")
    assert match_state(server)["results"][0]["scores"] == {"Ann": 80, "Ben": -200}


def test_an_american_round_by_touch_is_coached_scored_and_reviewed(server, visit, tmp_path):
    page = visit(server.url)
    set_up_match(page, "Ann", "Ben")
    choose_rules(page, "American")
    tap(page, "No timer", "Done", "Start the match", "Start round 1", "Hint")
    tap(page, "Yes, give hints")
    rack = save_photo(tmp_path / "rack.png", "r7-13 | b7-13 | o13")
    upload(page, "Photo of your rack", rack)
    sees(page, " and go out.")

    # Ann misses the win, and Ben takes her discard to go out.
    tap(page, "Back")
    phone = visit(server.link(player(0)), viewport=PHONE)
    tap(phone, "End turn")
    sees(phone, "A turn ends with a discard")
    tap(phone, "Choose the discard", "Orange", "Choose orange 13")
    sees(phone, "Discarded orange 13")
    tap(phone, "End turn")
    sees(phone, "Ben's turn")
    phone.close()
    tap(page, "Drew from the discard orange 13")
    tap(page, "More")
    upload(page, "Read the table from a photo", save_photo(tmp_path / "t.png", "o6-13 | k1-6"))
    sees(page, "Moving tiles")
    tap(page, "Choose the discard", "Choose red 13")
    sees(page, "Legal: 14 tiles played")
    tap(page, "End turn", "Score the round", "Tap in Ann's rack")
    tap_in(page, "r7-8")
    tap(page, "Save the scores anyway")
    sees(page, "Place 1: Ben, 15 points")

    tap(page, "Review round 1")
    sees(page, "Ann could have gone out.")
    tap(page, "Try turn 1 as a puzzle")
    sees(page, "Your blue 13")
