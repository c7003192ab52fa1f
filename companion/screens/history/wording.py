"""The history in words."""

from datetime import date, datetime

from companion.history.records import RankedBy
from companion.history.seasons import Season
from companion.screens.scoring.wording import day_of
from engine.game import Game, standings
from engine.messages import Message, joined, phrase, plural_phrase
from engine.words import scored

RANKINGS = {
    RankedBy.MATCHES: phrase("Ranked by matches won, then rounds won, then points."),
    RankedBy.ROUNDS: phrase("Ranked by rounds won, then matches won, then points."),
    RankedBy.POINTS: phrase("Ranked by points, then matches won, then rounds won."),
}


def time_of(moment: datetime) -> str:
    return f"{moment.astimezone():%H:%M}"


def length_of(seconds: int) -> str:
    """Nothing for a match that was only typed in."""
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours:
        return phrase("{hours} h {minutes} min", hours=hours, minutes=minutes)
    return phrase("{minutes} min", minutes=minutes) if minutes else ""


def days_of(season: Season) -> Message:
    if season.last_day is None:
        return phrase("Since {day}", day=_day(season.first_day))
    return phrase("{first} to {last}", first=_day(season.first_day), last=_day(season.last_day))


def ranking_of(season: Season | None) -> Message:
    return RANKINGS[season.ranked_by if season else RankedBy.MATCHES]


def points_of(points: dict[str, int]) -> str:
    return joined(*(scored(name, total) for name, total in points.items()), between=", ")


def outline(game: Game) -> str:
    points = points_of({each.player: each.points for each in standings(game)})
    return plural_phrase(
        "{points} after {count} round",
        "{points} after {count} rounds",
        len(game.results),
        points=points,
    )


def _day(day: date) -> Message:
    return day_of(datetime(day.year, day.month, day.day, 12))
