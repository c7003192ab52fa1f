"""Webcams, streams and video files, each as a run of frames."""

import math
import os
import time
from collections.abc import Generator
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np

from companion.cameras.webcams import BACKEND, is_allowed, list_webcams
from engine.errors import BadInput, quoted
from engine.words import is_one_line
from vision.live.frame import Frame

PHONE = "phone"  # the source whose frames come from the capture page
STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
WANTED_SIZE = 1920, 1080
MOST_PIXELS = 7680 * 4320  # in a frame
STREAM_PATIENCE_MS = 5000
USUAL_FPS = 25.0
# DirectShow's grab waits for nothing, and succeeds for a camera that another program holds.
BREATH = 0.004  # seconds
MOST_FAILURES = 10  # to get the picture of a grabbed frame, in a row
FRAME_GAP = 0.1  # seconds; more frames would cost more and tell no more
FEWEST_FRAMES = 2  # in a video; FFmpeg also opens a photo

Frames = Generator[Frame, None, None]

# OpenCV and FFmpeg print their own accounts of a failure, with a stream's password in them.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class CameraTrouble(BadInput):
    """A camera gives no pictures just now. It is worth trying again."""


class _Pace:
    """Admits frames at one for each FRAME_GAP on average, whatever rate they come at."""

    def __init__(self) -> None:
        self._due = -math.inf

    def admits(self, moment: float) -> bool:
        if moment < self._due - FRAME_GAP / 4:
            return False
        self._due = max(self._due, moment - FRAME_GAP / 2) + FRAME_GAP
        return True


def is_file(source: str) -> bool:
    return not source.isdecimal() and "://" not in source


def check_source(source: str) -> None:
    """Refuse what could never work, as against a camera that may yet be plugged in."""
    if is_file(source):
        # Path.is_file would raise for a name that is too long.
        if not os.path.isfile(os.path.expanduser(source)):  # noqa: PTH111, PTH113
            raise BadInput(
                f"There is no video file {quoted(source)}. "
                "Give a camera's number, a stream's address or a video's path."
            )
    elif source.isdecimal():
        if len(source) > 2:  # OpenCV would take the hundreds for the name of a backend
            raise BadInput(f"There is no camera {quoted(source)}. Cameras are numbered from 0.")
    elif _stream_host(source) is None:
        raise BadInput("A stream's address looks like http://192.168.1.20:8080/video or rtsp://...")


def frames_of(source: str) -> Frames:
    """About ten frames a second. A file's carry its own times, and end with it. A camera's carry
    the clock's, and end in CameraTrouble."""
    check_source(source)
    if is_file(source):
        return _file(Path(source).expanduser())
    return _webcam(source) if source.isdecimal() else _stream(source)


def _file(path: Path) -> Frames:
    # With a whole path, FFmpeg can't take the start of a name such as "concat:a" for a protocol.
    whole = str(path.resolve())
    if not is_one_line(whole):  # OpenCV crashes on a name that is not UTF-8
        raise BadInput(f"The path of {quoted(path.name)} is not plain text. Rename it.")
    capture = cv2.VideoCapture(whole, cv2.CAP_FFMPEG)
    try:
        _check_size(capture)
        fps = capture.get(cv2.CAP_PROP_FPS)
        step = 1 / (fps if math.isfinite(fps) and fps > 0 else USUAL_FPS)
        moment, pace, played = -step, _Pace(), 0
        # FFmpeg would play a text file as pictures of its letters.
        is_text = capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi")
        while not is_text and capture.grab():
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            moment = stamp if stamp > moment else moment + step
            if pace.admits(moment) and (frame := _retrieve(capture, moment)):
                played += 1
                yield frame
        if played < FEWEST_FRAMES:
            raise BadInput(f"{quoted(path.name)} is not a video that can be played, or is cut off.")
    finally:
        capture.release()


def _webcam(number: str) -> Frames:
    capture = cv2.VideoCapture(int(number), BACKEND)
    if not capture.isOpened():
        raise CameraTrouble(_why_not(number))
    # Over USB 2 most webcams manage 1080p only when compressed. V4L2 wants the format before the
    # size, and DirectShow forgets the format when the size is set.
    compressed = cv2.VideoWriter.fourcc(*"MJPG")
    capture.set(cv2.CAP_PROP_FOURCC, compressed)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    capture.set(cv2.CAP_PROP_FOURCC, compressed)
    yield from _live(capture)
    raise CameraTrouble(_why_not(number))


def _why_not(number: str) -> str:
    webcams = list_webcams()
    name = next((webcam.name for webcam in webcams if webcam.source == str(int(number))), None)
    if name is None:
        others = ", ".join(f"{webcam.source} ({webcam.name})" for webcam in webcams)
        choice = f", or choose {others}" if others else ""
        return f"Camera {number} is not connected. Plug it in{choice}."
    if not is_allowed(int(number)):
        return f"You are not allowed to use {name}. Add your user to the group named video."
    return (
        f"{name} gives no picture. Close any other program that is using it, and check that "
        "your system's privacy settings let the terminal use the camera."
    )


def _stream_host(url: str) -> str | None:
    try:
        address = urlsplit(url)
    except ValueError:
        return None
    return address.hostname if address.scheme in STREAM_SCHEMES else None


def _stream(url: str) -> Frames:
    patience = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_PATIENCE_MS]
    patience += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_PATIENCE_MS]
    yield from _live(cv2.VideoCapture(url, cv2.CAP_FFMPEG, patience))
    # Only the host is named: the rest of the address may hold a password.
    raise CameraTrouble(
        f"No video is coming from {_stream_host(url)}. "
        "Check the address, and that the camera is on and on this network."
    )


def _live(capture: cv2.VideoCapture) -> Frames:
    """Takes every frame off the driver's queue, so that those passed on are fresh."""
    try:
        _check_size(capture)
        pace, failures = _Pace(), 0
        while failures < MOST_FAILURES and capture.grab():
            now = time.monotonic()
            if not pace.admits(now):
                time.sleep(BREATH)
            elif frame := _retrieve(capture, now):
                failures = 0
                yield frame
            else:
                failures += 1
    finally:
        capture.release()


def _check_size(capture: cv2.VideoCapture) -> None:
    width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if width * height > MOST_PIXELS:
        raise BadInput(f"That video is {width:.0f} by {height:.0f} pixels; the limit is 8K.")


def _retrieve(capture: cv2.VideoCapture, moment: float) -> Frame | None:
    decoded, picture = capture.retrieve()
    return Frame(np.asarray(picture, np.uint8), moment) if decoded else None
