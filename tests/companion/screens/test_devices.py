"""What a player's phone and a tablet can do, and what only the computer can."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from companion.match import commands as do
from companion.server.roles import SCREEN, player
from companion.storage.store import Store
from engine.game import events
from tests.browser import PHONE, running_server, wake
from tests.companion.match.family import Family, played
from tests.companion.screens.driving import (
    button,
    gone,
    match_state,
    save_photo,
    sees,
    switch,
    tap,
    type_in,
    upload,
)
from tests.waiting import eventually

TABLET = {"width": 1080, "height": 810}


def test_players_take_their_own_turns_and_show_their_own_racks(tmp_path, visit):
    family = Family(
        Store(tmp_path), camera=False, preset="relaxed", house={"turn_seconds": 900}, theme="dark"
    )
    family.lay_by_touch("k11 b11 r11 | o3 o4 o5 o6")
    family.press(do.EndTurn(), do.EndTurn(), do.EndTurn())
    for name, count in (("Ann", 1), ("Ben", 2)):
        family.record(events.RackCounted(name, count, True))
    with running_server(tmp_path) as server:
        ann = visit(server.link(player(0)), viewport=PHONE)
        ben = visit(server.link(player(1), plain=True), viewport=PHONE)
        sees(ben, "Ann's turn")
        for words in ("seconds left", "orange 3-4-5-6", "Ann: 1 tile"):
            sees(ben, words)
        gone(ben, "Draw a tile")
        sees(ann, "Your turn")
        tap(ann, "Draw a tile")
        sees(ben, "Ann: 2 tiles")
        gone(ann, "Draw a tile")
        tap(ben, "Played tiles", "All 2: out!")
        sees(ann, "Ben is out!")
        gone(ben, "Photo of your rack")

        upload(ann, "Photo of your rack", save_photo(tmp_path / "rack.png", "r11 k2"))
        sees(ann, "It comes to 13")
        tap(ben, "Practice")
        sees(ben, "Back")
        tap(ben, "Back", "Check a photo")
        sees(ben, "Photo of the table")
        tap(ben, "Back", "Repair the table")
        sees(ben, "The way back")

        host = visit(server.url)
        tap(host, "7", "Save the scores")
        sees(ann, "Ben wins round 1")
        sees(ann, "Ann, -13 points")
        corner = Image.open(BytesIO(ann.screenshot())).convert("L").getpixel((2, 2))
        assert corner < 40  # dark, as the host chose

        tap(host, "More", "Players")
        type_in(host, "Player 2", "Benn")
        tap(host, "Remove player 1", "Save", "Yes, rename")
        tap(ben, "Back")
        sees(ben, "Benn wins round 1")
        expect(ann.get_by_text("This page needs its link")).to_be_visible()


def test_a_tablet_runs_the_match_but_the_computers_matters_stay_with_it(tmp_path, visit):
    played(tmp_path, turns=0)
    with running_server(tmp_path) as server:
        host = visit(server.url)
        tap(host, "More", "Phones and tablets", "A tablet or TV as the main screen")
        sees(host, "connection is not private")
        switch(host, "Plain links")
        sees(host, "could see a rack")
        link = server.call(server.services.phones.link, SCREEN).url
        assert link.startswith("http://")
        tablet = visit(link, viewport=TABLET)
        sees(host, "It has arrived")

        usual = button(tablet, "Ann draws a tile").bounding_box()["height"]
        tap(tablet, "Ann draws a tile")
        assert eventually(lambda: match_state(server)["round"]["to_play"] == "Ben")
        tap(tablet, "More", "Phones and tablets")
        sees(tablet, "Devices are let in at the computer")
        tap(tablet, "Close", "More", "Camera")
        sees(tablet, "The camera is chosen at the computer")
        tap(tablet, "Close")
        server.call(server.services.feed.use, "private.avi")
        assert eventually(lambda: "private.avi" in server.services.feed.status.problem)
        sees(tablet, "The computer's own screen says why")
        gone(tablet, "private.avi")
        tap(tablet, "More", "Home")
        sees(tablet, "Continue the match")
        tap(tablet, "More")
        sees(tablet, "Just watch")
        for matter in ("Quit", "Teach it my set", "Phones and tablets"):
            gone(tablet, matter)
        tap(tablet, "Close", "History")
        sees(tablet, "Records")
        gone(tablet, "Import a match")

        tap(tablet, "Back")
        tap(tablet, "Settings", "Text on this device: Largest")
        sees(tablet, "Text on this device: Largest, chosen")
        tap(tablet, "Close")
        tablet.evaluate("sessionStorage.clear()")  # as in a new tab
        tablet.reload()
        box = button(wake(tablet), "Ben draws a tile").bounding_box
        assert eventually(lambda: (now := box()) and now["height"] > 1.25 * usual)
        sees(tablet, "Ben's turn")

        tap(host, "Done")
        sees(host, "Connected")
        tap(host, "Withdraw the code: A tablet or TV as the main screen")
        expect(tablet.get_by_text("This page needs its link")).to_be_visible()
        tap(host, "Close", "More", "Home")
        sees(host, "Continue the match")
        tap(host, "More")
        sees(host, "Phones and tablets")
        tap(host, "Quit", "Yes, quit")
        assert eventually(server.stopped.is_set)
    expect(host.get_by_text("Tilesight has stopped")).to_be_visible()
