"""Opening a page: the main one, or a player's on their phone."""

import flet as ft

from companion.match.evening import Evening
from companion.match.following import Following
from companion.screens.home import HomeScreen
from companion.screens.host import Host
from companion.screens.kit import theme
from companion.screens.kit.frame import show
from companion.screens.kit.visit import Visit
from companion.screens.learner import PhoneScreen
from companion.screens.match import MatchScreen
from companion.screens.room import Room
from companion.server.site import Services
from companion.server.uploads import Uploads


def open_main_page(
    evening: Evening, following: Following, services: Services, page: ft.Page, uploads: Uploads
) -> None:
    theme.dress(page)
    visit = Visit(page, uploads)
    host = Host(visit, evening, services, following, HomeScreen, MatchScreen)
    visit.way_out = host.go_home
    playing = evening.umpire is not None and not evening.umpire.game.is_ended
    (host.go_to_match if playing and not evening.store.notice else host.go_home)()
    show(visit, each_glance=Room(page, evening).tend)


def open_player_page(
    evening: Evening, services: Services, seat: int, page: ft.Page, uploads: Uploads
) -> None:
    theme.dress(page)
    screen = PhoneScreen(evening, services.feed, seat)
    visit = Visit(page, uploads, screen)

    def returned() -> None:
        """The server has just checked the seat's secret again, so this is its holder now."""
        nonlocal screen
        if screen.player != evening.in_seat(seat):
            visit.go(screen := PhoneScreen(evening, services.feed, seat))

    visit.way_out = lambda: visit.go(screen)
    show(visit, on_return=returned)
