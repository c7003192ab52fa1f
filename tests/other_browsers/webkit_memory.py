"""WebKit's memory while it shows the live view: `python -m tests.other_browsers.webkit_memory`."""

import argparse
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import psutil

from tests.browser import running_server
from tests.other_browsers.drivers import webkit
from tests.waiting import eventually
from vision.live.frame import Frame

EXAMPLE = Path(__file__).parents[2] / "companion" / "examples" / "table.jpg"
READINGS = 10
SAMPLE_GAP = 10  # frames
LEVEL = 0.05  # MB a frame; keeping each frame's JPEG would be 0.1, and its pixels 3


class EndlessPictures:
    """A new one whenever it is asked, so frames go as fast as the browser takes them."""

    def __init__(self):
        self.picture = cv2.resize(cv2.imread(str(EXAMPLE)), (960, 540))
        self.frames = 0

    def __call__(self):
        self.frames += 1
        return cv2.imencode(".jpg", np.roll(self.picture, self.frames, axis=1))[1].tobytes()


def megabytes(browser):
    return sum(each.memory_info().rss for each in psutil.Process(browser.pid).children(True)) / 1e6


def measure(frames, folder):
    """The megabytes gained for each frame on the screen "Just watch", after the first fifth."""
    pictures, readings = EndlessPictures(), []
    with running_server(folder) as server, webkit(folder) as browser:
        feed = server.services.feed
        browser.open(server.host_link)
        browser.tap("More", "Just watch")
        browser.box_of("Which camera sees the table?")
        feed.preview = pictures
        feed.replay("endless")
        feed.show(Frame(pictures.picture, 0))
        for goal in np.linspace(0, frames, READINGS + 1)[1:]:
            samples = [megabytes(browser)]
            while (shown := pictures.frames) < goal:
                eventually(lambda shown=shown: pictures.frames > shown + SAMPLE_GAP)
                samples.append(megabytes(browser))
            # The least is what a collection of garbage left.
            readings.append((pictures.frames, min(samples)))
            print(f"{readings[-1][0]:6} frames {readings[-1][1]:6.0f} MB", flush=True)
        if browser.pixels_of("The table as the camera sees it").std(axis=(0, 1)).min() < 10:
            sys.exit("The live view is blank.")
    return np.polyfit(*np.transpose(readings[READINGS // 4 :]), 1)[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=3000)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        growth = measure(parser.parse_args().frames, Path(folder))
    print(f"{growth:+.3f} MB a frame, which is {'level' if growth < LEVEL else 'a leak'}.")
    sys.exit(int(growth >= LEVEL))
