import pytest

from tests.other_browsers.drivers import firefox, webkit
from tests.other_browsers.test_pictures import EXAMPLE, shows
from tests.waiting import eventually

pytestmark = pytest.mark.web


@pytest.mark.parametrize("start", [webkit, firefox])
def test_the_pad_outlasts_a_reload_and_photos_give_a_hint(start, url, tmp_path, monkeypatch):
    monkeypatch.setattr("tests.waiting.PATIENCE", 180)  # they compile and draw on the processor
    with start(tmp_path) as browser:
        browser.open(url)
        browser.tap("Just keep score")
        browser.type_in("Player 1", "Ann")
        browser.type_in("Player 2", "Ben")
        browser.tap("Start scoring", "Went out: Ann", "7")
        browser.box_of("Ann +7")
        browser.tap("Save the scores")
        browser.box_of("Place 1: Ann, 7 points")
        browser.open(url)
        browser.box_of("Place 1: Ann, 7 points")
        browser.tap("Back")
        browser.box_of("New match")
        browser.tap("More", "Try an example")
        assert eventually(lambda: shows(browser.pixels_of("The photo of the table"), EXAMPLE))
        browser.box_of("Step 1")
