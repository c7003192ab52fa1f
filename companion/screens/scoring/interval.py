"""Between rounds and after the last: the scores, who starts, and who is playing."""

from functools import partial
from random import Random

import flet as ft

from companion.match import commands as do
from companion.match.view import MatchView
from companion.screens.history.past_match import export_buttons, sheet_button
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import choose_tile
from companion.screens.kit.undo import undo_and_redo
from companion.screens.learning.review import review_button
from companion.screens.scoring import scoreboard, wording
from companion.screens.scoring.match_tools import end_button, goal_button, players_button
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.screens.setup.camera import open_camera
from companion.screens.setup.halfway import HalfwayScreen
from companion.screens.setup.lost_tiles import ask_for_lost_tiles, lost_tiles_label
from companion.screens.setup.match import SetupScreen
from companion.screens.setup.phones import open_phones
from companion.screens.table.live_view import live_view
from companion.screens.table.recording import record_button
from engine.game import Game, events
from engine.game.players import draws_to_start
from engine.messages import joined, phrase
from engine.tiles import Tile

WIDEST = 1080  # pixels

_Icons = ft.Icons


class Interval:
    def __init__(self, host: Host, match_id: int) -> None:
        self.host = host
        self.match_id = match_id
        self.chosen: str | None = None
        self.turned_up: dict[str, Tile] = {}
        self.trump: Tile | None = None

    @property
    def game(self) -> Game:
        return self.host.app.ledger(self.match_id).game

    @property
    def starter(self) -> str:
        game = self.game
        return self.chosen if self.chosen in game.players else game.next_starter

    def draw(self, match: MatchView, question: ft.Control | None) -> ft.Control:
        host, game = self.host, match.game
        whole = min(host.page_state.width, WIDEST)
        width = w.half(whole)
        next_up = self._farewell(match) if game.is_ended else self._next_round()
        table = None if game.is_ended else self._table(match, width)
        body: ft.Control
        if game.results:
            right = w.column(scoreboard.rounds_card(game, width, self._edit), table, gap=16)
            left = w.column(next_up, w.quiet(wording.how_it_is_won(game)))
            body = w.column(scoreboard.standings_card(game, whole), w.beside(left, right), gap=16)
        else:
            body = w.beside(next_up, table) if table else next_up
        undo, narrow = undo_and_redo(host.app), host.page_state.narrow
        title = c.titled(wording.between_rounds(game), host.go_home, None if narrow else undo)
        return w.centred(w.column(title, undo if narrow else None, question, body), WIDEST)

    def _next_round(self) -> ft.Control:
        game = self.game
        rules = game.rules
        names = {name: name for name in game.players}
        advice = phrase("Each turn up a tile: the highest starts, and ties draw again.")
        if game.results:
            advice = phrase("The last winner, unless you choose another.")
        match = self.host.view.match
        is_followed = match is not None and match.following is not None
        by_itself = phrase(
            "Sweep up and deal. The next round starts by itself, with the last winner."
        )
        drawn = [
            ft.Row([tiles.row((tile,), 34), w.text(name, 16)], tight=True, spacing=6)
            for name, tile in self.turned_up.items()
        ]
        return w.card(
            w.line(
                w.grow(w.heading(phrase("Who starts?"))),
                c.button(
                    phrase("Draw for us"),
                    self._draw_to_start,
                    _Icons.CASINO_OUTLINED,
                    c.Weight.SLIGHT,
                ),
            ),
            w.notice(by_itself, theme.GOOD) if is_followed and game.results else w.quiet(advice),
            w.flow(*drawn, gap=16) if drawn else None,
            c.choices(names, self.starter, partial(setattr, self, "chosen"), phrase("Starts")),
            w.quiet(
                joined(
                    phrase("Mix the tiles face down and take {count} each.", count=rules.rack_size),
                    rules.turn.dealing,
                )
            ),
            self._trump() if events.Source.TRUMP in rules.turn.sources else None,
            c.button(
                phrase("Start round {number}", number=game.round_number),
                self.host.press(
                    do.RecordEvent(events.RoundStarted(self.starter, trump=self.trump))
                ),
                _Icons.PLAY_ARROW_ROUNDED,
                c.Weight.MAIN,
                size=20,
            ),
        )

    def _trump(self) -> ft.Control:
        pick = partial(
            choose_tile, phrase("Which tile is the trump?"), partial(setattr, self, "trump")
        )
        return w.flow(
            c.button(phrase("Choose the trump"), pick),
            tiles.row((self.trump,), 34) if self.trump else None,
        )

    def _table(self, match: MatchView, width: float) -> ft.Control:
        host = self.host
        inner = w.inside_card(width)
        view = w.middle(live_view(host.viewfinder, inner, inner * 9 / 16))
        lost = partial(
            ask_for_lost_tiles,
            lambda: self.game.lost,
            lambda row: host.app.submit(do.RecordEvent(events.TilesLost(row))),
            self.game.rules,
        )
        tool = partial(c.button, size=15)
        return w.card(
            w.heading(phrase("At the table")),
            view if host.has_camera and not self.game.results else None,
            w.flow(
                *self._reviews(),
                players_button(host, match),
                tool(
                    phrase("Hints and phones"), partial(open_phones, host), _Icons.QR_CODE_ROUNDED
                ),
                tool(phrase("Camera"), partial(open_camera, host), _Icons.VIDEOCAM_ROUNDED),
                record_button(host, c.Weight.USUAL, 15),
                tool(lost_tiles_label(self.game.lost), lost, _Icons.SEARCH_OFF_ROUNDED),
                tool(
                    phrase("Join a round halfway"),
                    lambda: host.page_state.go(HalfwayScreen(host, self.game, self.trump)),
                    _Icons.LOGIN_ROUNDED,
                ),
                goal_button(host, match),
                end_button(host, match),
            ),
        )

    def _reviews(self) -> list[ft.Control | None]:
        """Of racks that were shown on this screen. A phone's is reviewed on that phone."""
        last = self.game.results[-1:]
        racks = self.host.app.shared_racks()
        return [
            review_button(rack, each.round, self.host.go_to_match)
            for each in last
            for rack in racks
        ]

    def _farewell(self, match: MatchView) -> ft.Control:
        host = self.host
        again = c.button(
            phrase("New match"),
            lambda: host.page_state.go(SetupScreen(host)),
            _Icons.ADD_ROUNDED,
            c.Weight.MAIN,
            size=20,
        )
        saved = w.notice(phrase("The match is saved in the history."), theme.GOOD)
        return w.card(
            saved,
            again,
            w.flow(
                sheet_button(self.host, match.id),
                goal_button(host, match) if match.game.has_reached_goal else None,
                *export_buttons(host, host.app.ledger(match.id)),
                *self._reviews(),
            ),
        )

    def _draw_to_start(self) -> None:
        game = self.game
        *_, (self.turned_up, (self.chosen, *_)) = draws_to_start(game.players, game.rules, Random())

    def _edit(self, number: int) -> None:
        host = self.host
        host.page_state.go(PastRoundScreen(host, self.match_id, number, host.go_to_match))
