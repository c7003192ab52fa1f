"""The route from which a main screen fetches the camera's pictures, one at a time."""

import asyncio
import time
from zlib import crc32

from fastapi import APIRouter, HTTPException, Request, Response

from companion.cameras.feed import Feed
from companion.cameras.sources import FRAME_GAP
from companion.server.limits import HOLD_SECONDS
from companion.server.role_gate import STILL_ADMITTED
from companion.server.roles import HOST, SCREEN

PRIVATE = {"cache-control": "no-store", "cross-origin-resource-policy": "same-origin"}


def live_picture_routes(feed: Feed) -> APIRouter:
    """A player's phone has none: the picture may show the others' racks."""
    routes = APIRouter()

    async def picture(request: Request, shown: str = "") -> Response:
        """Waits a moment for another picture than the one whose ETag is `shown`."""
        deadline = time.monotonic() + HOLD_SECONDS
        while time.monotonic() < deadline:
            jpeg = await asyncio.to_thread(feed.preview)
            if not request.scope[STILL_ADMITTED]():
                raise HTTPException(403)
            if jpeg and (tag := f'"{crc32(jpeg)}"') != shown:
                return Response(jpeg, 200, PRIVATE | {"etag": tag}, "image/jpeg")
            await asyncio.sleep(FRAME_GAP / 2)  # so that no frame waits long
        return Response(None, 204, PRIVATE)

    for role in (HOST, SCREEN):
        routes.add_api_route(f"{role.path}live-picture", picture)
    return routes
