"""The "reading" suite of `tilesight bench`: medians, beside a network the size of YOLOv8n."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np

from companion.benchmarks import TIMES, Figure
from datasets.measure import trials
from datasets.measure.baseline import SIDE, baseline
from datasets.render.style import Style
from engine.messages import phrase
from vision.network import session
from vision.photo import decode_photo
from vision.reader import Reader
from vision.reading import Picture

_RUNS = 15  # of each picture
_PICTURES = 4


def _timed(job: Callable[[], object], reader: Reader) -> list[tuple[float, float]]:
    """For each run, milliseconds in all and in the reader's networks."""
    job()
    marks = [(time.perf_counter(), reader.seconds_in_networks)]
    for _ in range(_RUNS):
        job()
        marks.append((time.perf_counter(), reader.seconds_in_networks))
    return [(whole, inside) for whole, inside in 1000 * np.diff(marks, axis=0)]


def _as_photo(frame: Picture) -> bytes:
    """The frame at 12 megapixels, with the grain that makes a photo slow to decode."""
    large = cv2.resize(
        cv2.copyMakeBorder(frame, 180, 180, 0, 0, cv2.BORDER_REPLICATE), (4000, 3000)
    )
    grain = np.random.default_rng(0).integers(0, 9, large.shape, np.uint8)
    return cv2.imencode(".jpg", cv2.add(large, grain), [cv2.IMWRITE_JPEG_QUALITY, 93])[1].tobytes()


def run(short: bool) -> Iterator[Figure]:
    reader, frames, photos = Reader(), [], []

    def read_photo(content: bytes) -> None:
        reader.read(decode_photo(content, "photo"))

    for seed in range(1 if short else _PICTURES):
        frame = trials.full_table(Style(), np.random.default_rng(seed), 80, 0.5).picture
        frames += _timed(partial(reader.read, frame), reader)
        photos += _timed(partial(read_photo, _as_photo(frame)), reader)
    rival = session(baseline())
    noise = {"pictures": np.random.default_rng(0).random((1, 3, SIDE, SIDE), np.float32)}
    bare = float(np.median(_timed(partial(rival.run, None, noise), reader), axis=0)[0])
    whole, inside = np.median(frames, axis=0).tolist()
    photo = float(np.median(photos, axis=0)[0])
    yield Figure(phrase("1080p frame with 80 tiles"), whole, "ms", at_most=60)
    yield Figure(
        phrase("of that, outside the networks"), 100 * (1 - inside / whole), "%", at_most=33.3
    )
    yield Figure(phrase("12-megapixel JPEG, with decoding"), photo, "ms", at_most=300)
    yield Figure(phrase("bare YOLOv8n-sized network at 640 px"), bare, "ms")
    yield Figure(phrase("that, over the frame's time"), bare / whole, TIMES, at_least=2.5)
