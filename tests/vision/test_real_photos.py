"""The real photos of ../shared, where that folder is present."""

import json
from collections import Counter
from pathlib import Path

import pytest

from tests.pictures import reader
from vision.photo import load_photo

PHOTOS = Path(__file__).parents[3] / "shared" / "photos"

pytestmark = pytest.mark.skipif(not PHOTOS.is_dir(), reason="../shared/photos is absent")


def test_at_most_three_real_tiles_in_a_thousand_are_wrong_and_none_silently():
    errors = tiles = 0
    for photo in map(json.loads, (PHOTOS / "check.jsonl").read_text().splitlines()):
        reading = reader().read(load_photo(PHOTOS / photo["image"]), rack=photo["scene"] == "rack")
        truth, optional = Counter(t["tile"] for t in photo["tiles"]), photo.get("optional", [])
        seen = Counter(str(each.tile) for each in reading.tiles)
        sure = Counter(str(each.tile) for each in reading.tiles if not each.unsure)
        invented, silently = (
            max(0, (some - truth - Counter(optional)).total() - optional.count("?"))
            for some in (seen, sure)
        )
        missed = (truth - seen).total()
        assert not silently, photo["image"]
        assert missed <= invented or reading.warnings, photo["image"]
        errors, tiles = errors + max(missed, invented), tiles + truth.total()
    assert tiles > 1000
    assert errors <= 0.003 * tiles


def test_the_photos_that_were_once_misread_are_read_exactly():
    folder = PHOTOS.parent / "cases" / "photos"
    for photo in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        table = reader().read(load_photo(folder / photo["image"])).table
        assert [[str(tile) for tile in row] for row in table] == photo.get("rows", [])
