"""Practice without tiles: puzzles, solved by moving tiles on the screen."""

import secrets
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Action, PageState, Screen, Sheet
from companion.screens.learning.moves import MoveShow
from companion.screens.learning.touch_table import TouchTable
from engine.hints import Step
from engine.messages import phrase
from engine.puzzles import Attempt, Grade, Puzzle, puzzle_from_seed
from engine.rules import Rules
from engine.tiles import Table

WIDEST = 1000  # pixels
AROUND_THE_FELT = 440  # pixels of the page's height
GRADES = {Grade.EASY: phrase("Easy"), Grade.MEDIUM: phrase("Medium"), Grade.HARD: phrase("Hard")}
HOW_TO_MOVE = phrase("Tap tiles to pick them up, then the plus where they should go.")


async def open_practice(rules: Rules, back: Action, grade: Grade = Grade.EASY) -> None:
    page_state = PageState.current()
    deal = partial(puzzle_from_seed, secrets.randbits(32), rules, grade)
    puzzle = await page_state.wait_for(phrase("Setting a puzzle…"), deal)
    page_state.go(PuzzleScreen(puzzle, back, rules))


def show_move(title: str, before: Table, steps: tuple[Step, ...]) -> None:
    show = MoveShow(before, steps)
    sheet: Sheet = Sheet(title, lambda: [show.draw(sheet_width(sheet))], 700)
    PageState.current().open(sheet)


class PuzzleBoard:
    """The tiles of one puzzle, the referee's word on an attempt, and the buttons."""

    def __init__(self, puzzle: Puzzle, *, may_draw: bool = False) -> None:
        self.puzzle, self.may_draw = puzzle, may_draw
        self.tiles = TouchTable(puzzle.position)
        self._tried: tuple[Table, Attempt] | None = None

    def draw(self, felt_height: float, onward: str, go_on: Action) -> ft.Control:
        """`onward` labels the button that follows a solution."""
        attempt = self._tried[1] if self._tried and self._tried[0] == self.tiles.table else None
        is_changed = self.tiles.is_changed
        check = self._check if is_changed else None
        buttons = [
            c.button(phrase("Check"), check, ft.Icons.CHECK_ROUNDED, c.Weight.MAIN),
            *self.tiles.undo_buttons(),
            c.button(phrase("Show me"), self._show_solution, weight=c.Weight.SLIGHT),
        ]
        if attempt and attempt.solved:
            buttons = [c.button(onward, go_on, ft.Icons.ARROW_FORWARD_ROUNDED, c.Weight.MAIN)]
        elif self.may_draw:
            buttons.insert(1, c.button(phrase("Draw"), None if is_changed else self._draw_a_tile))
        tone = theme.GOOD if attempt and attempt.solved else theme.DOUBT
        width = min(PageState.current().width, WIDEST)
        return w.column(
            self.tiles.felt(width, felt_height, attempt.verdict.faulty_rows if attempt else ()),
            self.tiles.rack(),
            w.notice(attempt.text, tone) if attempt else None,
            w.flow(*buttons),
        )

    def _check(self) -> None:
        self._tried = self.tiles.table, self.puzzle.attempt(self.tiles.table)

    def _draw_a_tile(self) -> None:
        self._tried = self.tiles.table, self.puzzle.attempt_to_draw()

    def _show_solution(self) -> None:
        if steps := self.puzzle.solution.steps:
            show_move(phrase("One way to do it"), self.puzzle.position.table, steps)
        else:
            PageState.current().say(phrase("No tile fits here: tap Draw."))


class PuzzleScreen(Screen):
    def __init__(self, puzzle: Puzzle, back: Action, rules: Rules | None = None) -> None:
        """With `rules`, more puzzles are offered."""
        self.back, self.rules = back, rules
        self.board = PuzzleBoard(puzzle)

    def draw(self) -> ft.Control:
        page_state, puzzle = PageState.current(), self.board.puzzle
        grades, onward, go_on = None, phrase("Done"), self.back
        if self.rules:
            another = partial(open_practice, self.rules, self.back)
            grades = c.choices(GRADES, puzzle.grade, another)
            onward, go_on = phrase("Next puzzle"), partial(another, puzzle.grade)
        page = w.column(
            c.titled(phrase("Practice"), self.back, None if page_state.narrow else grades),
            w.column(w.heading(puzzle.task), w.quiet(HOW_TO_MOVE), gap=2),
            self.board.draw(page_state.height - AROUND_THE_FELT, onward, go_on),
            grades if page_state.narrow else None,
        )
        return w.centred(page, WIDEST)
