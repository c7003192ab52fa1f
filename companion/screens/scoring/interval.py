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
from companion.screens.kit.frame import pinned
from companion.screens.kit.page_state import Sheet
from companion.screens.kit.undo import undo_and_redo
from companion.screens.learning.handicaps import learners_button
from companion.screens.review.buttons import review_button, reviews_button
from companion.screens.scoring import scoreboard, wording
from companion.screens.scoring.match_tools import end_button, goal_button, players_button
from companion.screens.scoring.score_sheet import PastRoundScreen
from companion.screens.setup.again import play_again
from companion.screens.setup.camera import open_camera
from companion.screens.setup.halfway import HalfwayScreen
from companion.screens.setup.lost_tiles import ask_for_lost_tiles, lost_tiles_label
from companion.screens.setup.match import SetupScreen
from companion.screens.setup.phones import open_phones
from companion.screens.table.live_view import live_view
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
        tools = None if game.is_ended else self._tools(match)
        body: ft.Control
        if game.results:
            shown = host.app.shared_racks()
            review = review_button(host, game, len(game.results), host.go_to_match, shown)
            right = w.column(scoreboard.rounds_card(game, width, self._edit), tools, gap=16)
            left = w.column(review, next_up, w.quiet(wording.how_it_is_won(game)))
            body = w.column(scoreboard.standings_card(game, whole), w.beside(left, right), gap=16)
        elif host.has_camera and not game.is_ended:
            body = w.beside(w.column(next_up, tools), self._picture(width))
        else:
            body = w.column(next_up, tools)
        undo, narrow = undo_and_redo(host.app), host.page_state.narrow
        title = c.titled(wording.between_rounds(game), host.go_home, None if narrow else undo)
        page = w.column(title, undo if narrow else None, question, body)
        return w.centred(
            pinned(page, None if game.is_ended or not narrow else self._start_button()), WIDEST
        )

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
            None if self.host.page_state.narrow else self._start_button(),
        )

    def _start_button(self) -> ft.Control:
        start = do.RecordEvent(events.RoundStarted(self.starter, trump=self.trump))
        label = phrase("Start round {number}", number=self.game.round_number)
        return c.button(
            label, self.host.press(start), _Icons.PLAY_ARROW_ROUNDED, c.Weight.MAIN, size=20
        )

    def _trump(self) -> ft.Control:
        pick = partial(
            choose_tile, phrase("Which tile is the trump?"), partial(setattr, self, "trump")
        )
        return w.flow(
            c.button(phrase("Choose the trump"), pick),
            tiles.row((self.trump,), 34) if self.trump else None,
        )

    def _picture(self, width: float) -> ft.Control:
        inner = w.inside_card(width)
        return w.card(w.middle(live_view(self.host.viewfinder, inner, inner * 9 / 16)))

    def _tools(self, match: MatchView) -> ft.Control:
        host = self.host
        more = partial(host.page_state.open, Sheet(phrase("More"), self._more))
        return w.flow(
            c.button(phrase("More"), more, _Icons.MORE_HORIZ_ROUNDED, size=15),
            end_button(host, match) if match.game.results else None,
        )

    def _more(self) -> list[ft.Control]:
        host, match = self.host, self.host.view.match
        if match is None or match.id != self.match_id:
            return []
        lost = partial(
            ask_for_lost_tiles,
            lambda: self.game.lost,
            lambda row: host.app.submit(do.RecordEvent(events.TilesLost(row))),
            self.game.rules,
        )
        tool = partial(c.button, size=15)
        phones = tool(
            phrase("Phones and tablets"), partial(open_phones, host), _Icons.QR_CODE_ROUNDED
        )
        tools = w.flow(
            reviews_button(host, match.game, host.go_to_match) if match.game.results[1:] else None,
            players_button(host, match),
            learners_button(host, lambda: self.game.players, c.Weight.USUAL),
            phones,
            tool(phrase("Camera"), partial(open_camera, host), _Icons.VIDEOCAM_ROUNDED),
            tool(lost_tiles_label(self.game.lost), lost, _Icons.SEARCH_OFF_ROUNDED),
            tool(
                phrase("Join a round halfway"),
                lambda: host.page_state.go(HalfwayScreen(host, self.game, self.trump)),
                _Icons.LOGIN_ROUNDED,
            ),
            goal_button(host, match),
            None if match.game.results else end_button(host, match),
        )
        return [tools]

    def _farewell(self, match: MatchView) -> ft.Control:
        host = self.host
        again = c.button(
            phrase("Play again"),
            partial(play_again, host),
            _Icons.REPLAY_ROUNDED,
            c.Weight.MAIN,
            size=20,
        )
        other = c.button(
            phrase("New match"),
            lambda: host.page_state.go(SetupScreen(host)),
            _Icons.ADD_ROUNDED,
            size=15,
        )
        saved = w.notice(phrase("The match is saved in the history."), theme.GOOD)
        return w.card(
            saved,
            again,
            w.flow(
                other,
                sheet_button(self.host, match.id),
                goal_button(host, match) if match.game.has_reached_goal else None,
                *export_buttons(host, host.app.ledger(match.id)),
            ),
        )

    def _draw_to_start(self) -> None:
        game = self.game
        *_, (self.turned_up, (self.chosen, *_)) = draws_to_start(game.players, game.rules, Random())

    def _edit(self, number: int) -> None:
        host = self.host
        host.page_state.go(PastRoundScreen(host, self.match_id, number, host.go_to_match))
