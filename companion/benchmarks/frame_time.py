"""The job that the "browser" suite runs on both sides. It imports nothing that a browser lacks."""

import statistics
from functools import partial

from companion.benchmarks import milliseconds
from companion.cameras.lookout import Lookout
from vision.reading import Picture


def frame_time(lookout: Lookout, picture: Picture, *, runs: int) -> float:
    """The median of the milliseconds that reading it takes."""
    read = partial(lookout.reader().read, picture)
    read()
    return statistics.median(milliseconds(read) for _ in range(runs))
