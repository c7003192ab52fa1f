"""Larger text, which each device chooses and remembers for itself. The whole page is enlarged."""

from contextlib import suppress

import flet as ft

from companion.screens.flet_support.sessions import BrowserRequests
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState
from engine.messages import phrase

SIZES = {1.0: phrase("Usual"), 1.2: phrase("Larger"), 1.4: phrase("Largest")}
STORED_AS = "text-size"


class TextSize:
    def __init__(self, page_state: PageState) -> None:
        self.page_state = page_state
        self.storage = ft.SharedPreferences()
        self.requests = BrowserRequests()
        self.requests.send(self._recall())

    def chooser(self) -> ft.Control:
        title = phrase("Text on this device")
        return w.section(title, c.choices(SIZES, self.page_state.text_size, self._choose, title))

    def _choose(self, size: float) -> None:
        self.page_state.text_size = size
        self.requests.send(self._remember())

    async def _remember(self) -> None:
        await self.storage.set(STORED_AS, str(self.page_state.text_size))

    async def _recall(self) -> None:
        with suppress(ValueError):
            if (size := float(str(await self.storage.get(STORED_AS)))) in SIZES:
                self.page_state.text_size = size
                self.page_state.redraw()
