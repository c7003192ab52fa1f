"""Typing the players' names."""

from functools import partial
from itertools import count

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from engine.game.players import tidy_name
from engine.rules.rule_set import FEWEST_PLAYERS


class Names:
    """The players' names as they are being typed, clockwise."""

    def __init__(self, players: tuple[str, ...]) -> None:
        self._keys = count()
        blanks = [""] * (FEWEST_PLAYERS - len(players))
        self._typed = {next(self._keys): name for name in (*players, *blanks)}

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(filter(None, map(tidy_name, self._typed.values())))

    def draw(self, most: int) -> ft.Control:
        typed = self._typed

        def seat(number: int, key: int) -> ft.Control:
            leave = partial(typed.pop, key) if len(typed) > FEWEST_PLAYERS else None
            row = w.line(
                c.entry(
                    f"Player {number}",
                    typed[key],
                    partial(typed.__setitem__, key),
                    key=f"name {key}",
                ),
                c.icon_button(
                    f"Move player {number} up",
                    ft.Icons.ARROW_UPWARD_ROUNDED,
                    partial(self._raise, number - 1) if number > 1 else None,
                ),
                c.icon_button(f"Remove player {number}", ft.Icons.CLOSE_ROUNDED, leave),
                gap=0,
            )
            return ft.Container(row, key=f"seat {key}", padding=ft.Padding.only(top=4))

        add = (lambda: typed.update({next(self._keys): ""})) if len(typed) < most else None
        return w.column(
            *(seat(number, key) for number, key in enumerate(typed, start=1)),
            w.flow(c.button("Add a player", add, ft.Icons.PERSON_ADD_ROUNDED)),
            gap=10,
        )

    def _raise(self, index: int) -> None:
        seats = list(self._typed.items())
        seats.insert(index - 1, seats.pop(index))
        self._typed = dict(seats)
