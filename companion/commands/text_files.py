"""Small text files that users name, however their editor saved them."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from engine.errors import BadInput, check_bytes, quoted, system_cause
from engine.messages import Message

LARGEST_TEXT_FILE = 100_000  # bytes
NOT_UNICODE = Message(
    "not-unicode",
    "It is not saved as UTF-8 or UTF-16, so its letters can't be told. "
    'In your editor, choose "Save as" with the encoding UTF-8.',
)

_LIKE_A_PATH = re.compile(r"[/\\]|\.[A-Za-z]\w{1,4}$")


def is_path(text: str) -> bool:
    # os.path's test is False, where Path's raises, for a name that is too long to be a file's.
    return bool(_LIKE_A_PATH.search(text)) or os.path.isfile(text)  # noqa: PTH113


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    """Open it only once: it may be a pipe."""
    try:
        with path.open("rb") as file:
            yield file
    except BadInput:
        raise
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from error


def text_in(file: BufferedReader) -> str:
    content = file.read(LARGEST_TEXT_FILE + 1)
    check_bytes(len(content), LARGEST_TEXT_FILE, str(file.name))
    return decoded(content, str(file.name))


def decoded(content: bytes, name: str) -> str:
    """An older code page is refused: the same bytes are other letters in each."""
    try:
        return content.decode(encoding_of(content))
    except UnicodeDecodeError as error:
        raise BadInput(in_file(name, NOT_UNICODE)) from error


def encoding_of(head: bytes) -> str:
    """UTF-8 unless it is plainly another form of Unicode, as PowerShell and Notepad write."""
    return json.detect_encoding(head)


def unreadable(path: Path, error: OSError | ValueError) -> BadInput:
    cause = system_cause(error) if isinstance(error, OSError) else quoted(str(error))
    return BadInput(
        Message("unreadable-file", "Can't read {path}: {cause}.", path=str(path), cause=cause)
    )


def in_file(path: Path | str, message: str) -> Message:
    return Message("in-file", "{path}: {message}", path=str(path), message=message)
