"""Practice without tiles: puzzles, solved by moving tiles on the screen."""

import asyncio
import secrets
from dataclasses import replace
from functools import partial

import flet as ft

from companion.board import Board
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Action, PageState, Sheet
from companion.screens.learning.moves import MoveShow
from companion.screens.learning.tile_screen import HOW_TO_MOVE, Status, TileScreen, Tool
from companion.screens.rules_in_force import rules_button
from engine.hints import Step
from engine.messages import phrase
from engine.puzzles import Attempt, Grade, Puzzle, puzzle_from_seed
from engine.rules import Rules
from engine.tiles import Table, sorted_tiles

GRADES = {Grade.EASY: phrase("Easy"), Grade.MEDIUM: phrase("Medium"), Grade.HARD: phrase("Hard")}
PRACTICE = phrase("Practice")
DOUBLE_PRESS = 0.5  # seconds after a solution in which a second press would skip the word on it


async def open_practice(rules: Rules, back: Action, grade: Grade = Grade.EASY) -> None:
    page_state = PageState.current()
    deal = partial(puzzle_from_seed, secrets.randbits(32), rules, grade)
    puzzle = await page_state.wait_for(phrase("Setting a puzzle…"), deal)
    page_state.go(PuzzleScreen(puzzle, back, rules))


def show_move(title: str, before: Table, steps: tuple[Step, ...]) -> None:
    show = MoveShow(before, steps)
    sheet: Sheet = Sheet(title, lambda: [show.draw(sheet_width(sheet))], 700)
    PageState.current().open(sheet)


class SolvingScreen(TileScreen):
    """The tiles of one puzzle, and the referee's word on an attempt."""

    def __init__(self, puzzle: Puzzle) -> None:
        at = puzzle.position
        super().__init__(Board.of(at.table, sorted_tiles(at.rack), at.rules.melds))
        self.puzzle = puzzle
        self._tried: tuple[Table, Attempt] | None = None
        self._may_go_on = False

    def solving(
        self, title: ft.Control, words: ft.Control, onward: Tool, idle: Tool | None = None
    ) -> ft.Control:
        """The main button is `idle` while nothing is played, and `onward` after a solution."""
        hand, at, icons = self.hand, self.puzzle.position, ft.Icons
        attempt = self._tried[1] if self._tried and self._tried[0] == hand.board.table else None
        if attempt and attempt.solved:
            onward = onward if self._may_go_on else replace(onward, action=None)
            return self.page(title, words, Status(attempt.text, theme.GOOD), onward)
        status = self.progress(at.rules.initial_meld * at.opening) or Status(HOW_TO_MOVE)
        if attempt:
            verdict = attempt.verdict
            status = Status(attempt.text, theme.DOUBT) if verdict.legal else self.refusal(verdict)
        check = Tool(phrase("Check"), icons.CHECK_ROUNDED, self._check if hand.is_changed else None)
        show = Tool(phrase("Show me"), icons.LIGHTBULB_OUTLINE_ROUNDED, self._show_solution)
        return self.page(title, words, status, check if hand.is_changed else idle or check, [show])

    async def judged(self, attempt: Attempt) -> None:
        self._tried, self.tiles.is_locked = (self.hand.board.table, attempt), attempt.solved
        self.hand.let_go()
        if attempt.solved:
            PageState.current().redraw()
            await asyncio.sleep(DOUBLE_PRESS)
            self._may_go_on = True

    async def _check(self) -> None:
        await self.judged(self.puzzle.attempt(self.hand.board.table))

    def _show_solution(self) -> None:
        if steps := self.puzzle.solution.steps:
            show_move(phrase("One way to do it"), self.puzzle.position.table, steps)
        else:
            PageState.current().say(phrase("No tile fits here."))


class PuzzleScreen(SolvingScreen):
    def __init__(
        self, puzzle: Puzzle, back: Action, rules: Rules | None = None, *, title: str = PRACTICE
    ) -> None:
        """With `rules`, more puzzles are offered."""
        super().__init__(puzzle)
        self.back, self.rules, self.title = back, rules, title

    def draw(self) -> ft.Control:
        puzzle, forward = self.puzzle, ft.Icons.ARROW_FORWARD_ROUNDED
        grade, onward = None, Tool(phrase("Done"), forward, self.back)
        if self.rules:
            another = partial(open_practice, self.rules, self.back, puzzle.grade)
            onward = Tool(phrase("Next puzzle"), forward, another)
            choose = partial(self._choose_grade, self.rules)
            grade = c.button(GRADES[puzzle.grade], choose, ft.Icons.EXPAND_MORE_ROUNDED, size=14)
        words = w.column(
            w.heading(puzzle.task, 19), w.flow(rules_button(puzzle.position.rules)), gap=0
        )
        return self.solving(c.titled(self.title, self.back, grade), words, onward)

    def _choose_grade(self, rules: Rules) -> None:
        def draw() -> list[ft.Control]:
            grades = c.choices(GRADES, self.puzzle.grade, partial(open_practice, rules, self.back))
            is_begun = self.hand.is_changed and not self.tiles.is_locked
            return [w.text(phrase("Your moves in this one will be lost."))] * is_begun + [grades]

        PageState.current().open(Sheet(phrase("Another puzzle"), draw))
