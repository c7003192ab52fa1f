"""The table screen's few standing buttons, and the menu of everything else."""

from datetime import datetime
from functools import partial

import flet as ft

from companion.cameras.jobs import marked_picture, read_photo
from companion.match import commands as do
from companion.match.view import MatchView, Phase
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.learning.learner import SharedLearnerScreen
from companion.screens.learning.repair import RepairScreen
from companion.screens.scoring import scoreboard
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.screens.setup.camera import open_camera
from companion.screens.setup.phones import open_phones
from companion.screens.setup.settings import open_settings
from companion.screens.table.editing import table_editor
from companion.screens.table.mending import MendingScreen
from companion.screens.table.recording import record_button
from companion.screens.table.table_view import TableView
from companion.screens.table.turns import open_turns
from engine.game import events
from engine.messages import joined, phrase

_Icons = ft.Icons


def toolbar(table: TableView) -> ft.Control:
    def tool(label: str, icon: ft.IconData, action: Action) -> ft.Control:
        parts: list[ft.Control] = [ft.Icon(icon, size=26, color=theme.INK), w.quiet(label, 13)]
        stack = ft.Column(
            parts, spacing=2, tight=True, horizontal_alignment=ft.CrossAxisAlignment.CENTER
        )
        return w.grow(c.tappable(ft.Container(stack, padding=8), label, action, 14))

    host, resume = table.host, table.match.phase is Phase.PAUSED
    return w.line(
        tool(
            phrase("Carry on") if resume else phrase("Pause"),
            _Icons.PLAY_ARROW_ROUNDED if resume else _Icons.PAUSE_ROUNDED,
            table.press(do.Pause(not resume)),
        ),
        tool(phrase("Hint"), _Icons.LIGHTBULB_OUTLINE_ROUNDED, partial(_hint, table)),
        tool(phrase("Turns"), _Icons.FORMAT_LIST_NUMBERED_ROUNDED, partial(open_turns, host)),
        tool(phrase("More"), _Icons.MORE_HORIZ_ROUNDED, partial(_more, table)),
        gap=0,
    )


def abandon(host: Host) -> None:
    again = host.press(do.RecordEvent(events.RoundAbandoned()))
    words = phrase("This round will not be scored.")
    c.confirm(phrase("Deal again?"), words, phrase("Yes, deal again"), again)


def _hint(table: TableView) -> None:
    host, player = table.host, table.round.to_play
    if player in host.view.preferences.learners:
        host.page_state.go(SharedLearnerScreen(host, player))
    else:
        open_phones(host)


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

    async def save_picture() -> None:
        if jpeg := await marked_picture(viewfinder):
            await page_state.download(f"tilesight-{datetime.now():%Y-%m-%d-%H%M%S}.jpg", jpeg)

    def draw() -> list[ft.Control]:
        match = host.view.match
        if not (match and match.turn):
            return []
        now, item = TableView(host, match, match.turn), partial(c.button, weight=c.Weight.LISTED)
        pictures = [
            c.photo_button(phrase("Read the table from a photo"), from_photo, c.Weight.LISTED)
        ]
        if now.has_picture:
            missed = phrase("Add a row that the camera missed")
            pictures = [
                item(missed, table_editor(now).add_tiles, _Icons.ADD_ROUNDED),
                item(phrase("Save the picture"), save_picture, _Icons.DOWNLOAD_ROUNDED),
            ]
        score = host.press(do.OpenScoreSheet(), page_state.close)
        mend = partial(page_state.go, MendingScreen(host))

        def repair() -> None:
            page_state.go(RepairScreen(viewfinder, match.game.rules, host.go_to_match))

        menu = w.column(
            item(phrase("Score the round now"), score, _Icons.FLAG_ROUNDED),
            item(phrase("Standings"), partial(_standings, host, match), _Icons.LEADERBOARD_ROUNDED),
            item(phrase("Mend the record"), mend, _Icons.EDIT_OUTLINED),
            item(phrase("Repair the table"), repair, _Icons.BUILD_ROUNDED),
            *pictures,
            item(phrase("Hints and phones"), partial(open_phones, host), _Icons.QR_CODE_ROUNDED),
            item(phrase("Camera"), partial(open_camera, host), _Icons.VIDEOCAM_ROUNDED),
            record_button(host, c.Weight.LISTED),
            item(phrase("Settings"), partial(open_settings, host), _Icons.TUNE_ROUNDED),
            item(phrase("Deal again"), partial(abandon, host), _Icons.SHUFFLE_ROUNDED),
            item(phrase("Home"), host.go_home, _Icons.HOME_ROUNDED),
            gap=6,
        )
        return [menu]

    page_state.open(
        Sheet(phrase("Round {number}", number=table.match.game.round_number), draw, 420)
    )


def _standings(host: Host, match: MatchView) -> None:
    def edit(number: int) -> None:
        host.page_state.go(PastRoundScreen(host, match.id, number, host.go_to_match))

    def draw() -> list[ft.Control]:
        game = match.game
        rounds = [scoreboard.rounds_card(game, sheet_width(sheet), edit)] if game.results else []
        return [scoreboard.standings_card(game, sheet_width(sheet)), *rounds]

    sheet = Sheet(phrase("The match so far"), draw, 600)
    host.page_state.open(sheet)
