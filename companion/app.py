"""The app's screens and routes, as the server takes them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from companion import api
from companion.desktop.upkeep import keep_up
from companion.match.app_state import AppState
from companion.match.commands import Tick
from companion.screens.kit.assets import assets
from companion.screens.pages import open_main_page, open_player_page
from companion.server.roles import player
from companion.server.site import Services, Site
from companion.storage.store import Store

TICK = 0.1  # seconds

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_site(services: Services) -> AsyncIterator[Site]:
    def vacate(seats: list[int]) -> None:
        services.phones.revoke(*map(player, seats))

    app = AppState(Store(services.data_dir), services.feed, vacate)
    ticking = asyncio.create_task(_keep_time(app))
    upkeep = asyncio.create_task(keep_up(lambda: app.view))
    try:
        yield Site(
            main=partial(open_main_page, app, services, is_computer=True),
            screen_main=partial(open_main_page, app, services, is_computer=False),
            player_main=partial(open_player_page, app, services),
            routes=api.host_routes(app),
            player_routes=api.player_routes(app),
            assets=assets(),
        )
    finally:
        ticking.cancel()
        upkeep.cancel()
        app.close()


async def _keep_time(app: AppState) -> None:
    """The match goes on whether or not a page is open."""
    while True:
        try:
            app.submit(Tick(time.monotonic()))
        except Exception:  # one bad moment must not stop the clock for the evening
            log.exception("The match could not be followed")
            await asyncio.sleep(1)
        await asyncio.sleep(TICK)
