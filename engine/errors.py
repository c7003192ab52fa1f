"""The one kind of error that is the user's to mend."""

LONGEST_QUOTE = 40  # characters


class BadInput(ValueError):  # noqa: N818
    """Something given to Tilesight can't be used. The message is one line, written for a player."""


def quoted(text: str) -> str:
    """The user's own text, made safe for a one-line message."""
    shown = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."
    return '"' + "".join(char if char.isprintable() else "?" for char in shown) + '"'
