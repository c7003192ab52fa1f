"""What the main page does besides drawing: light or dark, staying awake, and chiming."""

from collections.abc import Callable

import flet as ft
from flet_audio import Audio, ReleaseMode

from companion.match.app_state import AppState
from companion.match.view import Phase
from companion.screens.flet_support.sessions import BrowserRequests, Request
from companion.screens.kit import theme
from companion.screens.kit.sounds import CHIMES, chime


class PageEffects:
    def __init__(self, page: ft.Page, app: AppState) -> None:
        self.page = page
        self.app = app
        self.wakelock = ft.Wakelock()
        self.chimes = {name: Audio(chime(name), release_mode=ReleaseMode.STOP) for name in CHIMES}
        self.alarm: str | None = None
        self.awake: object = None
        self.requests = BrowserRequests()

    def tend(self) -> None:
        page, match, preferences = self.page, self.app.view.unfinished, self.app.view.preferences
        theme.follow(page, preferences.theme)
        # A browser drops the lock when its tab is hidden or reloaded.
        playing = match is not None
        if (awake := (playing, page.app_visible, page.session.connection)) != self.awake:
            self.awake = awake
            switch: Callable[[], Request] = (
                self.wakelock.enable if playing else self.wakelock.disable
            )
            self.requests.send(switch())
        alarm = None
        if match and match.turn and match.turn.is_out_of_time:
            alarm = "timer"
        elif match and match.phase is Phase.FAULT:
            alarm = "fault"
        if alarm and alarm != self.alarm and preferences.sounds:
            self.requests.send(self.chimes[alarm].play())
        self.alarm = alarm
