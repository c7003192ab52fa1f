"""A move, step by step: as a list, as tiles that slide, and on a picture of the real table."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial

import flet as ft

from companion.layout import Outline, Place
from companion.screens.kit import controls as c
from companion.screens.kit import picture, theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import ticking
from companion.screens.learning.sliding_tiles import SlidingTiles
from companion.snapshot import Snapshot
from engine.hints import Action, Step
from engine.messages import phrase
from engine.tiles import Table

TILE = 30  # pixels
SIDE_BY_SIDE = 640  # pixels of width from which the steps stand beside the tiles
FEW_STEPS = 2  # that fit above the tiles on a phone
TALLEST_PICTURE = 280  # pixels: it shares the screen with the sliding tiles
STEP_SHOWN_FOR = 2.2  # seconds
START_SHOWN_FOR = 1.2  # seconds, to see how the table lies
BARB = 0.035  # of the picture's height: the length of an arrow's head
BARB_ANGLE = 0.5  # radians


class MoveShow:
    """It plays once by itself. A tap on a step, or on an arrow, stops it there."""

    def __init__(
        self, before: Table, sequence: Sequence[Step], seen: Snapshot | None = None
    ) -> None:
        """`seen` is a picture of the table before the move."""
        self.before, self.sequence, self.seen = before, sequence, seen
        self._started: float | None = time.monotonic()
        self._stopped_at = 0

    def done(self) -> int:
        """How many steps have been shown."""
        if self._started is None:
            return self._stopped_at
        steps = (time.monotonic() - self._started - START_SHOWN_FOR) / STEP_SHOWN_FOR
        return min(max(math.ceil(steps), 0), len(self.sequence))

    def draw(self, width: float) -> ft.Control:
        if all(step.action is Action.DISCARD for step in self.sequence):
            return steps(self.sequence)
        tiles_width = (width - w.COLUMN_GAP) / 2 if width >= SIDE_BY_SIDE else width
        sliding = SlidingTiles(self.before, self.sequence, tiles_width)
        return ticking(f"move {id(self)}", self.done, partial(self._draw, sliding, width))

    def _draw(self, sliding: SlidingTiles, width: float) -> ft.Control:
        done, count = self.done(), len(self.sequence)

        def arrow(name: str, icon: ft.IconData, to: int) -> ft.Control:
            return c.icon_button(
                name, icon, partial(self._stop_at, to) if 0 <= to <= count else None
            )

        where = phrase("Step {step} of {steps}", step=done, steps=count)
        controls = w.line(
            arrow(phrase("Previous step"), ft.Icons.CHEVRON_LEFT_ROUNDED, done - 1),
            arrow(phrase("Next step"), ft.Icons.CHEVRON_RIGHT_ROUNDED, done + 1),
            w.grow(w.quiet(where if done else phrase("Before the move"))),
            c.icon_button(phrase("Play it again"), ft.Icons.REPLAY_ROUNDED, self._replay),
            gap=2,
        )
        index = max(done - 1, 0)
        current = _step(index + 1, self.sequence[index].text, None, chosen=done > 0)
        listed = steps(self.sequence, done - 1, lambda chosen: self._stop_at(chosen + 1))
        moving = w.column(sliding.draw(done), controls, self._picture(index, sliding.width), gap=4)
        if width >= SIDE_BY_SIDE:
            return w.line(w.grow(listed), w.grow(moving), gap=w.COLUMN_GAP, top=True)
        if count <= FEW_STEPS:
            return w.column(listed, moving, gap=8)
        # The arrows come first here, or they would move with each step's number of lines.
        moving.controls.remove(controls)
        return w.column(
            controls, current, moving, w.section(phrase("All the steps"), listed), gap=8
        )

    def _picture(self, index: int, width: float) -> ft.Control | None:
        """The real tiles that the step moves, and an arrow to those that they join."""
        if not (self.seen and self.seen.jpeg):
            return None
        seen = self.seen

        def outlines(places: Sequence[tuple[int, int]]) -> list[Outline]:
            found = (seen.layout.place_like(self.before, Place(*at)) for at in places)
            return [seen.layout[at].outline for at in found if at and seen.layout[at].outline]

        touched = {at for step in self.sequence for at in (*step.marks, *step.beside)}
        if not touched or not all(
            seen.layout.place_like(self.before, Place(*at)) for at in touched
        ):
            return None
        step = self.sequence[index]
        moving, beside = outlines(step.marks), outlines(step.beside)
        shapes = [(each, theme.NEW_MARK) for each in beside]
        shapes += [(each, theme.DOUBT_MARK) for each in moving]
        if moving and beside and step.action in (Action.MOVE, Action.JOIN):
            shapes.append((_arrow(moving, beside, seen.aspect), theme.DOUBT_MARK))
        size = picture.fitted(seen.aspect, width, TALLEST_PICTURE)
        image = picture.still(seen.jpeg, size, phrase("The table, with this step's tiles marked"))
        return picture.marked(image, size, shapes)

    def _stop_at(self, done: int) -> None:
        self._started, self._stopped_at = None, done

    def _replay(self) -> None:
        self._started = time.monotonic()


def steps(
    sequence: Sequence[Step],
    chosen: int | None = None,
    choose: Callable[[int], object] | None = None,
) -> ft.Control:
    """Steps that can be chosen are shown elsewhere. The others are each drawn as tiles."""
    drawn = []
    for index, step in enumerate(sequence):
        box = _step(index + 1, step.text, None if choose else _rows(step), index == chosen)
        name = phrase("Step {number}: {step}", number=index + 1, step=step.text)
        drawn.append(c.tappable(box, name, partial(choose, index), 14) if choose else box)
    return w.column(*drawn, gap=6)


def _arrow(start: list[Outline], end: list[Outline], aspect: float) -> Outline:
    """As an outline that doubles back on itself."""

    def middle(outlines: list[Outline]) -> tuple[float, float]:
        xs, ys = zip(*(corner for outline in outlines for corner in outline), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    tail, head = middle(start), middle(end)
    back = math.atan2(tail[1] - head[1], (tail[0] - head[0]) * aspect)
    left, right = (
        (head[0] + BARB * math.cos(angle) / aspect, head[1] + BARB * math.sin(angle))
        for angle in (back - BARB_ANGLE, back + BARB_ANGLE)
    )
    return tail, head, left, right, head


def _rows(step: Step) -> ft.Control:
    def sign(icon: ft.IconData) -> ft.Control:
        return ft.Icon(icon, color=theme.QUIET, size=20)

    starts = [tiles.row(row, TILE) for row in step.used]
    if step.from_rack and starts:
        starts += [sign(ft.Icons.ADD_ROUNDED), tiles.row(step.from_rack, TILE, step.from_rack)]
    ends = [tiles.row(row, TILE, step.from_rack) for row in step.made]
    arrow = sign(ft.Icons.ARROW_FORWARD_ROUNDED) if starts and ends else None
    rows = w.flow(*starts, arrow, *ends, gap=6)
    rows.spacing = TILE * tiles.ROW_GAP
    return ft.Semantics(content=rows, exclude_semantics=True)


def _step(number: int, text: str, rows: ft.Control | None, chosen: bool) -> ft.Control:
    badge = ft.Container(
        w.strong(str(number), 15, theme.ON_ACCENT),
        width=28,
        height=28,
        alignment=ft.Alignment.CENTER,
        bgcolor=theme.ACCENT,
        border_radius=14,
    )
    return ft.Container(
        w.line(badge, w.column(w.text(text), rows, gap=8, expand=True), top=True),
        bgcolor=theme.WELL,
        padding=10,
        border_radius=14,
        border=ft.Border.all(2, theme.ACCENT if chosen else theme.WELL),
    )
