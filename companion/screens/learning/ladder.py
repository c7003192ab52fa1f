"""The hint ladder: the questions that can be asked about a rack, and the answer."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState, Sheet
from companion.screens.learning.moves import MoveShow
from companion.snapshot import Snapshot
from engine.coach import Situation
from engine.game.events import Source
from engine.hints import Advice, Rung, distance_to_opening, why_not
from engine.messages import phrase
from engine.tiles import Row, Tile, sorted_tiles

RUNGS = {
    Rung.IS_THERE_A_MOVE: phrase("Is there a move?"),
    Rung.WHICH_TILE: phrase("Which tile?"),
    Rung.SIMPLEST_MOVE: phrase("Simplest move"),
    Rung.BEST_MOVE: phrase("Best move"),
}
DRAWS = phrase("What could I draw?")  # its answer names unseen tiles, not the rack's

Question = Callable[[Situation], Advice]


@dataclass(frozen=True)
class ShownAdvice:
    situation: Situation
    asked: str
    advice: Advice
    show: MoveShow | None

    @classmethod
    def to(
        cls, asked: str, question: Question, situation: Situation, seen: Snapshot | None = None
    ) -> "ShownAdvice":
        advice = question(situation)
        steps = advice.hint.steps if advice.hint else ()
        show = MoveShow(situation.position.table, steps, seen) if steps else None
        return cls(situation, asked, advice, show)

    def draw(self, width: float) -> list[ft.Control | None]:
        wanted = self.advice.tiles if self.asked == DRAWS else ()
        return [
            w.announced(w.strong(self.advice.text, 18)),
            tiles.row(wanted) if wanted else None,
            self.show.draw(width) if self.show else None,
        ]


class Ladder:
    """An answer is shown only while the situation that it is about lasts."""

    def __init__(
        self, table_picture: Callable[[], Awaitable[Snapshot | None]] | None = None
    ) -> None:
        self._table_picture = table_picture
        self._answer: ShownAdvice | None = None

    def pointed_at(self, situation: Situation) -> Row:
        """The tiles of the rack that the answer is about."""
        answer = self._answer_in(situation)
        return answer.advice.tiles if answer and answer.asked != DRAWS else ()

    def draw(self, situation: Situation, width: float) -> ft.Control:
        answer = self._answer_in(situation)

        def ask(label: str, question: Question, weight: c.Weight = c.Weight.USUAL) -> ft.Control:
            weight = c.Weight.MAIN if answer and answer.asked == label else weight
            asked = partial(self._ask, situation, label, question)
            return c.button(label, asked, None, weight, size=15)

        rungs = [
            w.grow(ask(label, partial(Situation.rung, rung=rung))) for rung, label in RUNGS.items()
        ]
        more = (ask(*each, c.Weight.SLIGHT) for each in _further_questions(situation).items())
        which = partial(self._which_tile, situation)
        why = c.button(phrase("Why not this tile?"), which, None, c.Weight.SLIGHT, size=15)
        return w.card(
            w.column(w.line(*rungs[:2], gap=8), w.line(*rungs[2:], gap=8), gap=8),
            w.column(*answer.draw(w.inside_card(width))) if answer else None,
            w.flow(*more, why, gap=0),
        )

    def _answer_in(self, situation: Situation) -> ShownAdvice | None:
        return self._answer if self._answer and self._answer.situation == situation else None

    def _which_tile(self, situation: Situation) -> None:
        def key(tile: Tile) -> ft.Control:
            ask = partial(self._ask, situation, "", lambda at: why_not(at.position, tile))
            return tiles.tile(tile, 44, ask, name=phrase("Why not {tile}?", tile=tile))

        faces = dict.fromkeys(sorted_tiles(situation.position.rack))
        sheet = Sheet(phrase("Which tile?"), lambda: [w.flow(*map(key, faces), gap=5)])
        PageState.current().open(sheet)

    async def _ask(self, situation: Situation, label: str, question: Question) -> None:
        page_state = PageState.current()
        page_state.close()
        seen = await self._table_picture() if self._table_picture else None
        self._answer = await page_state.wait_for(
            phrase("Thinking…"), partial(ShownAdvice.to, label, question, situation, seen)
        )


def _further_questions(situation: Situation) -> dict[str, Question]:
    position, questions = situation.position, dict[str, Question]()
    if Source.DISCARD in position.rules.turn.sources and position.unshown:
        questions[phrase("Take the discard?")] = Situation.what_to_draw
    questions[phrase("Most tiles")] = Situation.most
    questions[DRAWS] = Situation.odds
    if position.opening and position.rules.initial_meld:
        label = phrase("How far from {needed}?", needed=position.rules.initial_meld)
        questions[label] = lambda at: distance_to_opening(at.position)
    return questions
