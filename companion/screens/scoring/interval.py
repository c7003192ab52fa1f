"""Between rounds and after the last: the scores, who starts, and who is playing."""

from functools import partial
from random import Random

import flet as ft

from companion.match import commands as do
from companion.match.view import MatchView
from companion.screens.history.past_match import export_buttons
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme, tiles
from companion.screens.kit import widgets as w
from companion.screens.kit.editor import choose_tile
from companion.screens.kit.page_state import Sheet
from companion.screens.kit.undo import undo_and_redo
from companion.screens.learning.review import review_button
from companion.screens.scoring import scoreboard
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.screens.setup.camera import open_camera
from companion.screens.setup.halfway import HalfwayScreen
from companion.screens.setup.lost_tiles import ask_for_lost_tiles, lost_tiles_label
from companion.screens.setup.match import SetupScreen
from companion.screens.setup.names import Names
from companion.screens.setup.phones import open_phones
from companion.screens.table.live_view import live_view
from engine.game import Game, events
from engine.game.players import draws_to_start
from engine.tiles import Tile
from engine.words import listed

WIDEST = 1080  # pixels
STACKS = " Stack the rest in sevens. The odd tile, face up on the last stack, is the trump."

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

    def draw(self, match: MatchView) -> ft.Control:
        host, game = self.host, match.game
        width = w.half(min(host.page_state.width, WIDEST))
        next_up = self._farewell() if game.is_ended else self._next_round()
        if game.results:
            left = w.column(scoreboard.standings_card(game), next_up, gap=16)
            right = w.column(
                scoreboard.rounds_card(game, width, self._edit),
                None if game.is_ended else self._table(width),
                gap=16,
            )
            body = w.beside(left, right)
        else:
            body = next_up if game.is_ended else w.beside(next_up, self._table(width))
        undo, narrow = undo_and_redo(host.app), host.page_state.narrow
        title = c.titled(self._title(), host.go_home, None if narrow else undo)
        return w.centred(w.column(title, undo if narrow else None, body), WIDEST)

    def _title(self) -> str:
        game = self.game
        if not game.results:
            return "The match has ended" if game.is_ended else "Ready to play"
        if game.is_ended:
            return f"{scoreboard.leaders(game)} the match!"
        winners = game.results[-1].score.winners
        return f"{listed(winners)} win{'s' * (len(winners) == 1)} round {len(game.results)}"

    def _next_round(self) -> ft.Control:
        game = self.game
        rules = game.rules
        names = {name: name for name in game.players}
        advice = "Each turn up a tile: the highest starts, and ties draw again."
        if game.results:
            advice = "The last winner, unless you choose another."
        drawn = [
            ft.Row([tiles.row((tile,), 34), w.text(name, 16)], tight=True, spacing=6)
            for name, tile in self.turned_up.items()
        ]
        return w.card(
            w.line(
                w.grow(w.heading("Who starts?")),
                c.button(
                    "Draw for us", self._draw_to_start, _Icons.CASINO_OUTLINED, c.Weight.SLIGHT
                ),
            ),
            w.quiet(advice),
            w.flow(*drawn, gap=16) if drawn else None,
            c.choices(names, self.starter, partial(setattr, self, "chosen"), "Starts"),
            w.quiet(
                f"Mix the tiles face down and take {rules.rack_size} each."
                + STACKS * rules.has_discards
            ),
            self._trump() if rules.has_discards else None,
            c.button(
                f"Start round {game.round_number}",
                self.host.press(do.Record(events.RoundStarted(self.starter, trump=self.trump))),
                _Icons.PLAY_ARROW_ROUNDED,
                c.Weight.MAIN,
                size=20,
            ),
        )

    def _trump(self) -> ft.Control:
        pick = partial(choose_tile, "Which tile is the trump?", partial(setattr, self, "trump"))
        return w.flow(
            c.button("Choose the trump", pick), tiles.row((self.trump,), 34) if self.trump else None
        )

    def _table(self, width: float) -> ft.Control:
        host = self.host
        inner = w.inside_card(width)
        view = w.middle(live_view(host.services.feed, inner, inner * 9 / 16))
        lost = partial(
            ask_for_lost_tiles,
            lambda: self.game.lost,
            lambda row: host.app.submit(do.Record(events.TilesLost(row))),
        )
        end = partial(
            c.confirm,
            "End the match?",
            "The standings become final.",
            "Yes, end it",
            host.press(do.Record(events.MatchEnded())),
        )
        tool = partial(c.button, size=15)
        return w.card(
            w.heading("At the table"),
            view if host.has_camera and not self.game.results else None,
            w.flow(
                *self._reviews(),
                tool("Players", self._change_players, _Icons.GROUP_ROUNDED),
                tool("Hints and phones", partial(open_phones, host), _Icons.QR_CODE_ROUNDED),
                tool("Camera", partial(open_camera, host), _Icons.VIDEOCAM_ROUNDED),
                tool(lost_tiles_label(self.game.lost), lost, _Icons.SEARCH_OFF_ROUNDED),
                tool(
                    "Join a round halfway",
                    lambda: host.page_state.go(HalfwayScreen(host, self.game, self.trump)),
                    _Icons.LOGIN_ROUNDED,
                ),
                tool("End the match", end, _Icons.FLAG_ROUNDED),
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

    def _farewell(self) -> ft.Control:
        host = self.host
        again = c.button(
            "New match",
            lambda: host.page_state.go(SetupScreen(host)),
            _Icons.ADD_ROUNDED,
            c.Weight.MAIN,
            size=20,
        )
        saved = w.notice("The match is saved in the history.", theme.GOOD)
        return w.card(
            saved,
            again,
            w.flow(*export_buttons(host, host.app.ledger(self.match_id)), *self._reviews()),
        )

    def _draw_to_start(self) -> None:
        game = self.game
        *_, (self.turned_up, (self.chosen, *_)) = draws_to_start(game.players, game.rules, Random())

    def _edit(self, number: int) -> None:
        host = self.host
        host.page_state.go(PastRoundScreen(host, self.match_id, number, host.go_to_match))

    def _change_players(self) -> None:
        host = self.host
        names = Names(self.game.players)

        def save() -> None:
            host.app.submit(do.Record(events.PlayersChanged(names.players)))
            host.page_state.close()

        def draw() -> list[ft.Control]:
            return [
                w.quiet("Those who leave keep their scores. Newcomers start from nought."),
                names.draw(self.game.rules.most_players),
                c.button("Save", save, weight=c.Weight.MAIN),
            ]

        host.page_state.open(Sheet("Who is playing?", draw))
