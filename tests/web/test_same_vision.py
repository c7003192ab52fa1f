"""Vision gives the same answers in a browser as on a computer."""

import ast
import json
import re
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from companion.cameras import jobs
from companion.cameras.lookout import Lookout
from engine.melds import CLASSIC
from engine.tiles import tiles_of
from installers.web.trial import run_job
from tests.pictures import reader
from vision.photo import decode_photo
from vision.photo_file import PhotoFile

ROOT = Path(__file__).parents[2]
PHOTOS = ROOT.parent / "shared" / "photos"
ONLY_ON_A_COMPUTER = {"photo.py", "drawing.py", "feed.py", "camera.py", "sources.py", "webcams.py"}
ONLY_ON_A_COMPUTER |= {"recording.py"}


def test_the_stand_in_has_every_function_of_opencv_that_a_browser_may_call():
    source = (ROOT / "companion/web/stand_ins/opencv.py").read_text(encoding="utf-8")
    has = {node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}
    folders = "vision", "companion/cameras", "companion/screens", "companion/match"
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    run = (path for path in paths if path.name not in ONLY_ON_A_COMPUTER or "live" in path.parts)
    called = re.findall(r"\bcv2\.(\w+)\(", "".join(path.read_text("utf-8") for path in run))
    assert "warpAffine" in called and set(called) - has == set()


@pytest.mark.web
@pytest.mark.skipif(not PHOTOS.is_dir(), reason="../shared/photos is absent")
def test_real_photos_are_read_as_a_computer_reads_them(url, chromium):
    page, same, tiles = chromium.new_page(), 0, 0
    page.goto(f"{url}build.json")
    for photo in map(json.loads, (PHOTOS / "check.jsonl").read_text().splitlines()):
        file = PhotoFile((PHOTOS / photo["image"]).read_bytes(), photo["image"])
        job = partial(jobs._read_photo, rack=photo["scene"] == "rack", copies=2, melds=CLASSIC)
        here = job(Lookout(reader), decode_photo(file.content, file.name))
        native, there = (
            Counter(tiles_of(each.layout.table)) for each in (here, run_job(page, job, file))
        )
        same, tiles = same + (native & there).total(), tiles + (native | there).total()
    print(f"{same} of {tiles} tiles are the same")
    assert tiles > 1000 and same >= 0.998 * tiles
