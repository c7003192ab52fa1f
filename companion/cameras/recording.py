"""Saving what the camera sees, so that `watch` can replay an evening."""

import queue
import shutil
import threading
from pathlib import Path

import cv2
import numpy as np

from companion.cameras.sources import FRAME_GAP
from engine.errors import MEGABYTE
from engine.messages import Message
from vision.live.frame import Frame
from vision.reading import Picture

BACKLOG = 10  # frames; with a slow disk the rest are dropped, and the last is shown for longer
LONGEST_GAP = 3.0  # seconds of a frozen picture that stand for any time without one
LEAST_FREE = 500 * MEGABYTE  # the game itself must still be saved
DISK_CHECK_FRAMES = 50

CANNOT_WRITE = Message("recording-failed", "The video could not be saved. The game is kept.")
DISK_FULL = Message("recording-disk-full", "Recording has stopped: the disk is nearly full.")


class Recording:
    """Motion JPEG in an AVI file, written on a thread of its own. No call but `join` waits."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem: Message | None = None  # why it has stopped by itself
        self._frames: queue.SimpleQueue[Frame | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="recording", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        if not self.problem and self._frames.qsize() < BACKLOG:
            self._frames.put(frame)

    def stop(self) -> None:
        self._frames.put(None)

    def is_writing(self) -> bool:
        return self._thread.is_alive()

    def join(self) -> None:
        """Wait, after `stop`, until the file is whole."""
        self._thread.join()

    def _run(self) -> None:
        if (first := self._frames.get()) is None:
            return
        writer = cv2.VideoWriter()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # racks and faces may be in it
            codec, size = cv2.VideoWriter.fourcc(*"MJPG"), first.picture.shape[1::-1]
            is_open = writer.open(str(self.path), codec, 1 / FRAME_GAP, size)
            self.problem = self._write(writer, first) if is_open else CANNOT_WRITE
        except (OSError, cv2.error):
            self.problem = CANNOT_WRITE
        finally:
            writer.release()

    def _write(self, writer: cv2.VideoWriter, first: Frame) -> Message | None:
        """A file has one rate and one size, so frames are repeated or dropped to keep time."""
        shown, time, owed, written = first.picture, first.time, 0.0, 0
        while frame := self._frames.get():
            owed += min(max(frame.time - time, 0), LONGEST_GAP) / FRAME_GAP
            while written < round(owed):
                is_check_due = written % DISK_CHECK_FRAMES == 0
                if is_check_due and shutil.disk_usage(self.path.parent).free < LEAST_FREE:
                    return DISK_FULL
                writer.write(shown)
                written += 1
            shown, time = _fitted(frame.picture, shown.shape), frame.time
        writer.write(shown)
        return None


def _fitted(picture: Picture, shape: tuple[int, ...]) -> Picture:
    """With black bars, if a phone has been turned or the camera changed."""
    if picture.shape == shape:
        return picture
    factor = min(shape[0] / picture.shape[0], shape[1] / picture.shape[1])
    height, width = (max(1, int(side * factor)) for side in picture.shape[:2])
    canvas = np.zeros(shape, np.uint8)
    canvas[:height, :width] = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    return canvas
