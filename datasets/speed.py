"""Time reading, beside a YOLOv8n-sized network: `python -m datasets.speed`, on an idle machine."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

import models
from datasets import trials
from datasets.render.style import Style
from datasets.yardstick import SIDE, yardstick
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


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m datasets.speed", description=__doc__)
    parser.add_argument("--models", type=Path, default=models.FOLDER, metavar="DIR")
    reader = Reader(folder=parser.parse_args().models)
    frames, photos = [], []
    for seed in range(_PICTURES):
        frame = trials.full_table(Style(), np.random.default_rng(seed), 80, 0.5).picture
        photo = _as_photo(frame)
        frames += _timed(lambda: reader.read(frame), reader)  # noqa: B023
        photos += _timed(lambda: reader.read(decode_photo(photo, "photo")), reader)  # noqa: B023
    session = onnxruntime.InferenceSession(yardstick())
    noise = np.random.default_rng(0).random((1, 3, SIDE, SIDE), np.float32)
    bare = np.median(_timed(lambda: session.run(None, {"pictures": noise}), reader), axis=0)[0]
    whole, inside = np.median(frames, axis=0)
    print(
        f"1080p frame, 80 tiles     {whole:6.1f} ms, {1 - inside / whole:.0%} outside the networks"
    )
    print(f"12 megapixels, from JPEG  {np.median(photos, axis=0)[0]:6.1f} ms")
    print(f"YOLOv8n-sized, bare       {bare:6.1f} ms, {bare / whole:.1f} times the frame")


if __name__ == "__main__":
    main()
