"""Repair the table: from a photo or the camera, the fewest steps that make it legal again."""

from functools import partial

import flet as ft

from companion.cameras.host import Viewfinder
from companion.cameras.jobs import read_table
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.background import BackgroundTask
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.learning.moves import MoveShow
from companion.screens.rules_in_force import rules_button
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.messages import joined, phrase
from engine.referee import check_table
from engine.repair import Repair, repair
from engine.rules import Rules
from engine.tiles import Table


class RepairScreen(Screen):
    def __init__(
        self,
        viewfinder: Viewfinder,
        rules: Rules,
        back: Action,
        choose_camera: Action | None = None,
        *,
        may_use_camera: bool = True,
    ) -> None:
        self.viewfinder, self.rules, self.back, self.choose_camera = (
            viewfinder,
            rules,
            back,
            choose_camera,
        )
        self.may_use_camera = may_use_camera
        self.table = Snapshot()
        self.thinking = BackgroundTask[Repair | str]()
        self.show: MoveShow | None = None

    @property
    def place(self) -> str:
        return "repair" if self.table.layout.rows else "table to repair"

    def watching(self) -> object:
        return self._has_picture

    def draw(self) -> ft.Control:
        page_state = PageState.current()
        width = w.inside_card(w.half(page_state.width))
        shown = TilePanel(
            self.table,
            partial(setattr, self, "table"),
            self.viewfinder,
            phrase("the table"),
            rules=self.rules,
        )
        cards = [self._table(shown, width), w.card(*self._answer(shown, width))]
        if page_state.narrow and self.table.layout.rows:
            cards.reverse()
        title = c.titled(phrase("Repair the table"), self.back)
        return w.column(title, w.beside(*cards), w.flow(rules_button(self.rules)))

    @property
    def _has_picture(self) -> bool:
        viewfinder = self.viewfinder
        return self.may_use_camera and not viewfinder.status.problem and viewfinder.has_picture

    async def _read_camera(self) -> None:
        read = read_table(self.viewfinder, self.rules)
        self.table = await PageState.current().wait_for(phrase("Looking…"), read)

    def _table(self, shown: TilePanel, width: float) -> ft.Control:
        faulty = check_table(self.table.layout.table, self.rules).faulty_rows
        camera, icon = None, ft.Icons.VIDEOCAM_ROUNDED
        if self._has_picture:
            camera = c.button(phrase("Camera"), self._read_camera, icon)
        elif self.choose_camera:
            camera = c.button(phrase("Choose a camera"), self.choose_camera, icon)
        return w.card(
            w.heading(phrase("As it lies")),
            shown.buttons(camera),
            shown.picture(width, faulty),
            shown.tiles(width, faulty) or w.quiet(phrase("From above, with every tile in view.")),
            w.quiet(phrase("Tap any tile that was misread.")) if self.table.jpeg else None,
        )

    def _answer(self, shown: TilePanel, width: float) -> list[ft.Control | None]:
        title, table = w.heading(phrase("The way back")), self.table.layout.table
        if not table:
            words = phrase(
                "Has a rearrangement failed, and nobody remembers how the tiles lay? Show the "
                "table as it is now, and see the fewest steps that make every row a meld."
            )
            return [title, w.text(words)]
        mended = self.thinking.about(_repair, table, self.rules)
        if mended is None:
            return [title, w.quiet(phrase("Thinking…"))]
        if isinstance(mended, str):
            return [title, w.notice(mended, theme.FAULT)]
        if not mended.steps:
            return [title, *shown.doubts(), w.notice(mended.text, theme.GOOD)]
        if not (self.show and self.show.sequence is mended.steps):
            self.show = MoveShow(table, mended.steps, self.table)
        return [
            title,
            *shown.doubts(),
            w.announced(w.strong(mended.text, 18)),
            self.show.draw(width),
        ]


def _repair(table: Table, rules: Rules) -> Repair | str:
    """Or why the table can't be right."""
    try:
        return repair(table, rules)
    except BadInput as refusal:
        return joined(refusal.message, phrase("Tap the tile that was misread."))
