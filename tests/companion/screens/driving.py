"""Using the screens as a player would: by the names that a screen reader gives the controls."""

import re

import cv2
from numpy.random import default_rng
from playwright.sync_api import expect

from datasets.film import Film, Studio
from datasets.render.camera import Camera
from datasets.render.layout import lay_row
from datasets.render.scene import Placed
from datasets.render.surface import plain
from engine.notation import parse_row, parse_table
from tests.pictures import laid, picture_of
from vision.live.frame import Frame

TALLEST = """Math.max(...[...document.querySelectorAll("flt-semantics-host *")]
    .map(part => part.offsetHeight))"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tap(page, *names):
    """As a screen reader does, so that no tap is lost to a control that is still moving."""
    for name in names:
        button(page, name).and_(page.locator("[flt-tappable]")).first.dispatch_event("click")


def shown(page, words):
    """Flutter gives a control's words as its text or as its label, as it sees fit."""
    pattern = words if isinstance(words, re.Pattern) else re.compile(re.escape(words))
    return page.get_by_text(pattern).or_(page.get_by_label(pattern))


def sees(page, words):
    expect(shown(page, words).first).to_be_attached()
    # Flutter replaces a control that it can't lay out with a grey box 100,000 pixels tall.
    assert page.evaluate(TALLEST) < 50_000


def gone(page, words):
    expect(shown(page, words)).to_have_count(0)


def type_in(page, label, text):
    field = page.get_by_role("textbox", name=label)
    # Flutter listens to a field only from the frame after it gains the focus.
    field.click()
    expect(field).to_be_focused()
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    field.fill(text)


def tap_in(page, tiles):
    """On the open keypad, at a laptop's size."""
    sees(page, "Take back")
    tap(page, *(f"Choose {tile.words}" for tile in parse_row(tiles)), "Done")
    gone(page, "Choose joker")


def upload(page, name, path):
    with page.expect_file_chooser() as chooser:
        button(page, name).click()  # a browser opens a chooser only for a real click
    chooser.value.set_files(path)


def match_state(server):
    return server.api.get("/match").json()["match"]


def set_up_match(page, *players):
    tap(page, "New match")
    for number, name in enumerate(players, start=1):
        if number > 2:
            tap(page, "Add a player")
        type_in(page, f"Player {number}", name)


def choose_rules(page, name):
    """From the set-up. It stays among the rules, until Done."""
    tap(page, "Rules and timer", "Change the rule set")
    page.get_by_role("button", name=f"{name}. ").dispatch_event("click")
    sees(page, f"{name} rules")


def switch(page, name):
    page.get_by_role("switch", name=name).dispatch_event("click")


def save_photo(path, tiles):
    cv2.imwrite(str(path), picture_of(laid(tiles), surface=plain))
    return path


class Table:
    """A rendered game in front of the server's camera. The test sets its pace."""

    def __init__(self, server):
        self.film = Film(0, Studio(Camera(960, 640, 36, tilt=10, focal=1.4), surface=plain, pool=0))
        self.server = server

    def rest(self):
        self._play(self.film.rest())

    def becomes(self, rows):
        self._play(self.film.move(parse_table(rows)))

    def shows(self, melds, discards):
        """Melds in the middle, and single tiles down the right edge."""
        singles = (
            Placed(tile, 10, 2.5 * n - 5, 0, n) for n, tile in enumerate(parse_row(discards))
        )
        rows = enumerate(parse_table(melds))
        lying = (t for n, row in rows for t in lay_row(row, -1, 2.4 * n - 4, 0, default_rng(n), 0))
        picture = self.film.studio.still((*lying, *singles))
        self._play(Frame(picture, frame.time) for frame in self.film.rest(6))

    def _play(self, frames):
        for frame in frames:
            self.server.services.feed.show(frame)
