"""What the computer itself needs while the app runs: to stay awake, and to notice a camera."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from wakepy import keep

from companion.cameras.webcams import look_for_missing
from companion.match.view import View

PERIOD = 2.0  # seconds
LONGEST_PAUSE = 30 * 60  # seconds; a match that was left unfinished must not drain the battery


class Wakefulness:
    """A page's wake lock holds only while it is in front, and the main screen may be a tablet."""

    def __init__(self) -> None:
        self._assertion: ExitStack | None = None
        self._last_seen: object = None
        self._changed_at = 0.0

    def follow(self, view: View, now: float) -> None:
        match = view.unfinished
        if (seen := (view.stamp, match and match.sheet)) != self._last_seen:
            self._last_seen, self._changed_at = seen, now
        if match is None or now - self._changed_at > LONGEST_PAUSE:
            self.close()
        elif self._assertion is None:
            self._assertion = ExitStack()
            self._assertion.enter_context(keep.running(on_fail="pass"))

    def close(self) -> None:
        if self._assertion:
            self._assertion.close()
        self._assertion = None


async def keep_up(view: Callable[[], View]) -> None:
    """On the main thread, until it is cancelled."""
    with closing(Wakefulness()) as wakefulness:
        while True:
            now = view()
            wakefulness.follow(now, time.monotonic())
            look_for_missing(now.camera.source, now.camera.problem)
            await asyncio.sleep(PERIOD)
