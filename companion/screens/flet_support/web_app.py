"""One set of Flet screens as a web app: its page, its connection and the files chosen on it."""

from collections.abc import Callable

import flet as ft
import flet_web.fastapi as flet_fastapi
from fastapi import FastAPI
from starlette.routing import WebSocketRoute

from companion.screens.flet_support.disconnect_guard import DisconnectGuard
from companion.screens.flet_support.relay import relay_routes
from companion.screens.flet_support.static_files import Assets, add_static_files
from companion.screens.flet_support.uploads import Uploads

OpenPage = Callable[[ft.Page, Uploads], None]


def screens_app(base: str, open_page: OpenPage, assets: Assets) -> FastAPI:
    """To be mounted at `base`."""
    uploads = Uploads(base)

    async def main(page: ft.Page) -> None:
        open_page(page, uploads)

    sessions = DisconnectGuard(flet_fastapi.app(main))
    app = FastAPI(openapi_url=None, routes=[WebSocketRoute("/ws", sessions)])
    app.include_router(relay_routes(sessions))
    app.include_router(uploads.routes)
    add_static_files(app, base, assets)
    return app
