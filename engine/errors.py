"""The one kind of error that is the user's to mend."""

LONGEST_QUOTE = 40  # characters
MEGABYTE = 1_000_000


class BadInput(ValueError):  # noqa: N818
    """Something given to Tilesight can't be used. The message is one line, written for a player."""


def quoted(text: str) -> str:
    """The user's own text, made safe for a one-line message."""
    shown = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."
    return '"' + "".join(char if char.isprintable() else "?" for char in shown) + '"'


class TooLarge(BadInput):
    """A file or a request is past its limit."""


def check_bytes(count: int, most: int, name: str) -> None:
    if count > most:
        limit = f"{most // MEGABYTE} MB" if most >= MEGABYTE else f"{most:,} bytes"
        raise TooLarge(f"{name} is too large: the limit is {limit}.")
