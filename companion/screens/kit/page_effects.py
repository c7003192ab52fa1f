"""What the main page does besides drawing: light or dark, staying awake, and speaking."""

import time
from collections.abc import Callable

import flet as ft

from companion.match.announcements import ALARMS, Announcer, Chime, Voice
from companion.match.app_state import AppState
from companion.screens.flet_support.page_scripts import PageScripts
from companion.screens.flet_support.sessions import BrowserRequests, Request
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.device_setting import DeviceSetting
from companion.screens.kit.page_state import PageState
from engine.messages import phrase, translated

VOICES: dict[str, str] = {
    Voice.QUIET: phrase("Quiet"),
    Voice.BRIEF: phrase("Brief"),
    Voice.FULL: phrase("Full"),
}


class PageEffects:
    def __init__(self, page: ft.Page, app: AppState) -> None:
        self.page = page
        self.page_state = PageState.current()
        self.app = app
        self.wakelock = ft.Wakelock()
        self.awake: object = None
        self.requests = BrowserRequests()
        self.scripts = PageScripts()
        self.announcer = Announcer(app.view.match)
        title = phrase("The voice on this device")
        self.voice = DeviceSetting(
            self.page_state, "voice", title, VOICES, Voice.BRIEF, beside=self._voice_button
        )

    def tend(self) -> None:
        theme.follow(self.page, self.app.view.preferences.theme)
        self._stay_awake()
        self._speak()

    def _voice_button(self) -> ft.Control | None:
        def try_next() -> None:
            language = self.page_state.language
            words = translated(phrase("This is how I will sound."), language)
            self.scripts.say_in_next_voice(words, language.code, f"own/{Chime.TURN}.wav")

        button = c.button(phrase("Try another voice"), try_next, weight=c.Weight.SLIGHT, size=15)
        return None if self.voice.value == Voice.QUIET else w.flow(button)

    def _stay_awake(self) -> None:
        """A browser drops the lock when its tab is hidden or reloaded."""
        page, view = self.page, self.app.view
        playing = view.unfinished is not None or view.has_picture
        if (awake := (playing, page.app_visible, page.session.connection)) != self.awake:
            self.awake = awake
            switch: Callable[[], Request] = (
                self.wakelock.enable if playing else self.wakelock.disable
            )
            self.requests.send(switch())

    def _speak(self) -> None:
        view, voice, language = self.app.view, Voice(self.voice.value), self.page_state.language
        for each in self.announcer.due(view.match, time.monotonic()):
            words = translated(each.words(voice), language)
            rings = view.preferences.sounds and (voice is not Voice.QUIET or each.chime in ALARMS)
            if words or rings:
                self.scripts.say(words, language.code, f"own/{each.chime}.wav" if rings else None)
