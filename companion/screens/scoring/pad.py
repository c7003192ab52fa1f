"""The score pad: a match with no referee, only who went out and what the others had left."""

from functools import partial

import flet as ft

from companion.match.view import MatchView
from companion.screens.history.past_match import export_buttons, sheet_button
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Sheet
from companion.screens.kit.undo import undo_and_redo
from companion.screens.rules_in_force import rules_button
from companion.screens.scoring import scoreboard, wording
from companion.screens.scoring.match_tools import (
    end_button,
    goal_button,
    players_button,
)
from companion.screens.scoring.score_sheet import CARD_WIDTH, PastRoundScreen, ScoreForm
from companion.screens.scoring.turn_timer import turn_timer
from companion.screens.setup.again import play_again
from companion.screens.setup.settings import open_settings
from engine.game import Game
from engine.messages import joined, phrase

WIDEST = 1400  # pixels


def draw_pad(host: Host, match: MatchView) -> ft.Control:
    page_state, game = host.page_state, match.game
    is_upright = page_state.narrow and not w.is_on_its_side()
    width = min(page_state.width, WIDEST)
    side = min(CARD_WIDTH, width / 2)
    board = width if is_upright else width - side - w.COLUMN_GAP

    def edit(number: int) -> None:
        page_state.go(PastRoundScreen(host, match.id, number, host.go_to_match))

    if match.sheet:
        entry = ScoreForm.running(host, game, match.sheet).card()
    else:
        entry = _farewell(host, match)
    totals = scoreboard.standings_card(game, board)
    rounds = scoreboard.rounds_card(game, board, edit) if game.results else None
    undo = undo_and_redo(host.app) if game.results or match.redo else None
    starter = w.quiet(joined(_next_starter(game), wording.how_it_is_won(game)))
    more = c.button(phrase("More"), partial(_more, host), ft.Icons.MORE_HORIZ_ROUNDED, size=15)
    title = c.titled(_title(game), host.go_home, None if game.is_ended else more)
    timer = turn_timer(host, match, width if is_upright else side)
    is_typing = match.sheet and match.sheet.ending_is_known  # the keys then need the room
    if is_upright:
        first, second = (entry, totals) if is_typing else (totals, entry)
        return w.column(title, first, timer, second, starter, rounds, undo, gap=10)
    if is_typing and w.is_on_its_side():
        return w.column(title, entry, totals, rounds, gap=10)
    left = w.grow(w.grouped(w.column(totals, starter, rounds, undo)))
    right = ft.Container(w.grouped(w.column(timer, entry)), width=side)
    return w.centred(w.column(title, w.line(left, right, gap=w.COLUMN_GAP, top=True)), WIDEST)


def _title(game: Game) -> str:
    if game.is_ended:
        return wording.headline(game)
    if game.goal.rounds:
        return phrase(
            "Round {number} of {rounds}", number=game.round_number, rounds=game.goal.rounds
        )
    return phrase("Round {number}", number=game.round_number)


def _next_starter(game: Game) -> str:
    if game.is_ended or not game.results:
        return ""
    return phrase("{player} starts this round.", player=game.next_starter)


def _more(host: Host) -> None:
    def draw() -> list[ft.Control]:
        if (match := host.view.match) is None:
            return []
        tools = w.menu(
            players_button(host, match),
            goal_button(host, match),
            sheet_button(host, match.id) if match.game.results else None,
            c.button(
                phrase("Settings"), partial(open_settings, host), ft.Icons.TUNE_ROUNDED, size=15
            ),
            end_button(host, match),
        )
        return [tools, w.flow(rules_button(match.game.rules))]

    host.page_state.open(Sheet(phrase("More"), draw, 420))


def _farewell(host: Host, match: MatchView) -> ft.Control:
    game = match.game
    again = partial(play_again, host)
    return w.card(
        w.text(phrase("The match is saved in the history.")),
        sheet_button(host, match.id, c.Weight.MAIN, 19),
        w.flow(
            c.button(phrase("Play again"), again, ft.Icons.REPLAY_ROUNDED, size=15),
            goal_button(host, match) if game.has_reached_goal else None,
            *export_buttons(host, host.app.ledger(match.id)),
        ),
    )
