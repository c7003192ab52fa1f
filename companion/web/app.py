"""The app in a browser's worker: the same match, store and screens as on a computer."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import flet as ft
import page_js
from pyodide.ffi import to_js

from companion.match.app_state import AppState
from companion.match.clock import TICK, keep_time
from companion.screens.pages import open_main_page
from companion.screens.platform import Platform
from companion.server.language import note_language
from companion.storage.store import Store
from companion.web.messages import SET_FOLDER
from companion.web.remote import CAMERAS, RemoteLookout
from engine.errors import cut_off

DRAWING_SECONDS = 0.02


class ChosenFiles:
    """The page keeps the file that was chosen last, and reads it when it is asked to."""

    def __init__(self) -> None:
        self._arrivals = asyncio.Queue[bytes]()

    async def fetch(self, name: str, size: int, send_to: Callable[[str], Awaitable[None]]) -> bytes:
        page_js.post("readFile")
        if len(content := await self._arrivals.get()) != size:
            raise cut_off(name)
        return content

    def arrived(self, content: Any) -> None:
        self._arrivals.put_nowait(content.to_bytes())


class BrowserApp:
    def __init__(self, games: Path, languages: str, can_share: bool) -> None:
        self.camera, self.files = RemoteLookout(), ChosenFiles()
        self._app = AppState(Store(games), self.camera)
        self._languages = languages
        self._platform = Platform(
            webcams=lambda: CAMERAS,
            set_folder=SET_FOLDER,
            show_page=lambda html: page_js.post("showPage", html),
            share=_share if can_share else None,
        )
        self._tasks = [*map(asyncio.ensure_future, (keep_time(self._app), self._tell_of_play()))]
        asyncio.get_event_loop().run_in_executor = _after_drawing  # type: ignore[assignment,method-assign]
        ft.run(self._open_page)

    @classmethod
    async def opened(cls, games: str, languages: str, can_share: bool) -> "BrowserApp":
        """Flet needs the event loop to be running."""
        return cls(Path(games), languages, can_share)

    async def _open_page(self, page: ft.Page) -> None:
        note_language(self._languages)
        open_main_page(self._app, self._platform, page, self.files, is_computer=True)

    async def _tell_of_play(self) -> None:
        """The page holds an update back while a match is unfinished."""
        told = None
        while True:
            if (is_playing := self._app.view.unfinished is not None) != told:
                page_js.post("playing", told := is_playing)
            await asyncio.sleep(TICK)


async def _after_drawing(executor: None, work: Callable[[], object]) -> object:
    """There are no threads, so slow work holds this worker up. The screen says so first."""
    await asyncio.sleep(DRAWING_SECONDS)
    return work()


def _share(name: str, content: bytes) -> None:
    page_js.post("share", name, to_js(content))
