"""Taking in a request's body, within a limit. Every route that has a body reads it here."""

import asyncio

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from companion.server.limits import SILENCE_TIMEOUT
from engine.errors import TooLarge, check_bytes
from engine.messages import Message


async def read_body(request: Request, most_bytes: int, name: str) -> bytes:
    """One that is too large is refused unread. The gate has seen to it that it has a length."""
    try:
        check_bytes(int(request.headers.get("content-length", 0)), most_bytes, name)
        parts = []
        async with asyncio.timeout(SILENCE_TIMEOUT) as deadline:
            async for part in request.stream():
                parts.append(part)
                deadline.reschedule(asyncio.get_running_loop().time() + SILENCE_TIMEOUT)
    except TooLarge as refusal:
        raise HTTPException(413, refusal.message) from None
    except (ClientDisconnect, TimeoutError):
        cut_off = Message("body-cut-off", "{name} did not arrive whole.", name=name)
        raise HTTPException(408, cut_off) from None
    return b"".join(parts)
