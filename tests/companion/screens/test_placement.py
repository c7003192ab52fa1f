from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

from companion.screens.setup.placement import coverage
from datasets.render.camera import Camera
from datasets.render.scene import Scene, render
from tests.companion.screens.driving import sees, tap
from tests.pictures import PLAIN, laid, reader
from vision.live.frame import Frame

LAPTOP = Camera(1280, 720, 44, tilt=66, focal=0.8)


def picture(camera, text="r1 r2 r3 | k7 b7 o7 | b9 b10 b11"):
    return render(Scene(PLAIN, camera, laid(text, spacing=3))).picture


def heights(outlines):
    shares = [y for outline in outlines for _, y in outline]
    return min(shares), max(shares)


def test_from_low_down_the_far_part_is_marked_as_unreadable_and_the_near_part_as_readable():
    found = coverage(reader().read(picture(LAPTOP)))
    (top, border), (start, bottom) = heights(found.unreadable), heights(found.readable)
    assert (top, bottom) == (0, 1)
    assert 0.2 < start < border + 0.02 < 0.45
    assert "inside the green line" in found.advice


def test_from_above_all_of_the_picture_is_readable():
    found = coverage(reader().read(picture(replace(LAPTOP, tilt=10))))
    assert (found.unreadable, heights(found.readable)) == ((), (0, 1))


def test_one_row_marks_nothing_and_asks_for_more_tiles():
    found = coverage(reader().read(picture(LAPTOP, "r1 r2 r3")))
    assert (found.readable, found.unreadable) == ((), ())
    assert found.advice.startswith("Lay a few tiles")


def test_choosing_a_webcam_shows_where_to_put_it_and_then_where_it_can_read(
    server, visit, monkeypatch
):
    webcam, feed = SimpleNamespace(index=7, name="Built-in camera", path=""), server.services.feed
    monkeypatch.setattr("companion.cameras.webcams.enumerate_cameras", lambda _: [webcam])
    monkeypatch.setattr("companion.cameras.feed.Camera", Mock())  # the test sends its frames
    page = visit(server.url)
    tap(page, "New match", "Built-in camera")
    sees(page, "Tip its lid forward")
    seen = picture(LAPTOP)
    for tenth in range(30):
        feed.show(Frame(seen, tenth / 10))
    sees(page, "Lay melds inside the green line")
