"""A chart of each player's total over the rounds."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import flet as ft
import flet.canvas as cv

from companion.screens.flet_support.localisation import keeping_order
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.scoring.columns import columns
from engine.game import Game
from engine.messages import phrase
from engine.words import signed

CHART_HEIGHT = 190  # pixels
NAME_ROOM = 90  # pixels, right of the lines
AXIS_ROOM = 44  # pixels, left of them
LABEL_HEIGHT = 17  # pixels
MOST_TICKS = 8

Point = tuple[float, float]  # pixels


def totals_chart(game: Game, colours: Mapping[str, str], width: float) -> ft.Control:
    totals = {
        each.name: list(accumulate((points or 0 for points in each.standing.rounds), initial=0))
        for each in columns(game)
    }
    low, high = (pick(pick(line) for line in totals.values()) for pick in (min, max))
    rounds, right, bottom = len(game.results), width - NAME_ROOM, CHART_HEIGHT - 30

    def x(number: int) -> float:
        return AXIS_ROOM + (right - AXIS_ROOM) * number / rounds

    def y(points: int) -> float:
        return 16 + (bottom - 16) * (high - points) / max(high - low, 1)

    shapes: list[cv.Shape] = []
    for level in {0, *(far for far in (low, high) if abs(y(far) - y(0)) > LABEL_HEIGHT)}:
        shapes.append(
            cv.Line(AXIS_ROOM, y(level), right, y(level), ft.Paint(theme.LINE, stroke_width=1))
        )
        shapes.append(label(signed(level), (AXIS_ROOM - 8, y(level)), ft.Alignment.CENTER_RIGHT))
    for number in range(rounds, 0, -(rounds // MOST_TICKS + 1)):
        shapes.append(label(str(number), (x(number), bottom + 10), ft.Alignment.TOP_CENTER))
    lines = {
        name: [(x(number), y(total)) for number, total in enumerate(line)]
        for name, line in totals.items()
    }
    drawn, lowest = named_lines(lines, colours)
    height = max(CHART_HEIGHT, lowest + LABEL_HEIGHT)
    canvas = cv.Canvas(shapes + drawn, width=width, height=height)
    return w.spoken(
        keeping_order(canvas), phrase("A chart of each player's total after each round")
    )


def label(words: str, at: Point, side: ft.Alignment, colour: str = theme.QUIET) -> cv.Text:
    style = theme.lettering(13, colour, heavy=True)
    return cv.Text(
        *at, words, style, alignment=side, max_lines=1, max_width=NAME_ROOM - 12, ellipsis="…"
    )


def named_lines(
    lines: Mapping[str, Sequence[Point]], colours: Mapping[str, str]
) -> tuple[list[cv.Shape], float]:
    """Each with its name at its end, clear of the others; and how far down the lowest name is."""
    shapes: list[cv.Shape] = []
    name_y = -float(LABEL_HEIGHT)
    for name, points in sorted(lines.items(), key=lambda item: item[1][-1][1]):
        colour, (x, y) = colours[name], points[-1]
        pen = ft.Paint(colour, stroke_width=3, stroke_cap=ft.StrokeCap.ROUND)
        shapes.append(cv.Points([ft.Offset(*point) for point in points], cv.PointMode.POLYGON, pen))
        shapes.append(cv.Circle(x, y, 5, ft.Paint(colour)))
        name_y = max(y, name_y + LABEL_HEIGHT)
        shapes.append(label(name, (x + 12, name_y), ft.Alignment.CENTER_LEFT, colour))
    return shapes, name_y
