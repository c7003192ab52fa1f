"""The ranked table of a season, or of all time, on the same page as a match's printed scores."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from html import escape
from importlib.resources import files
from string import Template
from urllib.parse import urlencode

from companion.history import seasons, spreadsheets
from companion.history.seasons import Season
from companion.history.summary import Summary
from companion.screens.history.wording import days_of, ranking_of
from companion.screens.scoring.wording import day_of
from companion.server.language import html_attributes
from engine.messages import Language, phrase, translated
from engine.words import signed

_COUNTS = 6  # the columns before those of points
_STYLE = """<style>
  main { white-space: normal; font-size: clamp(14px, 4vw, 20px); }
  main th, main td { padding-inline: clamp(3px, 1vw, 24px); }
  main thead th, main thead th:first-child { font-size: 70%; }
  bdi { white-space: nowrap; }
</style>"""


def address(season: Season | None, language: Language) -> str:
    query = urlencode({"season": season.name if season else "", "lang": language.code})
    return f"/api/records/sheet?{query}"


def page(season: Season | None, matches: Sequence[Summary], language: Language) -> str:
    said = partial(translated, language=language)
    titles, lines = spreadsheets.table(seasons.table(season, matches))
    days = days_of(season) if season else day_of(datetime.now().astimezone())
    words = {
        "title": season.name if season else phrase("Records"),
        "day": days,
        "file": "tilesight-records.png",
        "print": phrase("Print"),
        "save": phrase("Save as a picture"),
    }
    template = files("companion.screens.scoring") / "printed_sheet.html"
    sheet = Template(template.read_text(encoding="utf-8")).substitute(
        {name: escape(said(text)) for name, text in words.items()},
        language=html_attributes(language),
        direction="rtl" if language.is_right_to_left else "ltr",
        names=_row([_words(said(title)) for title in titles], "th"),
        rounds="\n".join(map(_line, lines)),
        totals="",
        wins=_row([_words(said(ranking_of(season)))], f"td colspan={len(titles)}"),
    )
    return sheet + _STYLE


def _line(line: Sequence[spreadsheets.Cell]) -> str:
    points = (signed(each) if isinstance(each, int) else "" for each in line[_COUNTS:])
    cells = [f"<bdi>{escape(str(text))}</bdi>" for text in (*line[:_COUNTS], *points)]
    return _row(cells, "td class=won" if line[0] == 1 else "td")


def _words(text: str) -> str:
    """Text that may wrap: the page's picture draws each <bdi> on one line."""
    return " ".join(f"<bdi>{escape(word)}</bdi>" for word in text.split())


def _row(cells: Sequence[str], tag: str) -> str:
    end = tag.split()[0]
    return f"<tr>{''.join(f'<{tag}>{cell}</{end}>' for cell in cells)}</tr>"
