"""Seeing to it that Flet lets go of a browser that has left."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

GRACE_SECONDS = 1.0


class DisconnectGuard:
    """Flet never marks a session as disconnected if a send fails first, and then queues updates
    for it without end. It also waits for ever on a socket that closed before it registered, which
    would use up the limit on connections."""

    def __init__(self, screens: ASGIApp) -> None:
        """It takes WebSockets only."""
        self._screens = screens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_watched() -> Message:
            message = await receive()
            if message["type"] == "websocket.disconnect":
                deadline.reschedule(asyncio.get_running_loop().time() + GRACE_SECONDS)
            return message

        async def send_if_there(message: Message) -> None:
            with suppress(OSError, RuntimeError):
                await send(message)

        with suppress(TimeoutError):
            async with asyncio.timeout(None) as deadline:
                await self._screens(scope, receive_watched, send_if_there)
