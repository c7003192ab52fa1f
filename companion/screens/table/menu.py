"""The table screen's few standing buttons, and the menu of everything else."""

from datetime import datetime
from functools import partial

import flet as ft

from companion.layout import Layout
from companion.match.phase import Phase
from companion.match.umpire import Umpire
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import Editor
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.learning.learner import SharedLearnerScreen
from companion.screens.scoring import scoreboard
from companion.screens.scoring.score_sheet import ScoringScreen
from companion.screens.setup.camera import open_camera
from companion.screens.setup.phones import open_phones
from companion.screens.setup.settings import open_settings
from companion.screens.table.turns import open_turns
from companion.snapshot import read_photo
from engine.game import events
from engine.words import counted

_Icons = ft.Icons


def toolbar(host: Host, umpire: Umpire) -> ft.Control:
    def tool(label: str, icon: ft.IconData, action: Action) -> ft.Control:
        parts: list[ft.Control] = [ft.Icon(icon, size=26, color=theme.INK), w.quiet(label, 13)]
        stack = ft.Column(
            parts, spacing=2, tight=True, horizontal_alignment=ft.CrossAxisAlignment.CENTER
        )
        return w.grow(c.tappable(ft.Container(stack, padding=8), label, action, 14))

    resume = umpire.phase is Phase.PAUSED
    return w.line(
        tool("Undo", _Icons.UNDO_ROUNDED, umpire.undo),
        tool(
            "Carry on" if resume else "Pause",
            _Icons.PLAY_ARROW_ROUNDED if resume else _Icons.PAUSE_ROUNDED,
            partial(umpire.turn.pause, not resume),
        ),
        tool("Hint", _Icons.LIGHTBULB_OUTLINE_ROUNDED, partial(_hint, host, umpire)),
        tool("Turns", _Icons.FORMAT_LIST_NUMBERED_ROUNDED, partial(open_turns, umpire)),
        tool("More", _Icons.MORE_HORIZ_ROUNDED, partial(_more, host, umpire)),
        gap=0,
    )


def score_now(host: Host, umpire: Umpire) -> None:
    def back() -> None:
        umpire.turn.pause(False)
        host.go_to_match()

    screen = ScoringScreen(host, umpire.ledger, umpire.game.round_number, back)
    umpire.turn.pause(True)
    host.page_state.go(screen)


def abandon(umpire: Umpire) -> None:
    words = "This round will not be scored."
    c.confirm(
        "Deal again?", words, "Yes, deal again", partial(umpire.record, events.RoundAbandoned())
    )


def _hint(host: Host, umpire: Umpire) -> None:
    state = umpire.game.round
    if state and state.to_play in host.evening.preferences.learners:
        host.page_state.go(SharedLearnerScreen(host, state.to_play))
    else:
        open_phones(host)


def _more(host: Host, umpire: Umpire) -> None:
    page_state, feed = host.page_state, host.services.feed

    def add_row() -> None:
        if umpire.play:
            Editor(umpire.play.layout, umpire.edit).add_tiles()

    async def from_photo(content: bytes, name: str) -> None:
        page_state.close()
        copies = umpire.game.rules.copies
        photo = await page_state.wait_for(
            "Reading the photo…",
            lambda: read_photo(feed.reader(), content, name, rack=False, copies=copies),
        )
        if photo.layout.rows:
            _take_photo(host, umpire, photo.layout)
        if photo.warnings:
            page_state.say(" ".join(photo.warnings))

    async def save_picture() -> None:
        if jpeg := feed.preview():
            await page_state.download(f"tilesight-{datetime.now():%Y-%m-%d-%H%M%S}.jpg", jpeg)

    def draw() -> list[ft.Control]:
        item = partial(c.button, weight=c.Weight.LISTED)
        picture = c.photo_button("Read the table from a photo", from_photo, weight=c.Weight.LISTED)
        if umpire.turn.has_camera:
            picture = item("Save the picture", save_picture, _Icons.DOWNLOAD_ROUNDED)
        menu = w.column(
            item("Score the round now", partial(score_now, host, umpire), _Icons.FLAG_ROUNDED),
            item("Standings", partial(_standings, host, umpire), _Icons.LEADERBOARD_ROUNDED),
            item("Add a row of tiles", add_row, _Icons.ADD_ROUNDED),
            picture,
            item("Hints and phones", partial(open_phones, host), _Icons.QR_CODE_ROUNDED),
            item("Camera", partial(open_camera, host), _Icons.VIDEOCAM_ROUNDED),
            item("Settings", partial(open_settings, host), _Icons.TUNE_ROUNDED),
            item("Deal again", partial(abandon, umpire), _Icons.SHUFFLE_ROUNDED),
            item("Home", host.go_home, _Icons.HOME_ROUNDED),
            gap=6,
        )
        return [menu]

    page_state.open(Sheet(f"Round {umpire.game.round_number}", draw, 420))


def _take_photo(host: Host, umpire: Umpire, layout: Layout) -> None:
    """After plays that were only counted, a photo can't tell whose any further tiles are."""
    play, revision = umpire.play, umpire.ledger.revision
    if not (play and (more := play.uncounted(layout))) or play.round.rules.has_discards:
        umpire.take_photo(layout)
        return

    def take(is_a_play: bool) -> None:
        host.page_state.close()
        if is_a_play:
            umpire.count_played(more, revision)
        umpire.take_photo(layout)

    played = f"{play.round.to_play} has just played them"

    def draw() -> list[ft.Control]:
        return [
            w.text(f"The photo shows {counted(more, 'tile')} more than were counted."),
            w.flow(
                c.button(played, partial(take, True), weight=c.Weight.MAIN),
                c.button("The last count was too low", partial(take, False)),
            ),
        ]

    host.page_state.open(Sheet("Whose tiles are these?", draw))


def _standings(host: Host, umpire: Umpire) -> None:
    def edit(number: int) -> None:
        host.page_state.go(ScoringScreen(host, umpire.ledger, number, host.go_to_match))

    def draw() -> list[ft.Control]:
        game = umpire.game
        rounds = [scoreboard.rounds_card(game, sheet_width(sheet), edit)] if game.results else []
        return [scoreboard.standings_card(game), *rounds]

    sheet = Sheet("The match so far", draw, 600)
    host.page_state.open(sheet)
