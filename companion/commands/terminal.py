"""What every command does to be safe and plain on a terminal."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

from engine.messages import phrase

# All controls but tabs, new lines, and the return with which a progress bar starts over.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|(?<=.)\r(?=.)"
)


def warn(warning: str) -> None:
    print(phrase("Warning: {warning}", warning=warning), file=sys.stderr)


@contextmanager
def without_escape_codes() -> Iterator[None]:
    """A file's name or a line of it may hold codes that a terminal would obey."""
    out: Any = _Plain(sys.stdout)
    err: Any = _Plain(sys.stderr)
    with redirect_stdout(sys.stdout and out), redirect_stderr(sys.stderr and err):
        yield


class _Plain:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(_CONTROL.sub("?", text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
