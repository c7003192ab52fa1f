"""A turn's time."""

from collections.abc import Callable

Clock = Callable[[], float]  # seconds, from any start


class Stopwatch:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._banked = 0.0
        self._since: float | None = clock()

    @property
    def seconds(self) -> float:
        return self._banked + (0 if self._since is None else self._clock() - self._since)

    def reset(self, to: float = 0) -> None:
        self._banked = to
        self._since = None if self._since is None else self._clock()

    def run(self, running: bool) -> None:
        if running != (self._since is not None):
            self._banked, self._since = self.seconds, self._clock() if running else None
