"""A match's scores as a plain page of its own, which a browser can print or save as a picture."""

from functools import partial
from html import escape
from importlib.resources import files
from string import Template

from companion.screens.scoring.columns import columns
from companion.screens.scoring.wording import day_of, headline, rounds_won
from companion.server.language import html_attributes
from companion.storage import exchange
from companion.storage.ledger import Ledger
from engine.messages import ENGLISH, Language, phrase, translated
from engine.words import signed


def address(match: int, language: Language) -> str:
    return f"/api/matches/{match}/sheet?lang={language.code}"


def page(ledger: Ledger, language: Language = ENGLISH) -> str:
    game, said = ledger.game, partial(translated, language=language)
    sides = columns(game)
    standings = [side.standing for side in sides]
    rounds = (
        _row(
            str(index + 1),
            [
                (
                    "?" if result.is_open else _points(each.rounds[index]),
                    each.player in result.score.winners,
                )
                for each in standings
            ],
        )
        for index, result in enumerate(game.results)
    )
    leads = [each.place == 1 and len(game.results) > len(game.open_rounds) for each in standings]
    totals = [(signed(each.points), lead) for each, lead in zip(standings, leads, strict=True)]
    words = {
        "title": headline(game),
        "day": day_of(ledger.started),
        "file": exchange.file_name(ledger, "png"),
        "print": phrase("Print"),
        "save": phrase("Save as a picture"),
    }
    template = (files(__package__) / "printed_sheet.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        {name: escape(said(text)) for name, text in words.items()},
        language=html_attributes(language),
        direction="rtl" if language.is_right_to_left else "ltr",
        names=_row(said(phrase("Round")), [(side.name, False) for side in sides], "th"),
        rounds="\n".join(rounds),
        totals=_row(said(phrase("Total")), totals),
        wins=_row("", [(said(rounds_won(each.wins)), False) for each in standings]),
    )


def _points(points: int | None) -> str:
    return "" if points is None else signed(points)


def _row(label: str, cells: list[tuple[str, bool]], tag: str = "td") -> str:
    """Each cell is its text, and whether that is a winner's."""
    marked = (
        f"<{tag}{' class=won' * won}><bdi>{escape(text)}</bdi></{tag}>" for text, won in cells
    )
    return f"<tr><th><bdi>{escape(label)}</bdi></th>{''.join(marked)}</tr>"
