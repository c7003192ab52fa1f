"""The app's screens and routes, as the server takes them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from companion import api
from companion.cameras.webcams import list_webcams
from companion.desktop.upkeep import keep_up
from companion.match.app_state import AppState
from companion.match.clock import keep_time
from companion.screens.kit.assets import assets
from companion.screens.pages import open_main_page, open_player_page
from companion.screens.platform import Platform
from companion.server.roles import player
from companion.server.site import Services, Site
from companion.storage.store import Store


@asynccontextmanager
async def open_site(services: Services) -> AsyncIterator[Site]:
    def vacate(seats: list[int]) -> None:
        services.phones.revoke(*map(player, seats))

    app = AppState(Store(services.data_dir), services.feed, vacate)
    platform = Platform(
        webcams=list_webcams,
        set_folder=services.data_dir,
        phones=services.phones,
        quit=services.quit,
    )
    ticking = asyncio.create_task(keep_time(app))
    upkeep = asyncio.create_task(keep_up(lambda: app.view))
    try:
        yield Site(
            main=partial(open_main_page, app, platform, is_computer=True),
            screen_main=partial(open_main_page, app, platform, is_computer=False),
            player_main=partial(open_player_page, app, platform),
            routes=api.host_routes(app),
            player_routes=api.player_routes(app),
            assets=assets(),
        )
    finally:
        ticking.cancel()
        upkeep.cancel()
        app.close()
