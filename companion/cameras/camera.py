"""Keeping a source open: on a thread of its own, and again whenever it comes back."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import cv2

from companion.cameras.names import is_file
from companion.cameras.sources import CameraTrouble, frames_of
from companion.cameras.webcams import ask_permission
from engine.errors import BadInput
from engine.messages import Message
from vision.live.frame import Frame

RETRY_SECONDS = 1.0
FILE_ENDED = Message("video-ended", "The video has ended.")
DRIVER_ERROR = Message(
    "driver-error", "The camera's driver reported an error. Try plugging it in again."
)


class Camera:
    """Hands on frames, timed by the clock, and says what is wrong while there are none."""

    def __init__(
        self,
        source: str,
        on_frame: Callable[[Frame], None],
        on_problem: Callable[[str], None],
        after: "Camera | None" = None,
    ) -> None:
        """It opens `after` another has let go, since the two may be the same device."""
        ask_permission(source)
        self._source = source
        self._on_frame = on_frame
        self._on_problem = on_problem
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[after], name="camera", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _run(self, after: "Camera | None") -> None:
        if after:
            after.join(RETRY_SECONDS)
        while not self._stopped.is_set():
            try:
                self._play()
            except CameraTrouble as trouble:
                self._report(trouble.message)
            except cv2.error:
                self._report(DRIVER_ERROR)
            except BadInput as error:
                self._report(error.message)
                return
            else:
                self._report(FILE_ENDED)
                return
            self._stopped.wait(RETRY_SECONDS)

    def _play(self) -> None:
        start = time.monotonic()
        with closing(frames_of(self._source)) as frames:
            for frame in frames:
                due = start + frame.time if is_file(self._source) else frame.time
                if self._stopped.wait(max(0, due - time.monotonic())):
                    return
                self._on_frame(replace(frame, time=due))

    def _report(self, problem: str) -> None:
        if not self._stopped.is_set():
            self._on_problem(problem)
