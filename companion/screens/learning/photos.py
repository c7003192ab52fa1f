"""A photo of the table and one of a rack: what is on them, what is illegal, and the best move."""

from asyncio import gather
from functools import partial
from pathlib import Path

import flet as ft

from companion.cameras.host import Viewfinder
from companion.cameras.jobs import read_example, read_photo, teach_corrections
from companion.layout import Layout
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.background import BackgroundTask
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.kit.tile_panel import TilePanel, unsure_notice
from companion.screens.learning.ladder import Question, ShownAdvice
from companion.screens.learning.repair import RepairScreen
from companion.screens.setup import rule_books
from companion.snapshot import Snapshot
from engine.coach import Situation
from engine.errors import BadInput
from engine.hints import Goal, Position, Rung
from engine.messages import joined, phrase
from engine.referee import Verdict, check_table
from engine.rules import Rules, preset

QUESTIONS: dict[str, Question] = {
    phrase("Best move"): partial(Situation.rung, rung=Rung.BEST_MOVE),
    phrase("Most tiles"): Situation.most,
    phrase("Most points"): partial(Situation.most, goal=Goal.POINTS),
}


class PhotosScreen(Screen):
    def __init__(
        self, viewfinder: Viewfinder, rules: Rules, back: Action, data_dir: Path | None = None
    ) -> None:
        """With a `data_dir`, the set can be taught from corrections."""
        self.viewfinder, self.rules, self.back, self.data_dir = viewfinder, rules, back, data_dir
        self.table = Snapshot()
        self.rack = Snapshot()
        self.has_opened: bool | None = None  # None until the player has said
        self._example: tuple[Layout, ...] = ()
        self.asked = next(iter(QUESTIONS))
        self.thinking = BackgroundTask[ShownAdvice]()

    @property
    def place(self) -> str:
        """On a phone the answer comes first once there is one, and each new one is scrolled to."""
        return f"move {hash(self.rack.file)}" if self._has_answer else "photos"

    async def try_example(self) -> None:
        if any(
            each.layout.rows and each.layout not in self._example
            for each in (self.table, self.rack)
        ):
            lost = phrase("It takes the place of the tiles that you have here.")
            c.confirm(phrase("Show the example?"), lost, phrase("Yes, show it"), self._show_example)
        else:
            await self._show_example()

    async def _show_example(self) -> None:
        read = gather(*(read_example(self.viewfinder, rack=rack) for rack in (False, True)))
        doing = phrase("Reading the photos…")
        self.table, self.rack = await PageState.current().wait_for(doing, read)
        self._example, self.has_opened = (self.table.layout, self.rack.layout), True

    def draw(self) -> ft.Control:
        page_state = PageState.current()
        width = w.inside_card(w.half(page_state.width))
        verdict = check_table(self.table.layout.table, self.rules)
        photos = w.column(self._table(width, verdict), self._rack(width), gap=16)
        parts = [photos, self._move(width, verdict)]
        if page_state.narrow and self._has_answer:
            parts.reverse()
        example = c.button(phrase("Try an example"), self.try_example, weight=c.Weight.SLIGHT)
        return w.column(
            c.titled(phrase("Check a photo"), self.back, None if page_state.narrow else example),
            w.beside(*parts),
            example if page_state.narrow else None,
        )

    @property
    def _has_answer(self) -> bool:
        return (
            bool(self.rack.layout.rows) and check_table(self.table.layout.table, self.rules).legal
        )

    def _shown(self, part: str) -> TilePanel:
        return TilePanel(
            getattr(self, part),
            self._take_rack if part == "rack" else partial(setattr, self, part),
            self.viewfinder,
            phrase("the rack") if part == "rack" else phrase("the table"),
            is_rack=part == "rack",
            rules=self.rules,
        )

    def _take_rack(self, rack: Snapshot) -> None:
        """Another photo may be of another turn, or of another player's rack."""
        if rack.file != self.rack.file:
            self.has_opened = None
        self.rack = rack

    @property
    def _asks_about_opening(self) -> bool:
        """With no tile on the table, nobody has made an initial meld."""
        matters = self.rules.initial_meld or not self.rules.table_play_on_opening
        return bool(matters and self.table.layout.rows)

    def _table(self, width: float, verdict: Verdict) -> ft.Control:
        shown = self._shown("table")
        faulty = verdict.faulty_rows
        said: list[ft.Control]
        if not self.table.layout.rows:
            words = phrase("From above, with every row in view. Skip it if the table is empty.")
            said = [w.quiet(words)]
        elif verdict.legal:
            said = [w.notice(phrase("Every row is legal. Tap any tile to correct it."), theme.GOOD)]
        else:
            said = [w.notice(fault.message, theme.FAULT) for fault in verdict.faults]
            said.append(w.flow(c.button(phrase("Repair it"), self._repair, ft.Icons.BUILD_ROUNDED)))
        return w.card(
            w.line(w.grow(w.heading(phrase("Table"))), shown.buttons()),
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
            w.line(w.grow(w.heading(phrase("Rack"))), shown.buttons()),
            shown.picture(width),
            *shown.doubts(),
            shown.tiles(width) or w.quiet(phrase("From your seat, or with the tiles laid flat.")),
            self._offer_to_learn(self.rack),
        )

    def _repair(self) -> None:
        page_state = PageState.current()
        screen = RepairScreen(self.viewfinder, self.rules, partial(page_state.go, self))
        screen.table = self.table
        page_state.go(screen)

    def _offer_to_learn(self, photo: Snapshot) -> ft.Control | None:
        page_state, data_dir = PageState.current(), self.data_dir
        if not (data_dir and photo.is_corrected):
            return None

        async def asked() -> None:
            learn = teach_corrections(self.viewfinder, photo, data_dir)
            page_state.say((await page_state.wait_for(phrase("Learning…"), learn)).text)

        label = phrase("Learn my set from these corrections")
        return w.flow(c.button(label, asked, weight=c.Weight.SLIGHT, size=15))

    async def _choose_rules(self, name: str) -> None:
        """A photo is read again for other melds or jokers, unless that would undo a correction."""
        self.rules = rules = preset(name)

        async def again(photo: Snapshot) -> Snapshot:
            read = photo.reading
            if not read or read.melds is rules.melds or photo.layout != Layout.seen_in(read):
                return photo
            return await read_photo(self.viewfinder, photo.file, "", rack=read.is_rack, rules=rules)

        self.table, self.rack = await PageState.current().wait_for(
            phrase("Reading the photos…"), gather(again(self.table), again(self.rack))
        )

    def _move(self, width: float, verdict: Verdict) -> ft.Control:
        rules = c.button(
            phrase("Rules: {name}", name=rule_books.title_of(self.rules.name)),
            partial(rule_books.choose_preset, self.rules.name, self._choose_rules),
            weight=c.Weight.SLIGHT,
            size=15,
        )
        opening = c.toggle(
            phrase("I have yet to make my initial meld"),
            not self.has_opened,
            lambda is_to_come: setattr(self, "has_opened", not is_to_come),
        )
        is_answered = self._asks_about_opening and self.has_opened is not None
        labels = {label: label for label in QUESTIONS}
        return w.card(
            w.heading(phrase("Your move")),
            *self._answer(width, verdict),
            ft.Divider(height=1, color=theme.LINE),
            opening if is_answered else None,
            w.flow(c.choices(labels, self.asked, partial(setattr, self, "asked")), rules),
        )

    def _opening_question(self) -> list[ft.Control | None]:
        def answer(label: str, has_opened: bool) -> ft.Control:
            say = partial(setattr, self, "has_opened", has_opened)
            return w.grow(c.button(label, say, weight=c.Weight.MAIN))

        return [
            w.announced(w.strong(phrase("Have you made your initial meld in this round?"))),
            w.line(answer(phrase("Yes, I have"), True), answer(phrase("Not yet"), False)),
        ]

    def _answer(self, width: float, verdict: Verdict) -> list[ft.Control | None]:
        if not verdict.legal:
            return [w.text(phrase("Put the table right first. If a tile was misread, tap it."))]
        if not self.rack.layout.rows:
            return [w.text(phrase("Add your rack, and the best move will be shown here."))]
        if self._asks_about_opening and self.has_opened is None:
            return self._opening_question()
        table = self.table.layout.table
        opening = not table or (self._asks_about_opening and not self.has_opened)
        try:
            position = Position(table, self.rack.layout.tiles, self.rules, opening)
        except BadInput as refusal:
            words = joined(refusal.message, phrase("Tap the tile that was misread."))
            return [w.notice(words, theme.FAULT)]
        question, is_narrow = QUESTIONS[self.asked], PageState.current().narrow
        seen = Snapshot(self.table.layout, self.table.jpeg, self.table.aspect)
        answer = self.thinking.about(
            ShownAdvice.to, self.asked, question, Situation(position), seen
        )
        doubts = unsure_notice(self._shown("rack").editor) if is_narrow else []
        return [*doubts, *(answer.draw(width) if answer else [w.quiet(phrase("Thinking…"))])]
