"""After a round: the plays and wins that a player missed, where their rack was known."""

from functools import partial

import flet as ft

from companion.match.learner_rack import LearnerRack
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.learning import moves
from companion.screens.learning.practice import PuzzleScreen
from engine.coach import Miss, review
from engine.game import Round
from engine.puzzles import Puzzle
from engine.words import counted

WIDEST = 720  # pixels


def review_button(learner: LearnerRack, state: Round, back: Action) -> ft.Control | None:
    if not (turns := list(learner.known_turns(state))):
        return None

    async def open_review() -> None:
        page_state = PageState.current()
        misses = await page_state.wait_for("Looking back over the round…", partial(review, turns))
        page_state.go(ReviewScreen(learner.player, len(turns), misses, back))

    return c.button(
        f"Review {learner.player}'s round", open_review, ft.Icons.SCHOOL_ROUNDED, size=15
    )


class ReviewScreen(Screen):
    def __init__(self, player: str, turns: int, misses: list[Miss], back: Action) -> None:
        self.player = player
        self.turns = turns
        self.misses = misses
        self.back = back
        self.opened: Miss | None = None

    def draw(self) -> ft.Control:
        known = f"the {counted(self.turns, 'turn')} for which the rack was shown"
        summary = w.notice(f"Nothing was missed in {known}.", theme.GOOD)
        if self.misses:
            summary = w.quiet(f"From {known}. Holding tiles back can be the better play.", 16)
        title = c.titled(f"{self.player}'s round", self.back)
        return w.centred(w.column(title, summary, *map(self._miss, self.misses)), WIDEST)

    def _miss(self, miss: Miss) -> ft.Control:
        page_state, turn = PageState.current(), f"turn {miss.number}"
        puzzle = PuzzleScreen(Puzzle(miss.position, miss.hint), partial(page_state.go, self))
        width = w.inside_card(min(page_state.width, WIDEST))
        show = partial(setattr, self, "opened", miss)
        return w.card(
            w.heading(f"Turn {miss.number}" + ": a missed win" * miss.was_win, 20),
            w.text(miss.text),
            tiles.row(miss.position.rack, 30, miss.hint.played),
            w.flow(
                None
                if miss is self.opened
                else c.button("Show the move", show, name=f"Show the move of {turn}"),
                c.button(
                    "Try it as a puzzle",
                    partial(page_state.go, puzzle),
                    name=f"Try {turn} as a puzzle",
                ),
            ),
            moves.move(miss.hint, miss.position.table, width) if miss is self.opened else None,
        )
