"""Frames that wait for a busy processor. It falls behind before it drops any."""

import math
from collections import deque

from engine.errors import MEGABYTE
from vision.live.frame import Frame

PATIENCE = 3.0  # seconds behind, from which frames are skipped
LONGEST_SKIP = 0.3  # seconds; hands can still be followed at that rate
MOST_BYTES = 120 * MEGABYTE
SAID_FOR = 5.0  # seconds after the last frame that was dropped


class Backlog:
    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()
        self._newest = self._dropped = -math.inf

    def __bool__(self) -> bool:
        return bool(self._frames)

    @property
    def is_dropping(self) -> bool:
        return 0 <= self._newest - self._dropped < SAID_FOR

    def add(self, frame: Frame) -> None:
        frames, self._newest = self._frames, frame.time
        is_late = bool(frames) and frame.time - frames[0].time > PATIENCE
        is_full = 2 * (len(frames) + 1) * frame.picture.nbytes > MOST_BYTES
        is_close = len(frames) > 1 and frame.time - frames[-2].time <= 1.05 * LONGEST_SKIP
        if (is_late or is_full) and is_close:
            frames.pop()
            self._dropped = frame.time
        frames.append(frame)
        while len(frames) > 1 and len(frames) * frame.picture.nbytes > MOST_BYTES:
            frames.popleft()
            self._dropped = frame.time

    def note_dropped(self, moment: float) -> None:
        """For frames that were dropped before they got here."""
        self._dropped = moment

    def take(self) -> Frame | None:
        return self._frames.popleft() if self._frames else None

    def clear(self) -> None:
        self._frames.clear()
