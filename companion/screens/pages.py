"""Opening a page: the main one, or a player's on their phone."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress

import flet as ft
from flet_audio import Audio, ReleaseMode

from companion.match.evening import Evening
from companion.match.following import Following
from companion.match.phase import Phase
from companion.screens.home import HomeScreen
from companion.screens.host import Host
from companion.screens.kit import theme
from companion.screens.kit.frame import show
from companion.screens.kit.visit import Visit
from companion.screens.learner import PhoneScreen
from companion.screens.match import MatchScreen
from companion.screens.sounds import CHIMES
from companion.server.site import Services

BROWSER_PATIENCE = 5.0  # seconds

Request = Coroutine[object, object, None]


def open_main_page(
    page: ft.Page, evening: Evening, following: Following, services: Services
) -> None:
    theme.dress(page)
    visit = Visit(page)
    host = Host(visit, evening, services, following, HomeScreen, MatchScreen)
    visit.way_out = host.go_home
    playing = evening.umpire is not None and not evening.umpire.game.is_ended
    (host.go_to_match if playing and not evening.store.notice else host.go_home)()
    show(visit, each_glance=_Room(page, evening).tend)


def open_player_page(page: ft.Page, evening: Evening, services: Services, seat: int) -> None:
    theme.dress(page)
    screen = PhoneScreen(evening, services.feed, seat)
    visit = Visit(page, screen)

    def returned() -> None:
        """The server has just checked the seat's secret again, so this is its holder now."""
        nonlocal screen
        if screen.player != evening.in_seat(seat):
            visit.go(screen := PhoneScreen(evening, services.feed, seat))

    visit.way_out = lambda: visit.go(screen)
    show(visit, on_return=returned)


class _Room:
    """What the main page does besides drawing: light or dark, staying awake, and chiming."""

    def __init__(self, page: ft.Page, evening: Evening) -> None:
        self.page = page
        self.evening = evening
        self.wakelock = ft.Wakelock()
        self.chimes = {
            name: Audio(f"sounds/{name}.wav", release_mode=ReleaseMode.STOP) for name in CHIMES
        }
        self.alarm: str | None = None
        self.awake: object = None
        self.requests: set[asyncio.Task[None]] = set()

    def tend(self) -> None:
        page, umpire, preferences = self.page, self.evening.umpire, self.evening.preferences
        mode = {each.value: each for each in ft.ThemeMode}.get(preferences.theme)
        if page.theme_mode != mode:
            page.theme_mode = mode
            page.update()
        # A browser drops the lock when its tab is hidden or reloaded.
        playing = umpire is not None and not umpire.game.is_ended
        if (awake := (playing, page.app_visible, page.session.connection)) != self.awake:
            self.awake = awake
            switch: Callable[[], Request] = (
                self.wakelock.enable if playing else self.wakelock.disable
            )
            self._request(switch())
        alarm = None
        if umpire and (umpire.out_of_time or umpire.phase is Phase.FAULT):
            alarm = "timer" if umpire.out_of_time else "fault"
        if alarm and alarm != self.alarm and preferences.sounds:
            self._request(self.chimes[alarm].play())
        self.alarm = alarm

    def _request(self, call: Request) -> None:
        async def ask() -> None:
            # A browser may refuse either, as before the page's first tap. The game goes on.
            # AttributeError is Flet's answer to a socket that is just closing.
            with suppress(RuntimeError, TimeoutError, AttributeError):
                await asyncio.wait_for(call, BROWSER_PATIENCE)

        self.requests.add(task := asyncio.create_task(ask()))
        task.add_done_callback(self.requests.discard)
