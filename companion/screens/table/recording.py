"""The button that has a round recorded."""

from functools import partial

import flet as ft

from companion.folder import RECORDINGS
from companion.match import commands as do
from companion.screens.host import Host
from companion.screens.kit import controls as c
from engine.messages import joined, phrase


def record_button(host: Host, weight: c.Weight, size: float = 16) -> ft.Control | None:
    """Only on the computer, whose files they are."""
    button, camera = partial(c.button, weight=weight, size=size), host.view.camera
    if not (host.is_computer and host.platform.is_served and (camera.source or camera.recording)):
        return None

    def stop() -> None:
        host.app.submit(do.RecordVideo(False))
        host.page_state.close()
        host.page_state.say(phrase("The video is in {folder}.", folder=folder))

    folder = str(host.app.store.path.parent / RECORDINGS)
    if camera.recording:
        return button(phrase("Stop recording"), stop, ft.Icons.STOP_CIRCLE_ROUNDED)
    words = joined(
        phrase("The video and the turns of this round will be saved in {folder}.", folder=folder),
        phrase("Racks and faces may be in the video, so ask everyone first. It is sent nowhere."),
    )
    start = partial(host.app.submit, do.RecordVideo(True))
    ask = partial(c.confirm, phrase("Record this round?"), words, phrase("Yes, record it"), start)
    return button(phrase("Record this round"), ask, ft.Icons.FIBER_MANUAL_RECORD_ROUNDED)
