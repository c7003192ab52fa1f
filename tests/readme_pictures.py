"""Makes the manual's pictures of the real app: `python -m tests.readme_pictures`."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from companion.match.preferences import Preferences
from companion.storage.store import Store
from datasets.film import Studio
from datasets.film.rounds import RoundFilm
from datasets.render.camera import Camera
from engine.notation import parse_row, parse_table
from tests.browser import PATIENCE, launched, new_page, running_server, wake
from tests.companion.filmed_rounds import ANN, BEN, CY, PLAYERS
from tests.companion.screens.driving import sees, set_up_match, tap

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SHOT_GAP = 0.8  # seconds of film
PAINT = 0.6  # seconds that the browser is given
SIZE = 960, 600


def short_round():
    film = RoundFilm(len(PLAYERS), Studio(Camera(1280, 720, 34, 12, focal=1.4), pool=0), pace=1.3)
    acting = film.acting
    acting.wait(2)
    acting.play(ANN, parse_table("k10 b10 o10"))
    acting.draw(BEN)
    acting.play(CY, parse_table("k10 b10 o10 | r9-12"))
    acting.draw(ANN)
    acting.draw(BEN)
    acting.play(CY, parse_table("k10 b10 o10 r10 | r9-13"))
    acting.wait(2)
    acting.show([parse_row("k1 b5 o9 r4"), parse_row("o2 k4 b12 k8 b1 o6 r2 k6"), ()])
    acting.wait(3)
    return film.frames()


def shots_of(page, feed):
    taken = 0.0
    for frame in short_round():
        feed.show(frame)
        if frame.time - taken >= SHOT_GAP and feed.settled:
            taken = frame.time
            time.sleep(PAINT)
            yield Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def main():
    expect.set_options(timeout=PATIENCE * 1000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        Store(Path(folder)).keep("preferences", Preferences(house={"rack_size": 6}).stored())
        with running_server(Path(folder)) as server, launched(driver) as browser:
            page = wake(new_page(browser, server.url))
            set_up_match(page, *PLAYERS)
            tap(page, "A phone", "Done", "Start the match", "Start round 1")
            sees(page, "Needs 30")
            shots = list(shots_of(page, server.services.feed))
            sees(page, "Cy wins round 1")
    shots[len(shots) // 2].quantize(256).save(IMAGES / "table.png", optimize=True)
    first, *rest = (shot.resize(SIZE, Image.Resampling.LANCZOS) for shot in shots)
    times = [400] * len(rest) + [3000]  # milliseconds
    first.save(IMAGES / "round.webp", save_all=True, append_images=rest, duration=times, quality=70)


if __name__ == "__main__":
    main()
