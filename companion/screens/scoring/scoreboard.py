"""A match's scores: the totals, to be read from across the table, and each round under them."""

import math
from collections.abc import Callable
from functools import partial

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.scoring import wording
from companion.screens.scoring.chart import totals_chart
from companion.screens.scoring.columns import Column, columns
from engine.game import Game
from engine.messages import joined, phrase
from engine.words import scored, signed

LARGEST_TOTAL = 112  # pixels
FIGURE_WIDTH = 0.6  # of the type's size
NARROWEST_TOTAL = 76  # pixels for a player; with less, the totals take two rows
LEADER = "#F4BE45"
PENCIL_ROOM = 48  # pixels
ROOMY = 600  # pixels; from this width, the totals stand right above the rounds' columns


def colours(game: Game) -> dict[str, str]:
    """A player keeps their colour through the match, whoever comes or goes."""
    palette = theme.SEAT_COLOURS
    return {name: palette[index % len(palette)] for index, name in enumerate(game.everyone)}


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


def standings_card(game: Game, width: float = 320) -> ft.Control:
    """In the order of the seats, so that nobody has to look for their own.

    It fills any room. The width, in pixels, sets how large the figures are.
    """
    seated = columns(game)
    padding = 20 if width >= ROOMY else 10
    sides = w.CARD_FRAME / 2 + PENCIL_ROOM if width >= ROOMY else padding
    inner = width - 2 * sides
    rows = math.ceil(len(seated) / max(inner // NARROWEST_TOTAL, 1))
    across = math.ceil(len(seated) / rows)
    figures = max(3, *(len(signed(each.standing.points)) for each in seated))
    size = min(LARGEST_TOTAL, (inner / across - padding) / (figures * FIGURE_WIDTH))

    def total(side: Column) -> ft.Control:
        each = side.standing
        leads = each.place == 1 and len(game.results) > len(game.open_rounds)
        ink = LEADER if leads else "#FFFFFF"
        won = wording.rounds_won(each.wins)
        if each.player not in game.players:
            won = phrase("{won}, left", won=won)
        letters = max(size / (2 + 1.2 * len(side.players)), 15)
        cup = ft.Icon(ft.Icons.EMOJI_EVENTS_ROUNDED, color=ink, size=max(0.8 * letters, 16))
        name = w.strong(side.name, letters, ink, one_line=True)
        named = ft.Row(
            [*[cup] * leads, w.loose(name)],
            alignment=ft.MainAxisAlignment.CENTER,
            spacing=4,
        )
        column = ft.Column(
            [
                named,
                w.strong(signed(each.points), size, ink),
                w.text(won, max(size / 5.5, 12), theme.ON_FELT),
            ],
            horizontal_alignment=ft.CrossAxisAlignment.CENTER,
            spacing=0,
        )
        said = phrase(
            "Place {place}: {player}, {points} points, {won}",
            place=each.place,
            player=side.name,
            points=each.points,
            won=won,
        )
        return w.grow(w.spoken(column, said))

    lines = (
        ft.Row(
            list(map(total, seated[first : first + across])),
            spacing=0,
            alignment=ft.MainAxisAlignment.CENTER,
            vertical_alignment=ft.CrossAxisAlignment.START,
        )
        for first in range(0, len(seated), across)
    )
    return ft.Container(
        w.column(*lines, gap=padding),
        bgcolor=theme.FELT,
        padding=ft.Padding.symmetric(horizontal=sides, vertical=padding * 1.3),
        border_radius=w.RADIUS,
    )


def rounds_card(game: Game, width: float, edit: Callable[[int], object]) -> ft.Control:
    """The newest round first, next to the totals."""
    inner = w.inside_card(width)
    number_room = PENCIL_ROOM if width >= ROOMY else PENCIL_ROOM / 2
    sides = columns(game)
    room = (inner - number_room - PENCIL_ROOM) / len(sides)
    size = min(24, room / (4.4 * FIGURE_WIDTH))

    def row(label: ft.Control | None, cells: list[ft.Control | None]) -> ft.Control:
        boxes = (ft.Container(cell, width=room, alignment=ft.Alignment.CENTER) for cell in cells)
        return w.line(ft.Container(label, width=number_room), *boxes, gap=0)

    def waiting(number: int) -> ft.Control:
        settle = c.button(
            phrase("Settle"),
            partial(edit, number),
            weight=c.Weight.MAIN,
            size=14,
            name=phrase("Settle round {number}", number=number),
        )
        label = ft.Container(w.quiet(str(number)), width=number_room)
        line = w.line(label, w.text(phrase("Not scored yet"), 16, expand=True), settle, gap=0)
        return ft.Container(
            line,
            padding=ft.Padding.symmetric(vertical=4),
            border=ft.Border.only(top=ft.BorderSide(1, theme.LINE)),
        )

    def entry(number: int) -> ft.Control:
        if number in game.open_rounds:
            return waiting(number)
        score = game.results[number - 1].score

        def cell(name: str) -> ft.Control | None:
            if name not in score.scores:
                return None
            points = signed(score.scores[name])
            won = name in score.winners
            return w.strong(points, size, theme.ACCENT) if won else w.text(points, size)

        played = (side for side in sides if side.first in score.scores)
        sums = joined(*(scored(it.name, score.scores[it.first]) for it in played), between=", ")
        said = phrase("Round {number}: {scores}", number=number, scores=sums)
        pencil = c.icon_button(
            phrase("Edit round {number}", number=number),
            ft.Icons.EDIT_OUTLINED,
            partial(edit, number),
        )
        cells = row(w.quiet(str(number)), [cell(side.first) for side in sides])
        return ft.Container(
            w.line(w.spoken(cells, said), pencil, gap=0),
            border=ft.Border.only(top=ft.BorderSide(1, theme.LINE)),
        )

    inks = {side.name: colours(game)[side.first] for side in sides}
    names = row(
        None, [w.strong(name, max(size * 0.65, 12), inks[name], one_line=True) for name in inks]
    )
    return w.card(
        ft.Container(ft.Semantics(content=names, exclude_semantics=True), height=34),
        *map(entry, range(len(game.results), 0, -1)),
        totals_chart(game, inks, inner) if len(game.results) > 1 else None,
        gap=0,
    )
