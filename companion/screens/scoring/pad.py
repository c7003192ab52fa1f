"""The score pad: a match with no referee, only who went out and what the others had left."""

from dataclasses import replace
from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.view import MatchView
from companion.screens.history.past_match import export_buttons, sheet_button
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen
from companion.screens.kit.undo import undo_and_redo
from companion.screens.scoring import scoreboard, wording
from companion.screens.scoring.match_tools import (
    MATCH_GOES_TO,
    end_button,
    goal_button,
    goal_choice,
    players_button,
    ranking_choice,
)
from companion.screens.scoring.score_sheet import CARD_WIDTH, PastRoundScreen, ScoreForm
from companion.screens.setup.names import Names
from companion.screens.setup.rule_books import MOST_SEATS, RulesChoice
from engine.game import Game
from engine.game.events import GoalSet
from engine.messages import joined, phrase

WIDEST = 1400  # pixels
USUAL_ROUNDS = 3


class PadSetupScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.rules = RulesChoice(host.view.preferences)
        self.names = Names(host.view.preferences.players, host.app.store.players())
        last_time = host.view.match.game.goal if host.view.match else GoalSet()
        self.goal = replace(last_time, ranking=None)

    def draw(self) -> ft.Control:
        partners = wording.who_are_partners(self.rules.chosen.rules)
        players = w.card(
            w.heading(phrase("Players")),
            w.quiet(partners) if partners else None,
            self.names.draw(MOST_SEATS),
            gap=8,
        )
        ending = w.card(
            w.heading(phrase("The match ends")),
            goal_choice(self.goal, USUAL_ROUNDS, partial(setattr, self, "goal")),
        )
        start = c.button(
            phrase("Start scoring"), self._start, ft.Icons.EDIT_ROUNDED, c.Weight.MAIN, size=20
        )
        title = c.titled(phrase("Just keep score"), self.host.go_home)
        rules = w.card(w.heading(phrase("Scoring")), self.rules.draw_scoring())
        left = w.column(players, rules, gap=16)
        right = w.column(ending, self._ranking(), start, gap=16)
        return w.centred(w.column(title, w.beside(left, right)), 1080)

    def _ranking(self) -> ft.Control:
        rules, choose = self.rules.chosen.rules, partial(self.rules.change, "match_ranking")
        return w.card(w.heading(MATCH_GOES_TO), ranking_choice(rules, rules.match_ranking, choose))

    def _start(self) -> None:
        chosen = replace(
            self.host.view.preferences,
            players=self.names.players,
            preset=self.rules.chosen.preset,
            house=self.rules.chosen.house,
        )
        goal = self.goal
        if goal.points:  # or the race would be ranked by points, whatever was chosen
            goal = replace(goal, ranking=chosen.rules.match_ranking)
        self.host.switch_match(partial(do.StartMatch, chosen, is_score_only=True, goal=goal))


def draw_pad(host: Host, match: MatchView) -> ft.Control:
    page_state, game = host.page_state, match.game
    width = min(page_state.width, WIDEST)
    side = min(CARD_WIDTH, width / 2)
    board = width if page_state.narrow else width - side - w.COLUMN_GAP

    def edit(number: int) -> None:
        page_state.go(PastRoundScreen(host, match.id, number, host.go_to_match))

    if match.sheet:
        entry = ScoreForm.running(host, game, match.sheet).card()
    else:
        entry = _farewell(host, match)
    totals = scoreboard.standings_card(game, board)
    rounds = scoreboard.rounds_card(game, board, edit) if game.results else None
    undo = undo_and_redo(host.app) if game.results or match.redo else None
    tools = w.column(
        w.quiet(joined(_next_starter(game), wording.how_it_is_won(game))),
        None if game.is_ended else _tools(host, match),
    )
    title = c.titled(_title(game), host.go_home, None if page_state.narrow else undo)
    if page_state.narrow:
        is_typing = match.sheet and match.sheet.ending_is_known  # the keys then need the room
        first, second = (entry, totals) if is_typing else (totals, entry)
        return w.column(title, first, second, rounds, undo, tools, gap=10)
    left = w.grow(w.grouped(w.column(totals, rounds, gap=16)))
    right = ft.Container(w.grouped(w.column(entry, tools)), width=side)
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


def _tools(host: Host, match: MatchView) -> ft.Control:
    return w.flow(
        players_button(host, match),
        goal_button(host, match),
        sheet_button(host, match.id) if match.game.results else None,
        end_button(host, match),
    )


def _farewell(host: Host, match: MatchView) -> ft.Control:
    game = match.game
    chosen = replace(host.view.preferences, players=game.players)
    again = host.press(do.StartMatch(chosen, is_score_only=True, goal=game.goal))
    return w.card(
        w.text(phrase("The match is saved in the history.")),
        sheet_button(host, match.id, c.Weight.MAIN, 19),
        w.flow(
            c.button(phrase("Play again"), again, ft.Icons.REPLAY_ROUNDED, size=15),
            goal_button(host, match) if game.has_reached_goal else None,
            *export_buttons(host, host.app.ledger(match.id)),
        ),
    )
