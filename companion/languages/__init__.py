"""Tilesight's languages: English, and one for each gettext catalogue in this folder."""

import locale
import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from engine.errors import BadInput, quoted
from engine.messages import ENGLISH, Language, Message
from engine.words import listed

FOLDER = Path(__file__).parent
CODES = (ENGLISH.code, *sorted(path.stem for path in FOLDER.glob("*.po")))


@cache
def language(code: str) -> Language:
    """By one of CODES. English loads nothing, so that it costs a command no time."""
    if code == ENGLISH.code:
        return ENGLISH
    from companion.languages.translation import Translation

    return Translation(FOLDER / f"{code}.po")


def own_names() -> dict[str, str]:
    """What each language calls itself, by its code."""
    from babel import Locale

    return {code: str(Locale(code).display_name).capitalize() for code in CODES}


def checked_code(typed: str) -> str:
    if (code := _code_in(typed)) not in CODES:
        raise BadInput(
            Message(
                "no-such-language",
                "There is no language {name}. Choose {codes}.",
                name=quoted(typed),
                codes=listed(CODES, "or"),
            )
        )
    return code


def system_code() -> str:
    """By gettext's variables, in its order. Windows seldom sets them."""
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if wishes := os.environ.get(name):
            return _first_known(wishes.split(":"))
    if sys.platform == "win32":
        from ctypes import windll

        own = locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
        return _first_known([own])
    return ENGLISH.code


def browser_language(accept_language: str | None) -> Language:
    """Browsers list their languages in the order of preference."""
    return language(_first_known((accept_language or "").split(",")))


def _first_known(wishes: Iterable[str]) -> str:
    return next((code for code in map(_code_in, wishes) if code in CODES), ENGLISH.code)


def _code_in(wish: str) -> str:
    """As in "nl_BE.UTF-8" and "de-CH;q=0.8". Older Androids call Hebrew "iw"."""
    code = re.split(r"[-_.;@]", wish.strip().lower())[0]
    return "he" if code == "iw" else code
