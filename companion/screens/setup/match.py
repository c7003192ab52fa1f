"""Setting up a match: the players and the camera, with the rules one tap away."""

from dataclasses import replace
from functools import partial

import flet as ft

from companion.match.commands import StartMatch, UseCamera
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen
from companion.screens.learning.handicaps import learners_button
from companion.screens.scoring.wording import who_are_partners
from companion.screens.setup.camera import CameraChoice
from companion.screens.setup.form import Cards, column_width, details_entry, form
from companion.screens.setup.lost_tiles import ask_for_lost_tiles, lost_tiles_label
from companion.screens.setup.names import Names
from companion.screens.setup.placement import aiming_view
from companion.screens.setup.rule_books import (
    MOST_SEATS,
    TIMERS,
    RulesChoice,
    contents_of,
    time_in_words,
)
from engine.messages import joined, phrase


class SetupScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        last_time = host.view.preferences
        self.rules = RulesChoice(last_time)
        self.names = Names(last_time.players, host.app.store.players(), self.rules.make_room_for)
        self.lost = last_time.lost
        self.camera = CameraChoice(host)
        host.app.submit(UseCamera())

    def watching(self) -> object:
        return self.host.view.camera.source

    def draw(self) -> ft.Control:
        rules = self.rules.chosen.rules
        as_set = joined(
            self.rules.in_words,
            time_in_words(rules.turn_seconds),
            contents_of(rules),
            lost_tiles_label(self.lost) if self.lost else "",
            between=" · ",
        )
        details = details_entry(phrase("Rules and timer"), as_set, self._details)
        return form(
            phrase("New match"),
            self.host.go_home,
            [self._players(), None if w.is_a_phone() else details],
            [self._camera(), details if w.is_a_phone() else None],
            phrase("Start the match"),
            self._start,
        )

    def _players(self) -> ft.Control:
        partners = who_are_partners(self.rules.chosen.rules)
        return w.card(
            w.heading(phrase("Players")),
            w.quiet(joined(phrase("In the order of play, clockwise."), partners)),
            self.names.draw(MOST_SEATS, learners_button(self.host, lambda: self.names.players)),
            gap=8,
        )

    def _camera(self) -> ft.Control:
        inner = w.inside_card(column_width())
        view = aiming_view(self.host.viewfinder)(inner, inner * 9 / 16)
        return w.card(
            w.heading(phrase("Camera")),
            self.camera.draw(),
            w.middle(view) if self.host.has_camera else None,
            self.camera.guide(inner),
        )

    def _details(self) -> tuple[Cards, Cards]:
        rules = self.rules.chosen.rules
        choose = partial(self.rules.change, "turn_seconds")
        timer = w.card(
            w.heading(phrase("Time for a turn")), c.choices(TIMERS, rules.turn_seconds, choose)
        )
        ask = partial(ask_for_lost_tiles, lambda: self.lost, partial(setattr, self, "lost"), rules)
        lost = c.button(lost_tiles_label(self.lost), ask, weight=c.Weight.SLIGHT, size=15)
        return [self.rules.draw()], [timer, self.rules.draw_box(self.names.seats, lost)]

    def _start(self) -> None:
        self.camera.use_typed()
        chosen = replace(
            self.host.view.preferences,
            players=self.names.players,
            preset=self.rules.chosen.preset,
            house=self.rules.chosen.house,
            lost=self.lost,
        )
        self.host.switch_match(partial(StartMatch, chosen))
