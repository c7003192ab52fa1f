"""What the main page does besides drawing: light or dark, staying awake, and chiming."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress

import flet as ft
from flet_audio import Audio, ReleaseMode

from companion.match.evening import Evening
from companion.match.phase import Phase
from companion.screens.kit.sounds import CHIMES, chime

BROWSER_PATIENCE = 5.0  # seconds

Request = Coroutine[object, object, None]


class PageEffects:
    def __init__(self, page: ft.Page, evening: Evening) -> None:
        self.page = page
        self.evening = evening
        self.wakelock = ft.Wakelock()
        self.chimes = {name: Audio(chime(name), release_mode=ReleaseMode.STOP) for name in CHIMES}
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
        if umpire and (umpire.turn.out_of_time or umpire.phase is Phase.FAULT):
            alarm = "timer" if umpire.turn.out_of_time else "fault"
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
