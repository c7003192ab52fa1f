from itertools import count

import pytest
from playwright.sync_api import expect

from companion.screens.flet_support import relay
from companion.screens.kit import language
from companion.server.roles import player
from tests.browser import PHONE, running_server, wake
from tests.companion.match.family import played
from tests.companion.screens.driving import save_photo, sees, tap, upload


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


def test_a_page_outlives_an_error_in_bringing_it_up_to_date(server, visit, monkeypatch):
    def failing_at(words, times):
        left, sound = count(times, -1), language.localised

        def localised(control, spoken):
            if words in repr(control) and next(left) > 0:
                raise ValueError(words)
            return sound(control, spoken)

        monkeypatch.setattr(language, "localised", localised)

    host = visit(server.url)
    failing_at("Phones and tablets", times=1)
    tap(host, "More")
    sees(host, "Phones and tablets")
    failing_at("No phone is let in", times=1000)
    tap(host, "Phones and tablets")
    sees(host, "Every recorded turn is safe")
    tap(host, "Start again")
    sees(host, "Continue the match")
