"""One listening socket, served on the running event loop."""

import asyncio
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from companion.server.limits import MOST_CONNECTIONS, MOST_MESSAGE_BYTES, PATIENCE

FAREWELL_SECONDS = 0.5  # for requests under way


class _Uvicorn(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._silent_since: dict[asyncio.Transport, float] = {}

    async def on_tick(self, counter: int) -> bool:
        """uvicorn waits for ever for a first request, so silent connections would fill it up."""
        now = time.monotonic()
        silent = (c for c in self.server_state.connections if getattr(c, "cycle", True) is None)
        self._silent_since = {c.transport: self._silent_since.get(c.transport, now) for c in silent}
        for transport, since in self._silent_since.items():
            if now - since > PATIENCE:
                transport.abort()
        return await super().on_tick(counter)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """There may be two listeners, and Ctrl+C belongs to neither."""
        yield


class Listener:
    """Serves an app from creation until `close`. With a certificate, over HTTPS."""

    def __init__(self, app: ASGIApp, bound: socket.socket, certificate: Path | None = None) -> None:
        address, port = bound.getsockname()
        self.url = f"{'https' if certificate else 'http'}://{address}:{port}"
        config = uvicorn.Config(
            app,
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
        for connection in list(self._server.server_state.connections):
            connection.transport.abort()
        await self._serving
