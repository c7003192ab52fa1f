"""The camera's host as the match sees it in a browser: the lookout itself is in another worker."""

import asyncio
import pickle
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import page_js
from pyodide.ffi import to_js

from companion.cameras.host import OPENING, CameraHost, News, Result, Status
from companion.cameras.names import Webcam, find_webcam
from companion.cameras.session import Request, TableSession
from companion.web.messages import Attend, Done, Job, Order, Update, Use
from engine.errors import BadInput
from engine.messages import Message, phrase
from vision.photo_file import PhotoFile
from vision.reader import Reader

# A path is the `facingMode` that the browser is asked for.
CAMERAS = [
    Webcam("0", phrase("Back camera"), "environment"),
    Webcam("1", phrase("Front camera"), "user"),
]
NEEDS_A_COMPUTER = Message("needs-computer", "That needs Tilesight on a laptop.")
VISION_FAILED = Message(
    "vision-failed",
    "Tiles can't be read just now. Connect to the internet, close other tabs, and reload this "
    "page. Every recorded turn is safe.",
)


class RemoteLookout(CameraHost):
    """The other worker is started by the first camera or photo, so a score pad never loads it."""

    def __init__(self) -> None:
        self.scene = TableSession(Reader).scene
        self._aspect: float | None = None
        self._attending = Attend(paused=False, sees_players=False)
        self._unsent: list[Order] | None = []  # until the worker is needed
        self._has_failed = False
        self._requests, self._job_numbers = count(1), count()
        self._uses = 0
        self._jobs: dict[int, asyncio.Future[Any]] = {}

    @property
    def has_picture(self) -> bool:
        return self._aspect is not None

    @property
    def aspect(self) -> float:
        return self._aspect or 16 / 9

    def attend(self, *, paused: bool, sees_players: bool) -> None:
        if (attending := Attend(paused, sees_players)) != self._attending:
            self._attending = attending
            self._order(attending)

    def check(self, source: str) -> None:
        if not find_webcam(source, CAMERAS):
            raise BadInput(NEEDS_A_COMPUTER)

    def use(self, source: str | None) -> None:
        camera = find_webcam(source or "", CAMERAS)
        self._uses, self._aspect = self._uses + 1, None
        self._order(Use(source, time.monotonic() - page_js.clock()), now=camera is not None)
        problem = VISION_FAILED if self._has_failed else OPENING
        self._tell(Status(source, problem if source else None))
        page_js.post("camera", camera and not self._has_failed and camera.path)

    def send(self, request: Request) -> int:
        self._order(request)
        return next(self._requests)

    def record(self, path: Path | None) -> None:
        if path:
            raise BadInput(NEEDS_A_COMPUTER)

    async def run(self, job: Callable[..., Result], *photos: PhotoFile) -> Result:
        if self._has_failed:
            raise BadInput(VISION_FAILED)
        number = next(self._job_numbers)
        answer: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._jobs[number] = answer
        self._order(Job(number, job, photos), now=True)
        return await answer

    def job_done(self, pickled: Any) -> None:
        self._finish(pickle.loads(pickled.to_bytes()))

    def update(self, pickled: Any) -> None:
        message: Update = pickle.loads(pickled.to_bytes())
        self.scene = message.scene or self.scene
        if message.uses == self._uses:
            self._aspect = message.aspect
            for news in message.news:
                self._tell(news)

    def fail(self) -> None:
        """The other worker could not be loaded, or has run out of memory."""
        self._has_failed = True
        for number in list(self._jobs):
            self._finish(Done(number, BadInput(VISION_FAILED)))
        self.use(self.status.source)

    def _finish(self, done: Done) -> None:
        if (answer := self._jobs.pop(done.number, None)) is None or answer.cancelled():
            return
        if isinstance(done.result, Exception):
            answer.set_exception(done.result)
        else:
            answer.set_result(done.result)

    def _order(self, order: Order, *, now: bool = False) -> None:
        if self._unsent is not None and not now:
            self._unsent.append(order)
            return
        orders, self._unsent = [*(self._unsent or ()), order], None
        page_js.post("toVision", to_js(pickle.dumps(orders)))

    def _tell(self, news: News) -> None:
        if isinstance(news, Status):
            self.status = news
        for subscriber in self._subscribers:
            subscriber(news)
