"""Frames to a file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2

from datasets.film.film import FPS
from vision.live.frame import Frame


def _at_one_rate(frames: Iterable[Frame]) -> Iterator[Frame]:
    """A frame stands in for any that the film skipped after it."""
    last = None
    for frame in frames:
        if last:
            yield from [last] * (round((frame.time - last.time) * FPS) - 1)
        yield (last := frame)


def write_video(frames: Iterable[Frame], path: Path) -> None:
    """Motion JPEG, as webcams send. A name ending in .mjpeg suits Chromium's fake camera."""
    frames = _at_one_rate(frames)
    if path.suffix == ".mjpeg":
        with path.open("wb") as file:
            file.writelines(cv2.imencode(".jpg", frame.picture)[1].tobytes() for frame in frames)
        return
    writer = None
    for frame in frames:
        size = frame.picture.shape[1], frame.picture.shape[0]
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, size)
        writer.write(frame.picture)
    if writer:
        writer.release()
