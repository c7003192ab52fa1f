"""What is said to a player: a code with arguments, put into words at the edge.

A message is also a string, its own English, so a program that wants only the words has them.
Anything made from it by `+`, `join` or an f-string is mere text that can't be translated: give it
to another message as an argument instead, and write whole sentences.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from gettext import NullTranslations
from typing import Self


class Language(NullTranslations):
    """English. Another language overrides these, besides having a catalogue."""

    code = "en"
    is_right_to_left = False
    csv_separator = ","

    def formatted(self, value: object, spec: str) -> str:
        """An argument that is no text, such as a number or a date."""
        return format(value, spec)

    def tiles_in_english(self, typed: str) -> str:
        return typed


ENGLISH = Language()


class Message(str):
    """`Message("opening-too-low", "It is worth {worth}.", worth=6)`.

    The wording is a literal, so that it can be extracted. An argument that is a message, or that
    has one as its `words` as a tile does, is translated too, and `{tile:capital}` raises its first
    letter. Any other argument, such as a player's name, stays as it is.
    """

    code: str  # empty for a screen's own labels
    wordings: tuple[str, ...]  # in English: one, or the singular and the plural
    arguments: Mapping[str, object]

    def __new__(cls, code: str, wording: str, /, **arguments: object) -> Self:
        return cls._made(code, (wording,), arguments)

    @classmethod
    def plural(cls, code: str, one: str, many: str, count: int, /, **arguments: object) -> Self:
        """Worded to suit the count, which is the argument `{count}`."""
        return cls._made(code, (one, many), {"count": count, **arguments})

    @classmethod
    def _made(cls, code: str, wordings: tuple[str, ...], arguments: Mapping[str, object]) -> Self:
        message = super().__new__(cls, _worded(ENGLISH, code, wordings, arguments))
        message.code, message.wordings, message.arguments = code, wordings, arguments
        return message

    def __str__(self) -> str:
        """Itself, so that `print` hands the message, and not just its English, to the stream."""
        return self

    def __reduce__(self) -> tuple[object, ...]:
        return self._made, (self.code, self.wordings, self.arguments)


def phrase(wording: str, /, **arguments: object) -> Message:
    """A label or a sentence of a screen or a command, which needs no code."""
    return Message("", wording, **arguments)


def plural_phrase(one: str, many: str, count: int, /, **arguments: object) -> Message:
    return Message.plural("", one, many, count, **arguments)


def joined(*parts: str, between: str = " ") -> Message:
    """Whole sentences or items one after another, each still translatable. Empty ones drop out."""
    arguments = {f"part{index}": part for index, part in enumerate(parts) if part}
    return Message("joined", between.join(f"{{{name}}}" for name in arguments), **arguments)


def translated(text: str, language: Language, set_apart: Callable[[str], str] = str) -> str:
    """A message in this language. Any other text is the user's own, and stays as it is.

    Each argument that is such text, as a name is, passes through `set_apart`.
    """
    if not isinstance(text, Message) or language is ENGLISH:
        return text
    return _worded(language, text.code, text.wordings, text.arguments, set_apart)


class _Words(str):
    def __format__(self, spec: str) -> str:
        return self[:1].upper() + self[1:] if spec == "capital" else super().__format__(spec)


@dataclass(frozen=True)
class _Value:
    value: object
    language: Language

    def __format__(self, spec: str) -> str:
        return self.language.formatted(self.value, spec)


def _worded(
    language: Language,
    code: str,
    wordings: tuple[str, ...],
    arguments: Mapping[str, object],
    set_apart: Callable[[str], str] = str,
) -> str:
    count = arguments.get("count")
    if len(wordings) > 1 and isinstance(count, int):
        one, many = wordings
        wording = (
            language.npgettext(code, one, many, count)
            if code
            else language.ngettext(one, many, count)
        )
    else:
        wording = language.pgettext(code, wordings[0]) if code else language.gettext(wordings[0])
    said = {name: _said(value, language, set_apart) for name, value in arguments.items()}
    return wording.format_map(said)


def _said(argument: object, language: Language, set_apart: Callable[[str], str]) -> object:
    value = getattr(argument, "words", argument)
    if isinstance(value, Message):
        return _Words(translated(value, language, set_apart))
    if isinstance(value, str):
        return _Words(set_apart(value))
    return value if language is ENGLISH else _Value(value, language)
