"""Each player's tiles and score, and the pool. A tap corrects a count."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import flet as ft

from companion.match import commands as do
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, PageState, Sheet
from companion.screens.scoring import scoreboard
from companion.screens.table.table_view import TableView
from engine.game import Round, events, standings
from engine.messages import joined, phrase, plural_phrase
from engine.words import signed

NEARLY_OUT = 3  # tiles; one meld may empty such a rack
GAP = 6  # pixels
NARROWEST_CHIP = 66  # pixels


@dataclass(frozen=True)
class _Seat:
    """A player, or the pool."""

    name: str
    count: str
    remark: str
    colour: ft.ColorValue
    tone: w.Tone
    spoken: str
    recount: Action
    is_to_play: bool = False


def seat_list(table: TableView, height: float) -> ft.Control:
    """One under another, as large as fits in so many pixels."""
    seats = list(_seats(table))
    tall = max(min(height / len(seats) - GAP, 92), 48)

    def line(seat: _Seat) -> ft.Control:
        ink = seat.tone[1]
        words = w.column(
            w.strong(seat.name, tall * 0.38, ink, one_line=True),
            w.strong(seat.remark, max(tall * 0.19, 13), ink, one_line=True)
            if seat.remark
            else None,
            gap=0,
            expand=True,
        )
        stripe = ft.Container(width=10, height=tall * 0.62, bgcolor=seat.colour, border_radius=5)
        return _box(seat, w.line(stripe, words, w.strong(seat.count, tall * 0.66, ink)), tall, 12)

    return w.column(*map(line, seats), gap=GAP)


def seat_chips(table: TableView, width: float) -> ft.Control:
    """Side by side, for a phone. On its side there is the height for two rows of large ones."""
    seats = list(_seats(table))
    lines, height = math.ceil(len(seats) / (width // NARROWEST_CHIP)), 68
    if w.is_on_its_side():
        lines, height = 2, 92
    across = math.ceil(len(seats) / lines)
    figures = min(height * 0.55, width / across * 0.48)

    def chip(seat: _Seat) -> ft.Control:
        ink = seat.tone[1]
        dot = ft.Container(width=9, height=9, bgcolor=seat.colour, border_radius=5)
        name = ft.Row(
            [dot, w.loose(w.strong(seat.name, max(figures * 0.4, 15), ink, one_line=True))],
            spacing=4,
            alignment=ft.MainAxisAlignment.CENTER,
        )
        both = w.column(name, w.middle(w.strong(seat.count, figures, ink)), gap=0)
        return w.grow(_box(seat, both, height, 2))

    rows = (seats[first : first + across] for first in range(0, len(seats), across))
    return w.column(*(w.line(*map(chip, row), gap=GAP) for row in rows), gap=GAP)


def _seats(table: TableView) -> Iterator[_Seat]:
    host, game, state = table.host, table.match.game, table.round
    points = {each.player: each.points for each in standings(game)}
    colours = scoreboard.colours(game)
    at_least = bool(table.match.following and table.match.following.counts_are_low)
    for name, count in state.racks.items():
        meld = phrase("Has melded") if name in state.opened else phrase("Not melded yet")
        is_nearly_out = count <= NEARLY_OUT and not (at_least or state.is_over)
        warning = phrase("Nearly out!") if is_nearly_out else ""
        score = signed(points[name])
        spoken = plural_phrase(
            "{player}: {count} tile. {melded}. Score {score}",
            "{player}: {count} tiles. {melded}. Score {score}",
            count,
            player=name,
            melded=meld,
            score=score,
        )
        unseen = phrase("It may be more: draws can't be seen.") if at_least else ""
        yield _Seat(
            name,
            f"{count}{'+' * at_least}",
            joined(warning or meld, score if game.results else "", between=" · "),
            colours[name],
            theme.ALERT if is_nearly_out else (theme.CARD, theme.INK),
            joined(spoken, warning, unseen, between=". "),
            partial(recount_rack, host, state, name),
            is_to_play=name == state.to_play and not state.is_over,
        )
    yield _Seat(
        phrase("Pool, at most") if at_least else phrase("Pool"),
        str(state.pool),
        "",
        theme.LINE,
        (theme.PAPER, theme.QUIET),
        plural_phrase("Pool: {count} tile", "Pool: {count} tiles", state.pool),
        partial(recount_pool, host, state),
    )


def _box(seat: _Seat, content: ft.Control, height: float, padding: float) -> ft.Control:
    box = ft.Container(
        content,
        bgcolor=seat.tone[0],
        border=ft.Border.all(3, seat.colour) if seat.is_to_play else ft.Border.all(1, theme.LINE),
        border_radius=16,
        padding=ft.Padding.symmetric(horizontal=padding),
        height=height,
        alignment=ft.Alignment.CENTER,
    )
    return c.tappable(box, seat.spoken, seat.recount, 16)


def recount_rack(host: Host, state: Round, name: str) -> None:
    page_state, size, opened = PageState.current(), state.racks[name], name in state.opened
    seen = host.view.stamp

    def change(new_size: int, has_opened: bool) -> None:
        nonlocal size, opened
        size, opened = new_size, has_opened

    def save() -> None:
        host.app.submit(do.RecordEvent(events.RackCounted(name, size, opened)), seen)
        page_state.close()

    def draw() -> list[ft.Control]:
        allowed = range(state.racks[name] + state.pool + 1)
        return [
            c.stepper(phrase("Tiles on the rack"), size, allowed, lambda to: change(to, opened)),
            c.toggle(phrase("Has made the initial meld"), opened, lambda so: change(size, so)),
            c.button(phrase("Save"), save, weight=c.Weight.MAIN),
        ]

    page_state.open(Sheet(phrase("{player}'s tiles", player=name), draw))


def recount_pool(host: Host, state: Round) -> None:
    page_state, size, seen = PageState.current(), state.pool, host.view.stamp

    def change(to: int) -> None:
        nonlocal size
        size = to

    def save(count: int) -> None:
        host.app.submit(do.RecordEvent(events.PoolCounted(count)), seen)
        page_state.close()

    def draw() -> list[ft.Control]:
        return [
            c.stepper(
                phrase("Tiles in the pool"), size, range(state.rules.tile_count), change, tens=True
            ),
            w.line(
                w.grow(c.button(phrase("Save"), partial(save, size), weight=c.Weight.MAIN)),
                c.button(phrase("It is empty"), partial(save, 0)),
            ),
        ]

    page_state.open(Sheet(phrase("The pool"), draw))
