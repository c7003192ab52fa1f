"""Setting up a score pad: the players and when the match ends, with the scoring one tap away."""

from dataclasses import replace
from functools import partial

import flet as ft

from companion.match.commands import StartMatch
from companion.screens.host import Host
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Screen
from companion.screens.scoring.match_tools import MATCH_GOES_TO, goal_choice, ranking_choice
from companion.screens.scoring.wording import who_are_partners
from companion.screens.setup.form import Cards, details_entry, form
from companion.screens.setup.names import Names
from companion.screens.setup.rule_books import MOST_SEATS, RulesChoice
from engine.game.events import GoalSet
from engine.messages import phrase

USUAL_ROUNDS = 3


class PadSetupScreen(Screen):
    def __init__(self, host: Host) -> None:
        self.host = host
        self.rules = RulesChoice(host.view.preferences)
        self.names = Names(host.view.preferences.players, host.app.store.players())
        last_time = host.view.match.game.goal if host.view.match else GoalSet()
        self.goal = replace(last_time, ranking=None)

    def draw(self) -> ft.Control:
        partners = who_are_partners(self.rules.chosen.rules)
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
        return form(
            phrase("Just keep score"),
            self.host.go_home,
            [players],
            [ending, details_entry(phrase("Scoring"), self.rules.in_words, self._details)],
            phrase("Start scoring"),
            self._start,
        )

    def _details(self) -> tuple[Cards, Cards]:
        rules, choose = self.rules.chosen.rules, partial(self.rules.change, "match_ranking")
        ranking = ranking_choice(rules, rules.match_ranking, choose)
        return (
            [w.card(w.heading(phrase("Rule set")), self.rules.draw_scoring())],
            [w.card(w.heading(MATCH_GOES_TO), ranking)],
        )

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
        self.host.switch_match(partial(StartMatch, chosen, is_score_only=True, goal=goal))
