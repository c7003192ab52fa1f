"""Files that a player has chosen on a screen, taken into memory and never onto the disk."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Request

from companion.server.bodies import read_body
from companion.server.limits import SILENCE_TIMEOUT
from engine.errors import cut_off
from engine.messages import Message, phrase


@dataclass(frozen=True)
class _Expected:
    size: int
    deadline: asyncio.Timeout
    content: asyncio.Future[bytes | None]  # None if it did not arrive whole


class Uploads:
    """For the screens at one path. Only a file that a screen has asked for is taken."""

    def __init__(self, base: str) -> None:
        self.routes = APIRouter()
        self.routes.add_api_route("/upload/{ticket}", self._take, methods=["PUT"])
        self._base = base
        self._expected: dict[str, _Expected] = {}

    async def fetch(self, name: str, size: int, send_to: Callable[[str], Awaitable[None]]) -> bytes:
        """The content of a file of that size. `send_to` has the browser put it at an address."""
        ticket, content = secrets.token_urlsafe(), None
        arrival: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(3 * SILENCE_TIMEOUT) as deadline:
                self._expected[ticket] = _Expected(size, deadline, arrival)
                await send_to(f"{self._base}upload/{ticket}")
                content = await arrival
        except (TimeoutError, RuntimeError):  # the second is Flet's, for a page that has gone
            pass
        finally:
            self._expected.pop(ticket, None)
        if content is None:
            raise cut_off(name)
        return content

    async def _take(self, request: Request, ticket: str) -> None:
        expected = self._expected.pop(ticket, None)
        if expected is None or expected.deadline.expired():
            raise HTTPException(404, Message("upload-unasked", "No file was asked for."))
        expected.deadline.reschedule(None)  # a large file may take long on poor Wi-Fi
        content = None
        try:
            content = await read_body(request, expected.size, phrase("The file"))
        finally:
            if not expected.content.done():
                expected.content.set_result(content)
