"""The page that makes a phone the camera, and the route that takes its frames.

Frames come as plain POSTs, one at a time, and not over a WebSocket: Safari on iOS has refused
WebSockets to a self-signed certificate even after the user accepted it for the page.
"""

import asyncio
import io
import math
import time
from importlib.resources import files

from fastapi import APIRouter, HTTPException, Request, Response
from PIL import Image
from starlette.requests import ClientDisconnect

from companion.cameras.feed import Feed
from companion.cameras.sources import PHONE
from companion.server.limits import (
    FRAME_PATIENCE,
    MEGABYTE,
    MOST_FRAME_BYTES,
    MOST_FRAME_PIXELS,
    MOST_FRAMES_PER_SECOND,
)
from companion.server.roles import CAMERA
from engine.errors import BadInput
from vision.live.frame import Frame
from vision.photo import decode_photo
from vision.reading import Picture

HANDOVER_SECONDS = 3.0  # of silence from one phone, before another may be the camera
PAGE_FILES = {
    "": ("capture.html", "text/html"),
    "capture.css": ("capture.css", "text/css"),
    "capture.js": ("capture.js", "text/javascript"),
}
PAGE_HEADERS = {"content-security-policy": "default-src 'self'", "cache-control": "no-cache"}


def capture_routes(feed: Feed) -> APIRouter:
    routes = APIRouter(prefix=CAMERA.path.rstrip("/"))
    turnstile = _Turnstile()

    @routes.post("/frame")
    async def frame(request: Request, phone: str, photo: bool = False) -> dict[str, object]:
        """Take one JPEG. `phone` is a name that the page makes up for itself."""
        if int(request.headers.get("content-length", 0)) > MOST_FRAME_BYTES:
            raise HTTPException(413, f"A frame may have {MOST_FRAME_BYTES // MEGABYTE} MB at most.")
        if feed.status.source != PHONE:
            raise HTTPException(409, "Choose the phone as the camera on the main screen.")
        turnstile.admit(phone)
        try:
            content = await asyncio.wait_for(request.body(), FRAME_PATIENCE)
            picture = await asyncio.to_thread(_decoded, content)
        except (ClientDisconnect, TimeoutError):
            raise HTTPException(408, "The frame did not arrive whole.") from None
        except BadInput as error:
            raise HTTPException(400, str(error)) from None
        feed.offer(Frame(picture, time.monotonic(), photo))
        tiles = len(feed.settled.reading.tiles) if feed.settled else 0
        return {"tiles": tiles, "moving": feed.status.moving, "advice": feed.status.advice}

    @routes.get("/{name:path}")
    def page(name: str) -> Response:
        if name not in PAGE_FILES:
            raise HTTPException(404)
        file, kind = PAGE_FILES[name]
        content = (files("companion.server") / "phone" / file).read_bytes()
        return Response(content, media_type=kind, headers=PAGE_HEADERS)

    return routes


class _Turnstile:
    """One phone at a time, and no faster than the limit."""

    def __init__(self) -> None:
        self._phone: str | None = None
        self._admitted = -math.inf

    def admit(self, phone: str) -> None:
        since = time.monotonic() - self._admitted
        if phone != self._phone and since < HANDOVER_SECONDS:
            raise HTTPException(409, "Another phone is the camera. Close the page on that one.")
        if since < 1 / MOST_FRAMES_PER_SECOND:
            raise HTTPException(429, f"The limit is {MOST_FRAMES_PER_SECOND} frames a second.")
        self._phone, self._admitted = phone, time.monotonic()


def _decoded(content: bytes) -> Picture:
    try:
        width, height = Image.open(io.BytesIO(content), formats=["JPEG"]).size
    except (OSError, ValueError, SyntaxError):
        raise BadInput("The frame is not a JPEG picture.") from None
    if width * height > MOST_FRAME_PIXELS:
        raise BadInput(f"A frame may have {MOST_FRAME_PIXELS / 1e6:.1f} megapixels at most.")
    return decode_photo(content, "The frame")
