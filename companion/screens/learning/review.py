"""After a round: what a player missed, where their rack was known, what mattered most first."""

from collections.abc import Sequence
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.learning.moves import MoveShow
from companion.screens.learning.puzzles import PuzzleScreen
from engine.coach import Miss, PlayedTurn, review
from engine.coach.misses import Lapse
from engine.messages import joined, phrase, plural_phrase
from engine.puzzles import Puzzle

WIDEST = 720  # pixels


async def open_review(
    title: str, turns: Sequence[PlayedTurn], back: Action, unknown: int = 0
) -> None:
    """`unknown` counts the player's other turns, of which too little was seen."""
    page_state = PageState.current()
    misses = await page_state.wait_for(
        phrase("Looking back over the round…"), partial(review, turns)
    )
    page_state.go(ReviewScreen(title, _summary(len(turns), unknown, misses), misses, back))


def _summary(known: int, unknown: int, misses: list[Miss]) -> str:
    found = plural_phrase(
        "Nothing was missed in {count} turn.", "Nothing was missed in {count} turns.", known
    )
    if misses:
        found = plural_phrase(
            "From {count} turn, with what mattered most first.",
            "From {count} turns, with what mattered most first.",
            known,
        )
    left_out = plural_phrase(
        "{count} other turn is left out, as the whole rack or table was not known.",
        "{count} other turns are left out, as the whole rack or table was not known.",
        unknown,
    )
    return joined(found, left_out if unknown else "")


class ReviewScreen(Screen):
    def __init__(self, title: str, summary: str, misses: list[Miss], back: Action) -> None:
        self.title, self.summary, self.misses, self.back = title, summary, misses, back
        self.shows: dict[int, MoveShow] = {}  # by turn

    def draw(self) -> ft.Control:
        summary = w.quiet(self.summary, 16) if self.misses else w.notice(self.summary, theme.GOOD)
        page = w.column(c.titled(self.title, self.back), summary, *map(self._miss, self.misses))
        return w.centred(page, WIDEST)

    def _miss(self, miss: Miss) -> ft.Control:
        page_state, turn = PageState.current(), miss.number
        title = phrase("Turn {turn}", turn=turn)
        if miss.was_win:
            title = phrase("Turn {turn}: a missed win", turn=turn)

        def show() -> None:
            self.shows[turn] = MoveShow(miss.position.table, miss.hint.steps)

        def try_it() -> None:
            puzzle = Puzzle(miss.position, miss.hint)
            page_state.go(PuzzleScreen(puzzle, partial(page_state.go, self)))

        shown, buttons = self.shows.get(turn), []
        if miss.hint.played and not shown:
            name = phrase("Show the move of turn {turn}", turn=turn)
            buttons.append(c.button(phrase("Show the move"), show, name=name))
        if miss.lapse is not Lapse.JOKER_SPENT:
            name = phrase("Try turn {turn} as a puzzle", turn=turn)
            buttons.append(c.button(phrase("Try it as a puzzle"), try_it, name=name))
        return w.card(
            w.heading(title, 20),
            w.text(miss.text),
            tiles.row(miss.position.rack, 30, miss.hint.played),
            w.flow(*buttons) if buttons else None,
            shown.draw(w.inside_card(min(page_state.width, WIDEST))) if shown else None,
        )
