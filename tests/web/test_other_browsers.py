import pytest

from tests.other_browsers.drivers import firefox, webkit

pytestmark = pytest.mark.web


@pytest.mark.parametrize("start", [webkit, firefox])
def test_the_pad_outlasts_a_reload_and_photos_give_a_hint(start, url, tmp_path):
    with start(tmp_path) as browser:
        browser.open(url)
        browser.tap("Just keep score", "Start scoring", "Went out: Player 1", "7")
        browser.box_of("Player 1 +7")
        browser.tap("Save the scores")
        browser.box_of("Place 1: Player 1, 7 points")
        browser.open(url)
        browser.box_of("Place 1: Player 1, 7 points")
        browser.tap("Back", "More", "Try an example")
        browser.box_of("Step 1")
        assert browser.pixels_of("Step 1").size
