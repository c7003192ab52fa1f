"""The browser's own speech, which Flet can't reach.

Flet runs no script of ours, but it will store a value in the browser. static/speech.js catches the
one that is stored under this name, and says it instead.
"""

import json

import flet as ft

from companion.screens.flet_support.sessions import BrowserRequests

STORED_AS = "speech"


class Speech:
    def __init__(self) -> None:
        self._storage = ft.SharedPreferences()
        self._requests = BrowserRequests()

    def say(self, words: str, language: str, chime: str | None) -> None:
        """With no words, or no voice for them that works offline, the chime's file is played."""
        self._requests.send(self._send({"words": words, "language": language, "chime": chime}))

    async def _send(self, order: dict[str, str | None]) -> None:
        await self._storage.set(STORED_AS, json.dumps(order))
