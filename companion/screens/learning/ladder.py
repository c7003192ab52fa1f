"""The hint, the other questions that can be asked about a rack, and the answer."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.background import BackgroundTask
from companion.screens.kit.page_state import PageState, Sheet
from companion.screens.learning.moves import MoveShow
from companion.snapshot import Snapshot
from engine.coach import Situation
from engine.hints import Advice, Rung, distance_to_opening, why_not
from engine.messages import phrase
from engine.tiles import Row, Tile, sorted_tiles

Question = Callable[[Situation], Advice]

HINT, NUDGE = phrase("Hint"), phrase("Just a nudge")
DRAWS = phrase("What could I draw?")  # its answer names unseen tiles, not the rack's
FIRST: dict[str, Question] = {
    HINT: Situation.best,
    NUDGE: partial(Situation.rung, rung=Rung.WHICH_TILE),
}
FURTHER: dict[str, Question] = {
    phrase("Is there a move?"): partial(Situation.rung, rung=Rung.IS_THERE_A_MOVE),
    phrase("Simplest move"): partial(Situation.rung, rung=Rung.SIMPLEST_MOVE),
    phrase("Most tiles"): Situation.most,
    DRAWS: Situation.odds,
}


@dataclass(frozen=True)
class ShownAdvice:
    asked: str
    advice: Advice
    show: MoveShow | None

    @classmethod
    def to(
        cls, asked: str, question: Question, situation: Situation, seen: Snapshot | None = None
    ) -> "ShownAdvice":
        advice = question(situation)
        steps = advice.hint.steps if advice.hint else ()
        return cls(
            asked, advice, MoveShow(situation.position.table, steps, seen) if steps else None
        )

    def draw(self, width: float) -> list[ft.Control | None]:
        wanted = self.advice.tiles if self.asked == DRAWS else ()
        return [
            w.announced(w.strong(self.advice.text, 18)),
            tiles.row(wanted) if wanted else None,
            self.show.draw(width) if self.show else None,
        ]


class Ladder:
    """A question lasts as long as the situation in which it was asked."""

    def __init__(
        self,
        table_picture: Callable[[], Awaitable[Snapshot | None]] | None = None,
        standing: str | None = None,
    ) -> None:
        """`standing` is one of the FIRST questions, to be answered whenever no other is."""
        self._table_picture, self._standing = table_picture, standing
        self._asked: tuple[Situation, str, Question] | None = None
        self._thinking = BackgroundTask[ShownAdvice]()

    def ask_for_hint(self, situation: Situation) -> None:
        self._asked = situation, HINT, FIRST[HINT]

    def pointed_at(self, situation: Situation) -> Row:
        """The tiles of the rack that the answer is about."""
        answer = self._answer_in(situation)
        return answer.advice.tiles if answer and answer.asked != DRAWS else ()

    def draw(self, situation: Situation, width: float) -> ft.Control:
        asked, answer = self._question_in(situation), self._answer_in(situation)

        def ask(label: str, icon: ft.IconData | None, weight: c.Weight) -> ft.Control | None:
            if asked and asked[0] == label:
                return None
            return c.button(label, partial(self._ask, situation, label, FIRST[label]), icon, weight)

        more = partial(self._offer_more, situation)
        return w.card(
            *(answer.draw(w.inside_card(width)) if answer else ()),
            w.quiet(phrase("Thinking…")) if asked and not answer else None,
            w.flow(
                ask(HINT, ft.Icons.LIGHTBULB_ROUNDED, c.Weight.MAIN),
                None if asked else ask(NUDGE, None, c.Weight.USUAL),
                c.button(phrase("Other questions"), more, None, c.Weight.SLIGHT, size=15),
            ),
        )

    def _question_in(self, situation: Situation) -> tuple[str, Question] | None:
        if self._asked and self._asked[0] == situation:
            return self._asked[1:]
        return (self._standing, FIRST[self._standing]) if self._standing else None

    def _answer_in(self, situation: Situation) -> ShownAdvice | None:
        asked = self._question_in(situation)
        return self._thinking.awaiting(self._answer, *asked, situation) if asked else None

    async def _answer(self, label: str, question: Question, situation: Situation) -> ShownAdvice:
        seen = await self._table_picture() if self._table_picture else None
        return await asyncio.to_thread(ShownAdvice.to, label, question, situation, seen)

    def _offer_more(self, situation: Situation) -> None:
        position, questions = situation.position, dict(FURTHER)
        if position.opening and position.rules.initial_meld:
            label = phrase("How far from {needed}?", needed=position.rules.initial_meld)
            questions[label] = lambda at: distance_to_opening(at.position)

        def key(tile: Tile) -> ft.Control:
            ask = partial(self._ask, situation, "", lambda at: why_not(at.position, tile))
            return tiles.tile(tile, 40, ask, name=phrase("Why not {tile}?", tile=tile))

        def draw() -> list[ft.Control]:
            asks = (
                c.button(label, partial(self._ask, situation, label, question), size=15)
                for label, question in questions.items()
            )
            keys = w.flow(*map(key, dict.fromkeys(sorted_tiles(position.rack))), gap=5)
            return [w.flow(*asks), w.section(phrase("Why not this tile?"), keys)]

        PageState.current().open(Sheet(phrase("Other questions"), draw))

    def _ask(self, situation: Situation, label: str, question: Question) -> None:
        PageState.current().close()
        self._asked = situation, label, question
