"""A Flet session outlives its browser's connection, and does not take kindly to losing it."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

import flet as ft

BROWSER_TIMEOUT = 60.0  # seconds; a slow phone answers nothing until it has drawn its first screen

Request = Coroutine[object, object, None]


def is_connected(page: ft.Page) -> bool:
    return page.session.connection is not None


def revive(page: ft.Page) -> BaseException | None:
    """Start Flet's updater again if it has died, and return what it died of.

    Any error while drawing ends it, as does writing to a socket that is just closing. Flet says
    nothing, and the page goes on taking taps without ever showing their outcome.
    """
    updater: asyncio.Task[None] = vars(page.session)["_Session__updates_task"]
    if not updater.done():
        return None
    page.session.start_updates_scheduler()  # type: ignore[no-untyped-call]
    return updater.exception()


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
