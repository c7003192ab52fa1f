"""The standings, and each round's scores."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.scoring.chart import totals_chart
from engine.game import Game, Standing, standings
from engine.words import counted, listed, scored, signed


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
            (w.strong if name in score.winners else w.text)(scored(name, value), 16)
            for name, value in score.scores.items()
        )
        return w.line(
            ft.Container(w.quiet(f"Round {number}"), width=72),
            w.grow(w.flow(*points, gap=14)),
            c.icon_button(f"Edit round {number}", ft.Icons.EDIT_OUTLINED, partial(edit, number)),
        )

    newest_first = range(len(game.results), 0, -1)
    chart = totals_chart(game, colours(game), w.inside_card(width))
    return w.card(w.heading("Round by round"), chart, *map(entry, newest_first), gap=4)
