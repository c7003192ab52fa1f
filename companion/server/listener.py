"""One listening socket, served on the running event loop."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from companion.server.limits import MOST_CONNECTIONS, MOST_MESSAGE_BYTES, SILENCE_TIMEOUT

FAREWELL_SECONDS = 0.5  # for requests under way

Peer = tuple[str, int]


class _Connections:
    """Drops a connection that takes too long over a request's headers, its first or a later one.

    uvicorn would wait for ever, so silent connections would fill it up.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._transports: dict[Peer, asyncio.Transport] = {}
        self._deadlines: dict[Peer, asyncio.TimerHandle] = {}
        self._requests: dict[Peer, Scope] = {}  # the latest under way

    def protocol(self) -> type[asyncio.Protocol]:
        connections = self

        class Watched(H11Protocol):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                super().connection_made(stream := cast(asyncio.Transport, transport))
                self.peer: Peer = transport.get_extra_info("peername")
                connections._transports[self.peer] = stream
                connections._await_request(self.peer)

            def connection_lost(self, exc: Exception | None) -> None:
                connections._forget(self.peer)
                super().connection_lost(exc)

        return Watched

    async def serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        peer = scope["client"]
        self._requests[peer] = scope
        self._stop_waiting(peer)
        if scope["type"] == "websocket":  # another protocol has it now, with pings of its own
            self._forget(peer)
        try:
            await self._app(scope, receive, send)
        finally:
            if self._requests.get(peer) is scope:
                del self._requests[peer]
                self._await_request(peer)

    def drop_all(self) -> None:
        for transport in list(self._transports.values()):
            transport.abort()

    def _await_request(self, peer: Peer) -> None:
        if transport := self._transports.get(peer):
            self._deadlines[peer] = asyncio.get_running_loop().call_later(
                SILENCE_TIMEOUT, transport.abort
            )

    def _stop_waiting(self, peer: Peer) -> None:
        if deadline := self._deadlines.pop(peer, None):
            deadline.cancel()

    def _forget(self, peer: Peer) -> None:
        self._stop_waiting(peer)
        self._transports.pop(peer, None)


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """There may be several listeners, and Ctrl+C belongs to none."""
        yield


class Listener:
    """Serves an app from creation until `close`. With a certificate, over HTTPS."""

    def __init__(self, app: ASGIApp, bound: socket.socket, certificate: Path | None = None) -> None:
        address, port = bound.getsockname()
        self.url = f"{'https' if certificate else 'http'}://{address}:{port}"
        self._connections = _Connections(app)
        config = uvicorn.Config(
            self._connections.serve,
            interface="asgi3",
            http=self._connections.protocol(),
            lifespan="off",
            # Links carry secrets, so no request is logged.
            access_log=False,
            log_config=None,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            ssl_certfile=certificate,
            limit_concurrency=MOST_CONNECTIONS,
            ws_max_size=MOST_MESSAGE_BYTES,
            # Most of the traffic is JPEG, which deflating only makes dearer.
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
        )
        self._server = _Uvicorn(config)
        self._serving = asyncio.create_task(self._server.serve([bound]))

    async def close(self) -> None:
        self._server.should_exit = True
        await asyncio.wait([self._serving], timeout=FAREWELL_SECONDS)
        # A browser doesn't answer the closing of an idle HTTPS connection.
        self._connections.drop_all()
        await self._serving
