"""Tiles as a command takes them: typed, in a text file or in a photo."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from companion.commands.text_files import encoding_of, head_of, is_path, read_text
from engine.errors import BadInput
from engine.notation import parse_table
from engine.rules import Rules
from engine.tiles import Row, Table, tiles_of
from engine.words import tiles_in_words

if TYPE_CHECKING:
    from vision.reader import Reader

TILES_HELP = 'tiles such as "r4 r5 J | k7 b7 o7", or the path of a photo or a text file'

_PHOTO_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".webp"}


class TileSource:
    """Turns arguments into tiles, and gathers what the user should know about any photos."""

    def __init__(self, rules: Rules, data_dir: Path) -> None:
        self.warnings: list[str] = []
        self._rules, self._data_dir = rules, data_dir

    def table(self, text: str, *, rack: bool = False) -> Table:
        try:
            return parse_table(text)
        except BadInput:
            if not is_path(text):
                raise
        path = Path(text)
        return self._photographed(path, rack) if _is_photo(path) else _written(path)

    def rack(self, text: str) -> Row:
        return tiles_of(self.table(text, rack=True))

    @cached_property
    def _reader(self) -> "Reader":
        from companion.eyesight import open_reader

        return open_reader(self._data_dir)

    def _photographed(self, path: Path, rack: bool) -> Table:
        from vision.photo import load_photo

        picture = load_photo(path)
        reading = self._reader.read(picture, rack=rack, copies=self._rules.copies)
        notes = list(reading.warnings)
        if unsure := [seen.tile for seen in reading.tiles if seen.unsure]:
            notes.append(f"Not sure of {tiles_in_words(unsure)}: compare with the real tiles.")
        self.warnings += [f"{path}: {note}" for note in notes]
        return reading.table


def _is_photo(path: Path) -> bool:
    if path.suffix.lower() in _PHOTO_SUFFIXES:
        return True
    head = head_of(path, 1024)
    return b"\0" in head and encoding_of(head) != "utf-16"


def _written(path: Path) -> Table:
    text = read_text(path)
    if not text.strip():
        raise BadInput(f'{path} is empty. For no tiles at all, give "" in its place.')
    try:
        return parse_table(text)
    except BadInput as error:
        raise BadInput(f"{path} is neither a photo nor a list of tiles: {error}") from error
