"""A WebSocket's work, done with plain requests: a page polls for messages, and posts its own.

Every browser on an iPhone refuses a WebSocket to a self-signed certificate. Flet also can't mend a
broken one without a reload, which costs a phone megabytes and the photo that it was taking. So
messages are numbered and kept until they have arrived, and to Flet the connection never breaks.
static/connection.js is the other end.
"""

import asyncio
import secrets
from collections import deque
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.types import ASGIApp, Message, Scope

from companion.server.bodies import read_body
from companion.server.limits import HOLD_SECONDS, MOST_MESSAGE_BYTES
from companion.server.role_gate import STILL_ADMITTED
from engine.errors import MEGABYTE
from engine.messages import phrase

# A page that is away for longer, or falls further behind, has to load again.
AWAY_SECONDS = 600.0
MOST_WAITING_BYTES = 8 * MEGABYTE
MOST_LINES = 8  # of one role
GONE = 410


class _Line:
    """One page's connection. To the app it is a WebSocket."""

    def __init__(self, app: ASGIApp, scope: Scope) -> None:
        self._is_admitted = scope[STILL_ADMITTED]  # by the secret that opened it
        self._is_closed = False
        self._up = asyncio.Queue[Message]()
        self._taken = 0  # messages from the page
        self._down = deque[bytes]()
        self._arrived = 0  # messages at the page; `_down` holds those that follow
        self._waiting_bytes = 0
        self._news = asyncio.Event()
        self._expiry = asyncio.get_running_loop().call_later(AWAY_SECONDS, self.close)
        self._up.put_nowait({"type": "websocket.connect"})
        socket = {"type": "websocket", "scheme": "wss", "path": f"{scope['root_path']}/ws"}
        self.task = asyncio.ensure_future(app({**scope, **socket}, self._up.get, self._send))

    @property
    def is_open(self) -> bool:
        if not self._is_admitted():
            self.close()
        return not self._is_closed

    def take(self, number: int, message: bytes) -> None:
        """A page sends a message again if it got no answer, and it must count once."""
        if number == self._taken:
            self._taken += 1
            self._up.put_nowait({"type": "websocket.receive", "bytes": message})

    async def messages_after(self, arrived: int, hold: bool) -> list[bytes] | None:
        """None for a poll that the page gave up, and that a later one has overtaken."""
        self._expiry.cancel()
        self._expiry = asyncio.get_running_loop().call_later(AWAY_SECONDS, self.close)
        while self._down and self._arrived < arrived:
            self._arrived += 1
            self._waiting_bytes -= len(self._down.popleft())
        if hold and not self._down:
            self._news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), HOLD_SECONDS)
        return list(self._down) if self._arrived == arrived else None

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._up.put_nowait({"type": "websocket.disconnect", "code": 1001})
            self._down.clear()
            self._news.set()

    async def _send(self, message: Message) -> None:
        if message["type"] == "websocket.close" or self._waiting_bytes > MOST_WAITING_BYTES:
            self.close()
        elif message["type"] == "websocket.send" and self.is_open:
            self._down.append(message["bytes"])
            self._waiting_bytes += len(message["bytes"])
            self._news.set()


def relay_routes(app: ASGIApp) -> APIRouter:
    """Routes that lead to the app's WebSocket at /ws."""
    routes = APIRouter(prefix="/relay")
    lines: dict[str, _Line] = {}

    def open_line(name: str) -> _Line:
        if name not in lines or not lines[name].is_open:
            raise HTTPException(GONE)
        return lines[name]

    @routes.post("")
    async def connect(request: Request, replaces: str = "") -> Response:
        """Flet gives a reloaded page its session back only once the earlier line has ended."""
        surplus = [name for name, line in lines.items() if line.is_open][: 1 - MOST_LINES]
        for ended in (replaces, *surplus):
            if line := lines.get(ended):
                line.close()
                await asyncio.wait([line.task])
        name = secrets.token_urlsafe()
        lines[name] = _Line(app, request.scope)
        lines[name].task.add_done_callback(lambda _: lines.pop(name).close())
        return Response(name, media_type="text/plain")

    @routes.get("/{name}")
    async def poll(name: str, arrived: int, hold: bool = True) -> Response:
        """Each message follows its length, in four bytes."""
        messages = await open_line(name).messages_after(arrived, hold)
        open_line(name)  # it may have ended meanwhile
        if messages is None:
            raise HTTPException(409)
        framed = b"".join(len(message).to_bytes(4) + message for message in messages)
        return Response(framed, 200, {"cache-control": "no-store"}, "application/octet-stream")

    @routes.post("/{name}", status_code=204)
    async def send(request: Request, name: str, number: int) -> None:
        message = await read_body(request, MOST_MESSAGE_BYTES, phrase("The message"))
        open_line(name).take(number, message)

    return routes
