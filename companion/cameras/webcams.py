"""The cameras that are plugged into this computer."""

import os
import sys
import threading
from functools import cache

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from companion.cameras.names import Webcam, find_webcam, is_webcam, numbered

# A camera's number means something only to one backend, so one both lists and opens them.
# On Windows, Media Foundation can take many seconds to open a camera, and misses virtual ones.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


def list_webcams() -> list[Webcam]:
    """Asks the system, so no camera is switched on and one that is in use is listed too."""
    try:
        found = sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index)
    except (NotImplementedError, OSError, RuntimeError):
        return []
    return [
        Webcam(str(each.index), each.name or numbered(str(each.index)), each.path or "")
        for each in found
    ]


def number_of(source: str) -> int | None:
    """What OpenCV calls the camera just now. A number is tried even if the system lists none."""
    if source.isdecimal():
        return int(source) if len(source) <= 2 else None  # hundreds would name a backend
    webcam = find_webcam(source, list_webcams())
    return int(webcam.source) if webcam else None


def is_allowed(number: int) -> bool:
    """Only Linux can be asked. On other systems a refusal looks like a camera that is busy."""
    return sys.platform != "linux" or os.access(f"/dev/video{number}", os.R_OK | os.W_OK)


def ask_permission(source: str) -> None:
    """On macOS OpenCV can put the system's question to the user only from the main thread."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    is_asked = BACKEND == cv2.CAP_AVFOUNDATION and on_main_thread and is_webcam(source)
    if is_asked and (number := number_of(source)) is not None:
        _open_once(number)


def look_for_missing(source: str | None, problem: str | None) -> None:
    """Call it from the main thread: only there does macOS learn that a camera was plugged in."""
    if BACKEND == cv2.CAP_AVFOUNDATION and problem and source and is_webcam(source):
        list_webcams()


@cache
def _open_once(number: int) -> None:
    cv2.VideoCapture(number, BACKEND).release()
