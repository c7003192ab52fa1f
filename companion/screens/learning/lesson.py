"""Learn to play: a lesson by touch, and then a round against the computer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import flet as ft

from companion.board import Board
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.learning.practice_round import STRENGTHS, PracticeRoundScreen
from companion.screens.learning.puzzles import SolvingScreen
from companion.screens.learning.tile_screen import HOW_TO_MOVE, Status, TileScreen, Tool, idle_tool
from companion.screens.rules_in_force import rules_button
from engine.lesson import DRAWING, LESSON, TWIST_LESSON, Exercise, Topic
from engine.messages import phrase
from engine.notation import parse_row, parse_table
from engine.practice import Strength
from engine.puzzles import tile_game
from engine.rules import STANDARD, Rules

WIDEST = 760  # pixels


class LearnScreen(Screen):
    """It keeps the place in the lesson, and an unfinished round, for as long as it is kept."""

    def __init__(self, rules: Rules, back: Action) -> None:
        self.rules, self.back = rules, back
        self.reached = 0  # the topic of the lesson
        self.strength = Strength.GENTLE
        self.round: PracticeRoundScreen | None = None

    def draw(self) -> ft.Control:
        page = w.column(c.titled(phrase("Learn to play"), self.back), self._lesson(), self._round())
        return w.centred(page, WIDEST)

    def come_back(self) -> None:
        PageState.current().go(self)

    def go_to_topic(self, index: int) -> None:
        self.reached = index
        self._go_to(Step(LESSON, index, self.come_back, self.go_to_topic))

    def go_to_twist_topic(self, index: int) -> None:
        self._go_to(Step(TWIST_LESSON, index, self.come_back, self.go_to_twist_topic))

    def _go_to(self, step: "Step") -> None:
        if step.index == len(step.lesson):
            self.come_back()
        elif isinstance(step.topic, Exercise):
            PageState.current().go(ExerciseScreen(step, step.topic))
        else:
            PageState.current().go(TopicScreen(step))

    def _lesson(self) -> ft.Control:
        is_done = self.reached == len(LESSON)
        label = phrase("Go on with the lesson") if self.reached else phrase("Start the lesson")
        start = partial(self.go_to_topic, self.reached % len(LESSON))
        button = c.button(label, start, ft.Icons.PLAY_ARROW_ROUNDED, c.Weight.MAIN, size=18)
        said = w.text(
            phrase(
                "About a quarter of an hour, with tiles on the screen: from the box and the deal "
                "to jokers and going out."
            )
        )
        if is_done:
            button = c.button(phrase("Take it again"), start, ft.Icons.REPLAY_ROUNDED)
            said = w.notice(phrase("You have finished the lesson. Now try a round."), theme.GOOD)
        emblem = ft.Semantics(content=tiles.row(parse_row("r4 r5 J")), exclude_semantics=True)
        twist = c.button(phrase("The jokers of Twist"), partial(self.go_to_twist_topic, 0), size=18)
        heading = w.line(w.grow(w.heading(phrase("The lesson"))), emblem)
        return w.card(heading, said, w.flow(button, twist, rules_button(STANDARD)))

    def _round(self) -> ft.Control:
        names = {strength: name for strength, (name, _) in STRENGTHS.items()}
        weight = c.Weight.MAIN if self.reached == len(LESSON) else c.Weight.USUAL
        resume = None
        if self.round and not self.round.game.state.is_over:
            go = partial(PageState.current().go, self.round)
            resume = c.button(phrase("Go on with the round"), go, weight=c.Weight.MAIN, size=18)
        deal = c.button(
            phrase("Deal"),
            self._ask_to_deal if resume else self._deal,
            ft.Icons.STYLE_ROUNDED,
            c.Weight.USUAL if resume else weight,
            size=18,
        )
        return w.card(
            w.heading(phrase("A practice round")),
            w.text(phrase("You against the computer, with hints at hand and no timer.")),
            c.choices(names, self.strength, partial(setattr, self, "strength")),
            w.quiet(STRENGTHS[self.strength][1]),
            w.flow(resume, deal, rules_button(tile_game(self.rules))),
        )

    def _ask_to_deal(self) -> None:
        lost = phrase("The round that you have begun will be lost.")
        c.confirm(phrase("Deal a new round?"), lost, phrase("Yes, deal"), self._deal)

    def _deal(self) -> None:
        self.round = PracticeRoundScreen(self.rules, self.strength, self.come_back, self._deal)
        PageState.current().go(self.round)


@dataclass(frozen=True)
class Step:
    """One topic, and the ways out of it."""

    lesson: Sequence[Topic]
    index: int
    back: Action
    go_to: Callable[[int], None]

    @property
    def topic(self) -> Topic:
        return self.lesson[self.index]

    def title(self) -> ft.Control:
        where = phrase("{number} of {all}", number=self.index + 1, all=len(self.lesson))
        return c.titled(self.topic.title, self.back, w.quiet(where))

    def words(self) -> ft.Control:
        size = 16 if w.is_a_phone() else 19
        bar = ft.ProgressBar((self.index + 1) / len(self.lesson), bar_height=5, border_radius=3)
        return w.column(
            ft.Semantics(content=bar, exclude_semantics=True),
            w.text(self.topic.teaching, size),
            w.strong(self.topic.task, size, theme.ACCENT),
            gap=size / 2,
        )

    def onward(self) -> Tool:
        label = phrase("Next") if self.index + 1 < len(self.lesson) else phrase("Finish")
        return Tool(label, ft.Icons.ARROW_FORWARD_ROUNDED, partial(self.go_to, self.index + 1))


class TopicScreen(TileScreen):
    def __init__(self, step: Step) -> None:
        topic = step.topic
        super().__init__(Board.of(parse_table(topic.table), parse_row(topic.rack)))
        self.step, self.tiles.is_locked = step, not topic.rack

    @property
    def place(self) -> str:
        return f"topic {self.step.index}"

    def draw(self) -> ft.Control:
        step = self.step
        status = None if self.tiles.is_locked else Status(HOW_TO_MOVE)
        return self.page(step.title(), step.words(), status, step.onward())


class ExerciseScreen(SolvingScreen):
    def __init__(self, step: Step, exercise: Exercise) -> None:
        super().__init__(exercise.puzzle)
        self.step, self.exercise = step, exercise

    @property
    def place(self) -> str:
        return f"topic {self.step.index}"

    def draw(self) -> ft.Control:
        step, exercise, idle = self.step, self.exercise, None
        if step.lesson is LESSON and step.index >= DRAWING:
            idle = idle_tool(
                not exercise.pool_is_empty, lambda: self.judged(exercise.attempt_to_play_nothing())
            )
        return self.solving(step.title(), step.words(), step.onward(), idle)
