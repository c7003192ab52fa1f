"""Giving the match the time, in an app that is running."""

import asyncio
import logging
import time

from companion.match.app_state import AppState
from companion.match.commands import Tick

TICK = 0.1  # seconds

log = logging.getLogger(__name__)


async def keep_time(app: AppState) -> None:
    """The match goes on whether or not a page is open."""
    while True:
        try:
            app.submit(Tick(time.monotonic()))
        except Exception:  # one bad moment must not stop the clock for the evening
            log.exception("The match could not be followed")
            await asyncio.sleep(1)
        await asyncio.sleep(TICK)
