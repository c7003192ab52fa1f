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

FIRST_OFFERED = 24  # remembered players, those who played last


class Names:
    """The players' names as they are being typed, clockwise.

    A tap on one who is `known` from earlier matches seats them, and another takes them off.
    `on_seat` hears each new number of seats.
    """

    def __init__(
        self,
        players: tuple[str, ...],
        known: Sequence[str] = (),
        on_seat: Callable[[int], object] | None = None,
    ) -> None:
        self._known, self._on_seat = known, on_seat
        self._has_roster = bool({*map(name_key, known)} - {*map(name_key, players)})
        self._offered = FIRST_OFFERED
        self._keys = count()
        blanks = [""] * (FEWEST_PLAYERS - len(players))
        self._typed = {next(self._keys): name for name in (*players, *blanks)}
        self._at_first = dict(enumerate(players))

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(filter(None, map(self._as_known, self._typed.values())))

    @property
    def respelt(self) -> list[tuple[str, str]]:
        """Each old name that was typed over in its own field, with a name that is new here."""
        before = self._at_first.values()
        pairs = (
            (old, self._as_known(self._typed.get(key, ""))) for key, old in self._at_first.items()
        )
        return [
            (old, new)
            for old, new in pairs
            if new and new not in before and old not in self.players
        ]

    @property
    def seats(self) -> int:
        return len(self._typed)

    def draw(self, most: int, beside: ft.Control | None = None) -> ft.Control:
        typed = self._typed

        def field(number: int, key: int) -> ft.Control:
            name = c.entry(
                phrase("Player {number}", number=number),
                typed[key],
                partial(typed.__setitem__, key),
                key=f"name {key}",
            )
            up = c.icon_button(
                phrase("Move player {number} up", number=number),
                ft.Icons.ARROW_UPWARD_ROUNDED,
                partial(self._raise, number - 1) if number > 1 else None,
            )
            leave = c.icon_button(
                phrase("Remove player {number}", number=number),
                ft.Icons.CLOSE_ROUNDED,
                partial(typed.pop, key),
            )
            # Two players have no order, and neither can leave.
            row = w.line(name, *(up, leave) * (len(typed) > FEWEST_PLAYERS), gap=0)
            return ft.Container(row, key=f"seat {key}", padding=ft.Padding.only(top=4))

        def remembered(name: str) -> ft.Control:
            if self._is_seated(name):
                said = phrase("Take {name} off", name=name)
                return c.button(
                    name, partial(self._unseat, name), None, c.Weight.MAIN, size=15, name=said
                )
            pick = partial(self.seat, name, most) if len(self.players) < most else None
            return c.button(name, pick, size=15, name=phrase("Seat {name}", name=name))

        slight = partial(c.button, weight=c.Weight.SLIGHT, size=15)
        more = partial(setattr, self, "_offered", len(self._known))
        roster = w.flow(
            *map(remembered, sorted(self._known[: self._offered], key=name_key)),
            slight(phrase("More players"), more) if self._known[self._offered :] else None,
            slight(phrase("Clear the seats"), self._clear if self.players else None),
            gap=6,
        )
        add = partial(self._add_seat, "", most) if len(typed) < most else None
        # The roster stands above the seats, so that it does not move under a finger as they fill.
        return w.column(
            roster if self._has_roster else None,
            *(field(number, key) for number, key in enumerate(typed, start=1)),
            w.flow(c.button(phrase("Add a player"), add, ft.Icons.PERSON_ADD_ROUNDED), beside),
            gap=10,
        )

    def _as_known(self, typed: str) -> str:
        """A known name that is typed with no capital is spelt as it always was."""
        name = tidy_name(typed)
        known = (each for each in self._known if name_key(each) == name_key(name))
        return next(known, name) if name.islower() else name

    def _unseat(self, name: str) -> None:
        """The seat stays, empty, for whoever is tapped next."""
        seats = [
            (next(self._keys), "") if name_key(typed) == name_key(name) else (key, typed)
            for key, typed in self._typed.items()
        ]
        self._typed = dict(seats)

    def _clear(self) -> None:
        self._typed = {next(self._keys): "" for _ in range(FEWEST_PLAYERS)}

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
