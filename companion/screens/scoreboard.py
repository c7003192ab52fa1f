"""The standings, each round's scores, and a chart of the totals."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

import flet as ft
import flet.canvas as cv

from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from engine.game import Game, Standing, standings
from engine.words import counted, listed

CHART_HEIGHT = 190  # pixels
NAME_ROOM = 90  # pixels, right of the lines
AXIS_ROOM = 44  # pixels, left of them
LABEL_HEIGHT = 17  # pixels
MOST_TICKS = 8


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "\u2212") if points else "0"


def colours(game: Game) -> dict[str, str]:
    """A player keeps their colour through the match, whoever comes or goes."""
    past = (name for result in game.results for name in result.round.players)
    palette = theme.SEAT_COLOURS
    names = dict.fromkeys((*past, *game.players))
    return {name: palette[index % len(palette)] for index, name in enumerate(names)}


def avatar(name: str, colour: str, size: float = 38) -> ft.Control:
    initial = w.strong(name[0].upper(), size * 0.46, "#FFFFFF")
    disc = ft.Container(
        initial,
        width=size,
        height=size,
        bgcolor=colour,
        border_radius=size,
        alignment=ft.Alignment.CENTER,
    )
    return ft.Semantics(content=disc, exclude_semantics=True)


def leaders(game: Game) -> str:
    first = [each.player for each in standings(game) if each.place == 1]
    verb = "win" if game.is_ended else "lead"
    return f"{listed(first)} {verb}{'s' * (len(first) == 1)}"


def standings_card(game: Game) -> ft.Control:
    def entry(each: Standing) -> ft.Control:
        won = f"{counted(each.wins, 'round')} won" + (
            "" if each.player in game.players else ", left"
        )
        row = w.line(
            ft.Container(w.strong(str(each.place), 20, theme.QUIET), width=20),
            avatar(each.player, colours(game)[each.player]),
            w.column(w.strong(each.player, 21), w.quiet(won), gap=0, expand=True),
            w.strong(signed(each.points), 28),
        )
        return w.spoken(row, f"Place {each.place}: {each.player}, {each.points} points, {won}")

    low = w.quiet("Low scores are good.") if game.rules.low_score_wins else None
    return w.card(w.heading("Standings"), low, *map(entry, standings(game)))


def rounds_card(game: Game, width: float, edit: Callable[[int], object]) -> ft.Control:
    def entry(number: int) -> ft.Control:
        score = game.results[number - 1].score
        points = (
            (w.strong if name in score.winners else w.text)(f"{name} {signed(value)}", 16)
            for name, value in score.scores.items()
        )
        return w.line(
            ft.Container(w.quiet(f"Round {number}"), width=72),
            w.grow(w.flow(*points, gap=14)),
            c.icon_button(f"Edit round {number}", ft.Icons.EDIT_OUTLINED, partial(edit, number)),
        )

    newest_first = range(len(game.results), 0, -1)
    chart = _chart(game, width - 2 * w.CARD_PADDING - 2)
    return w.card(w.heading("Round by round"), chart, *map(entry, newest_first), gap=4)


def _chart(game: Game, width: float) -> ft.Control:
    totals = {
        each.player: list(accumulate((points or 0 for points in each.rounds), initial=0))
        for each in standings(game)
    }
    low, high = (pick(pick(line) for line in totals.values()) for pick in (min, max))
    rounds, right, bottom = len(game.results), width - NAME_ROOM, CHART_HEIGHT - 30

    def x(number: int) -> float:
        return AXIS_ROOM + (right - AXIS_ROOM) * number / rounds

    def y(points: int) -> float:
        return 16 + (bottom - 16) * (high - points) / max(high - low, 1)

    def label(
        words: str, at: tuple[float, float], side: ft.Alignment, colour: str = theme.QUIET
    ) -> cv.Text:
        style = theme.lettering(13, colour, heavy=True)
        return cv.Text(
            *at, words, style, alignment=side, max_lines=1, max_width=NAME_ROOM - 12, ellipsis="…"
        )

    shapes: list[cv.Shape] = []
    for level in {0, *(far for far in (low, high) if abs(y(far) - y(0)) > LABEL_HEIGHT)}:
        shapes.append(
            cv.Line(AXIS_ROOM, y(level), right, y(level), ft.Paint(theme.LINE, stroke_width=1))
        )
        shapes.append(label(signed(level), (AXIS_ROOM - 8, y(level)), ft.Alignment.CENTER_RIGHT))
    for number in range(rounds, 0, -(rounds // MOST_TICKS + 1)):
        shapes.append(label(str(number), (x(number), bottom + 10), ft.Alignment.TOP_CENTER))
    name_y = -float(LABEL_HEIGHT)
    for name, line in sorted(totals.items(), key=lambda item: -item[1][-1]):
        colour, points = colours(game)[name], [(x(n), y(total)) for n, total in enumerate(line)]
        pen = ft.Paint(colour, stroke_width=3, stroke_cap=ft.StrokeCap.ROUND)
        shapes.append(cv.Points([ft.Offset(*point) for point in points], cv.PointMode.POLYGON, pen))
        shapes.append(cv.Circle(*points[-1], 5, ft.Paint(colour)))
        name_y = max(points[-1][1], name_y + LABEL_HEIGHT)
        shapes.append(label(name, (right + 12, name_y), ft.Alignment.CENTER_LEFT, colour))
    canvas = cv.Canvas(shapes, width=width, height=max(CHART_HEIGHT, name_y + LABEL_HEIGHT))
    return w.spoken(canvas, "A chart of each player's total after each round")
