"""A WebSocket's work, done with plain requests: events stream down, and messages are posted up.

Every browser on an iPhone refuses a WebSocket to a self-signed certificate, even once the user
has accepted it for the page. static/relay.js is the other end.
"""

import asyncio
import secrets
from base64 import b64encode
from collections.abc import AsyncIterator, Callable

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import StreamingResponse
from starlette.types import ASGIApp, Message, Scope

from companion.server.bodies import read_body
from companion.server.limits import MOST_MESSAGE_BYTES
from companion.server.role_gate import STILL_ADMITTED

HEARTBEAT = 10.0  # seconds; only by writing can the server find that a phone has gone
MOST_WAITING = 200  # messages; a phone that is further behind has to connect again


class _Line:
    """One page's connection. To the app it is a WebSocket."""

    def __init__(self, app: ASGIApp, scope: Scope) -> None:
        self.up = asyncio.Queue[Message]()
        self._down = asyncio.Queue[bytes | None]()  # None is its end
        self._is_open = True
        self.up.put_nowait({"type": "websocket.connect"})
        socket = {"type": "websocket", "scheme": "wss", "path": f"{scope['root_path']}/ws"}
        self.task = asyncio.ensure_future(app({**scope, **socket}, self.up.get, self._send))
        self.task.add_done_callback(lambda _: self.close())

    async def events(self, is_admitted: Callable[[], bool]) -> AsyncIterator[bytes]:
        while True:
            try:
                message = await asyncio.wait_for(self._down.get(), HEARTBEAT)
            except TimeoutError:
                message = b""
            if message is None or not is_admitted():
                return
            yield b"data: %b\n\n" % b64encode(message) if message else b":\n\n"

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self.up.put_nowait({"type": "websocket.disconnect", "code": 1001})
            self._down.put_nowait(None)

    async def _send(self, message: Message) -> None:
        if message["type"] == "websocket.close" or self._down.qsize() > MOST_WAITING:
            self.close()
        elif message["type"] == "websocket.send" and self._is_open:
            self._down.put_nowait(message["bytes"])


def relay_routes(app: ASGIApp) -> APIRouter:
    """Routes that lead to the app's WebSocket at /ws."""
    routes = APIRouter(prefix="/relay")
    lines: dict[str, _Line] = {}

    async def stream(scope: Scope) -> AsyncIterator[bytes]:
        name = secrets.token_urlsafe()
        line = lines[name] = _Line(app, scope)
        line.task.add_done_callback(lambda _: lines.pop(name))
        try:
            yield f"event: line\ndata: {name}\n\n".encode()
            async for event in line.events(scope[STILL_ADMITTED]):
                yield event
        finally:
            line.close()

    @routes.get("")
    async def connect(request: Request) -> Response:
        headers = {"cache-control": "no-store"}
        return StreamingResponse(stream(request.scope), 200, headers, "text/event-stream")

    @routes.post("/{name}", status_code=204)
    async def send(request: Request, name: str) -> None:
        message = await read_body(request, MOST_MESSAGE_BYTES, "The message")
        if name not in lines:
            raise HTTPException(410, "That connection has ended.")
        lines[name].up.put_nowait({"type": "websocket.receive", "bytes": message})

    return routes
