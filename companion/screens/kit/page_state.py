"""One open page: which screen it shows, what lies over it, and how a tap becomes a command."""

import asyncio
import inspect
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, TypeVar

import flet as ft

from companion.server.language import request_language
from engine.errors import BadInput, check_bytes
from engine.messages import Language, phrase

NARROW = 820  # pixels; below this the page is laid out for a phone held upright
NARROWEST = 300  # pixels; a page is not enlarged so far that less than this fits across
WIDE_ENOUGH = 1.2  # of NARROW, for the wide layout to be worth enlarging
WIDEST = 1680  # pixels
NOTE_SECONDS = 8
KEY_ECHO = 1.0  # seconds; a command this soon after a key came from the keyboard, not a finger
SPACE_ECHO = 0.6  # seconds after the space bar in which a focused button fires as well

Action = Callable[[], object]
Result = TypeVar("Result")


class Uploads(Protocol):
    async def fetch(self, name: str, size: int, send_to: Callable[[str], Awaitable[None]]) -> bytes:
        """The content of a file that was just chosen. `send_to` puts it at an address."""


class Screen(ABC):
    @abstractmethod
    def draw(self) -> ft.Control: ...

    @property
    def place(self) -> str:
        """When this changes, the page is scrolled to its top."""
        return type(self).__name__

    def space_bar(self) -> Action | None:
        return None

    def watching(self) -> object:
        """What it shows that can change without a tap on it. It is redrawn when this differs."""
        return None


@dataclass
class Sheet:
    """A question or a tool that lies over the screen until it is closed."""

    title: str
    draw: Callable[[], list[ft.Control]]
    width: float = 520
    watching: Callable[[], object] = lambda: None  # as a screen's


@dataclass(frozen=True)
class FileWanted:
    receive: Callable[[bytes, str], Awaitable[None]]  # its content and its name
    most_bytes: int


@dataclass(eq=False, repr=False)  # Flet takes the repr of all that it sends
class PageState:
    page: ft.Page
    uploads: Uploads
    # It holds the games, as a lone phone does too. A device that was let in has no say in files.
    is_computer: bool = False
    screen: Screen | None = None
    sheet: Sheet | None = None
    note: str = ""
    busy: str = ""  # what is being waited for
    language: Language = field(default_factory=request_language)
    text_size: float = 1.0  # how far the page should be enlarged
    tabbing: bool = False  # the keyboard is on a control, which then has the space bar
    last_key: float = 0.0  # by the monotonic clock
    space_taken: float = -math.inf  # when Space or Enter last worked the screen's own action
    back: Action | None = None  # what the screen's arrow does, and so the browser's Back
    typing: Callable[[str], Action | None] | None = None  # what a key does on the screen's keypad
    redraw: Callable[[], None] = lambda: None
    way_out: Action | None = None  # to the page's first screen
    wanted: FileWanted | None = None  # by the button that opened the file chooser
    tickers: dict[str, Callable[[], None]] = field(default_factory=dict)
    picker: ft.FilePicker = field(init=False)

    def __post_init__(self) -> None:
        self.picker = ft.FilePicker(on_result=self._picked)
        self.page.session.store.set("page_state", self)

    @staticmethod
    def current() -> "PageState":
        page_state = ft.context.page.session.store.get("page_state")
        assert isinstance(page_state, PageState)
        return page_state

    @property
    def zoom(self) -> float:
        """The browser's pixels to each of the page's, in which all else is measured."""
        width = self.page.width or NARROW
        # A tablet keeps the wide layout, whose clock and scores are larger than the narrow one's.
        least = NARROW if width >= WIDE_ENOUGH * NARROW else NARROWEST
        return max(1.0, min(self.text_size, width / (least + 1)))

    @property
    def whole_width(self) -> float:
        return (self.page.width or NARROW) / self.zoom

    @property
    def narrow(self) -> bool:
        return self.whole_width < NARROW

    @property
    def margin(self) -> float:
        return 14 if self.narrow else 24

    @property
    def width(self) -> float:
        """Of the page's content, in pixels."""
        return min(self.whole_width, WIDEST) - 2 * self.margin

    @property
    def height(self) -> float:
        return (self.page.height or NARROW) / self.zoom

    def go(self, screen: Screen) -> None:
        self.screen, self.sheet, self.typing = screen, None, None

    def open(self, sheet: Sheet) -> None:
        self.sheet = sheet

    def close(self) -> None:
        self.sheet = None

    def say(self, note: str) -> None:
        def fade() -> None:
            if self.note is note:
                self.note = ""
                self.redraw()

        self.note = note
        asyncio.get_running_loop().call_later(NOTE_SECONDS, fade)

    async def perform(self, action: Action) -> None:
        """Do what a tap asks for, say why if it is refused, and show the outcome."""
        self.note = ""
        self.tabbing &= time.monotonic() - self.last_key < KEY_ECHO
        try:
            outcome = action()
            if inspect.isawaitable(outcome):
                await outcome
        except BadInput as refusal:
            self.say(refusal.message)
        self.redraw()

    async def pressed(self, event: ft.KeyboardEvent) -> None:
        self.last_key = time.monotonic()
        self.tabbing |= event.key == "Tab"
        if event.key == "Escape":
            self.tabbing = False
            await self.perform(self.close)
        is_space = event.key == " " and not (self.sheet or self.tabbing)
        if is_space and self.screen and (action := self.screen.space_bar()):
            self.space_taken = time.monotonic()
            await self.perform(action)
        is_enter = event.key.endswith("Enter")
        is_for_other = self.sheet or event.ctrl or event.meta or (is_enter and self.tabbing)
        if self.typing and not is_for_other and (action := self.typing(event.key)):
            self.tabbing = False
            self.space_taken = time.monotonic() if is_enter else self.space_taken
            await self.perform(action)

    async def go_back(self) -> None:
        await self.perform(self.close if self.sheet else self.back or (lambda: None))

    async def wait_for(self, doing: str, work: Callable[[], Result] | Awaitable[Result]) -> Result:
        """A function is kept off the event loop that serves every page."""
        with self._busy(doing):
            return await (asyncio.to_thread(work) if callable(work) else work)

    async def download(self, name: str, content: bytes) -> None:
        await self.picker.save_file(file_name=name, src_bytes=content)

    async def _picked(self, event: ft.FilePickerResultEvent) -> None:
        if event.files and self.wanted:
            await self.perform(partial(self._take, event.files[0], self.wanted))

    async def _take(self, file: ft.FilePickerFile, wanted: FileWanted) -> None:
        """The browser says how large the file is before it reads or sends any of it."""

        async def send_to(url: str) -> None:
            await self.picker.upload([ft.FilePickerUploadFile(url, id=file.id, name=file.name)])

        check_bytes(file.size, wanted.most_bytes, file.name)
        with self._busy(phrase("Fetching the file…")):
            content = await self.uploads.fetch(file.name, file.size, send_to) if file.size else b""
        await wanted.receive(content, file.name)

    @contextmanager
    def _busy(self, doing: str) -> Iterator[None]:
        self.busy = doing
        self.redraw()
        try:
            yield
        finally:
            self.busy = ""


def handler(action: Action | None) -> Callable[[], Awaitable[None]] | None:
    """A tap counts only on the screen and the sheet that it was drawn for."""
    page_state = PageState.current()
    drawn_for = page_state.screen, page_state.sheet

    async def handle() -> None:
        assert action is not None
        is_echo = time.monotonic() - page_state.space_taken < SPACE_ECHO
        if page_state.screen is drawn_for[0] and page_state.sheet is drawn_for[1] and not is_echo:
            await page_state.perform(action)

    return handle if action else None
