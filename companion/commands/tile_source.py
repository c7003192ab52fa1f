"""Tiles as a command takes them: typed, in a text file or in a photo."""

import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from companion.commands.terminal import tiles_in_english
from companion.commands.text_files import encoding_of, in_file, is_path, opened, text_in
from engine.errors import BadInput
from engine.messages import Message, joined, phrase
from engine.notation import parse_table, parse_tile
from engine.referee import check_size
from engine.rules import Rules
from engine.tiles import Row, Table, Tile, tiles_of
from engine.words import tiles_in_words

if TYPE_CHECKING:
    from vision.reader import Reader
    from vision.reading import Picture

TILES_HELP = phrase('tiles such as "r4 r5 J | k7 b7 o7", or the path of a photo or a text file')

_HEAD_BYTES = 1024  # in which any picture has a zero byte
_PHOTO_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jpeg", ".jpg", ".png", ".webp"}


class TileSource:
    """Turns arguments into tiles, and gathers what the user should know about any photos."""

    def __init__(self, rules: Rules, data_dir: Path) -> None:
        self.warnings: list[str] = []
        self._rules, self._data_dir = rules, data_dir

    def table(self, text: str, *, rack: bool = False) -> Table:
        table = self._given(text, rack)
        check_size(tiles_of(table))
        self._rules.check_faces(tiles_of(table))
        return table

    def _given(self, text: str, rack: bool) -> Table:
        try:
            return _parsed(text)
        except BadInput as error:
            if not is_path(text):
                raise
            if not Path(text).suffix and not os.path.exists(text):  # noqa: PTH110
                no_file = Message("nor-a-file", "Nor is there such a file.")
                raise BadInput(joined(error.message, no_file)) from error
        path = Path(text)
        with opened(path) as file:
            if not _is_photo(path, file.peek(_HEAD_BYTES)[:_HEAD_BYTES]):
                return _written(path, text_in(file))
            from vision.photo import photo_in

            picture = photo_in(file, text)
        return self._photographed(path, picture, rack)

    def rack(self, text: str) -> Row:
        return tiles_of(self.table(text, rack=True))

    @cached_property
    def _reader(self) -> "Reader":
        from companion.calibration import open_reader

        return open_reader(self._data_dir)

    def _photographed(self, path: Path, picture: "Picture", rack: bool) -> Table:
        reading = self._reader.read(
            picture, rack=rack, copies=self._rules.copies, melds=self._rules.melds
        )
        notes = list(reading.warnings)
        if unsure := [seen.tile for seen in reading.tiles if seen.unsure]:
            notes.append(
                Message(
                    "unsure-tiles",
                    "Not sure of {tiles}: compare with the real tiles.",
                    tiles=tiles_in_words(unsure),
                )
            )
        self.warnings += [in_file(path, note) for note in notes]
        return reading.table


def typed_tile(text: str) -> Tile:
    return parse_tile(tiles_in_english(text))


def _parsed(text: str) -> Table:
    with suppress(BadInput):  # English needs no catalogue
        return parse_table(text)
    return parse_table(tiles_in_english(text))


def _is_photo(path: Path, head: bytes) -> bool:
    if path.suffix.lower() in _PHOTO_SUFFIXES:
        return True
    return b"\0" in head and encoding_of(head) != "utf-16"


def _written(path: Path, text: str) -> Table:
    if not text.strip():
        raise BadInput(
            Message(
                "empty-file",
                '{path} is empty. For no tiles at all, give "" in its place.',
                path=str(path),
            )
        )
    try:
        return _parsed(text)
    except BadInput as error:
        raise BadInput(
            Message(
                "not-tiles",
                "{path} is neither a photo nor a list of tiles: {cause}",
                path=str(path),
                cause=error.message,
            )
        ) from error
