"""Learn to play: a lesson by touch, and then a round against the computer."""

from collections.abc import Callable, Sequence
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.learning.practice_round import STRENGTHS, PracticeRoundScreen
from companion.screens.learning.puzzles import WIDEST, PuzzleBoard
from engine.lesson import DRAWING, LESSON, TWIST_LESSON, Exercise
from engine.messages import phrase
from engine.notation import parse_row
from engine.practice import Strength
from engine.rules import Rules

FELT_HEIGHT = 240  # pixels: an exercise has few rows
NARROWER = 760  # pixels


class LearnScreen(Screen):
    """It keeps the place in the lesson, and an unfinished round, for as long as it is kept."""

    def __init__(self, rules: Rules, back: Action) -> None:
        self.rules, self.back = rules, back
        self.learnt = 0  # exercises
        self.strength = Strength.GENTLE
        self.round: PracticeRoundScreen | None = None

    def draw(self) -> ft.Control:
        page = w.column(c.titled(phrase("Learn to play"), self.back), self._lesson(), self._round())
        return w.centred(page, NARROWER)

    def come_back(self) -> None:
        PageState.current().go(self)

    def go_to_exercise(self, index: int) -> None:
        self.learnt = max(self.learnt, index)
        self._go_to(LESSON, index, self.go_to_exercise, may_draw=index >= DRAWING)

    def go_to_twist_exercise(self, index: int) -> None:
        self._go_to(TWIST_LESSON, index, self.go_to_twist_exercise, may_draw=False)

    def _go_to(
        self, lesson: Sequence[Exercise], index: int, go: Callable[[int], None], *, may_draw: bool
    ) -> None:
        if index == len(lesson):
            self.come_back()
        else:
            screen = ExerciseScreen(lesson, index, self.come_back, go, may_draw=may_draw)
            PageState.current().go(screen)

    def _lesson(self) -> ft.Control:
        is_done = self.learnt == len(LESSON)
        label = phrase("Go on with the lesson") if self.learnt else phrase("Start the lesson")
        start = partial(self.go_to_exercise, self.learnt % len(LESSON))
        button = c.button(label, start, ft.Icons.PLAY_ARROW_ROUNDED, c.Weight.MAIN, size=18)
        said = w.text(
            phrase(
                "About ten minutes, with tiles on the screen: melds, the initial meld, "
                "splitting and jokers."
            )
        )
        if is_done:
            button = c.button(phrase("Take it again"), start, ft.Icons.REPLAY_ROUNDED)
            said = w.notice(phrase("You have finished the lesson. Now try a round."), theme.GOOD)
        emblem = ft.Semantics(content=tiles.row(parse_row("r4 r5 J")), exclude_semantics=True)
        twist = c.button(
            phrase("The jokers of Twist"), partial(self.go_to_twist_exercise, 0), size=18
        )
        heading = w.line(w.grow(w.heading(phrase("The lesson"))), emblem)
        return w.card(heading, said, w.flow(button, twist))

    def _round(self) -> ft.Control:
        names = {strength: name for strength, (name, _) in STRENGTHS.items()}
        weight = c.Weight.MAIN if self.learnt == len(LESSON) else c.Weight.USUAL
        resume = None
        if self.round and not self.round.game.state.is_over:
            go = partial(PageState.current().go, self.round)
            resume = c.button(phrase("Go on with the round"), go, weight=c.Weight.MAIN, size=18)
        deal = c.button(
            phrase("Deal"),
            self._deal,
            ft.Icons.STYLE_ROUNDED,
            c.Weight.USUAL if resume else weight,
            size=18,
        )
        return w.card(
            w.heading(phrase("A practice round")),
            w.text(phrase("You against the computer, with hints at hand and no timer.")),
            c.choices(names, self.strength, partial(setattr, self, "strength")),
            w.quiet(STRENGTHS[self.strength][1]),
            w.flow(resume, deal),
        )

    def _deal(self) -> None:
        self.round = PracticeRoundScreen(self.rules, self.strength, self.come_back, self._deal)
        PageState.current().go(self.round)


class ExerciseScreen(Screen):
    def __init__(
        self,
        lesson: Sequence[Exercise],
        index: int,
        back: Action,
        go_to: Callable[[int], None],
        *,
        may_draw: bool,
    ) -> None:
        self.lesson, self.index, self.back, self.go_to = lesson, index, back, go_to
        self.board = PuzzleBoard(lesson[index].puzzle, may_draw=may_draw)

    @property
    def place(self) -> str:
        return f"exercise {self.index}"

    def draw(self) -> ft.Control:
        exercise, number, count = self.lesson[self.index], self.index + 1, len(self.lesson)
        where = phrase("{number} of {all}", number=number, all=count)
        progress = ft.ProgressBar(number / count, bar_height=6, border_radius=3)
        onward = phrase("Next") if number < count else phrase("Finish")
        page = w.column(
            c.titled(exercise.title, self.back, w.quiet(where)),
            ft.Semantics(content=progress, exclude_semantics=True),
            w.text(exercise.teaching, 18),
            w.strong(exercise.task, 18, theme.ACCENT),
            self.board.draw(FELT_HEIGHT, onward, partial(self.go_to, number)),
        )
        return w.centred(page, WIDEST)
