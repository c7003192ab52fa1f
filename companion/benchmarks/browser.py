"""The "browser" suite of `tilesight bench`: the site that `make web` builds, in Chromium."""

import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from importlib.resources import files

import cv2
import psutil
from playwright.sync_api import Page, ViewportSize, sync_playwright

from companion.benchmarks import TIMES, Figure
from companion.benchmarks.frame_time import frame_time
from companion.cameras.lookout import Lookout
from engine.errors import MEGABYTE
from engine.messages import phrase
from installers.web import site
from installers.web.trial import hosted, run_job
from vision.photo import decode_photo
from vision.photo_file import PhotoFile
from vision.reader import Reader

_PHONE = ViewportSize(width=390, height=720)
_FIRST_SCREEN = "performance.getEntriesByName('first screen')[0]?.startTime"
_PATIENCE = 120_000  # milliseconds


def run(short: bool) -> Iterator[Figure]:
    site.build(site.SITE)
    to_the_pad, in_all = site.weigh(site.SITE)
    yield Figure(phrase("download up to the score pad"), to_the_pad / MEGABYTE, "MB", at_most=18)
    yield Figure(phrase("download in all"), in_all / MEGABYTE, "MB", at_most=35)
    example = decode_photo((files("companion") / "examples" / "table.jpg").read_bytes(), "")
    frame = cv2.resize(example, (1280, 1280 * example.shape[0] // example.shape[1]))
    photo = PhotoFile(cv2.imencode(".png", frame)[1].tobytes(), "")
    job = partial(frame_time, runs=3 if short else 15)
    native = job(Lookout(partial(Reader, threads=1)), decode_photo(photo.content, ""))
    with hosted(site.SITE) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport=_PHONE
        )
        _start(page, url)
        starts = [_start(page, url) for _ in range(1 if short else 3)]
        yield Figure(phrase("a second start"), statistics.median(starts), "s", at_most=5)
        yield Figure(phrase("the page's memory, with the score pad"), _memory(), "MB")
        in_browser = run_job(page, job, photo)
        yield Figure(phrase("the page's memory, with vision too"), _memory(), "MB")
    yield Figure(phrase("a frame, natively on one thread"), native, "ms")
    yield Figure(phrase("a frame in the browser"), in_browser, "ms")
    yield Figure(phrase("that, over the native time"), in_browser / native, TIMES, at_most=3)


def _start(page: Page, url: str) -> float:
    """Seconds up to the first screen."""
    page.goto("about:blank")
    page.goto(url)
    shown = page.wait_for_function(_FIRST_SCREEN, timeout=_PATIENCE, polling=200)
    return float(shown.json_value()) / 1000


def _memory() -> float:
    """Megabytes that the page's process, with its workers, has to itself."""
    processes = psutil.Process().children(recursive=True)
    pages = (each for each in processes if "--type=renderer" in " ".join(each.cmdline()))
    return max(each.memory_full_info().uss for each in pages) / MEGABYTE
