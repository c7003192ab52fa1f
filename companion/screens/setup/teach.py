"""Teaching Tilesight the family's own set of tiles."""

from functools import partial

import flet as ft

from companion.calibration import Outcome
from companion.cameras import jobs
from companion.layout import Layout
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.background import BackgroundTask
from companion.screens.kit.page_state import Screen
from companion.screens.table.live_view import live_view
from engine.errors import BadInput
from engine.messages import joined, phrase
from engine.tiles import JOKER, NUMBERS, Colour, Tile
from vision.photo_file import PhotoFile
from vision.teaching.lessons import HOW_TO_LAY_OUT

WIDEST = 540  # pixels

_IN_ORDER = Layout.of([*([Tile(colour, n) for n in NUMBERS] for colour in Colour), [JOKER] * 2])


class TeachScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.taught = BackgroundTask[bool]()
        self.photos: list[PhotoFile] = []
        self.outcome: Outcome | None = None

    def draw(self) -> ft.Control:
        host, outcome = self.host, self.outcome
        width = w.inside_card(min(host.page_state.width, WIDEST))
        taught = self.taught.awaiting(self._is_taught, outcome)
        camera = c.button(
            phrase("Use the camera's picture"), self._from_camera, ft.Icons.VIDEOCAM_ROUNDED
        )
        label = phrase("Add a second photo") if len(self.photos) == 1 else phrase("Photo of my set")
        forget = partial(
            c.confirm,
            phrase("Forget your set?"),
            phrase("Tiles will be read as before you taught it."),
            phrase("Forget it"),
            self._forget,
        )
        card = w.card(
            w.text(joined(phrase("Only needed if your tiles are often misread."), HOW_TO_LAY_OUT)),
            w.spoken(
                tiles.felt(
                    _IN_ORDER, width, largest=min(30, (width - 40) / len(NUMBERS) - tiles.SEAM)
                ),
                phrase("The tiles laid out in order"),
            ),
            w.middle(live_view(host.viewfinder, width, 240)) if host.has_camera else None,
            w.notice(outcome.text, theme.GOOD if outcome.accepted else theme.DOUBT)
            if outcome
            else None,
            w.flow(
                c.photo_button(label, self._from_file, weight=c.Weight.MAIN),
                camera if host.has_camera else None,
                c.button(phrase("Forget my set"), forget) if taught else None,
            ),
            w.quiet(
                phrase(
                    "Small pictures of single tiles are kept on this device "
                    "until you forget the set."
                )
            ),
        )
        return w.centred(w.column(c.titled(phrase("Teach it my set"), host.go_home), card), WIDEST)

    async def _from_file(self, content: bytes, name: str) -> None:
        await self._learn(PhotoFile(content, name))

    async def _from_camera(self) -> None:
        await self._learn(await jobs.take_photo(self.host.viewfinder))

    async def _learn(self, photo: PhotoFile) -> None:
        """A photo that is not enough by itself may be half of the set, so it waits for another."""
        host = self.host
        for photos in [[photo], *([[*self.photos, photo]] if self.photos else [])]:
            learn = jobs.teach_set(host.viewfinder, photos, host.platform.set_folder)
            try:
                self.outcome = await host.page_state.wait_for(phrase("Learning…"), learn)
            except BadInput as refusal:
                if HOW_TO_LAY_OUT not in refusal.message:  # so it is not half of the set either
                    raise
                self.outcome, self.photos = Outcome(False, refusal.message), [photo]
            else:
                self.photos = []
                return

    async def _forget(self) -> None:
        forget = jobs.forget_set(self.host.viewfinder, self.host.platform.set_folder)
        self.outcome = await self.host.page_state.wait_for(phrase("Forgetting…"), forget)

    async def _is_taught(self, after: Outcome | None) -> bool:
        return await jobs.is_set_taught(self.host.viewfinder, self.host.platform.set_folder)
