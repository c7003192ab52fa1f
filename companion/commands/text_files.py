"""Small text files that users name, however their editor saved them."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from engine.errors import BadInput, check_bytes, quoted, system_cause
from engine.messages import Message

LARGEST_TEXT_FILE = 100_000  # bytes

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
    try:
        return content.decode(encoding_of(content))
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")  # as older Windows editors save


def encoding_of(head: bytes) -> str:
    """PowerShell and Notepad write UTF-16, with a mark."""
    return "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def unreadable(path: Path, error: OSError | ValueError) -> BadInput:
    cause = system_cause(error) if isinstance(error, OSError) else quoted(str(error))
    return BadInput(
        Message("unreadable-file", "Can't read {path}: {cause}.", path=str(path), cause=cause)
    )


def in_file(path: Path | str, message: str) -> Message:
    return Message("in-file", "{path}: {message}", path=str(path), message=message)
