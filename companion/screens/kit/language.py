"""A page's language: its browser's, unless this device has chosen and remembered another."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import flet as ft

from companion.languages import CODES, language
from companion.screens.flet_support.localisation import localised
from companion.screens.flet_support.sessions import BrowserRequests
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState
from engine.messages import phrase

Arguments = ParamSpec("Arguments")

STORED_AS = "language"


def component(draw: Callable[Arguments, ft.Control]) -> Callable[Arguments, ft.Control]:
    """Flet's, in the page's language. A plain `ft.component` would stay English."""

    @wraps(draw)
    def drawn(*args: Arguments.args, **named: Arguments.kwargs) -> ft.Control:
        return localised(draw(*args, **named), PageState.current().language)

    return ft.component(drawn)


class LanguageChoice:
    def __init__(self, page_state: PageState) -> None:
        self.page_state = page_state
        self.storage = ft.SharedPreferences()
        self.requests = BrowserRequests()
        self.requests.send(self._recall())
        page_state.page.session.store.set(STORED_AS, self)

    @staticmethod
    def current() -> "LanguageChoice":
        choice = ft.context.page.session.store.get(STORED_AS)
        assert isinstance(choice, LanguageChoice)
        return choice

    def chooser(self) -> ft.Control:
        names = {code: language(code).name for code in CODES}
        chosen = self.page_state.language.code
        return w.section(phrase("Language"), c.choices(names, chosen, self._choose))

    def _choose(self, code: str) -> None:
        self.page_state.language = language(code)
        self.requests.send(self._remember())

    async def _remember(self) -> None:
        await self.storage.set(STORED_AS, self.page_state.language.code)

    async def _recall(self) -> None:
        if (code := await self.storage.get(STORED_AS)) in CODES:
            self.page_state.language = language(code)
            self.page_state.redraw()
