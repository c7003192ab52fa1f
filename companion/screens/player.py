"""A player's own phone: the match from their seat, and the few things that are theirs to do."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.layout import Layout
from companion.match import commands as do
from companion.match.score_sheet import ScoreSheet
from companion.match.view import MatchView, Phase
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.device_setting import DeviceSetting
from companion.screens.kit.page_state import Screen, Sheet
from companion.screens.kit.tile_panel import TilePanel
from companion.screens.learning.ladder import HINT, NUDGE
from companion.screens.learning.learner import HintScreen, LearnersTiles
from companion.screens.learning.lesson import LearnScreen
from companion.screens.learning.photos import PhotosScreen
from companion.screens.learning.puzzles import open_practice
from companion.screens.learning.repair import RepairScreen
from companion.screens.review.buttons import review_button
from companion.screens.scoring import scoreboard, wording
from companion.screens.table.banner import clock, turn_in_words
from companion.screens.table.discards import discard_card
from companion.screens.table.prompts import ask_how_many
from companion.screens.table.table_view import TableView
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.game import Game, Round
from engine.game.events import Source
from engine.messages import Message, joined, phrase, plural_phrase
from engine.words import scored

WIDEST = 720  # pixels
IN_PLAY = (Phase.THINKING, Phase.REARRANGING, Phase.READY)


class PlayerScreen(Screen):
    """It belongs to whoever held the seat when it was opened, and to nobody after them."""

    def __init__(self, host: Host, seat: int) -> None:
        self.host, self.seat, self._tenure = host, seat, host.app.seats.tenure(seat)
        self.kept: dict[str, Screen] = {}  # to be found as they were left, by this player alone

    @property
    def is_current(self) -> bool:
        return bool(self.player)

    @property
    def player(self) -> str:
        seats = self.host.app.seats
        return (seats.holder(self.seat) or "") if seats.tenure(self.seat) == self._tenure else ""

    @property
    def width(self) -> float:
        return min(self.host.page_state.width, WIDEST)

    def watching(self) -> object:
        view = self.host.view
        return view.match, view.preferences.learners, view.racks_shown

    def draw(self) -> ft.Control:
        view = self.host.view
        if not (view.match and self.is_current):
            words = phrase("This link has ended. Ask for a new code at the main screen.")
            return w.centred(w.column(c.titled("Tilesight", None), w.notice(words)), WIDEST)
        match, game = view.match, view.match.game
        table = TableView(self.host, match, match.turn) if match.turn else None
        sheet = _sheet_to_fill(match)
        has_hints = self.player in view.preferences.learners and not sheet
        page = w.column(
            self._title(game),
            self._turn(table) if table else _last_round(game),
            self._rack_to_score(sheet) if sheet and self.player in sheet.holders else None,
            *(self._hints(table.round) if table and has_hints else ()),
            *(self._table(table) if table else ()),
            scoreboard.standings_card(game, self.width) if game.results else None,
            self._review(game),
            self._pastimes(game),
        )
        return w.centred(page, WIDEST)

    def _title(self, game: Game) -> ft.Control:
        settings = Sheet(phrase("Settings"), DeviceSetting.choosers)
        open_settings = partial(self.host.page_state.open, settings)
        return w.line(
            scoreboard.avatar(self.player, scoreboard.colours(game)[self.player], 34),
            w.strong(self.player, 20, expand=True, one_line=True),
            c.icon_button(phrase("Settings"), ft.Icons.TUNE_ROUNDED, open_settings),
        )

    def _turn(self, table: TableView) -> ft.Control:
        state, phase = table.round, table.match.phase
        headline, status = turn_in_words(table.match, table.turn)
        is_on = phase in (*IN_PLAY, Phase.FAULT) and table.match.sheet is None
        is_mine = is_on and state.to_play == self.player
        if is_mine:
            headline = phrase("Your turn")
        elif table.match.sheet and not state.is_over:
            headline, status = phrase("Scoring the round"), ""
        ground, ink = theme.GOOD if is_mine else (theme.CARD, theme.INK)
        timer = clock(self.host.app) if is_on else None
        faults = table.play.verdict.faults if phase is Phase.FAULT else ()
        top = w.column(
            w.line(w.grow(w.announced(w.heading(headline, 28, ink))), timer),
            w.text(status, 16, ink) if status else None,
            gap=2,
        )
        return w.card(
            top,
            *(w.notice(fault.message, theme.FAULT) for fault in faults),
            w.notice(table.turn.problem, theme.FAULT) if is_mine and table.turn.problem else None,
            discard_card(table) if is_mine and Source.DISCARD in state.rules.turn.sources else None,
            *(_own_moves(table) if is_mine and phase in IN_PLAY else ()),
            ground=ground,
        )

    def _hints(self, state: Round) -> list[ft.Control | None]:
        rack = LearnersTiles(self.host, self.player, on_phone=True)

        def ask(question: str) -> None:
            self.host.page_state.go(HintScreen(rack, question, lambda: self.is_current))

        buttons = w.line(
            w.grow(c.button(HINT, partial(ask, HINT), ft.Icons.LIGHTBULB_ROUNDED, c.Weight.MAIN)),
            w.grow(c.button(NUDGE, partial(ask, NUDGE))),
        )
        return [buttons, rack.question(state), rack.card(state, self.width)]

    def _review(self, game: Game) -> ft.Control | None:
        host, is_learner = self.host, self.player in self.host.view.preferences.learners
        shown = [host.app.learner_rack(self.player, on_phone=True)] if is_learner else []
        return review_button(host, game, len(game.results), host.go_home, shown)

    def _table(self, table: TableView) -> list[ft.Control]:
        state, play = table.round, table.play
        faulty = play.verdict.faulty_rows if table.match.phase is Phase.FAULT else ()
        layout = Layout.of(state.table) if table.match.phase is Phase.SWEPT else play.layout
        counts = [(name, state.racks[name]) for name in state.players]
        held = (
            w.spoken(
                ft.Row([w.quiet(name), w.strong(str(count), 17)], tight=True, spacing=5),
                plural_phrase("{who}: {count} tile", "{who}: {count} tiles", count, who=name),
            )
            for name, count in (*counts, (phrase("Pool"), state.pool))
        )
        line = w.flow(ft.Icon(ft.Icons.LAYERS_ROUNDED, color=theme.QUIET, size=20), *held, gap=14)
        line.alignment, line.run_spacing = ft.MainAxisAlignment.CENTER, 2
        return [tiles.felt(layout, self.width, faulty=faulty, largest=34), line]

    def _rack_to_score(self, sheet: ScoreSheet) -> ft.Control:
        player, show = self.player, partial(self._show_rack, sheet)
        rack, rules = sheet.racks.get(player, Snapshot()), sheet.round.rules
        panel = TilePanel(rack, show, self.host.viewfinder, phrase("your rack"), True, rules)
        words = phrase("Show what is left on your rack, and it is counted for you.")
        if (total := sheet.total(player)) is not None:
            words = phrase("It comes to {total}, which is on the score sheet.", total=total)
        return w.card(
            w.heading(phrase("Your rack"), 20),
            w.announced(w.text(words, 16)),
            panel.tiles(w.inside_card(self.width)),
            *panel.doubts(),
            *map(w.notice, sheet.doubts(player)),
            panel.buttons(),
        )

    def _show_rack(self, drawn: ScoreSheet, rack: Snapshot) -> None:
        """Reading a photo takes a while, in which others fill in theirs or the round is scored."""
        app, match = self.host.app, self.host.view.match
        now = _sheet_to_fill(match) if match and self.is_current else None
        if not (match and now and (now.number, now.round.deal) == (drawn.number, drawn.round.deal)):
            raise BadInput(Message("scoring-over", "That round is no longer being scored."))
        if match.sheet is None:
            app.submit(do.OpenScoreSheet())
        if app.view.match and (opened := app.view.match.sheet):
            app.submit(do.FillScoreSheet(opened.with_rack(self.player, rack)))

    def _pastimes(self, game: Game) -> ft.Control:
        viewfinder, rules, back = self.host.viewfinder, game.rules, self.host.go_home

        def door(label: str, icon: ft.IconData, make: Callable[[], Screen]) -> ft.Control:
            def enter() -> None:
                self.host.page_state.go(self.kept.get(label) or self.kept.setdefault(label, make()))

            return c.button(label, enter, icon)

        photos = partial(PhotosScreen, viewfinder, rules, back)
        # Read afresh, the camera's picture could show this player another's rack.
        repair = partial(RepairScreen, viewfinder, rules, back, may_use_camera=False)
        practice, icons = partial(open_practice, rules, back), ft.Icons
        doors = w.flow(
            door(phrase("Check a photo"), icons.PHOTO_CAMERA_ROUNDED, photos),
            c.button(phrase("Practice"), practice, icons.EXTENSION_ROUNDED),
            door(
                phrase("Learn to play"), icons.MENU_BOOK_ROUNDED, partial(LearnScreen, rules, back)
            ),
            door(phrase("Repair the table"), icons.BUILD_ROUNDED, repair),
        )
        doors.alignment = ft.MainAxisAlignment.CENTER
        return doors


def _own_moves(table: TableView) -> list[ft.Control]:
    """Their presses carry the stamp of this view, so none can end a later player's turn."""
    state, label = table.round, phrase("End turn")
    turn = state.rules.turn
    if table.match.phase is Phase.THINKING and turn.idle(state.to_play, state.pool):
        label = phrase("Draw a tile") if state.pool else phrase("Pass")
    moves: list[ft.Control] = [
        c.button(label, table.ending(do.EndTurn()), weight=c.Weight.BIG, size=21)
    ]
    if not (table.has_picture or Source.DISCARD in turn.sources):
        moves.append(c.button(phrase("Played tiles"), partial(ask_how_many, table), size=17))
    return moves


def _sheet_to_fill(match: MatchView) -> ScoreSheet | None:
    """The open one, or the one that the first rack to be shown will open."""
    if match.sheet is None and match.phase is Phase.ROUND_OVER:
        return ScoreSheet.of(match.game, match.game.round_number)
    return match.sheet


def _last_round(game: Game) -> ft.Control:
    headline = w.announced(w.heading(wording.between_rounds(game), 28))
    if not game.results:
        return w.card(headline)
    scores = game.results[-1].score.scores
    points = joined(*(scored(name, each) for name, each in scores.items()), between=", ")
    said = phrase("Round {number}: {scores}", number=len(game.results), scores=points)
    return w.card(headline, w.text(said, 16), gap=2)
