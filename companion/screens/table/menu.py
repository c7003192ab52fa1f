"""The table screen's few standing buttons, and the menu of everything else."""

from functools import partial

import flet as ft

from companion.cameras.jobs import read_photo
from companion.match import commands as do
from companion.match.view import MatchView, Phase
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.learning.handicaps import learners_button
from companion.screens.learning.learner import open_hint
from companion.screens.rules_in_force import rules_button
from companion.screens.scoring import scoreboard
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.screens.setup.camera import open_camera
from companion.screens.setup.phones import open_phones
from companion.screens.setup.settings import open_settings
from companion.screens.table.recording import record_button
from companion.screens.table.table_view import TableView
from companion.screens.table.wrong import open_for_turn, open_wrong
from engine.messages import joined, phrase

_Icons = ft.Icons


def wrong_button(host: Host, size: float) -> ft.Control:
    return c.button(
        phrase("Wrong?"), partial(open_wrong, host), _Icons.FRONT_HAND_OUTLINED, size=size
    )


def tools(table: TableView) -> list[ft.Control]:
    def tool(label: str, icon: ft.IconData, action: Action) -> ft.Control:
        parts = ft.Icon(icon, size=24, color=theme.INK), w.quiet(label, 13, one_line=True)
        stack = ft.Column(
            [*parts], spacing=0, tight=True, horizontal_alignment=ft.CrossAxisAlignment.CENTER
        )
        padded = ft.Container(stack, padding=ft.Padding.symmetric(vertical=3))
        return w.grow(c.tappable(padded, label, action, 14))

    resume = table.match.phase is Phase.PAUSED
    return [
        tool(phrase("Hint"), _Icons.LIGHTBULB_OUTLINE_ROUNDED, partial(open_hint, table.host)),
        tool(
            phrase("Carry on") if resume else phrase("Pause"),
            _Icons.PLAY_ARROW_ROUNDED if resume else _Icons.PAUSE_ROUNDED,
            table.press(do.Pause(not resume)),
        ),
        tool(phrase("More"), _Icons.MORE_HORIZ_ROUNDED, partial(_more, table)),
    ]


def _more(table: TableView) -> None:
    host = table.host
    page_state, viewfinder = host.page_state, host.viewfinder

    async def from_photo(content: bytes, name: str) -> None:
        page_state.close()
        seen, rules = host.view.stamp, table.round.rules
        photo = await page_state.wait_for(
            phrase("Reading the photo…"),
            read_photo(viewfinder, content, name, rack=False, rules=rules),
        )
        if photo.layout.rows:
            host.app.submit(do.ShowPhoto(photo.layout), seen)
        if photo.warnings:
            page_state.say(joined(*photo.warnings))

    def draw(now: TableView) -> list[ft.Control]:
        match, item = now.match, partial(c.button, weight=c.Weight.LISTED)
        photo = c.photo_button(phrase("Read the table from a photo"), from_photo, c.Weight.LISTED)
        score = host.press(do.OpenScoreSheet(), page_state.close)
        standings = partial(_standings, host, match) if match.game.results else None
        menu = w.menu(
            item(phrase("Score the round now"), score, _Icons.FLAG_ROUNDED),
            item(phrase("Standings"), standings, _Icons.LEADERBOARD_ROUNDED) if standings else None,
            None if now.has_picture else photo,
            learners_button(host, lambda: match.game.players, c.Weight.LISTED),
            item(phrase("Phones and tablets"), partial(open_phones, host), _Icons.QR_CODE_ROUNDED),
            item(phrase("Camera"), partial(open_camera, host), _Icons.VIDEOCAM_ROUNDED),
            record_button(host, c.Weight.LISTED) if host.view.camera.recording else None,
            item(phrase("Settings"), partial(open_settings, host), _Icons.TUNE_ROUNDED),
            item(phrase("Home"), host.go_home, _Icons.HOME_ROUNDED),
        )
        return [menu, w.flow(rules_button(now.round.rules))]

    open_for_turn(host, phrase("Round {number}", number=table.match.game.round_number), draw, 420)


def _standings(host: Host, match: MatchView) -> None:
    def edit(number: int) -> None:
        host.page_state.go(PastRoundScreen(host, match.id, number, host.go_to_match))

    def draw() -> list[ft.Control]:
        game = match.game
        rounds = [scoreboard.rounds_card(game, sheet_width(sheet), edit)] if game.results else []
        return [scoreboard.standings_card(game, sheet_width(sheet)), *rounds]

    sheet = Sheet(phrase("The match so far"), draw, 600)
    host.page_state.open(sheet)
