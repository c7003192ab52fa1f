"""The app's screens and routes, as the server takes them."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from companion import api
from companion.match.evening import Evening
from companion.match.following import Following
from companion.screens.kit.assets import assets
from companion.screens.pages import open_main_page, open_player_page
from companion.server.roles import player
from companion.server.site import Services, Site
from companion.storage.store import Store

TICK = 0.1  # seconds

log = logging.getLogger(__name__)


@asynccontextmanager
async def open_site(services: Services) -> AsyncIterator[Site]:
    evening = Evening(Store(services.data_dir))
    evening.vacate = lambda seats: services.phones.revoke(*map(player, seats))
    following = Following(evening, services.feed)
    ticking = asyncio.create_task(_keep_time(evening, following))
    try:
        yield Site(
            main=partial(open_main_page, evening, following, services),
            player_main=partial(open_player_page, evening, services),
            routes=api.host_routes(evening),
            player_routes=api.player_routes(evening),
            assets=assets(),
        )
    finally:
        ticking.cancel()
        following.stop()


async def _keep_time(evening: Evening, following: Following) -> None:
    """The match goes on whether or not a page is open."""
    while True:
        try:
            following.tick()
            evening.tick()
        except Exception:  # one bad moment must not stop the clock for the evening
            log.exception("The match could not be followed")
            await asyncio.sleep(1)
        await asyncio.sleep(TICK)
