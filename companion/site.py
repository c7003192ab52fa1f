"""The app's screens and routes, as the server takes them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import flet as ft

from companion.server.site import Services, Site


@asynccontextmanager
async def open_site(services: Services) -> AsyncIterator[Site]:
    async def main(page: ft.Page) -> None:
        page.title = "Tilesight"
        page.add(ft.Text("Tilesight"))

    yield Site(main=main)
