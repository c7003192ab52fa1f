"""Practice without tiles: puzzles, solved by moving tiles on the screen."""

import secrets
from functools import partial

import flet as ft

from companion.board import Board
from companion.layout import Layout, Place
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Action, PageState, Screen, Sheet
from companion.screens.learning import moves
from engine.puzzles import Attempt, Grade, Puzzle, puzzle_from_seed
from engine.rules import Rules
from engine.steps import RACK
from engine.tiles import without

WIDEST = 1000  # pixels
GRADES = {grade: grade.title() for grade in Grade}


async def open_practice(rules: Rules, back: Action, grade: Grade = Grade.EASY) -> None:
    page_state = PageState.current()
    deal = partial(puzzle_from_seed, secrets.randbits(32), rules, grade)
    page_state.go(PuzzleScreen(await page_state.wait_for("Setting a puzzle…", deal), back, rules))


class PuzzleScreen(Screen):
    def __init__(self, puzzle: Puzzle, back: Action, rules: Rules | None = None) -> None:
        """With `rules`, more puzzles are offered."""
        self.puzzle = puzzle
        self.back = back
        self.rules = rules
        self.boards = [Board(puzzle.position.table, puzzle.position.rack)]  # the latest last
        self.picked: set[Place] = set()
        self.attempt: Attempt | None = None

    def draw(self) -> ft.Control:
        grade, rules = self.puzzle.grade, self.rules
        grades = None
        if rules:
            grades = c.choices(GRADES, grade, partial(open_practice, rules, self.back))
        narrow = PageState.current().narrow
        page = w.column(
            c.titled("Practice", self.back, None if narrow else grades),
            w.column(
                w.heading(self.puzzle.task),
                w.quiet("Tap tiles to pick them up, then the plus where they should go."),
                gap=2,
            ),
            self._table(),
            self._rack(),
            self._verdict(),
            self._buttons(),
            grades if narrow else None,
        )
        return w.centred(page, WIDEST)

    def _table(self) -> ft.Control:
        page_state, board = PageState.current(), self.boards[-1]
        layout = Layout.of(board.table)
        played = without(self.puzzle.position.rack, board.rack)
        marks = dict(tiles.marks_on(layout, played, self.puzzle.position.table))
        marks |= dict.fromkeys(self.picked, theme.DOUBT_MARK)
        new_row = c.button(
            "New row", self._put(len(board.table)), ft.Icons.ADD_ROUNDED, c.Weight.ON_FELT
        )
        return tiles.felt(
            layout,
            min(page_state.width, WIDEST),
            height=None if page_state.narrow else page_state.height - 440,
            tap=self._pick,
            faulty=self.attempt.verdict.faulty_rows if self.attempt else (),
            marks=marks,
            largest=34 if page_state.narrow else 48,
            put=self._put,
            extra=new_row,
        )

    def _rack(self) -> ft.Control:
        def held(column: int) -> ft.Control:
            place, face = Place(RACK, column), self.boards[-1].rack[column]
            picked = place in self.picked
            name = f"Your {face.words}" + ", picked up" * picked
            return tiles.tile(
                face,
                42,
                partial(self._pick, place),
                ring=theme.DOUBT_MARK if picked else None,
                name=name,
            )

        from_table = any(place.row != RACK for place in self.picked)
        back = (
            c.button("Back to the rack", self._put(RACK), weight=c.Weight.ON_FELT)
            if from_table
            else None
        )
        rack = w.flow(*map(held, range(len(self.boards[-1].rack))), back, gap=4)
        rack.alignment = ft.MainAxisAlignment.CENTER
        return ft.Container(
            w.line(ft.Container(height=59), w.grow(rack), gap=0),
            bgcolor=theme.WOOD,
            padding=12,
            border_radius=w.RADIUS,
        )

    def _verdict(self) -> ft.Control | None:
        if self.attempt is None:
            return None
        return w.notice(self.attempt.text, theme.GOOD if self.attempt.solved else theme.DOUBT)

    def _buttons(self) -> ft.Control:
        moved = len(self.boards) > 1
        main = c.button(
            "Check", self._check if moved else None, ft.Icons.CHECK_ROUNDED, c.Weight.MAIN
        )
        if self.attempt and self.attempt.solved:
            onward = (
                partial(open_practice, self.rules, self.back, self.puzzle.grade)
                if self.rules
                else self.back
            )
            main = c.button(
                "Next puzzle" if self.rules else "Done",
                onward,
                ft.Icons.ARROW_FORWARD_ROUNDED,
                c.Weight.MAIN,
            )
        return w.flow(
            main,
            c.button("Undo", partial(self._go_back_to, len(self.boards) - 1) if moved else None),
            c.button("Start again", partial(self._go_back_to, 1) if moved else None),
            c.button("Show me", self._show_solution, weight=c.Weight.SLIGHT),
        )

    def _pick(self, place: Place) -> None:
        self.picked ^= {place}

    def _put(self, row: int) -> Action | None:
        def put() -> None:
            self.boards.append(self.boards[-1].moved(self.picked, row))
            self.picked, self.attempt = set(), None

        return put if self.picked else None

    def _go_back_to(self, length: int) -> None:
        del self.boards[length:]
        self.picked, self.attempt = set(), None

    def _check(self) -> None:
        self.attempt = self.puzzle.attempt(self.boards[-1].table)

    def _show_solution(self) -> None:
        def draw() -> list[ft.Control]:
            return [
                moves.move(self.puzzle.solution, self.puzzle.position.table, sheet_width(sheet))
            ]

        sheet = Sheet("One way to do it", draw, 700)
        PageState.current().open(sheet)
