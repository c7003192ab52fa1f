"""What the rule-book commands take: a rule set, and tiles typed, in a file or in a photo."""

import argparse
import codecs
import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import BadInput, quoted
from engine.notation import parse_table
from engine.rules import PRESETS, STANDARD, Rules, parse_rule_file, preset
from engine.tiles import Row, Table, tiles_of
from engine.words import tiles_in_words

if TYPE_CHECKING:
    from vision.reader import Reader

LARGEST_TEXT_FILE = 100_000  # bytes
TILES_HELP = 'tiles such as "r4 r5 J | k7 b7 o7", or the path of a photo or a text file'

_LIKE_A_PATH = re.compile(r"[/\\]|\.[A-Za-z]\w{1,4}$")
_PHOTO_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".webp"}


def add_rules_argument(parser: argparse.ArgumentParser, default: str = STANDARD.name) -> None:
    parser.add_argument(
        "--rules",
        default=default,
        metavar="NAME",
        help=f"a rule set (see tilesight rules) or a TOML file of house rules; default {default}",
    )


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_argument(parser)
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    parser.add_argument(
        "--data-dir", type=Path, metavar="DIR", help="where a taught tile set is kept, for photos"
    )


def load_rules(name: str) -> Rules:
    """A preset by its name, or house rules from the file at that path."""
    if name in PRESETS or not _is_path(name):
        return preset(name)
    text = read_text(Path(name))
    try:
        return parse_rule_file(text)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from error


def read_text(path: Path) -> str:
    content = _head(path, LARGEST_TEXT_FILE + 1)
    if len(content) > LARGEST_TEXT_FILE:
        raise BadInput(f"{path} is too big: the limit is {LARGEST_TEXT_FILE:,} bytes.")
    try:
        return content.decode(encoding_of(content))
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")  # as older Windows editors save


def encoding_of(head: bytes) -> str:
    """PowerShell and Notepad write UTF-16, with a mark."""
    return "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


class TileSource:
    """Turns arguments into tiles, and gathers what the user should know about any photos."""

    def __init__(self, rules: Rules, data_dir: Path | None) -> None:
        self.warnings: list[str] = []
        self._rules, self._data_dir = rules, data_dir

    def table(self, text: str, *, rack: bool = False) -> Table:
        try:
            return parse_table(text)
        except BadInput:
            if not _is_path(text):
                raise
        path = Path(text)
        return self._photographed(path, rack) if _is_photo(path) else _written(path)

    def rack(self, text: str) -> Row:
        return tiles_of(self.table(text, rack=True))

    @cached_property
    def _reader(self) -> "Reader":
        from companion.eyesight import open_reader
        from companion.folder import default_data_dir

        return open_reader(self._data_dir or default_data_dir())

    def _photographed(self, path: Path, rack: bool) -> Table:
        from vision.photo import load_photo

        picture = load_photo(path)
        reading = self._reader.read(picture, rack=rack, copies=self._rules.copies)
        notes = list(reading.warnings)
        if unsure := [seen.tile for seen in reading.tiles if seen.unsure]:
            notes.append(f"Not sure of {tiles_in_words(unsure)}: compare with the real tiles.")
        self.warnings += [f"{path}: {note}" for note in notes]
        return reading.table


def _is_path(text: str) -> bool:
    # os.path's test is False, where Path's raises, for a name that is too long to be a file's.
    return bool(_LIKE_A_PATH.search(text)) or os.path.isfile(text)  # noqa: PTH113


def _is_photo(path: Path) -> bool:
    if path.suffix.lower() in _PHOTO_SUFFIXES:
        return True
    head = _head(path, 1024)
    return b"\0" in head and encoding_of(head) != "utf-16"


def _written(path: Path) -> Table:
    text = read_text(path)
    if not text.strip():
        raise BadInput(f'{path} is empty. For no tiles at all, give "" in its place.')
    try:
        return parse_table(text)
    except BadInput as error:
        raise BadInput(f"{path} is neither a photo nor a list of tiles: {error}") from error


def _head(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError | ValueError) -> BadInput:
    cause = error.strerror if isinstance(error, OSError) else quoted(str(error))
    return BadInput(f"Can't read {path}: {cause}.")
