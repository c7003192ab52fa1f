"""A chart of how many tiles each player held, turn by turn."""

from collections.abc import Callable
from functools import partial

import flet as ft
import flet.canvas as cv

from companion.screens.flet_support.localisation import keeping_order
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import PageState
from companion.screens.review.story import Story
from companion.screens.scoring.chart import AXIS_ROOM, LABEL_HEIGHT, NAME_ROOM, label, named_lines
from engine.messages import phrase

LEFT = AXIS_ROOM - 14  # pixels; its figures have no sign
TOP, UNDER = 12, 26  # pixels above and below the lines
MARK = 7  # pixels, the radius of a moment's dot


def racks_chart(
    story: Story,
    width: float,
    height: float = 170,
    chosen: int | None = None,
    choose: Callable[[int], object] | None = None,
) -> ft.Control:
    """The moments are dots on their players' lines. A tap chooses a turn by its number."""
    states = [story.turns[0].before, *(turn.after for turn in story.turns)]
    count, most = len(story.turns), max(max(state.racks.values()) for state in states)
    right, bottom = width - NAME_ROOM, height - UNDER

    def x(number: int) -> float:
        return LEFT + (right - LEFT) * number / count

    def y(tiles: int) -> float:
        return bottom - (bottom - TOP) * tiles / most

    shapes: list[cv.Shape] = []
    for level in {0, most // 2, most}:
        shapes.append(cv.Line(LEFT, y(level), right, y(level), ft.Paint(theme.LINE)))
        shapes.append(label(str(level), (LEFT - 8, y(level)), ft.Alignment.CENTER_RIGHT))
    for number in [chosen] if chosen else {1, count}:
        words = phrase("Turn {turn}", turn=number)
        within = ft.Alignment(2 * number / count - 1, -1)  # the ends of the axis
        shapes.append(label(words, (x(number), bottom + 8), within))
    if chosen:
        shapes.append(cv.Line(x(chosen), 0, x(chosen), bottom + 6, ft.Paint(theme.INK)))
    lines = {
        name: [(x(number), y(state.racks[name])) for number, state in enumerate(states)]
        for name in states[0].players
    }
    drawn, lowest = named_lines(lines, story.colours)
    shapes += drawn
    for turn in (moment.turn for moment in story.moments):
        at = lines[turn.player][turn.number]
        shapes.append(cv.Circle(*at, MARK, ft.Paint(story.colours[turn.player])))
        shapes.append(cv.Circle(*at, MARK - 3, ft.Paint(theme.DOUBT_MARK)))

    async def tapped(event: ft.TapEvent[ft.GestureDetector]) -> None:
        if choose and (at := event.local_position):
            number = round((at.x - LEFT) / (right - LEFT) * count)
            await PageState.current().perform(partial(choose, min(max(number, 1), count)))

    canvas = cv.Canvas(shapes, width=width, height=max(height, lowest + LABEL_HEIGHT))
    touch = ft.GestureDetector(keeping_order(canvas), on_tap_up=tapped)
    return w.spoken(touch, phrase("A chart of the tiles on each rack, turn by turn"))
