"""Choosing the camera, and marking where on the table it should look."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import flet as ft

from companion.cameras.jobs import marked_picture
from companion.cameras.names import PHONE, find_webcam, is_webcam, webcam_name
from companion.match.commands import MarkAreas, UseCamera
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Sheet
from companion.screens.setup.phones import show_camera_code
from companion.screens.setup.placement import aiming_view, guide
from companion.screens.table.live_view import Zone
from companion.screens.table.recording import record_button
from engine.game.events import Source
from engine.messages import phrase
from vision.live.zones import Zones

WIDEST_DRAWING = 380  # pixels


class CameraChoice:
    """The choice takes effect at once, so that the picture can be aimed before play."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.webcams = host.platform.webcams()
        self.address: str | None = None  # while one is being typed
        self.guiding = False  # the drawing of where to put the camera is shown

    def draw(self, after_phone: Callable[[], object] | None = None) -> ft.Control:
        if not self.host.is_computer:  # a stream's address may hold a password
            return w.quiet(phrase("The camera is chosen at the computer."))
        chosen = self.host.view.preferences.camera
        sources: dict[str, str] = {"": phrase("No camera")}
        sources |= {webcam.lasting_source: webcam.name for webcam in self.webcams}
        if plugged_in := find_webcam(chosen, self.webcams):
            chosen = plugged_in.lasting_source
        elif is_webcam(chosen):
            sources[chosen] = webcam_name(chosen)
        is_served = self.host.platform.is_served
        if is_served:
            sources[PHONE] = phrase("A phone")
        other = chosen if chosen not in sources else None
        options: dict[str | None, str] = dict(sources.items())
        if is_served:
            options[None] = phrase("Stream or video")

        def choose(source: str | None) -> None:
            self.address = (other or "") if source is None else None
            self.guiding = bool(source)
            if source is not None:
                self.host.app.submit(UseCamera(source))
            if source == PHONE:
                show_camera_code(self.host, after_phone)

        typing = self.address is not None
        return w.column(
            c.choices(options, None if typing or other else chosen, choose),
            self._address() if typing else None,
        )

    def guide(self, width: float) -> ft.Control | None:
        """To go under the picture, which matters more once it has come."""
        chosen = self.host.view.preferences.camera
        if not (chosen and self.host.is_computer and self.address is None):
            return None
        if self.guiding:
            is_laptop = self.host.platform.is_served and is_webcam(chosen)
            return guide(min(width, WIDEST_DRAWING), phone=not is_laptop)
        show = partial(setattr, self, "guiding", True)
        return w.flow(c.button(phrase("Where to put it"), show, weight=c.Weight.SLIGHT))

    def use_typed(self) -> None:
        if self.address is not None:
            self.host.app.submit(UseCamera(self.address.strip().strip('"')))
            self.address = None

    def _address(self) -> ft.Control:
        label = phrase("A stream's address or a video's path")
        typed = c.entry(
            label,
            self.address or "",
            partial(setattr, self, "address"),
            key="address",
            on_enter=self.use_typed,
        )
        return w.column(w.line(typed), w.flow(c.button(phrase("Use it"), self.use_typed)), gap=8)


def open_camera(host: Host, marking: Zone | None = None) -> None:
    choice, viewfinder = CameraChoice(host), host.viewfinder

    def mark(zone: Zone | None) -> None:
        nonlocal marking
        marking = zone

    def marked(zones: Zones) -> None:
        mark(None)
        host.app.submit(MarkAreas(zones))

    async def dragged(zones: Zones) -> None:
        await host.page_state.perform(partial(marked, zones))

    async def save_picture() -> None:
        if jpeg := await marked_picture(viewfinder):
            await host.page_state.download(f"tilesight-{datetime.now():%Y-%m-%d-%H%M%S}.jpg", jpeg)

    def draw() -> list[ft.Control]:
        width = sheet_width(sheet)
        chooser = choice.draw(partial(host.page_state.open, sheet))
        if not host.has_camera:
            return [
                chooser,
                w.quiet(phrase("With no camera, tap in each play or just its number of tiles.")),
            ]
        match = host.view.match
        discards = match is not None and Source.DISCARD in match.game.rules.turn.sources
        height = min(width * 9 / 16, host.page_state.height / 2)
        tools = w.flow(
            c.button(phrase("Mark the playing area"), partial(mark, "play")),
            c.button(phrase("Mark the discard area"), partial(mark, "discard"))
            if discards
            else None,
            c.button(phrase("Clear the marks"), partial(marked, Zones()))
            if host.view.camera.zones != Zones()
            else None,
            c.button(phrase("Save the picture"), save_picture) if host.view.has_picture else None,
            record_button(host, c.Weight.USUAL) if host.view.unfinished else None,
        )
        view = aiming_view(viewfinder)(width, height, marking=marking, on_marked=dragged)
        return [w.column(chooser, w.middle(view), tools, choice.guide(width))]

    sheet = Sheet(phrase("Camera"), draw, 800)
    host.page_state.open(sheet)
