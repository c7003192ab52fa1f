"""Opening a page: the main one, on the computer or a tablet, or a player's on their phone."""

import flet as ft

from companion.match.app_state import AppState
from companion.screens.home import HomeScreen
from companion.screens.host import Host
from companion.screens.kit import theme
from companion.screens.kit.frame import show
from companion.screens.kit.page_effects import PageEffects
from companion.screens.kit.page_state import PageState, Uploads
from companion.screens.platform import Platform
from companion.screens.player import PlayerScreen
from companion.screens.setup.again import is_being_played
from companion.screens.table.match import MatchScreen


def open_main_page(
    app: AppState, platform: Platform, page: ft.Page, uploads: Uploads, *, is_computer: bool
) -> None:
    theme.dress(page)
    page_state = PageState(page, uploads, is_computer)
    host = Host(page_state, app, platform, HomeScreen, MatchScreen)
    page_state.way_out = host.go_home
    (host.go_to_match if is_being_played(host) and not host.storage_notice else host.go_home)()
    show(page_state, each_poll=PageEffects(page, app).tend)


def open_player_page(
    app: AppState, platform: Platform, seat: int, page: ft.Page, uploads: Uploads
) -> None:
    theme.dress(page)
    page_state = PageState(page, uploads)

    host = Host(page_state, app, platform, lambda _: screen, lambda _: screen)
    screen: PlayerScreen = PlayerScreen(host, seat)

    def returned() -> None:
        """The server has just checked the seat's secret again, so this is its holder now."""
        nonlocal screen
        if not screen.is_current:
            page_state.go(screen := PlayerScreen(host, seat))

    page_state.way_out = host.go_home
    host.go_home()
    show(
        page_state,
        each_poll=lambda: theme.follow(page, app.view.preferences.theme),
        on_return=returned,
    )
