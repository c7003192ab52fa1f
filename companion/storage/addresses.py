"""Streams' addresses, which may hold a password: kept out of the database, in a private file."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from companion.folder import write_private

FILE = "stream-addresses.json"
MARK = "://"  # what makes a text an address

_STORED = TypeAdapter(dict[str, dict[str, str]])  # by the note's name, and the key within it


class Addresses:
    def __init__(self, folder: Path) -> None:
        self._file = folder / FILE
        self._kept: dict[str, dict[str, str]] = {}
        with suppress(OSError, ValidationError):  # without it, the camera is chosen again
            self._kept = _STORED.validate_json(self._file.read_bytes())

    def taken_from(self, name: str, note: object) -> object:
        """The note with a blank for each address, which is kept here instead."""
        if not isinstance(note, dict):
            return note
        found = {key: text for key, text in note.items() if isinstance(text, str) and MARK in text}
        if found != self._kept.get(name, {}):
            kept = self._kept | {name: found}
            write_private(self._file, _STORED.dump_json(kept))
            self._kept = kept
        return note | dict.fromkeys(found, "")

    def put_into(self, name: str, note: Any) -> Any:
        if not isinstance(note, dict):
            return note
        kept = self._kept.get(name, {})
        return note | {key: address for key, address in kept.items() if note.get(key) == ""}
