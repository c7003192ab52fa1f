"""A language other than English: its catalogue, and its numbers, dates and words for tiles."""

import io
import re
from datetime import date
from functools import cached_property
from gettext import GNUTranslations
from pathlib import Path

from babel import Locale
from babel.dates import format_date
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol, get_group_symbol

from engine.messages import Language, Message, translated
from engine.tiles import COLOUR_CHANGE, DOUBLE, MIRROR

# A catalogue gives every spelling that people type for each of these, with spaces between.
TYPED_WORDS = (
    Message("spellings", "black"),
    Message("spellings", "blue"),
    Message("spellings", "red"),
    Message("spellings", "orange"),
    Message("spellings", "joker"),
    Message("spellings", "double"),
    Message("spellings", "mirror"),
    Message("spellings", "change"),
    Message("spellings", "and"),
)
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|['\u05f3\u2019])*")


class Translation(Language):
    def __init__(self, path: Path) -> None:
        super().__init__()
        compiled = io.BytesIO()
        with path.open("rb") as file:
            write_mo(compiled, read_po(file))
        self.add_fallback(GNUTranslations(io.BytesIO(compiled.getvalue())))
        self._locale = Locale.parse(path.stem)
        self.code = path.stem
        self.is_right_to_left = self._locale.text_direction == "rtl"
        decimal, group = get_decimal_symbol(self._locale), get_group_symbol(self._locale)
        self.csv_separator = ";" if decimal == "," else ","  # as spreadsheets there expect
        self._signs = str.maketrans({".": decimal, ",": group})

    def formatted(self, value: object, spec: str) -> str:
        if isinstance(value, date):
            return format_date(value, "long", self._locale)
        text = format(value, spec)
        return text.translate(self._signs) if isinstance(value, int | float) else text

    def tiles_in_english(self, typed: str) -> str:
        def english(word: re.Match[str]) -> str:
            """Hebrew joins its "and" to the next word, so a word may be two."""
            known, lower = self._english, word[0].lower()
            for cut in range(len(lower)):
                if lower[cut:] in known and (not cut or known.get(lower[:cut]) == "and"):
                    return "and " * bool(cut) + known[lower[cut:]]
            return word[0]

        for joker in (DOUBLE, MIRROR, COLOUR_CHANGE):  # their two words may be in either order
            name = re.escape(translated(joker.words, self)).replace("\u05f3", "['\u05f3\u2019]?")
            typed = re.sub(rf"(?<=\w)(?={name})", " ", typed, flags=re.IGNORECASE)  # after "and"
            typed = re.sub(name, joker.notation, typed, flags=re.IGNORECASE)
        return _WORD.sub(english, typed)

    @cached_property
    def _english(self) -> dict[str, str]:
        return {typed: word for word in TYPED_WORDS for typed in translated(word, self).split()}
