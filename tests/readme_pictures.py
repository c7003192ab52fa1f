"""Makes the manual's pictures of the real app: `python -m tests.readme_pictures`."""

import io
import tempfile
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from companion.cameras import lookout
from companion.match.preferences import Preferences
from companion.storage.store import Store
from datasets.film import Studio
from datasets.film.rounds import RoundFilm
from datasets.render.camera import Camera
from engine.notation import parse_row, parse_table
from tests.browser import LAPTOP, PATIENCE, launched, new_page, running_server, wake
from tests.companion.filmed_rounds import ANN, BEN, CY, PLAYERS
from tests.companion.screens.driving import gone, sees, set_up_match, shown, tap

IMAGES = Path(__file__).parents[1] / "docs" / "images"
THOUGHT = 5  # seconds before each turn
SHOT_GAP = 1.5  # seconds of film
PAINT = 0.6  # seconds that the browser is given
SIZE = 960, 600
UPRIGHT, ON_ITS_SIDE = (390, 720), (720, 390)
GAP = 24  # pixels between pictures
BEST_MOMENT = 29.0  # seconds of film


def short_round():
    film = RoundFilm(len(PLAYERS), Studio(Camera(1280, 800, 38, 12, focal=1.4), pool=0), pace=1.3)
    acting = film.acting
    turns = (
        (ANN, "k10 b10 o10"),
        (BEN, None),
        (CY, "k10 b10 o10 | r9-12"),
        (ANN, None),
        (BEN, None),
        (CY, "k10 b10 o10 r10 | r9-13"),
    )
    for seat, table in turns:
        acting.wait(THOUGHT)
        if table:
            acting.play(seat, parse_table(table))
        else:
            acting.draw(seat)
    acting.wait(2)
    acting.show([parse_row("k1 b5 o9 r4"), parse_row("o2 k4 b12 k8 b1 o6 r2 k6"), ()])
    acting.wait(6)
    return film.frames()


def shot(page, size=None):
    if size:
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    # Paint lags, and a new size is measured before it is filled.
    for _ in range(4 if size else 1):
        time.sleep(PAINT)
        picture = page.screenshot()
    return Image.open(io.BytesIO(picture)).convert("RGB")


def save(name, *shots):
    """Side by side, on nothing."""
    width = sum(each.width + GAP for each in shots) - GAP
    whole, left = Image.new("RGBA", (width, max(each.height for each in shots))), 0
    for each in shots:
        whole.paste(each, (left, (whole.height - each.height) // 2))
        left += each.width + GAP
    whole.save(IMAGES / name, optimize=True)


def show_where_ann_sits(page):
    tap(page, "Show where")
    sees(page, "Tap their rack")
    shot(page)
    box = shown(page, "The table as the camera sees it").bounding_box()
    page.mouse.click(box["x"] + 0.55 * box["width"], box["y"] + 0.95 * box["height"])
    gone(page, "Where does Ann sit?")


def picture_a_round(page, feed):
    set_up_match(page, *PLAYERS)
    tap(page, "A phone", "Done", "Start the match", "Start round 1")
    sees(page, "Needs 30")
    shots, taken = [], -SHOT_GAP
    for frame in short_round():
        feed.show(frame)
        if feed.settled and not shots:
            show_where_ann_sits(page)
        if frame.time - taken >= SHOT_GAP and feed.settled:
            if taken < BEST_MOMENT <= frame.time:
                save("phone.png", shot(page, UPRIGHT), shot(page, ON_ITS_SIDE))
                save("table.png", shot(page, LAPTOP.values()))
            taken = frame.time
            shots.append(shot(page))
    sees(page, "Cy wins round 1")
    first, *rest = (each.resize(SIZE, Image.Resampling.LANCZOS) for each in [*shots, shot(page)])
    times = [400] * len(rest) + [3000]  # milliseconds
    first.save(IMAGES / "round.webp", save_all=True, append_images=rest, duration=times, quality=70)


def picture_the_pad(page):
    tap(page, "Back", "Just keep score", "Start scoring", "Yes, leave it", "Went out: Ben")
    tap(page, "1", "7", "Next", "3", "4")
    typing = shot(page, UPRIGHT)
    tap(page, "Save the scores", "Turn timer", "1 min", "Ben's turn. Tap to start the timer")
    save("pad.png", shot(page, UPRIGHT), typing)


def main():
    expect.set_options(timeout=PATIENCE * 1000)
    lookout.SILENCE_SECONDS = 600  # the film waits while a picture is taken
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        Store(Path(folder)).keep("preferences", Preferences(house={"rack_size": 6}).stored())
        with running_server(Path(folder)) as server, launched(driver) as browser:
            page = wake(new_page(browser, server.url))
            picture_a_round(page, server.services.feed)
            picture_the_pad(page)


if __name__ == "__main__":
    main()
