"""The page that makes a phone the camera, and the route that takes its frames, one at a time."""

import asyncio
import io
import json
import math
import time
from html import escape
from pathlib import Path
from string import Template

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from PIL import Image

from companion.cameras.feed import Feed
from companion.cameras.names import PHONE
from companion.server.bodies import read_body
from companion.server.language import for_browser, html_attributes, request_language
from companion.server.limits import (
    MOST_FRAME_BYTES,
    MOST_FRAME_PIXELS,
    MOST_FRAMES_PER_SECOND,
)
from companion.server.roles import CAMERA
from engine.errors import BadInput
from engine.messages import Message, phrase, plural_phrase
from vision.live.frame import Frame
from vision.photo import decode_photo
from vision.reading import Picture

STATIC = Path(__file__).parent / "static"
HANDOVER_SECONDS = 3.0  # of silence from one phone, before another may be the camera
PAGE_FILES = ("capture.css", "capture.js")
PAGE_HEADERS = {"content-security-policy": "default-src 'self'", "cache-control": "no-cache"}

THE_FRAME = phrase("The frame")
NOT_CHOSEN = Message("phone-not-chosen", "Choose the phone as the camera on the main screen.")
TAKEN = Message("camera-taken", "Another phone is the camera. Close the page on that one.")
TOO_FAST = Message(
    "frames-too-fast", "The limit is {most} frames a second.", most=MOST_FRAMES_PER_SECOND
)
NOT_JPEG = Message("frame-not-jpeg", "The frame is not a JPEG picture.")
TOO_MANY_PIXELS = Message(
    "frame-too-large",
    "A frame may have {most:.1f} megapixels at most.",
    most=MOST_FRAME_PIXELS / 1e6,
)

# By the names that the page and its script know them by.
PAGE_WORDS = {
    "title": phrase("Tilesight camera"),
    "video": phrase("What the camera sees"),
    "allow": phrase("Allow the camera when the browser asks."),
    "awake": phrase("This phone may go to sleep. Set its screen to stay on."),
    "take": phrase("Take a photo of the table"),
    "retry": phrase("Try live video again"),
    "NotAllowedError": phrase(
        "Live video was not allowed. Allow the camera in the browser's site settings."
    ),
    "NotFoundError": phrase("No camera was found for live video."),
    "NotReadableError": phrase("Another app is using the camera."),
    "noVideo": phrase("This browser gives no live video."),
    "unreachable": phrase("The laptop can't be reached."),
    "again": phrase("Trying again..."),
    "photosInstead": phrase("You can take a photo after each turn instead."),
    "sending": phrase("Sending the photo..."),
    "noPicture": phrase("That file is not a picture that this browser can open."),
    "sent": phrase("The photo is on the main screen. Take another after the next turn."),
    "notSent": phrase("The photo was not sent. Take it again."),
}


def capture_routes(feed: Feed) -> APIRouter:
    routes = APIRouter(prefix=CAMERA.path.rstrip("/"))
    turnstile = _Turnstile()

    @routes.post("/frame")
    async def frame(request: Request, phone: str, photo: bool = False) -> dict[str, object]:
        """Take one JPEG. `phone` is a name that the page makes up for itself."""
        if feed.status.source != PHONE:
            raise HTTPException(409, for_browser(NOT_CHOSEN))
        turnstile.admit(phone)
        content = await read_body(request, MOST_FRAME_BYTES, THE_FRAME)
        try:
            picture = await asyncio.to_thread(_decoded, content)
        except BadInput as error:
            raise HTTPException(400, for_browser(error.message)) from None
        feed.offer(Frame(picture, time.monotonic(), photo))
        tiles = len(feed.settled.reading.tiles) if feed.settled else 0
        return {
            "tiles": tiles,
            "moving": feed.status.moving,
            "advice": [*map(for_browser, feed.status.advice)],
            "status": for_browser(_status(tiles, feed.status.moving)),
        }

    @routes.get("/{name:path}")
    def page(name: str) -> Response:
        if not name:
            return HTMLResponse(_page(), headers=PAGE_HEADERS)
        if name not in PAGE_FILES:
            raise HTTPException(404)
        return FileResponse(STATIC / name, headers=PAGE_HEADERS)

    return routes


def _page() -> str:
    words = {name: for_browser(text) for name, text in PAGE_WORDS.items()}
    return Template((STATIC / "capture.html").read_text(encoding="utf-8")).substitute(
        {name: escape(text) for name, text in words.items()},
        words=escape(json.dumps(words)),
        language=html_attributes(request_language()),
    )


def _status(tiles: int, is_moving: bool) -> Message:
    if is_moving:
        return phrase("Watching a move...")
    if not tiles:
        return phrase("Watching the table: no tiles.")
    return plural_phrase(
        "Watching the table: {count} tile.", "Watching the table: {count} tiles.", tiles
    )


class _Turnstile:
    """One phone at a time, and no faster than the limit."""

    def __init__(self) -> None:
        self._phone: str | None = None
        self._admitted = -math.inf

    def admit(self, phone: str) -> None:
        since = time.monotonic() - self._admitted
        if phone != self._phone and since < HANDOVER_SECONDS:
            raise HTTPException(409, for_browser(TAKEN))
        if since < 1 / MOST_FRAMES_PER_SECOND:
            raise HTTPException(429, TOO_FAST)
        self._phone, self._admitted = phone, time.monotonic()


def _decoded(content: bytes) -> Picture:
    try:
        width, height = Image.open(io.BytesIO(content), formats=["JPEG"]).size
    except (OSError, ValueError, SyntaxError):
        raise BadInput(NOT_JPEG) from None
    if width * height > MOST_FRAME_PIXELS:
        raise BadInput(TOO_MANY_PIXELS)
    return decode_photo(content, THE_FRAME)
