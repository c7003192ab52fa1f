"""The browser's Back, for an app that is one page: it has an entry for each way back."""

from collections.abc import Awaitable, Callable
from urllib.parse import parse_qs, urlsplit

import flet as ft

from companion.screens.flet_support.page_scripts import PageScripts
from companion.screens.flet_support.sessions import BrowserRequests


class BrowserHistory:
    """One entry that is put back after each Back would not do: Chromium skips an entry that was
    added with no tap since the last Back."""

    def __init__(self, page: ft.Page, go_back: Callable[[], Awaitable[None]]) -> None:
        self._page = page
        self._go_back = go_back
        self._requests = BrowserRequests()
        self._scripts = PageScripts()
        self._has_way_back = False
        self._trail: list[str] = []  # the screens that led here, but for the first
        self._step = _step_of(page.route)  # of the entry that the browser is at
        self._asked = self._step  # it runs ahead while the browser is adding an entry
        page.on_route_change = self._moved

    def follow(self, place: str | None, *, has_sheet: bool) -> None:
        """Say which screen is shown, or None for one that has no way back."""
        if place is None:
            self._trail = []
        elif place in self._trail:
            del self._trail[self._trail.index(place) + 1 :]
        else:
            self._trail.append(place)
        self._has_way_back = bool(self._trail) or has_sheet
        if len(self._trail) + has_sheet > self._asked:
            self._asked += 1
            self._requests.send(self._page.push_route(f"/?step={self._asked}"))

    async def _moved(self, event: ft.RouteChangeEvent) -> None:
        was, self._step = self._step, _step_of(event.route)
        self._asked = max(self._asked, self._step)
        if self._step < was:
            self._asked = self._step
            if self._has_way_back:
                await self._go_back()
            else:  # the entries that are left are of screens that were closed by their own arrows
                self._scripts.go_back(self._step + 1)


def _step_of(route: str | None) -> int:
    step = parse_qs(urlsplit(route or "").query).get("step", [""])[0]
    return int(step) if step.isdecimal() and len(step) < 4 else 0
