"""Typing the players' names."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count

import flet as ft

from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from engine.game.players import name_key, tidy_name
from engine.messages import phrase
from engine.rules.rule_set import FEWEST_PLAYERS

MOST_OFFERED = 8  # remembered players


class Names:
    """The players' names as they are being typed, clockwise.

    Those `known` from earlier matches are a tap away. `on_seat` hears each new number of seats.
    """

    def __init__(
        self,
        players: tuple[str, ...],
        known: Sequence[str] = (),
        on_seat: Callable[[int], object] | None = None,
    ) -> None:
        self._known, self._on_seat = known[:MOST_OFFERED], on_seat
        self._keys = count()
        blanks = [""] * (FEWEST_PLAYERS - len(players))
        self._typed = {next(self._keys): name for name in (*players, *blanks)}
        self._at_first = dict(enumerate(players))

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(filter(None, map(tidy_name, self._typed.values())))

    @property
    def respelt(self) -> list[tuple[str, str]]:
        """Each old name that was typed over in its own field, with a name that is new here."""
        before = self._at_first.values()
        pairs = ((old, tidy_name(self._typed.get(key, ""))) for key, old in self._at_first.items())
        return [
            (old, new)
            for old, new in pairs
            if new and new not in before and old not in self.players
        ]

    @property
    def seats(self) -> int:
        return len(self._typed)

    def draw(self, most: int) -> ft.Control:
        typed = self._typed

        def field(number: int, key: int) -> ft.Control:
            leave = partial(typed.pop, key) if len(typed) > FEWEST_PLAYERS else None
            row = w.line(
                c.entry(
                    phrase("Player {number}", number=number),
                    typed[key],
                    partial(typed.__setitem__, key),
                    key=f"name {key}",
                ),
                c.icon_button(
                    phrase("Move player {number} up", number=number),
                    ft.Icons.ARROW_UPWARD_ROUNDED,
                    partial(self._raise, number - 1) if number > 1 else None,
                ),
                c.icon_button(
                    phrase("Remove player {number}", number=number), ft.Icons.CLOSE_ROUNDED, leave
                ),
                gap=0,
            )
            return ft.Container(row, key=f"seat {key}", padding=ft.Padding.only(top=4))

        def remembered(name: str) -> ft.Control:
            # Greyed out in its place, so that a second tap can't seat the next one.
            can_sit = not self._is_seated(name) and len(self.players) < most
            pick = partial(self.seat, name, most) if can_sit else None
            return c.button(name, pick, size=15, name=phrase("Seat {name}", name=name))

        add = partial(self._add_seat, "", most) if len(typed) < most else None
        return w.column(
            *(field(number, key) for number, key in enumerate(typed, start=1)),
            w.flow(
                c.button(phrase("Add a player"), add, ft.Icons.PERSON_ADD_ROUNDED),
                *map(remembered, self._known),
            ),
            gap=10,
        )

    def _is_seated(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.players)

    def seat(self, name: str, most: int) -> None:
        if self._is_seated(name):  # typed since the screen was drawn
            return
        seats = list(self._typed.items())
        for index, (_, typed) in enumerate(seats):
            if not tidy_name(typed):
                seats[index] = next(self._keys), name  # a new key, so that the field is made anew
                self._typed = dict(seats)
                return
        self._add_seat(name, most)

    def _add_seat(self, name: str, most: int) -> None:
        if self.seats < most:
            self._typed[next(self._keys)] = name
            if self._on_seat:
                self._on_seat(self.seats)

    def _raise(self, index: int) -> None:
        seats = list(self._typed.items())
        seats.insert(index - 1, seats.pop(index))
        self._typed = dict(seats)
