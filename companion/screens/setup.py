"""Setting up a match, all on one screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import flet as ft

from companion.layout import Layout
from companion.screens import rule_books
from companion.screens.camera import CameraChoice
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.visit import Action, Screen, Sheet, Visit
from companion.screens.live_view import live_view
from engine.game.players import tidy_name
from engine.rules import preset
from engine.rules.rule_set import FEWEST_PLAYERS
from engine.tiles import Row
from engine.words import counted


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


class SetupScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.chosen = host.evening.preferences
        self.names = Names(self.chosen.players)
        self.camera = CameraChoice(host)
        host.following.switch_on()

    def draw(self) -> ft.Control:
        start = c.button(
            "Start the match", self._start, ft.Icons.PLAY_ARROW_ROUNDED, c.Weight.MAIN, size=20
        )
        players = w.card(
            w.heading("Players"),
            w.quiet("In the order of play, clockwise."),
            self.names.draw(self.chosen.rules.most_players),
            gap=8,
        )
        left = w.column(players, self._camera(), gap=16)
        right = w.column(self._rules(), self._timer(), start, gap=16)
        return w.centred(
            w.column(c.titled("New match", self.host.go_home), w.beside(left, right)), 1080
        )

    def _rules(self) -> ft.Control:
        chosen = self.chosen
        changed = len(chosen.house.keys() - {"turn_seconds"})
        house = partial(rule_books.choose_house_rules, lambda: self.chosen.rules, self._house_rule)
        lost = partial(
            ask_for_lost_tiles, lambda: self.chosen.lost, lambda row: self._choose(lost=row)
        )
        other = partial(
            rule_books.choose_preset,
            chosen.preset,
            lambda name: self._choose(preset=name, house={}),
        )
        return w.card(
            w.line(
                w.grow(w.heading(f"{rule_books.title_of(chosen.preset)} rules")),
                c.button("Change", other, name="Change the rule set"),
            ),
            w.text(preset(chosen.preset).summary),
            rule_books.sliding_joker(chosen.rules),
            w.flow(
                c.button(counted(changed, "house rule") if changed else "House rules", house),
                c.button(lost_tiles_label(chosen.lost), lost),
            ),
        )

    def _timer(self) -> ft.Control:
        seconds = self.chosen.rules.turn_seconds
        choose = partial(self._house_rule, "turn_seconds")
        return w.card(w.heading("Time for a turn"), c.choices(rule_books.TIMERS, seconds, choose))

    def _camera(self) -> ft.Control:
        width = min(self.host.visit.width - 40, 440)
        view = w.middle(live_view(self.host.services.feed, width, width * 9 / 16))
        return w.card(
            w.heading("Camera"), self.camera.draw(), view if self.host.has_camera else None
        )

    def _choose(self, **changes: Any) -> None:
        self.chosen = replace(self.chosen, **changes)

    def _house_rule(self, field: str, value: Any) -> None:
        house = self.chosen.house | {field: value}
        book = preset(self.chosen.preset)
        self._choose(house={name: to for name, to in house.items() if getattr(book, name) != to})

    def _start(self) -> None:
        self.camera.use_typed()
        chosen, evening = self.chosen, self.host.evening
        evening.begin_match(
            replace(
                evening.preferences,
                players=self.names.players,
                preset=chosen.preset,
                house=chosen.house,
                lost=chosen.lost,
            )
        )
        self.host.go_to_match()


def lost_tiles_label(lost: Row) -> str:
    return counted(len(lost), "lost tile") if lost else "Lost tiles"


def ask_for_lost_tiles(lost: Callable[[], Row], change: Callable[[Row], object]) -> None:
    visit = Visit.current()

    def draw() -> list[ft.Control]:
        editor = Editor(Layout.of([lost()]), lambda _, layout: change(layout.tiles), is_rack=True)
        found: Action | None = partial(change, ()) if lost() else None
        return [
            w.text("Tiles that your set lacks are left out of the pool's count."),
            tiles.row(lost(), 40) if lost() else w.quiet("The set is complete."),
            w.flow(c.button("Tap in lost tiles", editor.add_tiles), c.button("All found", found)),
        ]

    visit.open(Sheet("Lost tiles", draw))
