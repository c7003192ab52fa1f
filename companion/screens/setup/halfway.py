"""Joining a round that is already being played, from the table as it lies."""

from functools import partial

import flet as ft

from companion.match import commands as do
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.setup.form import column_width, form
from companion.snapshot import Snapshot
from engine.game import Game, events
from engine.messages import joined, phrase
from engine.referee import check_table
from engine.tiles import Tile


class HalfwayScreen(Screen):
    def __init__(self, host: Host, game: Game, trump: Tile | None) -> None:
        self.back = (
            partial(host.page_state.go, host.page_state.screen) if host.page_state.screen else None
        )
        self.trump = trump
        self.host = host
        self.rules = game.rules
        self.told = Snapshot()
        self.to_play = game.next_starter
        self.racks = dict.fromkeys(game.players, game.rules.rack_size)
        self.opened = dict.fromkeys(game.players, True)

    @property
    def table(self) -> Snapshot:
        sight = self.host.view.camera.sight
        return Snapshot(sight.layout) if sight else self.told

    def watching(self) -> object:
        return self.host.view.camera.sight

    def draw(self) -> ft.Control:
        host, rules = self.host, self.rules
        width = w.inside_card(column_width())
        shown = TilePanel(
            self.table, self._correct, host.viewfinder, phrase("the table"), False, rules
        )
        verdict = check_table(self.table.layout.table, rules)
        faulty = verdict.faulty_rows
        table = w.card(
            w.line(
                w.grow(w.heading(phrase("Table"))),
                None if host.view.has_picture else shown.buttons(),
            ),
            shown.picture(width, faulty),
            shown.tiles(width, faulty) or w.quiet(phrase("No tiles yet.")),
            *shown.doubts(),
            *(
                w.notice(
                    joined(fault.message, phrase("Correct it, or it will stand.")), theme.FAULT
                )
                for fault in verdict.faults
            ),
        )
        counts = [
            w.column(
                c.stepper(
                    phrase("{name}'s tiles", name=name),
                    size,
                    range(1, rules.tile_count),
                    partial(self.racks.__setitem__, name),
                ),
                c.toggle(
                    phrase("{name} has melded", name=name),
                    self.opened[name],
                    partial(self.opened.__setitem__, name),
                ),
                gap=0,
            )
            for name, size in self.racks.items()
        ]
        players = w.card(
            w.heading(phrase("Whose turn is it?")),
            c.choices(
                {name: name for name in self.racks},
                self.to_play,
                partial(setattr, self, "to_play"),
                phrase("To play"),
            ),
            *counts,
        )
        go_on = phrase("Carry on from here")
        return form(phrase("Join halfway"), self.back, [table], [players], go_on, self._start)

    def _correct(self, table: Snapshot) -> None:
        self.told = table
        if self.host.view.has_picture:
            self.host.app.submit(do.CorrectReading(table.layout))

    def _start(self) -> None:
        opened = tuple(name for name, has in self.opened.items() if has)
        sight = self.host.view.camera.sight
        has_pile = events.Source.DISCARD in self.rules.turn.sources
        discards = (sight and has_pile and sight.discards) or ()
        table = self.table.layout.table
        deal = events.RoundStarted(
            self.to_play, table, dict(self.racks), opened, self.trump, discards
        )
        self.host.app.submit(do.RecordEvent(deal))
        self.host.go_to_match()
