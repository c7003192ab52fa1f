"""Calling the page's own scripts, for what Flet can't reach: the browser's speech and its history.

Flet runs no script of ours, but it will store a value in the browser. static/page_scripts.js
catches the one that is stored under this name, and makes the call instead.
"""

import json

import flet as ft

from companion.screens.flet_support.sessions import BrowserRequests

STORED_AS = "call"


class PageScripts:
    def __init__(self) -> None:
        self._storage = ft.SharedPreferences()
        self._requests = BrowserRequests()

    def say(self, words: str, language: str, chime: str | None) -> None:
        """With no words, or no voice for them that works offline, the chime's file is played."""
        self._requests.send(self._call("announce", words, language, chime))

    def say_in_next_voice(self, words: str, language: str, chime: str) -> None:
        """The device remembers that voice."""
        self._requests.send(self._call("nextVoice", words, language, chime))

    def go_back(self, entries: int) -> None:
        self._requests.send(self._call("goBack", entries))

    async def _call(self, *name_and_arguments: object) -> None:
        await self._storage.set(STORED_AS, json.dumps(name_and_arguments))
