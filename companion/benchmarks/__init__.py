"""The suites of `tilesight bench`. Each is a module with `run(short: bool) -> Iterator[Figure]`."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from engine.messages import Message

# Modules of this package. `live`, `reading` and `rounds` need the renderer, and so a checkout.
USUAL_SUITES = ("live", "hints", "history", "reading")
# These are run only by name: one films for a quarter of an hour, and one builds the site.
SUITES = (*USUAL_SUITES, "rounds", "browser")

# The units that are words.
CORES = Message("unit", "cores")
TIMES = Message("unit", "times")
PER_SECOND = Message("unit", "per s")


@dataclass(frozen=True, slots=True)
class Figure:
    name: Message
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_met(self) -> bool:
        too_high = self.at_most is not None and self.value > self.at_most
        too_low = self.at_least is not None and self.value < self.at_least
        return not (too_high or too_low)


def milliseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)
