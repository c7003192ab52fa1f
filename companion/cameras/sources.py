"""Webcams, streams and video files, each as a run of frames."""

import math
import os
import re
import time
from collections.abc import Generator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np
import simplejpeg

from companion.cameras.names import find_webcam, is_file, is_webcam, webcam_name
from companion.cameras.webcams import BACKEND, is_allowed, list_webcams, number_of
from engine.errors import BadInput, quoted
from engine.messages import Message, joined
from engine.words import is_one_line
from vision.live.frame import Frame
from vision.photo_file import LONGEST_SIDE
from vision.reading import Picture

STREAM_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
FALLBACK_SIZE = 1280, 720
WANTED_SIZE = 1920, 1080
MOST_PIXELS = 7680 * 4320  # in a frame
STREAM_TIMEOUT_MS = 5000
USUAL_FPS = 25.0
# DirectShow's grab waits for nothing, and succeeds for a camera that another program holds.
BREATH = 0.004  # seconds
MOST_FAILURES = 10  # to get the picture of a grabbed frame, in a row
FRAME_GAP = 0.1  # seconds; more frames would cost more and tell no more
PACKETS = -1  # the format in which OpenCV hands on what FFmpeg has read, undecoded
FEWEST_FRAMES = 2  # in a video; FFmpeg also opens a photo
WAKING_SECONDS = 6.0  # for a Mac's camera to give its first frame
# A stream's address without its scheme. It may hold a password, so it is never repeated.
LIKE_AN_ADDRESS = re.compile(r"[@?=]|^[^/\\]{2,}:|^[\w-]+(\.[\w-]+)+/")

NO_SUCH_FILE = Message("no-such-video", "There is no video file of that name.")
ADDRESS_FORM = Message(
    "stream-address-form",
    "A stream's address looks like http://192.168.1.20:8080/video or rtsp://...",
)
NO_FFMPEG = Message(
    "no-ffmpeg",
    "On this kind of computer Tilesight can't play videos or streams. Use a webcam or a phone.",
)

Frames = Generator[Frame, None, None]

# OpenCV and FFmpeg print their own accounts of a failure, with a stream's password in them.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # silent; it moved in OpenCV 4.13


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


def check_source(source: str) -> None:
    """Refuse what could never work, as against a camera that may yet be plugged in."""
    if is_webcam(source):
        if source.isdecimal() and number_of(source) is None:
            raise BadInput(
                Message(
                    "no-such-camera",
                    "There is no camera {number}. Cameras are numbered from 0.",
                    number=quoted(source),
                )
            )
        return
    # Path.is_file would raise for a name that is too long.
    if is_file(source) and not os.path.isfile(os.path.expanduser(source)):  # noqa: PTH111, PTH113
        if LIKE_AN_ADDRESS.search(source):
            raise BadInput(joined(NO_SUCH_FILE, ADDRESS_FORM))
        raise BadInput(
            Message(
                "no-video-file",
                "There is no video file {name}. "
                "Give a camera's number, a stream's address or a video's path.",
                name=quoted(source),
            )
        )
    if not is_file(source) and _stream_host(source) is None:
        raise BadInput(ADDRESS_FORM)
    if not plays_videos():
        raise BadInput(NO_FFMPEG)


def plays_videos() -> bool:
    """OpenCV comes without FFmpeg for Intel Macs, and for Windows on Arm."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


def frames_of(source: str) -> Frames:
    """About ten frames a second. A file's carry its own times, and end with it. A camera's carry
    the clock's, and end in CameraTrouble."""
    check_source(source)
    if is_file(source):
        return _file(Path(source).expanduser())
    return _webcam(source) if is_webcam(source) else _stream(source)


def _file(path: Path) -> Frames:
    # With a whole path, FFmpeg can't take the start of a name such as "concat:a" for a protocol.
    whole = str(path.resolve())
    if not is_one_line(whole):  # OpenCV crashes on a name that is not UTF-8
        raise BadInput(
            Message(
                "video-path-not-text",
                "The path of {name} is not plain text. Rename it.",
                name=quoted(path.name),
            )
        )
    capture = cv2.VideoCapture(whole, cv2.CAP_FFMPEG)
    try:
        _check_size(capture)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # OpenCV 4.11 lays a phone's on its side
        _keep_jpegs_packed(capture)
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
            raise BadInput(
                Message(
                    "not-a-video",
                    "{name} is not a video that can be played, or is cut off.",
                    name=quoted(path.name),
                )
            )
    finally:
        capture.release()


def _webcam(source: str) -> Frames:
    number = number_of(source)
    if number is not None and (capture := _open_webcam(number)).isOpened():
        yield from _live(capture, WAKING_SECONDS if BACKEND == cv2.CAP_AVFOUNDATION else 0)
    raise CameraTrouble(_why_not(source))


def _open_webcam(number: int) -> cv2.VideoCapture:
    """With no 1080p, DirectShow takes the nearest size in any format, which may crawl over USB."""
    capture = _opened_at(number, WANTED_SIZE)
    is_smaller = capture.get(cv2.CAP_PROP_FRAME_WIDTH) < WANTED_SIZE[0]
    if BACKEND == cv2.CAP_DSHOW and capture.isOpened() and is_smaller:
        capture.release()
        return _opened_at(number, FALLBACK_SIZE)
    return capture


def _opened_at(number: int, size: tuple[int, int]) -> cv2.VideoCapture:
    # Over USB 2 most webcams manage 1080p only when compressed. V4L2 wants the format first.
    wishes = {
        cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
        cv2.CAP_PROP_FRAME_WIDTH: size[0],
        cv2.CAP_PROP_FRAME_HEIGHT: size[1],
    }
    if BACKEND == cv2.CAP_DSHOW:  # it starts the camera anew for each wish that comes later
        with suppress(cv2.error):  # an older OpenCV may refuse them here
            capture = cv2.VideoCapture(number, BACKEND, [*chain.from_iterable(wishes.items())])
            if capture.isOpened():
                return capture
    capture = cv2.VideoCapture(number, BACKEND)
    # DirectShow forgets the format when the size is set.
    for wish in (*wishes, cv2.CAP_PROP_FOURCC):
        capture.set(wish, wishes[wish])
    return capture


def _why_not(source: str) -> Message:
    webcams = list_webcams()
    webcam = find_webcam(source, webcams)
    if webcam is None and webcams:
        others = joined(*(f"{each.source} ({each.name})" for each in webcams), between=", ")
        return Message(
            "camera-unplugged-among-others",
            "{name} is not connected. Plug it in, or choose {others}.",
            name=webcam_name(source),
            others=others,
        )
    if webcam is None:
        return Message(
            "camera-unplugged", "{name} is not connected. Plug it in.", name=webcam_name(source)
        )
    if not is_allowed(int(webcam.source)):
        return Message(
            "camera-not-allowed",
            "You are not allowed to use {name}. Add your user to the group named video.",
            name=webcam.name,
        )
    return Message(
        "camera-gives-nothing",
        "{name} gives no picture. Close any other program that is using it, and check that "
        "your system's privacy settings let Tilesight, or its terminal, use the camera.",
        name=webcam.name,
    )


def _stream_host(url: str) -> str | None:
    try:
        address = urlsplit(url)
    except ValueError:
        return None
    return address.hostname if address.scheme in STREAM_SCHEMES else None


def _stream(url: str) -> Frames:
    timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS]
    timeouts += [cv2.CAP_PROP_READ_TIMEOUT_MSEC, STREAM_TIMEOUT_MS]
    capture = cv2.VideoCapture(url, cv2.CAP_FFMPEG, timeouts)
    _keep_jpegs_packed(capture)
    yield from _live(capture)
    # Only the host is named: the rest of the address may hold a password.
    raise CameraTrouble(
        Message(
            "stream-silent",
            "No video is coming from {host}. "
            "Check the address, and that the camera is on and on this network.",
            host=_stream_host(url),
        )
    )


def _live(capture: cv2.VideoCapture, waking_seconds: float = 0) -> Frames:
    """Takes every frame off the driver's queue, so that those passed on are fresh."""
    try:
        _check_size(capture)
        awake = time.monotonic() + waking_seconds
        while time.monotonic() < awake and not capture.grab():
            time.sleep(FRAME_GAP)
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
    _check_pixels(capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT))


def _check_pixels(width: float, height: float) -> None:
    if width * height > MOST_PIXELS or max(width, height) > LONGEST_SIDE:
        raise BadInput(
            Message(
                "video-too-large",
                "That video is {width:.0f} by {height:.0f} pixels; the limit is 8K.",
                width=width,
                height=height,
            )
        )


def _keep_jpegs_packed(capture: cv2.VideoCapture) -> None:
    """FFmpeg decodes every frame, but those of Motion JPEG stand alone, and many are not needed."""
    is_jpeg = capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"MJPG")
    if is_jpeg and not capture.get(cv2.CAP_PROP_ORIENTATION_META):
        capture.set(cv2.CAP_PROP_FORMAT, PACKETS)


def _retrieve(capture: cv2.VideoCapture, moment: float) -> Frame | None:
    retrieved, content = capture.retrieve()
    if not retrieved:
        return None
    if content.ndim == 3:
        return Frame(np.asarray(content, np.uint8), moment)
    try:
        height, width, *_ = simplejpeg.decode_jpeg_header(content.ravel(), strict=False)
    except ValueError:
        return None
    _check_pixels(width, height)
    return Frame(partial(_decoded, content.ravel(), width, height), moment)


def _decoded(jpeg: np.ndarray, width: int, height: int) -> Picture:
    """What can't be made out is black, as if the lens were covered for a moment."""
    try:
        return np.asarray(simplejpeg.decode_jpeg(jpeg, "BGR", fastupsample=True, strict=False))
    except ValueError:
        return np.zeros((height, width, 3), np.uint8)
