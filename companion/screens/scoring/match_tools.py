"""What can be changed between rounds: who plays, under which name, and when the match ends."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import flet as ft

from companion.match import commands as do
from companion.match.app_state import Outdated
from companion.match.view import MatchView
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.scoring import wording
from companion.screens.setup.names import Names
from engine.errors import BadInput
from engine.game import apply, events
from engine.game.events import GoalSet
from engine.game.match import MOST_ROUNDS
from engine.messages import Message, joined, phrase, plural_phrase
from engine.rules import MatchRanking, Rules
from engine.words import scored

USUAL_POINTS = 100
POINT_STEPS = range(25, 10_001, 25)
MATCH_GOES_TO = phrase("The match goes to")

_tool = partial(c.button, size=15)


def end_button(host: Host, match: MatchView) -> ft.Control:
    def ask() -> None:
        if _asks_about_typed_round(host, events.MatchEnded()):
            return
        explanation = phrase("The standings become final.")
        if match.game.open_rounds:
            explanation = phrase(
                "Round {number} is still to be scored. Until it is, the match has no winner.",
                number=match.game.open_rounds[0],
            )
        end = host.press(do.RecordEvent(events.MatchEnded()))
        c.confirm(phrase("End the match?"), explanation, phrase("Yes, end it"), end)

    return _tool(phrase("End the match"), ask, ft.Icons.FLAG_ROUNDED)


def _asks_about_typed_round(host: Host, ending: events.Event) -> bool:
    """It does if the event would end the match while a round is entered but not saved."""
    match, close = host.view.match, host.page_state.close
    sheet = match and match.sheet
    if not (match and sheet and sheet.is_begun and apply(match.game, ending).is_ended):
        return False
    drop = host.press(do.RecordEvent(ending), close)
    action: Action
    try:
        score = sheet.score(match.game)
    except BadInput as refusal:
        words, label, action = refusal.message, phrase("Go back to it"), close
    else:
        words = joined(*(scored(*each) for each in score.scores.items()), between=", ")
        label = phrase("Save it and end")
        action = host.press(do.RecordEvents(sheet.saved_before(match.game, ending)), close)

    def draw() -> list[ft.Control]:
        keep = c.button(label, action, weight=c.Weight.MAIN)
        return [w.text(words), w.flow(keep, c.button(phrase("End without it"), drop))]

    title = phrase("Round {number} is not saved", number=sheet.number)
    host.page_state.open(Sheet(title, draw))
    return True


def ranking_choice(
    rules: Rules,
    chosen: MatchRanking,
    choose: Callable[[MatchRanking], object],
    *,
    is_under_way: bool = False,
) -> ft.Control:
    """Once a round is scored, low scores can't become good or stop being so."""

    def is_low(ranking: MatchRanking) -> bool:
        return replace(rules, match_ranking=ranking, trusted=True).low_score_wins

    names = {
        MatchRanking.WINS: phrase("Most rounds won"),
        MatchRanking.POINTS: phrase("Highest total"),
        MatchRanking.LOWEST_TOTAL: phrase("Lowest total"),
    }
    if is_low(MatchRanking.POINTS):  # in this game the two totals are one
        names[MatchRanking.POINTS] = names.pop(MatchRanking.LOWEST_TOTAL)
        chosen = chosen if chosen in names else MatchRanking.POINTS
    if is_under_way:
        names = {each: name for each, name in names.items() if is_low(each) == is_low(chosen)}
    return c.choices(names, chosen, choose, MATCH_GOES_TO)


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
    goal, ranking = replace(game.goal, ranking=None), game.ranking
    if game.is_ended:  # whoever wants to play on means at least one more round
        goal = GoalSet(rounds=game.round_number)

    def choose(other: GoalSet) -> None:
        nonlocal goal
        goal = other

    def rank(other: MatchRanking) -> None:
        nonlocal ranking
        ranking = other

    def draw() -> list[ft.Control]:
        event = replace(goal, ranking=ranking)
        record = host.press(do.RecordEvent(event), host.page_state.close)
        ranked = ranking_choice(game.rules, ranking, rank, is_under_way=bool(game.results))
        return [
            goal_choice(goal, game.round_number, choose),
            w.section(MATCH_GOES_TO, ranked),
            c.button(
                phrase("Save"),
                lambda: _asks_about_typed_round(host, event) or record(),
                weight=c.Weight.MAIN,
            ),
        ]

    ask = partial(host.page_state.open, Sheet(phrase("When does the match end?"), draw))
    label = phrase("Play on") if game.is_ended else wording.goal_of(game)
    return _tool(label, ask, ft.Icons.SPORTS_SCORE_ROUNDED)


def players_button(host: Host, match: MatchView) -> ft.Control:
    return _tool(phrase("Players"), partial(_change_players, host, match), ft.Icons.GROUP_ROUNDED)


def _change_players(host: Host, match: MatchView) -> None:
    game = match.game
    names = Names(game.players, host.app.store.players())
    players = Sheet(phrase("Who is playing?"), lambda: draw())

    def seat(respelt: Sequence[tuple[str, str]], *renames: do.RenamePlayer) -> None:
        """Each name that was typed over is asked about. Then all is saved, or none of it."""
        if respelt:
            _ask_if_same(host, match.id, *respelt[0], partial(seat, respelt[1:], *renames))
            return
        host.page_state.open(players)  # to be put right, if it is refused
        if (host.view.stamp.match, host.view.players) != (match.id, game.players):
            host.page_state.close()
            raise Outdated(Message("players-changed", "The players have been changed meanwhile."))
        if names.players != game.players:
            host.app.submit(do.SeatPlayers(names.players, renames))
        host.page_state.close()

    def draw() -> list[ft.Control]:
        advice = [phrase("Those who leave keep their scores. Newcomers start from nought.")]
        if (now := host.view.match) and now.sheet and now.sheet.is_begun:
            unsaved = phrase(
                "Round {number} is not saved yet, so a newcomer would play in it.",
                number=now.sheet.number,
            )
            advice.append(unsaved)
        return [
            w.quiet(joined(*advice, wording.who_are_partners(game.rules))),
            names.draw(game.rules.most_players),
            c.button(phrase("Save"), lambda: seat(names.respelt), weight=c.Weight.MAIN),
        ]

    host.page_state.open(players)


def _ask_if_same(host: Host, match: int, old: str, new: str, then: Callable[..., object]) -> None:
    """`then` is given the rename, if it is one."""
    everywhere = tuple(host.app.store.matches_of(old))

    def renamed(label: str, matches: tuple[int, ...], weight: c.Weight) -> ft.Control:
        return c.button(label, partial(then, do.RenamePlayer(old, new, matches)), None, weight)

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
