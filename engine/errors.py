"""The one kind of error that is the user's to mend, and the words that go into it."""

import errno

from engine.messages import Message

LONGEST_QUOTE = 40  # characters
MEGABYTE = 1_000_000

# The system words these in English whatever its language. They are the ones that people meet.
_SYSTEM_CAUSES = {
    errno.ENOENT: Message("system", "No such file or directory"),
    errno.EACCES: Message("system", "Permission denied"),
    errno.EPERM: Message("system", "Operation not permitted"),
    errno.EEXIST: Message("system", "File exists"),
    errno.EISDIR: Message("system", "Is a directory"),
    errno.ENOTDIR: Message("system", "Not a directory"),
    errno.ENOSPC: Message("system", "No space left on device"),
    errno.EROFS: Message("system", "Read-only file system"),
    errno.ENAMETOOLONG: Message("system", "File name too long"),
    errno.EADDRNOTAVAIL: Message("system", "Cannot assign requested address"),
}


class BadInput(ValueError):  # noqa: N818
    """Something given to Tilesight can't be used. The message is one line, written for a player."""

    @property
    def message(self) -> str:
        """As it was given, so a `Message` keeps its code and arguments. `str()` loses them."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)

    @property
    def code(self) -> str:
        return self.message.code if isinstance(self.message, Message) else ""


def quoted(text: str) -> str:
    """The user's own text, made safe for a one-line message."""
    shown = text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "..."
    return '"' + "".join(char if char.isprintable() else "?" for char in shown) + '"'


def system_cause(error: OSError) -> str:
    """Why the system refused, without the file's name."""
    return _SYSTEM_CAUSES.get(error.errno or 0) or error.strerror or str(error)


class TooLarge(BadInput):
    """A file or a request is past its limit."""


def check_bytes(count: int, most: int, name: str) -> None:
    if count > most:
        limit = (
            Message("megabytes", "{size} MB", size=most // MEGABYTE)
            if most >= MEGABYTE
            else Message.plural("bytes", "{count} byte", "{count:,} bytes", most)
        )
        raise TooLarge(
            Message(
                "too-large", "{name} is too large: the limit is {limit}.", name=name, limit=limit
            )
        )


def cut_off(name: str) -> BadInput:
    """For a file that was chosen on a screen."""
    return BadInput(
        Message("upload-cut-off", "{name} did not arrive whole. Choose it again.", name=name)
    )
