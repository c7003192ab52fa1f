"""The language of the browser whose request is being answered."""

from contextvars import ContextVar
from html import escape

from companion.languages import browser_language
from engine.messages import Language, translated

# Flet tells a page nothing of its request, but opens it in the request's context.
_ACCEPTED = ContextVar("accept_language", default="")


def note_language(accept_language: str) -> None:
    _ACCEPTED.set(accept_language)


def request_language() -> Language:
    return browser_language(_ACCEPTED.get())


def for_browser(text: str) -> str:
    return translated(text, request_language())


def html_attributes(language: Language) -> str:
    return f'lang="{escape(language.code)}" dir="{"rtl" if language.is_right_to_left else "ltr"}"'
