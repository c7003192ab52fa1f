"""A table or a rack that a player has photographed or tapped in, open to correction."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import flet as ft

from companion.cameras.host import Viewfinder
from companion.cameras.jobs import read_photo
from companion.layout import Layout
from companion.screens.kit import controls as c
from companion.screens.kit import picture, theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.page_state import PageState
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.messages import Message, joined, phrase, plural_phrase
from engine.rules import STANDARD, Rules

TALLEST_PICTURE = 340  # pixels


@dataclass
class TilePanel:
    snapshot: Snapshot
    changed: Callable[[Snapshot], object]
    viewfinder: Viewfinder
    name: str  # "the table", "Ann's rack"
    is_rack: bool = False
    rules: Rules = STANDARD

    @property
    def editor(self) -> Editor:
        def keep(layout: Layout) -> None:
            self.changed(self.snapshot.with_layout(layout))

        return Editor(self.snapshot.layout, keep, self.is_rack, self.rules.melds)

    def buttons(self, *more: ft.Control | None) -> ft.Control:
        typed = c.button(
            phrase("Tap in"),
            self._tap_in,
            ft.Icons.TOUCH_APP_ROUNDED,
            name=phrase("Tap in {what}", what=self.name),
        )
        return w.flow(self.photo_button(), typed, *more)

    def photo_button(self) -> ft.Control:
        name = phrase("Photo of {what}", what=self.name)
        return c.photo_button(phrase("Photo"), self._read, name=name)

    def icon_buttons(self) -> list[ft.Control]:
        """As `buttons`, where there is no room for words."""
        photo = phrase("Photo of {what}", what=self.name)
        typed = phrase("Tap in {what}", what=self.name)
        return [
            c.photo_button("", self._read, name=photo),
            c.icon_button(typed, ft.Icons.TOUCH_APP_OUTLINED, self._tap_in),
        ]

    def picture(self, width: float, faulty: Collection[int] = ()) -> ft.Control | None:
        snapshot = self.snapshot
        if not snapshot.jpeg:
            return None

        def tapped(point: picture.Point) -> None:
            if place := picture.place_at(snapshot.layout, point, snapshot.aspect):
                self.editor.ask_about(place)

        size = picture.fitted(snapshot.aspect, width, TALLEST_PICTURE)
        image = picture.still(snapshot.jpeg, size, phrase("The photo of {what}", what=self.name))
        shapes = picture.outlines(snapshot.layout, None if self.is_rack else faulty)
        return picture.marked(image, size, shapes, tapped)

    def tiles(
        self, width: float, faulty: Collection[int] = (), marks: tiles.Marks | None = None
    ) -> ft.Control | None:
        if not (layout := self.snapshot.layout).rows:
            return None
        tap = self.editor.ask_about
        return tiles.felt(layout, width, tap=tap, faulty=faulty, marks=marks, largest=38)

    def doubts(self) -> list[ft.Control]:
        warnings = [w.notice(warning) for warning in self.snapshot.warnings]
        return warnings + unsure_notice(self.editor)

    def _tap_in(self) -> None:
        self.editor.add_tiles()

    async def _read(self, content: bytes, file: str) -> None:
        read = read_photo(self.viewfinder, content, file, rack=self.is_rack, rules=self.rules)
        photo = await PageState.current().wait_for(phrase("Reading the photo…"), read)
        if not photo.layout.rows and self.snapshot.layout.rows:
            kept = Message("tiles-kept", "The tiles are kept as they were.")
            raise BadInput(joined(*photo.warnings, kept))
        self.changed(photo)


def unsure_notice(editor: Editor) -> list[ft.Control]:
    if not (count := len(editor.layout.unsure)):
        return []
    check = c.button(
        phrase("Check"), editor.ask_about_unsure, size=14, name=phrase("Check the unsure tiles")
    )
    return [
        w.notice(
            plural_phrase("Not sure about {count} tile.", "Not sure about {count} tiles.", count),
            theme.DOUBT,
            check,
        )
    ]
