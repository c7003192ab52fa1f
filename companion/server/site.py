"""What the server gives the app's screens, and what they give it to serve."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from pathlib import Path

import flet as ft
from fastapi import APIRouter

from companion.cameras.feed import Feed
from companion.screens.flet_support.static_files import Assets
from companion.screens.flet_support.uploads import Uploads
from companion.screens.flet_support.web_app import OpenPage
from companion.server.phones import Phones


@dataclass(frozen=True)
class Services:
    """What lasts as long as the server."""

    data_dir: Path
    phones: Phones
    feed: Feed
    quit: Callable[[], None]  # stops the app


@dataclass(frozen=True, kw_only=True)
class Site:
    """The screens and routes. Only this computer reaches `main` and `routes`.

    `player_main` and `player_routes` are served under /player/{seat}/, where a browser gets in
    only with that seat's secret, so the seat that they are given can be trusted. `screen_main`
    is the main screen on another device, served under /screen/ behind a secret of its own.
    """

    main: OpenPage
    player_main: Callable[[int, ft.Page, Uploads], None]
    screen_main: OpenPage | None = None
    routes: APIRouter = field(default_factory=APIRouter)
    player_routes: APIRouter = field(default_factory=APIRouter)
    assets: Assets = field(default_factory=dict)


OpenSite = Callable[[Services], AbstractAsyncContextManager[Site]]
