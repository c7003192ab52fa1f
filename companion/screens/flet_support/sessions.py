"""A Flet session outlives its browser's connection, and does not take kindly to losing it."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

import flet as ft

BROWSER_TIMEOUT = 60.0  # seconds; a slow phone answers nothing until it has drawn its first screen

Request = Coroutine[object, object, None]


def is_connected(page: ft.Page) -> bool:
    return page.session.connection is not None


def revive(page: ft.Page) -> None:
    """Flet's updater dies if it writes to a socket that is just closing."""
    page.session.start_updates_scheduler()  # type: ignore[no-untyped-call]


class BrowserRequests:
    """Calls that nobody waits for. A browser may refuse one, as before the page's first tap."""

    def __init__(self) -> None:
        self._pending: set[asyncio.Task[None]] = set()

    def send(self, call: Request) -> None:
        async def ask() -> None:
            # AttributeError is Flet's answer to a socket that is just closing.
            with suppress(RuntimeError, TimeoutError, AttributeError):
                await asyncio.wait_for(call, BROWSER_TIMEOUT)

        self._pending.add(task := asyncio.create_task(ask()))
        task.add_done_callback(self._pending.discard)
