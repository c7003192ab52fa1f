"""Whole matches, played through the screens."""

import json
from urllib.parse import urlsplit

from playwright.sync_api import expect

from companion.server.roles import player
from tests.browser import PHONE, running_server, wake
from tests.companion.screens.driving import (
    Table,
    button,
    gone,
    match_state,
    save_photo,
    sees,
    set_up_match,
    shown,
    switch,
    tap,
    tap_in,
    type_in,
    upload,
)

COUNT_CHIMES = """() => {
    window.chimes = [];
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () {
        chimes.push(this.src);
        return play.call(this);
    };
}"""


def hears(page, name):
    """This browser has no voice, so it chimes."""
    wanted = f"/own/{name}.wav"
    page.wait_for_function("wanted => chimes.some(sound => sound.endsWith(wanted))", arg=wanted)


def holds(page, **racks):
    for name, size in racks.items():
        sees(page, f"{name}: {size} tile")


def show_racks(page, table, melds, **racks):
    tap(page, "Score the round")
    for name, rack in racks.items():
        sees(page, "Who went out?")
        table.becomes(f"{melds} | {rack}")
        tap(page, f"Read {name}'s rack from the camera")
        gone(page, f"Still to come: {name}")
    tap(page, "Save the scores")


def test_three_players_play_two_rounds_before_the_camera(tmp_path, visit):
    with running_server(tmp_path) as server:
        page, table = visit(server.url), Table(server)
        page.evaluate(COUNT_CHIMES)
        tap(page, "Settings")
        switch(page, "The camera follows the turns")
        tap(page, "A legal turn passes by itself after: 3 s", "Close")
        set_up_match(page, "Ann", "Ben", "Cy")
        tap(page, "A phone", "Done", "Start the match", "Start round 1")
        sees(page, "Needs 30")
        table.rest()

        # The turn passes by itself, but Ann had not finished.
        table.becomes("k9-13")
        sees(page, "Ann played 5 tiles")
        tap(page, "Wrong?", "Still Ann's turn")
        sees(page, "Legal: 5 tiles played")
        table.becomes(melds := "k9-13 | b1-4")
        sees(page, "Ann played 9 tiles")

        # Ben's turn is illegal, and is put back.
        table.becomes(f"{melds} | r1 r2 r5")
        sees(page, "red 1-2-5, not a meld yet")
        tap(page, "End turn")
        sees(page, "Red 1-2-5 is not a meld")
        hears(page, "fault")
        tap(page, "Put it back")
        sees(page, "This is the table as it was")
        table.becomes(melds)
        sees(page, "The table is as it was")
        tap(page, "Penalty: Ben draws 3")
        holds(page, Ann=5, Ben=17)

        # The camera shows a 7 where the players say that a 12 lies.
        table.becomes(melds := f"{melds} | o10 o11 o7")
        tap(page, "Wrong?", "A tile")
        sees(page, "Tap the tile that is wrong")
        tap(page, "orange 7", "Choose orange 12")
        sees(page, "Cy played 3 tiles")

        # Nobody records Ann's draw, so Ben's play is taken for hers.
        table.becomes(melds := f"{melds} | r11-13")
        sees(page, "Ann played 3 tiles")
        tap(page, "Wrong?", "It was Ben")
        holds(page, Ann=6, Ben=14, Cy=11)

        expect(button(page, "Cy draws a tile")).to_be_enabled()
        page.keyboard.press("Space")
        tap(page, "Ann draws a tile")
        holds(page, Ann=7, Cy=12)
        tap(page, "Wrong?", "Undo Ann's draw")
        holds(page, Ann=6)
        page.close()

    with running_server(tmp_path) as server:
        page = visit(server.url)
        holds(page, Ann=6, Ben=14, Cy=12)
        table.server = server
        table.rest()
        melds = melds.replace("b1-4", "b1-10")
        table.becomes(melds)
        sees(page, "Ann is out!")
        show_racks(page, table, melds, Ben="k1-4 k6-8 | r1-4 r6-8", Cy="o1-4 o6 o8 | b1-4 b11-12")
        sees(page, "Ann wins round 1")

        # Sweeping up and dealing are not turns.
        tap(page, "Start round 2")
        sees(page, "Pool: 64 tiles")
        table.rest()
        sees(page, "Sweep up and deal")
        table.becomes("")
        tap(page, "Ann draws a tile")
        holds(page, Ann=15)
        table.becomes(melds := "r1-7 | k1-7")
        sees(page, "Ben is out!")
        show_racks(page, table, melds, Ann="b1-4 b6-9 | o1-4 o6-8", Cy="b7-13 | o7-13")
        tap(page, "End the match", "Yes, end it")
        sees(page, "Ben wins the match!")
        assert [(each["player"], each["rounds"]) for each in match_state(server)["standings"]] == [
            ("Ben", [-62, 211]),
            ("Ann", [119, -71]),
            ("Cy", [-57, -140]),
        ]


def test_a_match_with_no_camera_is_scored_edited_exported_and_imported(server, visit, tmp_path):
    page = visit(server.url)
    set_up_match(page, "=1+1", "<b>Zoë</b>")
    tap(page, "Start the match", "Start round 1", "Add tiles")
    tap_in(page, "k11 b11 J")
    tap(page, "End turn", "<b>Zoë</b> draws a tile")
    sees(page, "<b>Zoë</b>: 15 tiles")
    page.reload()
    tap(wake(page), "Played tiles", "All 11: out!", "Score the round", "Tap in <b>Zoë</b>'s rack")
    tap_in(page, "J J r5")
    sees(page, "That is 3 tiles, but <b>Zoë</b> should have 15")
    sees(page, "that makes 3 jokers")
    tap(page, "Save the scores anyway")
    sees(page, "Place 1: =1+1, 65 points")

    tap(page, "Edit round 1", "<b>Zoë</b>'s number: 65", "3", "5")
    sees(page, "=1+1 +35")
    tap(page, "Save the scores")
    sees(page, "Place 1: =1+1, 35 points")

    tap(page, "End the match", "Yes, end it")
    with page.expect_download() as download:
        button(page, "Match (JSON)").click()
    download.value.save_as(exported := tmp_path / download.value.suggested_filename)
    assert json.loads(exported.read_bytes())["format"] == 3
    tap(page, "Back", "History")
    page.get_by_role("button", name="=1+1 +35").dispatch_event("click")
    tap(page, "Delete", "Delete it")
    sees(page, "None has been played yet")
    upload(page, "Import a match", exported)
    sees(page, "Place 2: <b>Zoë</b>, -35 points")


def test_an_evenings_ordinary_events(server, visit, monkeypatch):
    monkeypatch.setattr("companion.screens.setup.match.TIMERS", {1: "1 s"})
    page = visit(server.url)
    page.evaluate(COUNT_CHIMES)
    set_up_match(page, "Ann", "Ben")
    tap(page, "Stream or video")
    type_in(page, "a video's path", "no such game.avi")
    page.keyboard.press("Enter")
    sees(page, 'There is no video file "no such game.avi"')
    type_in(page, "a video's path", "nor this.avi")
    tap(page, "Start the match")
    sees(page, 'There is no video file "nor this.avi"')
    tap(page, "No camera", "Rules and timer", "1 s", "Lost tiles", "Tap in lost tiles")
    tap_in(page, "J")
    tap(page, "Done", "Start the match", "More", "Players", "Add a player")
    type_in(page, "Player 3", "Cy")
    tap(page, "Save", "More", "Join a round halfway", "Tap in the table")
    tap_in(page, "r1-6")
    tap(page, "Carry on from here")
    sees(page, "Pool: 57 tiles")

    sees(page, "Ann's time is up")
    hears(page, "timer")
    tap(page, "Pause", "Carry on", "red 3", "Split after it")
    tap(page, "red 6", "Move tile", "A row of its own")
    gone(page, "red 4-5-6")
    tap(page, "red 6", "Move tile", "red 4-5", "red 4", "Add before")
    tap_in(page, "r3")
    sees(page, "red 3-4-5-6")
    tap(page, "End turn", "Wrong?", "An earlier turn", "Turn 1: Ann played 1 tile", "It was Cy's")
    sees(page, "Cy has 13 tiles, not 14")
    tap(page, "Yes, change it")
    gone(page, "Yes, change it")
    sees(page, "Turn 3: Cy played 1 tile")
    tap(page, "Close", "Wrong?", "A number of tiles")
    sees(page, "Which number is wrong?")
    tap(page, "Pool: 55 tiles", "It is empty", "Ann passes", "Ben passes", "Cy passes")
    sees(page, "Nobody can go on")
    tap(page, "Score the round")
    sees(page, "Went out: Nobody: blocked, chosen")


def test_a_rack_and_its_hints_reach_that_player_only(server, visit, tmp_path):
    host = visit(server.url)
    set_up_match(host, "Ann", "Ben")
    tap(host, "Learners")
    for name in ("Ann", "Ben"):
        switch(host, f"{name} is a learner")
        sees(host, f"{name}'s initial meld")
    tap(host, "Done", "Start the match", "Start round 1")
    sees(host, "Needs 30")
    tap(host, "More", "Phones and tablets", "Ann's phone")
    sees(host, "QR code")
    anns_link, bens_link = server.link(player(0)), server.link(player(1))

    ann = visit(anns_link, viewport=PHONE)
    upload(ann, "Photo of your rack", save_photo(tmp_path / "rack.png", "r11 r12 r13 k2"))
    sees(ann, "Enough for 30")
    tap(ann, "Just a nudge")
    sees(ann, "Look at your red 11")
    tap(ann, "Hint")
    expect(shown(ann, "Step 1: Lay red 11-12-13")).to_be_in_viewport()

    ben = visit(bens_link, viewport=PHONE)
    sees(ben, "Photograph your rack")
    gone(ben, "red 12")
    site = "https://" + urlsplit(bens_link).netloc
    assert ann.request.get(f"{site}/player/0/api/rack").json()["rack"] == [
        "r11",
        "r12",
        "r13",
        "k2",
    ]
    assert ben.request.get(f"{site}/player/1/api/rack").json() == {"player": "Ben", "rack": []}
    for path in ("/player/0/api/rack", "/player/0/", "/api/match", "/"):
        for query in ("", "?" + urlsplit(bens_link).query):
            assert ben.request.get(site + path + query).status == 403

    # Nor does the shared screen have it.
    assert "r12" not in server.api.get("/match").text
    tap(host, "Close", "Hint")
    sees(host, "Photograph your rack")

    tap(host, "Back", "More", "Learners: Ann and Ben")
    switch(host, "Ann is a learner")
    gone(ann, "Step 1")
    gone(ann, "red 12")
    assert ann.request.get(f"{site}/player/0/api/rack").status == 403
