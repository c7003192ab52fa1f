"""The running match: the table during a round, its scoring, and the interval between rounds."""

import flet as ft

from companion.match import commands as do
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit.page_state import Action, Screen
from companion.screens.scoring.interval import Interval
from companion.screens.scoring.pad import draw_pad
from companion.screens.scoring.score_sheet import ScoreForm
from companion.screens.scoring.turn_timer import next_turn
from companion.screens.table.following import question_notice
from companion.screens.table.prompts import big_button
from companion.screens.table.screen import TableLayout
from companion.screens.table.table_view import TableView
from engine.messages import phrase


class MatchScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.interval: Interval | None = None
        self.layout = TableLayout()
        self.big_button: Action | None = None  # as it was last drawn
        if not (host.view.match and host.view.match.game.is_score_only):
            host.app.submit(do.UseCamera())

    @property
    def place(self) -> str:
        match = self.host.view.match
        if match and match.sheet:
            return f"scoring {match.sheet.number}"
        return "interval" if self.interval else "table"

    def watching(self) -> object:
        return self.host.view, self.host.viewfinder.status.advice

    def space_bar(self) -> Action | None:
        return self.big_button

    def draw(self) -> ft.Control:
        host, match = self.host, self.host.view.match
        self.big_button = None
        if match is None:
            return c.titled(phrase("No match is being played"), host.go_home)
        if match.turn is None and match.game.is_score_only:
            self.big_button = next_turn(host, match)
            return draw_pad(host, match)
        if match.turn is None:
            if self.interval is None or self.interval.match_id != match.id:
                self.interval = Interval(host, match.id)
            return self.interval.draw(match, question_notice(host, match))
        self.interval = None
        if match.sheet:
            form = ScoreForm.running(host, match.game, match.sheet)
            return form.page(host.press(do.OpenScoreSheet(False)))
        table = TableView(host, match, match.turn)
        host.page_state.back = host.go_home
        self.big_button = big_button(table)[1] or (lambda: None)
        return self.layout.draw(table)
