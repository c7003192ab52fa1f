"""A browser's worker as a host for a table's session. It also does the screens' jobs."""

import json
import logging
import math
import pickle
import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import page_js
from pyodide.ffi import to_js

from companion.calibration import open_reader
from companion.cameras.backlog import LONGEST_SKIP
from companion.cameras.host import News
from companion.cameras.lookout import SILENCE_SECONDS, UNREADABLE, Lookout
from companion.cameras.preview import marks
from companion.web.messages import SET_FOLDER, Attend, Done, Job, Order, Update, Use
from engine.errors import BadInput
from engine.messages import Message
from vision.live.arms import NO_ARMS
from vision.live.frame import Frame
from vision.photo_file import PhotoFile, check_sides
from vision.reading import Picture

SCENE_GAP = 2.0  # seconds; in between, the scene is sent only if the table has changed

_NO_CAMERA = Message(
    "no-such-browser-camera", "This device has no such camera. Choose the other, or take photos."
)
_CAMERA_FAULTS = {  # by the names of getUserMedia's errors
    "NotAllowedError": Message(
        "camera-refused",
        "Tilesight may not use the camera. Allow it in the browser's settings for this site, "
        "or keep score without it. The match is kept.",
    ),
    "NotFoundError": _NO_CAMERA,
    "OverconstrainedError": _NO_CAMERA,
}
CAMERA_BUSY = Message(
    "browser-camera-busy", "The camera gives no picture. Close other apps that may be using it."
)
SET_NOT_SAVED = Message(
    "set-not-saved", "This device's storage is full. Free some space, and teach your set again."
)

log = logging.getLogger(__name__)


class VisionWorker:
    def __init__(self) -> None:
        self._lookout = Lookout(partial(open_reader, SET_FOLDER))
        self._lookout.silence = CAMERA_BUSY
        self._news: list[News] = []
        self._lookout.subscribe(self._news.append)
        self._uses, self._clock_offset = 0, 0.0
        self._last_frame = -math.inf
        self._shown: tuple[object, ...] = ()
        self._shown_at, self._was_moving = -math.inf, False

    async def heard(self, pickled: Any) -> None:
        orders: list[Order] = pickle.loads(pickled.to_bytes())
        for order in orders:
            await self._obey(order)

    def offer(self, bitmap: Any, moment: float) -> None:
        frame = Frame(_pixels(bitmap), moment + self._clock_offset)
        if self._lookout.status.source:
            gap, self._last_frame = frame.time - self._last_frame, frame.time
            self._lookout.offer(frame, is_late=2 * LONGEST_SKIP < gap < SILENCE_SECONDS)

    def camera_failed(self, cause: str) -> None:
        self._lookout.set_problem(_CAMERA_FAULTS.get(cause, CAMERA_BUSY))
        self._report()

    def step(self) -> bool:
        """Whether there is more to do."""
        self._lookout.step()
        self._report()
        return self._lookout.has_work

    async def _obey(self, order: Order) -> None:
        if isinstance(order, Use):
            self._news.clear()
            self._uses, self._clock_offset = self._uses + 1, order.clock_offset
            self._lookout.use(order.source)
        elif isinstance(order, Attend):
            self._lookout.attend(paused=order.paused, sees_players=order.sees_players)
        elif isinstance(order, Job):
            _post("jobDone", Done(order.number, await self._outcome(order)))
        else:
            self._lookout.send(order)

    async def _outcome(self, job: Job) -> object:
        try:
            result = job.work(self._lookout, *[await _decoded(each) for each in job.photos])
        except BadInput as refusal:  # the screen that waits for it raises it
            return refusal
        except Exception:
            log.exception("A job failed")
            return BadInput(UNREADABLE)
        return result if await page_js.save() else BadInput(SET_NOT_SAVED)

    def _report(self) -> None:
        lookout, now = self._lookout, time.monotonic()
        scene, moving = lookout.scene, lookout.status.moving
        shown = scene.overlay.settled, scene.settled, scene.overlay.size, scene.viewpoint is None
        is_new = shown != self._shown or now - self._shown_at > SCENE_GAP
        if is_new:
            self._shown, self._shown_at = shown, now
        if is_new or self._news:
            aspect = lookout.aspect if lookout.has_picture else None
            sent = replace(scene, arms=NO_ARMS) if is_new else None
            _post("update", Update(self._uses, tuple(self._news), aspect, sent))
            self._news.clear()
        if is_new or moving != self._was_moving:
            self._was_moving = moving
            lines = [(each.points.tolist(), *each[1:]) for each in marks(scene.overlay, moving)]
            page_js.post("marks", json.dumps(lines), scene.overlay.mirrored, *scene.overlay.size)


def _post(name: str, message: Done | Update) -> None:
    page_js.post(name, to_js(pickle.dumps(message)))


async def _decoded(photo: PhotoFile) -> Picture:
    """By the browser, which also turns it upright."""
    if (bitmap := await page_js.decode(to_js(photo.content))) is None:
        raise BadInput(
            Message(
                "photo-not-opened",
                "This browser can't open {name}. It may be damaged, or no photo. "
                "Take it again, or use a JPEG.",
                name=photo.name,
            )
        )
    check_sides(bitmap.width, bitmap.height, photo.name)
    return _pixels(bitmap)


def _pixels(bitmap: Any) -> Picture:
    scale = min(1, math.sqrt(page_js.MOST_PIXELS / (bitmap.width * bitmap.height)))
    width, height = int(bitmap.width * scale), int(bitmap.height * scale)
    picture = np.empty((height, width, 3), np.uint8)
    page_js.paint(bitmap, picture.__array_interface__["data"][0], width, height)
    return picture
