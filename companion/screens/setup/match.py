"""Setting up a match, all on one screen."""

from dataclasses import replace
from functools import partial
from typing import Any

import flet as ft

from companion.match.commands import StartMatch, UseCamera
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen
from companion.screens.setup import rule_books
from companion.screens.setup.camera import CameraChoice
from companion.screens.setup.lost_tiles import ask_for_lost_tiles, lost_tiles_label
from companion.screens.setup.names import Names
from companion.screens.table.live_view import live_view
from engine.rules import preset
from engine.words import counted


class SetupScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.chosen = host.view.preferences
        self.names = Names(self.chosen.players)
        self.camera = CameraChoice(host)
        host.app.submit(UseCamera())

    def watching(self) -> object:
        return self.host.view.camera.source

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
        width = min(self.host.page_state.width - 40, 440)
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
        chosen = replace(
            self.host.view.preferences,
            players=self.names.players,
            preset=self.chosen.preset,
            house=self.chosen.house,
            lost=self.chosen.lost,
        )
        self.host.switch_match(partial(StartMatch, chosen))
