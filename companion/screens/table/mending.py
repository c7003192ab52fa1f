"""Mending the recorded table. Nothing here is a move, and nothing changes until it is saved."""

import flet as ft

from companion.layout import Layout
from companion.match import commands as do
from companion.match.descriptions import effects
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.frame import pinned
from companion.screens.kit.page_state import Action, Screen
from engine.errors import BadInput
from engine.game import Round, amendments
from engine.messages import phrase, plural_phrase
from engine.referee import check_table
from engine.tiles import Table

WIDEST = 900  # pixels


class MendingScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.recorded: Table | None = None  # what the draft began as
        self.draft = Layout()

    def watching(self) -> object:
        return self.host.view.stamp.revision

    def draw(self) -> ft.Control:
        host = self.host
        title = c.titled(phrase("Mend the record"), host.go_to_match)
        state = host.view.match and host.view.match.game.round
        if not state:
            return title
        if state.table != self.recorded:  # a turn has been recorded meanwhile
            self.recorded, self.draft = state.table, Layout.of(state.table)
        editor = Editor(self.draft, self._redraft, melds=state.rules.melds)
        verdict = check_table(self.draft.table, state.rules, accepted=state.accepted)
        add = c.button(phrase("Add tiles"), editor.add_tiles, ft.Icons.ADD_ROUNDED)
        felt = tiles.felt(
            self.draft,
            min(host.page_state.width, WIDEST),
            tap=editor.ask_about,
            faulty=verdict.faulty_rows,
            largest=34 if w.is_a_phone() else 52,
        )
        words = phrase(
            "This is the table as it was recorded. Tap a tile that was entered wrongly. "
            "It is no move: a tile more or fewer is that of whoever laid its meld."
        )
        counted = plural_phrase(
            "{count} tile was only counted. Add it here.",
            "{count} tiles were only counted. Add them here.",
            state.unseen,
        )
        said, save = self._outcome(state)
        page = w.column(
            title,
            w.notice(words),
            w.notice(counted, theme.PLAIN) if state.unseen else None,
            felt,
            w.flow(add),
            *said,
            *(w.notice(fault.message, theme.FAULT) for fault in verdict.faults),
        )
        label, icon = phrase("Save the correction"), ft.Icons.CHECK_ROUNDED
        keep = c.button(label, save, icon, c.Weight.MAIN, size=16 if w.is_on_its_side() else 20)
        return w.centred(pinned(page, keep), WIDEST)

    def _redraft(self, layout: Layout) -> None:
        self.draft = layout

    def _outcome(self, state: Round) -> tuple[list[ft.Control], Action | None]:
        if self.draft.table == state.table:
            return [], None
        try:
            amendment = amendments.table_mended(state, self.draft.table)
        except BadInput as refusal:
            return [w.notice(refusal.message, theme.FAULT)], None
        after = state.amended(amendment.start, amendment.stop, amendment.moves)
        said = w.card(*(w.text(effect) for effect in effects(state, after)), gap=4)
        return [said], self.host.press(do.RecordEvent(amendment), self.host.go_to_match)
