"""A photo of the table and one of a rack: what is on them, what is illegal, and the best move."""

from functools import partial

import flet as ft

from companion.calibration import Outcome, teach_from_corrections
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.background import BackgroundTask
from companion.screens.kit.page_state import Screen
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.learning import moves
from companion.screens.setup import rule_books
from companion.snapshot import Snapshot, read_example
from engine.errors import BadInput
from engine.hints import Goal, Hint, Position, distance_to_opening, hint
from engine.referee import Verdict, check_table
from engine.rules import preset
from engine.words import counted

GOALS = {Goal.TILES: "Most tiles", Goal.POINTS: "Most points"}


class PhotosScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.table = Snapshot()
        self.rack = Snapshot()
        self.rules = host.view.preferences.rules
        self.opening = False
        self.goal = Goal.TILES
        self.thinking = BackgroundTask[tuple[Hint, str]]()

    async def try_example(self) -> None:
        def read() -> list[Snapshot]:
            return [read_example(self.host.services.feed.reader(), rack=r) for r in (False, True)]

        self.table, self.rack = await self.host.page_state.wait_for("Reading the photos…", read)

    def draw(self) -> ft.Control:
        page_state = self.host.page_state
        width = w.inside_card(w.half(page_state.width))
        verdict = check_table(self.table.layout.table, self.rules)
        photos = w.column(self._table(width, verdict), self._rack(width), gap=16)
        example = c.button("Try an example", self.try_example, weight=c.Weight.SLIGHT)
        return w.column(
            c.titled("Check a photo", self.host.go_home, None if page_state.narrow else example),
            w.beside(photos, self._move(width, verdict)),
            example if page_state.narrow else None,
        )

    def _shown(self, part: str) -> TilePanel:
        return TilePanel(
            getattr(self, part),
            partial(setattr, self, part),
            self.host.services.feed,
            f"the {part}",
            is_rack=part == "rack",
            rules=self.rules,
        )

    def _table(self, width: float, verdict: Verdict) -> ft.Control:
        shown = self._shown("table")
        faulty = verdict.faulty_rows
        said: list[ft.Control]
        if not self.table.layout.rows:
            said = [w.quiet("From above, with every row in view. Skip it if the table is empty.")]
        elif verdict.legal:
            said = [w.notice("Every row is legal. Tap any tile to correct it.", theme.GOOD)]
        else:
            said = [w.notice(fault.message, theme.FAULT) for fault in verdict.faults]
        return w.card(
            w.line(w.grow(w.heading("Table")), shown.buttons()),
            shown.picture(width, faulty),
            *shown.doubts(),
            *said,
            *(w.notice(remark, theme.PLAIN) for remark in verdict.remarks),
            shown.tiles(width, faulty),
            self._offer_to_learn(self.table),
        )

    def _rack(self, width: float) -> ft.Control:
        shown = self._shown("rack")
        return w.card(
            w.line(w.grow(w.heading("Rack")), shown.buttons()),
            shown.picture(width),
            *shown.doubts(),
            shown.tiles(width) or w.quiet("From your seat, or with the tiles laid flat."),
            self._offer_to_learn(self.rack),
        )

    def _offer_to_learn(self, photo: Snapshot) -> ft.Control | None:
        page_state, services = self.host.page_state, self.host.services

        def learn() -> Outcome:
            return teach_from_corrections(
                services.feed.reader(), *photo.lesson(), services.data_dir
            )

        async def asked() -> None:
            page_state.say((await page_state.wait_for("Learning…", learn)).text)

        offer = c.button(
            "Learn my set from these corrections", asked, weight=c.Weight.SLIGHT, size=15
        )
        return w.flow(offer) if photo.is_corrected else None

    def _move(self, width: float, verdict: Verdict) -> ft.Control:
        def choose(name: str) -> None:
            self.rules = preset(name)

        rules = c.button(
            f"Rules: {rule_books.title_of(self.rules.name)}",
            partial(rule_books.choose_preset, self.rules.name, choose),
            weight=c.Weight.SLIGHT,
            size=15,
        )
        return w.card(
            *self._answer(width, verdict),
            ft.Divider(height=1, color=theme.LINE),
            c.toggle(
                "I have yet to make my initial meld",
                self.opening,
                partial(setattr, self, "opening"),
            ),
            w.flow(c.choices(GOALS, self.goal, partial(setattr, self, "goal")), rules),
        )

    def _answer(self, width: float, verdict: Verdict) -> list[ft.Control]:
        title = w.heading("Your move")
        if not verdict.legal:
            return [title, w.text("Put the table right first. If a tile was misread, tap it.")]
        if not self.rack.layout.rows:
            return [title, w.text("Add your rack, and the best move will be shown here.")]
        table = self.table.layout.table
        try:
            position = Position(table, self.rack.layout.tiles, self.rules, opening=self.opening)
        except BadInput as refusal:
            return [title, w.notice(f"{refusal} Tap the tile that was misread.", theme.FAULT)]
        answer = self.thinking.about(_best_move, position, self.goal)
        if answer is None:
            return [title, w.quiet("Thinking…")]
        best, otherwise = answer
        if not best.steps:
            return [w.heading("No move"), w.text(otherwise)]
        headline = f"Play {counted(len(best.played), 'tile')}" if best.played else "Discard"
        return [w.heading(headline), moves.move(best, table, width)]


def _best_move(position: Position, goal: Goal) -> tuple[Hint, str]:
    """The move, and what to say if there is none."""
    best = hint(position, goal=goal)
    if position.opening and not best.played:
        return best, distance_to_opening(position).text
    return best, "None of your tiles can be played. Draw one."
