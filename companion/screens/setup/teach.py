"""Teaching Tilesight the family's own set of tiles."""

from functools import partial

import flet as ft

from companion import calibration
from companion.layout import Layout
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen
from companion.screens.table.live_view import live_view
from engine.errors import BadInput
from engine.messages import Message, joined, phrase
from engine.tiles import JOKER, NUMBERS, Colour, Tile
from vision.photo import decode_photo
from vision.reading import Picture
from vision.teaching.lessons import HOW_TO_LAY_OUT

WIDEST = 540  # pixels

_IN_ORDER = Layout.of([*([Tile(colour, n) for n in NUMBERS] for colour in Colour), [JOKER] * 2])


class TeachScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.pictures: list[Picture] = []
        self.outcome: calibration.Outcome | None = None

    def draw(self) -> ft.Control:
        host, outcome = self.host, self.outcome
        width = w.inside_card(min(host.page_state.width, WIDEST))
        taught = calibration.profile_path(host.services.data_dir).exists()
        camera = c.button(
            phrase("Use the camera's picture"), self._from_camera, ft.Icons.VIDEOCAM_ROUNDED
        )
        label = (
            phrase("Add a second photo") if len(self.pictures) == 1 else phrase("Photo of my set")
        )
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
                    "Small pictures of single tiles are kept on this computer "
                    "until you forget the set."
                )
            ),
        )
        return w.centred(w.column(c.titled(phrase("Teach it my set"), host.go_home), card), WIDEST)

    async def _from_file(self, content: bytes, name: str) -> None:
        await self._learn(
            await self.host.page_state.wait_for(
                phrase("Opening the photo…"), partial(decode_photo, content, name)
            )
        )

    async def _from_camera(self) -> None:
        if (picture := self.host.viewfinder.picture()) is None:
            raise BadInput(Message("no-picture", "The camera shows no picture."))
        await self._learn(picture)

    async def _learn(self, picture: Picture) -> None:
        """A photo that is not enough by itself may be half of the set, so it waits for another."""
        services = self.host.services
        attempts = [[picture], *([[*self.pictures, picture]] if self.pictures else [])]

        def learn(pictures: list[Picture]) -> calibration.Outcome:
            return calibration.teach_from_photos(
                self.host.viewfinder.reader(), pictures, services.data_dir
            )

        for pictures in attempts:
            try:
                self.outcome = await self.host.page_state.wait_for(
                    phrase("Learning…"), partial(learn, pictures)
                )
            except BadInput as refusal:
                self.outcome, self.pictures = calibration.Outcome(False, refusal.message), [picture]
            else:
                self.pictures = []
                return

    async def _forget(self) -> None:
        services = self.host.services
        self.outcome = await self.host.page_state.wait_for(
            phrase("Forgetting…"),
            lambda: calibration.forget_set(self.host.viewfinder.reader(), services.data_dir),
        )
