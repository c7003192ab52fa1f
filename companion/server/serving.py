"""Putting the server together, running it and taking it down."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import flet_web.fastapi as flet_fastapi
from fastapi import FastAPI

from companion import folder
from companion.calibration import open_reader
from companion.cameras.feed import Feed
from companion.screens.flet_support.web_app import screens_app
from companion.server.capture import capture_routes
from companion.server.gate import Gate
from companion.server.keys import Keys
from companion.server.listener import Listener
from companion.server.live_picture import live_picture_routes
from companion.server.network import LOOPBACK, listen
from companion.server.phones import Phones
from companion.server.role_gate import RoleGate
from companion.server.roles import HOST, ROLES, SCREEN, SEATS, player
from companion.server.site import OpenSite, Services, Site


@dataclass(frozen=True)
class Server:
    """A running server."""

    url: str
    link: str = field(repr=False)  # to the main screen, with its secret
    link_for_once: str = field(repr=False)
    services: Services
    stopped: asyncio.Event  # set when the app is asked to stop


@asynccontextmanager
async def serving(
    open_site: OpenSite,
    data_dir: Path,
    port: int,
    lan_address: str | None = None,
) -> AsyncIterator[Server]:
    """Serve a site to this computer. Phones, once let in, use the next two ports."""
    async with AsyncExitStack() as stack:
        stack.enter_context(folder.claim(data_dir))
        for file in (folder.LINK_FILE, folder.OPENING_FILE):
            with suppress(OSError):  # so that a second copy waits for this one's link
                (data_dir / file).unlink()
        bound = stack.enter_context(listen(LOOPBACK, port))
        app = FastAPI(openapi_url=None)
        keys = Keys(data_dir)
        phones = Phones(app, keys, data_dir, port and bound.getsockname()[1] + 1, lan_address)
        feed = Feed(partial(open_reader, data_dir), asyncio.get_running_loop().call_soon_threadsafe)
        stack.push_async_callback(asyncio.to_thread, feed.close)
        app.include_router(capture_routes(feed))
        app.include_router(live_picture_routes(feed))
        stopped = asyncio.Event()
        services = Services(data_dir, phones, feed, stopped.set)
        await flet_fastapi.app_manager.start()
        stack.push_async_callback(flet_fastapi.app_manager.shutdown)
        _add_site(app, await stack.enter_async_context(open_site(services)))
        stack.push_async_callback(phones.close)
        phones.resume()
        guarded = RoleGate(app, keys, ROLES)
        listener = Listener(Gate(guarded, [LOOPBACK, "localhost"]), bound)
        stack.push_async_callback(listener.close)

        def renew() -> str:
            once = keys.link_for_once(listener.url, renew)
            folder.note_link(data_dir, once, folder.OPENING_FILE)
            return once

        link, once = keys.host_link(listener.url), renew()
        folder.note_link(data_dir, link)
        yield Server(listener.url, link, once, services, stopped)


def _add_site(app: FastAPI, site: Site) -> None:
    app.include_router(site.routes)
    app.include_router(site.player_routes, prefix="/player/{seat}")
    # Flet resumes a session only at the path where it began, so seats can't swap sessions.
    for seat in SEATS:
        path = player(seat).path
        app.mount(path, screens_app(path, partial(site.player_main, seat), site.assets))
    if site.screen_main:
        app.mount(SCREEN.path, screens_app(SCREEN.path, site.screen_main, site.assets))
    app.mount(HOST.path, screens_app(HOST.path, site.main, site.assets))
