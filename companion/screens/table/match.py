"""The running match: the table during a round, and the interval between rounds."""

import flet as ft

from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit.page_state import Action, Screen
from companion.screens.scoring.interval import Interval
from companion.screens.table.prompts import Prompts
from companion.screens.table.screen import draw_table


class MatchScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.interval: Interval | None = None
        host.following.switch_on()

    @property
    def place(self) -> str:
        return "interval" if self.interval else "table"

    def watching(self) -> object:
        if (umpire := self.host.evening.umpire) is None:
            return None
        return (
            (
                umpire.game,
                umpire.play,
                umpire.phase,
                umpire.turn.problem,
                umpire.turn.penalty_offered,
            ),
            (umpire.turn.passes_in is None, umpire.turn.out_of_time, umpire.turn.handing_over),
            (umpire.turn.has_camera, self.host.services.feed.status.problem),
        )

    def space_bar(self) -> Action | None:
        umpire = self.host.evening.umpire
        return (
            Prompts(self.host, umpire, umpire.play).big_button()[1]
            if umpire and umpire.play
            else None
        )

    def draw(self) -> ft.Control:
        if (umpire := self.host.evening.umpire) is None:
            return c.titled("No match is being played", self.host.go_home)
        if umpire.play:
            self.interval = None
            return draw_table(self.host, umpire, umpire.play)
        if self.interval is None or self.interval.umpire is not umpire:
            self.interval = Interval(self.host, umpire)
        return self.interval.draw()
