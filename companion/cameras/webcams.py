"""The cameras that are plugged into this computer."""

import os
import sys
import threading
from dataclasses import dataclass
from functools import cache

import cv2
from cv2_enumerate_cameras import enumerate_cameras

# A camera's number means something only to one backend, so one both lists and opens them.
# On Windows, Media Foundation can take many seconds to open a camera, and misses virtual ones.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)


@dataclass(frozen=True)
class Webcam:
    source: str  # its number, as `Feed.use` and `tilesight watch` take it
    name: str


def list_webcams() -> list[Webcam]:
    """Asks the system, so no camera is switched on and one that is in use is listed too."""
    try:
        found = sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index)
    except (NotImplementedError, OSError, RuntimeError):
        return []
    return [Webcam(str(camera.index), camera.name or f"Camera {camera.index}") for camera in found]


def is_allowed(number: int) -> bool:
    """Only Linux can be asked. On other systems a refusal looks like a camera that is busy."""
    return sys.platform != "linux" or os.access(f"/dev/video{number}", os.R_OK | os.W_OK)


def ask_permission(source: str) -> None:
    """On macOS OpenCV can put the system's question to the user only from the main thread."""
    is_webcam = source.isdecimal() and len(source) <= 2
    on_main_thread = threading.current_thread() is threading.main_thread()
    if BACKEND == cv2.CAP_AVFOUNDATION and is_webcam and on_main_thread:
        _open_once(int(source))


@cache
def _open_once(number: int) -> None:
    cv2.VideoCapture(number, BACKEND).release()
