from playwright.sync_api import expect

from companion.server.roles import player
from tests.browser import PHONE, running_server, wake
from tests.companion.match.family import played
from tests.companion.screens.driving import save_photo, sees, upload


def test_a_phone_that_was_cut_off_carries_on_and_is_told_when_its_link_ends(
    tmp_path, visit, monkeypatch
):
    monkeypatch.setattr("companion.screens.flet_support.relay.HEARTBEAT", 0.2)
    played(tmp_path, turns=0, learners=("Ann",))
    with running_server(tmp_path) as server:
        phone, phones = visit(server.link(player(0)), viewport=PHONE), server.services.phones
        sees(phone, "Photograph your rack")
        server.call(phones.shut_out)
        expect(phone.get_by_text("Tilesight can't be reached")).to_be_visible()
        with phone.expect_event("load"):
            server.call(phones.let_in)
        upload(wake(phone), "Photo of your rack", save_photo(tmp_path / "rack.png", "r11 k2"))
        sees(phone, "red 11")
        server.call(phones.revoke, player(0))
        expect(phone.get_by_text("This page needs its link")).to_be_visible()
