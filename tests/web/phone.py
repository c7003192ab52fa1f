"""The site on a phone's screen, in Chromium."""

from playwright.sync_api import expect

from tests.browser import PATIENCE, wake
from tests.companion.screens.driving import sees, tap, type_in

SIZE = {"width": 390, "height": 720}
IS_KEPT = """async () => (await caches.keys()).length == %d
    && (await Promise.all((await caches.keys()).map(
        cacheName => caches.match("whole", {cacheName})))).every(Boolean)"""


def new_phone(browser, **options):
    context = browser.new_context(**{"viewport": SIZE, **options})
    context.set_default_timeout(PATIENCE * 1000)
    return context


def opened(page, url=None):
    """Once the first screen shows."""
    if url:
        page.goto(url)
    expect(page.locator("#cover")).to_be_hidden()
    return wake(page)


def start_pad(page, *players):
    tap(page, "Just keep score")
    for number, name in enumerate(players, start=1):
        type_in(page, f"Player {number}", name)
    tap(page, "Ends: After some rounds")
    sees(page, "Ends: After some rounds, chosen")
    tap(page, "Start scoring")


def score(page, number, winner, left):
    sees(page, f"Round {number} of 3")
    tap(page, f"Went out: {winner}", *str(left))
    sees(page, f"{winner} +{left}")
    tap(page, "Save the scores")
