import pytest
from playwright.sync_api import expect

from companion.screens.flet_support import relay
from companion.server.roles import player
from tests.browser import PHONE, running_server, wake
from tests.companion.match.family import played
from tests.companion.screens.driving import save_photo, sees, upload


@pytest.fixture
def server(tmp_path):
    played(tmp_path, turns=0, learners=("Ann",))
    with running_server(tmp_path) as running:
        yield running


def test_a_phone_that_was_cut_off_carries_on_and_is_told_when_its_link_ends(
    server, tmp_path, visit, monkeypatch
):
    phone, phones = visit(server.link(player(0)), viewport=PHONE), server.services.phones
    cut_off = phone.get_by_text("Tilesight can't be reached")
    sees(phone, "Photograph your rack")
    phone.evaluate("window.isTheSamePage = true")
    server.call(phones.close)
    expect(cut_off).to_be_visible()
    server.call(phones.let_in)
    expect(cut_off).to_be_hidden()
    upload(phone, "Photo of your rack", save_photo(tmp_path / "rack.png", "r11 k2"))
    sees(phone, "red 11")
    assert phone.evaluate("window.isTheSamePage")

    with phone.expect_event("load"), monkeypatch.context() as long_away:
        long_away.setattr(relay, "AWAY_SECONDS", 0)
        phone.wait_for_event("framenavigated")
    sees(wake(phone), "red 11")
    server.call(phones.revoke, player(0))
    expect(phone.get_by_text("This page needs its link")).to_be_visible()
