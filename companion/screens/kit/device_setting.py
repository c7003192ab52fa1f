"""A choice that each device makes and remembers for itself."""

from collections.abc import Callable, Mapping

import flet as ft

from companion.screens.flet_support.sessions import BrowserRequests
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState

_REGISTER = "device settings"


class DeviceSetting:
    def __init__(
        self,
        page_state: PageState,
        name: str,
        title: str,
        options: Mapping[str, str],
        value: str,
        changed: Callable[[str], object] = lambda value: None,
        beside: Callable[[], ft.Control | None] = lambda: None,
    ) -> None:
        """`name` is what the browser stores it under, and `value` holds until it has answered."""
        self.value = value
        self._page_state = page_state
        self._name = name
        self._title = title
        self._options = options
        self._changed = changed
        self._beside = beside
        self._storage = ft.SharedPreferences()
        self._requests = BrowserRequests()
        self._requests.send(self._recall())
        store = page_state.page.session.store
        store.set(_REGISTER, [*(store.get(_REGISTER) or ()), self])

    @staticmethod
    def choosers() -> list[ft.Control]:
        """For all the settings that this page has."""
        settings = ft.context.page.session.store.get(_REGISTER) or ()
        return [setting.chooser() for setting in settings]

    def chooser(self) -> ft.Control:
        options = c.choices(self._options, self.value, self._choose, self._title)
        return w.section(self._title, options, self._beside())

    def _choose(self, value: str) -> None:
        self._take(value)
        self._requests.send(self._remember())

    def _take(self, value: str) -> None:
        self.value = value
        self._changed(value)

    async def _remember(self) -> None:
        await self._storage.set(self._name, self.value)

    async def _recall(self) -> None:
        stored = await self._storage.get(self._name)
        if isinstance(stored, str) and stored in self._options:
            self._take(stored)
            self._page_state.redraw()
