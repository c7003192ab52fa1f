"""Where every command's words are put into the user's language, and made safe for a terminal."""

import json
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, TextIO

from companion.languages import checked_code, language, system_code
from engine.messages import ENGLISH, phrase, translated

BAD_INPUT = 2  # an exit status
PROGRESS_BAR = "{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"  # tqdm's, with no words

# All controls but tabs, new lines, and the return with which a progress bar starts over.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|(?<=.)\r(?=.)"
)


@dataclass
class _Languages:
    typed: str = ENGLISH.code
    printed: str = ENGLISH.code


_languages = _Languages()  # one for the process, as its standard streams are


def warn(warning: str) -> None:
    print(phrase("Warning: {warning}", warning=warning), file=sys.stderr)


def json_line(answer: object) -> str:
    def worded(value: object) -> object:
        if isinstance(value, dict):
            return {key: worded(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [worded(item) for item in value]
        return in_words(value) if isinstance(value, str) else value

    return json.dumps(worded(answer))


def in_words(text: str) -> str:
    """Printing a message does this by itself."""
    return translated(text, language(_languages.printed))


def tiles_in_english(typed: str) -> str:
    return language(_languages.typed).tiles_in_english(typed)


def choose_language(code: str | None, *, is_json: bool) -> None:
    """With none given it is the system's, but programs that read JSON get English."""
    _languages.typed = checked_code(code) if code is not None else system_code()
    _languages.printed = ENGLISH.code if is_json and code is None else _languages.typed


@contextmanager
def plain_output() -> Iterator[None]:
    """Messages are translated, and codes that a terminal would obey, as in a file's name, go."""
    out: Any = _Plain(sys.stdout)
    err: Any = _Plain(sys.stderr)
    choose_language(None, is_json=False)
    if logging.lastResort:  # which prints logged warnings, as mere text
        logging.lastResort.addFilter(_worded)
    with redirect_stdout(sys.stdout and out), redirect_stderr(sys.stderr and err):
        yield


def _worded(record: logging.LogRecord) -> bool:
    record.msg = in_words(record.msg)
    return True


class _Plain:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(_CONTROL.sub("?", in_words(text)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
