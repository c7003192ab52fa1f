"""Opening a page: the main one, or a player's on their phone."""

import flet as ft

from companion.match.evening import Evening
from companion.match.following import Following
from companion.screens.flet_support.uploads import Uploads
from companion.screens.home import HomeScreen
from companion.screens.host import Host
from companion.screens.kit import theme
from companion.screens.kit.frame import show
from companion.screens.kit.page_effects import PageEffects
from companion.screens.kit.page_state import PageState
from companion.screens.learning.learner import PhoneScreen
from companion.screens.table.match import MatchScreen
from companion.server.site import Services


def open_main_page(
    evening: Evening, following: Following, services: Services, page: ft.Page, uploads: Uploads
) -> None:
    theme.dress(page)
    page_state = PageState(page, uploads)
    host = Host(page_state, evening, services, following, HomeScreen, MatchScreen)
    page_state.way_out = host.go_home
    playing = evening.umpire is not None and not evening.umpire.game.is_ended
    (host.go_to_match if playing and not evening.store.notice else host.go_home)()
    show(page_state, each_glance=PageEffects(page, evening).tend)


def open_player_page(
    evening: Evening, services: Services, seat: int, page: ft.Page, uploads: Uploads
) -> None:
    theme.dress(page)
    screen = PhoneScreen(evening, services.feed, seat)
    page_state = PageState(page, uploads, screen)

    def returned() -> None:
        """The server has just checked the seat's secret again, so this is its holder now."""
        nonlocal screen
        if screen.player != evening.in_seat(seat):
            page_state.go(screen := PhoneScreen(evening, services.feed, seat))

    page_state.way_out = lambda: page_state.go(screen)
    show(page_state, on_return=returned)
