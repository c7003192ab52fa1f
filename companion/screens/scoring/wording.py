"""How a match stands, in words."""

from datetime import date, datetime

from engine.game import Game, standings
from engine.messages import Message, phrase, plural_phrase
from engine.rules import Rules
from engine.words import listed


class _Day(date):
    """Other languages write a date as Babel does."""

    def __format__(self, spec: str) -> str:
        return f"{self.day} {self.strftime('%B %Y')}"


def day_of(moment: datetime) -> Message:
    return phrase("{day}", day=_Day(*moment.astimezone().timetuple()[:3]))


def headline(game: Game) -> Message:
    if not game.results:
        return phrase("The match has ended") if game.is_ended else phrase("No scores yet")
    if game.open_rounds:
        return _unsettled(game.open_rounds[0])
    first = [each.player for each in standings(game) if each.place == 1]
    count, names = len(first), listed(first)
    if game.is_ended:
        return plural_phrase(
            "{names} wins the match!", "{names} win the match!", count, names=names
        )
    return plural_phrase("{names} leads", "{names} lead", count, names=names)


def between_rounds(game: Game) -> Message:
    if game.is_ended:
        return headline(game)
    if not game.results:
        return phrase("Ready to play")
    if game.results[-1].is_open:
        return _unsettled(len(game.results))
    winners = game.results[-1].score.winners
    return plural_phrase(
        "{names} wins round {number}",
        "{names} win round {number}",
        len(winners),
        names=listed(winners),
        number=len(game.results),
    )


def _unsettled(number: int) -> Message:
    return phrase("Round {number} is still to be scored", number=number)


def rounds_won(count: int) -> Message:
    return plural_phrase("{count} round won", "{count} rounds won", count)


def how_it_is_won(game: Game) -> Message:
    if game.ranks_by_wins:
        return phrase("Ranked by rounds won, and then by points.")
    return (
        phrase("Low scores are good.") if game.rules.low_score_wins else phrase("Ranked by points.")
    )


def who_are_partners(rules: Rules) -> str:
    if not rules.scoring.has_partners:
        return ""
    return phrase("Partners sit opposite: of four, player 1 is with 3, and 2 with 4.")


def goal_of(game: Game) -> Message:
    if game.goal.rounds:
        return plural_phrase(
            "Ends after {count} round", "Ends after {count} rounds", game.goal.rounds
        )
    if game.goal.points:
        return phrase("Ends at {points} points", points=game.goal.points)
    return phrase("No set end")
