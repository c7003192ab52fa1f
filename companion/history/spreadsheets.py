"""Scores as CSV: of one match, of every round of many, and as a ranked table."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from companion.history.records import Record, spellings
from companion.history.summary import Summary
from engine.game import Game, standings
from engine.game.players import name_key
from engine.messages import ENGLISH, Language, Message, phrase, translated

# Where a cell may begin: a spreadsheet may split at , ; or a tab, whatever the quotes say.
_FORMULA = re.compile(r"""(^|[,;\t])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")

Cell = str | int | None


def scores_csv(game: Game, language: Language = ENGLISH) -> bytes:
    """One line for each player."""
    rounds = (phrase("Round {number}", number=number) for number in range(1, game.round_number))
    titles = (phrase("Place"), phrase("Player"), phrase("Rounds won"), phrase("Points"), *rounds)
    lines = ((s.place, s.player, s.wins, s.points, *s.rounds) for s in standings(game))
    return _csv(titles, lines, language)


def rounds_csv(newest_first: Sequence[Summary], language: Language = ENGLISH) -> bytes:
    """One line for each player of each round, which is the shape that a pivot table takes."""
    titles = (
        *(phrase("Match"), phrase("Began"), phrase("Minutes"), phrase("Rules"), phrase("Ended")),
        *(phrase("Round"), phrase("Player"), phrase("Points"), phrase("Won the round")),
        phrase("Place in the match"),
    )
    names = spellings(newest_first)
    lines = []
    for match in reversed(newest_first):
        began = f"{match.started.astimezone():%Y-%m-%d %H:%M}"
        about = match.id, began, round(match.seconds / 60), match.rules, int(match.ended)
        lines += [
            (
                *about,
                number,
                names[name_key(each.player)],
                points,
                int(number in each.won),
                each.place,
            )
            for number in range(1, match.rounds + 1)
            for each in match.placings
            if (points := each.rounds[number - 1]) is not None
        ]
    return _csv(titles, lines, language)


def table_csv(records: Sequence[Record], language: Language = ENGLISH) -> bytes:
    return _csv(*table(records), language)


def table(records: Sequence[Record]) -> tuple[list[Message], list[list[Cell]]]:
    """Titles and lines. Points have a column for each way of scoring that was played."""
    ways = sorted({each.low_score_wins for record in records for each in record.points})
    titles = [
        *(phrase("Place"), phrase("Player"), phrase("Matches"), phrase("Matches won")),
        *(phrase("Rounds"), phrase("Rounds won")),
        *(phrase("Points, where low is good") if low else phrase("Points") for low in ways),
    ]
    lines: list[list[Cell]] = []
    for each in records:
        totals = {points.low_score_wins: points.total for points in each.points}
        counts = each.matches, each.matches_won, each.rounds, each.rounds_won
        lines.append([each.place, each.player, *counts, *map(totals.get, ways)])
    return titles, lines


def _csv(titles: Iterable[Message], lines: Iterable[Sequence[Cell]], language: Language) -> bytes:
    """After an apostrophe a cell is text. The byte order mark says that the file is UTF-8."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, delimiter=language.csv_separator)
    writer.writerow(translated(title, language) for title in titles)
    for line in lines:
        writer.writerow(
            _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in line
        )
    return sheet.getvalue().encode("utf-8-sig")
