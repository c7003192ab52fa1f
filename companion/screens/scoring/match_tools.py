"""What can be changed between rounds: who plays, under which name, and when the match ends."""

from collections.abc import Callable, Sequence
from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.view import MatchView
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Sheet
from companion.screens.scoring import wording
from companion.screens.setup.names import Names
from engine.game import events
from engine.game.events import GoalSet
from engine.game.match import MOST_ROUNDS
from engine.messages import phrase, plural_phrase

USUAL_POINTS = 100
POINT_STEPS = range(25, 10_001, 25)

_tool = partial(c.button, size=15)


def end_button(host: Host) -> ft.Control:
    end = partial(
        c.confirm,
        phrase("End the match?"),
        phrase("The standings become final."),
        phrase("Yes, end it"),
        host.press(do.RecordEvent(events.MatchEnded())),
    )
    return _tool(phrase("End the match"), end, ft.Icons.FLAG_ROUNDED)


def goal_choice(goal: GoalSet, rounds: int, choose: Callable[[GoalSet], object]) -> ft.Control:
    """`rounds` is the number to offer first."""
    kinds = {
        GoalSet(): phrase("When we say"),
        GoalSet(rounds=goal.rounds or rounds): phrase("After some rounds"),
        GoalSet(points=goal.points or USUAL_POINTS): phrase("At a score"),
    }
    number = None
    if goal.rounds:
        allowed = range(1, MOST_ROUNDS + 1)
        number = c.stepper(phrase("Rounds"), goal.rounds, allowed, lambda n: choose(GoalSet(n)))
    elif goal.points:
        number = c.stepper(
            phrase("Points"), goal.points, POINT_STEPS, lambda n: choose(GoalSet(points=n))
        )
    return w.column(c.choices(kinds, goal, choose, phrase("Ends")), number, gap=4)


def goal_button(host: Host, match: MatchView) -> ft.Control:
    game = match.game
    goal = game.goal
    if game.is_ended:  # whoever wants to play on means at least one more round
        goal = GoalSet(rounds=game.round_number)

    def choose(other: GoalSet) -> None:
        nonlocal goal
        goal = other

    def draw() -> list[ft.Control]:
        save = host.press(do.RecordEvent(goal), host.page_state.close)
        return [
            goal_choice(goal, game.round_number, choose),
            c.button(phrase("Save"), save, weight=c.Weight.MAIN),
        ]

    ask = partial(host.page_state.open, Sheet(phrase("When does the match end?"), draw))
    label = phrase("Play on") if game.is_ended else wording.goal_of(game)
    return _tool(label, ask, ft.Icons.SPORTS_SCORE_ROUNDED)


def players_button(host: Host, match: MatchView) -> ft.Control:
    return _tool(phrase("Players"), partial(_change_players, host, match), ft.Icons.GROUP_ROUNDED)


def _change_players(host: Host, match: MatchView) -> None:
    names = Names(match.game.players, host.app.store.players())

    def seat(respelt: Sequence[tuple[str, str]]) -> None:
        """Each name that was typed over is asked about, and then the players are seated."""
        if respelt:
            _ask_if_same(host, match.id, *respelt[0], partial(seat, respelt[1:]))
            return
        if names.players != host.view.players:
            host.app.submit(do.RecordEvent(events.PlayersChanged(names.players), match.id))
        host.page_state.close()

    def draw() -> list[ft.Control]:
        return [
            w.quiet(phrase("Those who leave keep their scores. Newcomers start from nought.")),
            names.draw(match.game.rules.most_players),
            c.button(phrase("Save"), lambda: seat(names.respelt), weight=c.Weight.MAIN),
        ]

    host.page_state.open(Sheet(phrase("Who is playing?"), draw))


def _ask_if_same(host: Host, match: int, old: str, new: str, then: Callable[[], object]) -> None:
    everywhere = tuple(host.app.store.matches_of(old))

    def renamed(label: str, matches: tuple[int, ...], weight: c.Weight) -> ft.Control:
        return c.button(label, host.press(do.RenamePlayer(old, new, matches), then), None, weight)

    def draw() -> list[ft.Control]:
        in_all = plural_phrase("Yes, rename", "Yes, in all {count} matches", len(everywhere))
        answers = w.flow(
            renamed(in_all, everywhere, c.Weight.MAIN),
            renamed(phrase("Only in this match"), (match,), c.Weight.USUAL)
            if len(everywhere) > 1
            else None,
            c.button(phrase("No, somebody else"), then),
        )
        words = phrase("If so, {old}'s scores become {new}'s.", old=old, new=new)
        return [w.text(words), answers]

    host.page_state.open(
        Sheet(phrase("Is {new} the same player as {old}?", old=old, new=new), draw)
    )
