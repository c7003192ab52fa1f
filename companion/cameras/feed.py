"""The computer as a host for a table's session: one camera, a thread to follow it, and files."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2

from companion.cameras import lookout
from companion.cameras.camera import Camera
from companion.cameras.host import CameraHost, Result, Status
from companion.cameras.names import PHONE
from companion.cameras.recording import Recording
from companion.cameras.sources import check_source
from vision.live.frame import Frame
from vision.photo import decode_photo
from vision.photo_file import PhotoFile
from vision.reader import Reader


class Feed(lookout.Lookout, CameraHost):
    def __init__(
        self,
        open_reader: Callable[[], Reader],
        dispatch: Callable[[Callable[[], None]], object] = lambda call: call(),
    ) -> None:
        # For the whole process. On thumbnails OpenCV's threads save no time, and spin in between.
        cv2.setNumThreads(1)
        super().__init__(open_reader, dispatch)
        self._camera: Camera | None = None
        self._recording: Recording | None = None
        self._stopped: list[Recording] = []  # perhaps still being written
        self._is_closed = False
        self._one_job = threading.Lock()  # at a time, so that six phones can't starve the camera
        self._thread = threading.Thread(target=self._follow, name="tracker", daemon=True)
        self._thread.start()

    def check(self, source: str) -> None:
        if source != PHONE:
            check_source(source)

    async def run(self, job: Callable[..., Result], *photos: PhotoFile) -> Result:
        def work() -> Result:
            with self._one_job:
                return job(self, *(decode_photo(each.content, each.name) for each in photos))

        return await asyncio.to_thread(work)

    def replay(self, video: str) -> None:
        """The video's frames will come by `show`, at any pace, so no silence is a fault."""
        with self._state:
            self._source, self._is_replay = video, True
            self._update_status()
        self._tell()

    def record(self, path: Path | None) -> None:
        with self._state:
            if self._recording:
                self._recording.stop()
                self._stopped = [*filter(Recording.is_writing, self._stopped), self._recording]
            self._recording = Recording(path) if path else None
            self._update_status()
        self._tell()

    def close(self) -> None:
        camera = self._camera
        self._subscribers = ()
        self.use(None)
        self.record(None)
        with self._state:
            self._is_closed = True
            self._state.notify()
        self._thread.join()
        for recording in self._stopped:
            recording.join()
        if camera:
            camera.join(lookout.SILENCE_SECONDS)

    def _follow(self) -> None:
        while not self._is_closed:
            with self._state:
                self._state.wait_for(
                    lambda: self.has_work or self._is_closed, lookout.SILENCE_SECONDS
                )
            self.step()

    def _switch(self, source: str | None) -> None:
        """To a camera's number, a stream's address, a video's path, PHONE, or none."""
        earlier, self._camera = self._camera, None
        if earlier:
            earlier.stop()
        super()._switch(source)
        if source is not None and source != PHONE:
            self._camera = Camera(source, self.offer, self.set_problem, after=earlier)

    def _take(self, frame: Frame) -> None:
        super()._take(frame)
        if self._recording:
            self._recording.add(frame)

    def _status_now(self) -> Status:
        status = super()._status_now()
        if self._recording and (failure := self._recording.problem):
            return replace(status, advice=(*status.advice, failure))
        return replace(status, is_recording=self._recording is not None)
