"""Setting up a match, all on one screen."""

from dataclasses import replace
from functools import partial

import flet as ft

from companion.match.commands import StartMatch, UseCamera
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen
from companion.screens.scoring.wording import who_are_partners
from companion.screens.setup.camera import CameraChoice
from companion.screens.setup.lost_tiles import ask_for_lost_tiles, lost_tiles_label
from companion.screens.setup.names import Names
from companion.screens.setup.placement import aiming_view
from companion.screens.setup.rule_books import MOST_SEATS, TIMERS, RulesChoice
from engine.messages import phrase

WIDEST = 1400  # pixels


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
        start = c.button(
            phrase("Start the match"),
            self._start,
            ft.Icons.PLAY_ARROW_ROUNDED,
            c.Weight.MAIN,
            size=20,
        )
        page_state, title = self.host.page_state, c.titled(phrase("New match"), self.host.go_home)
        rules = w.column(self.rules.draw(), self._timer(), start, gap=16)
        whole = min(page_state.width, WIDEST)
        if page_state.roomy:  # so that the picture and the start are both in sight
            third = (whole - 2 * w.COLUMN_GAP) / 3
            body = w.beside(self._players(), self._camera(third), rules)
        else:
            body = w.beside(w.column(self._players(), self._camera(w.half(whole)), gap=16), rules)
        return w.centred(w.column(title, body), WIDEST)

    def _players(self) -> ft.Control:
        ask = partial(
            ask_for_lost_tiles,
            lambda: self.lost,
            partial(setattr, self, "lost"),
            self.rules.chosen.rules,
        )
        partners = who_are_partners(self.rules.chosen.rules)
        return w.card(
            w.heading(phrase("Players")),
            w.quiet(phrase("In the order of play, clockwise.")),
            w.quiet(partners) if partners else None,
            self.names.draw(MOST_SEATS),
            self.rules.draw_box(
                self.names.seats,
                c.button(lost_tiles_label(self.lost), ask, weight=c.Weight.SLIGHT, size=15),
            ),
            gap=8,
        )

    def _timer(self) -> ft.Control:
        seconds = self.rules.chosen.rules.turn_seconds
        choose = partial(self.rules.change, "turn_seconds")
        return w.card(w.heading(phrase("Time for a turn")), c.choices(TIMERS, seconds, choose))

    def _camera(self, width: float) -> ft.Control:
        inner = w.inside_card(width)
        view = aiming_view(self.host.viewfinder)(inner, inner * 9 / 16)
        return w.card(
            w.heading(phrase("Camera")),
            self.camera.draw(),
            w.middle(view) if self.host.has_camera else None,
            self.camera.guide(inner),
        )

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
