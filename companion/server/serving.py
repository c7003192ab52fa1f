"""Putting the server together, running it and taking it down."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import flet as ft
import flet_web.fastapi as flet_fastapi
from fastapi import FastAPI
from starlette.types import ASGIApp

from companion import folder
from companion.cameras.feed import Feed
from companion.eyesight import open_reader
from companion.server.capture import capture_routes
from companion.server.gate import Gate
from companion.server.listener import Listener
from companion.server.network import LOOPBACK, listen
from companion.server.phones import Phones
from companion.server.roles import SEATS, player
from companion.server.site import OpenSite, Services, Site
from companion.server.tidy import Tidy


@dataclass(frozen=True)
class Server:
    """A running server."""

    url: str
    services: Services


@asynccontextmanager
async def serving(
    open_site: OpenSite, data_dir: Path, port: int, lan_address: str | None = None
) -> AsyncIterator[Server]:
    """Serve a site to this computer. Phones, once let in, use the next port."""
    async with AsyncExitStack() as stack:
        stack.enter_context(folder.claim(data_dir))
        bound = stack.enter_context(listen(LOOPBACK, port))
        app = FastAPI(openapi_url=None)
        phones = Phones(app, data_dir, port and bound.getsockname()[1] + 1, lan_address)
        feed = Feed(partial(open_reader, data_dir), asyncio.get_running_loop().call_soon_threadsafe)
        stack.push_async_callback(asyncio.to_thread, feed.close)
        app.include_router(capture_routes(feed))
        services = Services(data_dir, phones, feed)
        await flet_fastapi.app_manager.start()
        stack.push_async_callback(flet_fastapi.app_manager.shutdown)
        _add_site(app, await stack.enter_async_context(open_site(services)))
        stack.push_async_callback(phones.shut_out)
        listener = Listener(Gate(app, [LOOPBACK, "localhost"]), bound)
        stack.push_async_callback(listener.close)
        folder.note_address(data_dir, listener.url)
        yield Server(listener.url, services)


def _add_site(app: FastAPI, site: Site) -> None:
    app.include_router(site.routes)
    app.include_router(site.player_routes, prefix="/player/{seat}")
    if player_main := site.player_main:

        async def seated(seat: int, page: ft.Page) -> None:
            await player_main(page, seat)

        # Flet resumes a session only at the path where it began, so seats can't swap sessions.
        for seat in SEATS:
            app.mount(player(seat).path, _screens(partial(seated, seat), site))
    app.mount("/", _screens(site.main, site))


def _screens(main: Callable[[ft.Page], Awaitable[None]], site: Site) -> ASGIApp:
    screens: ASGIApp = flet_fastapi.app(
        main,
        no_cdn=True,
        assets_dir=str(site.assets_dir) if site.assets_dir else None,
        app_name="Tilesight",
        app_short_name="Tilesight",
        app_description="A referee, scorekeeper and coach for Rummikub played with real tiles",
    )
    return Tidy(screens)
