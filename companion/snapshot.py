"""A photo that a player chose, read and made small enough for a screen. It lives in memory only."""

from dataclasses import dataclass, field, replace
from importlib.resources import files
from threading import Lock

import cv2
import numpy as np

from companion.layout import Layout
from engine.messages import phrase
from engine.rules import STANDARD, Rules
from vision.live.thumbnail import shrink
from vision.photo import decode_photo
from vision.reader import Reader
from vision.reading import Picture, Reading

LONGEST_SIDE = 1280  # pixels
JPEG_QUALITY = 82
BLUR_CELLS = 3  # across what is blurred out: too few for any tile to show

_reading = Lock()  # one photo at a time, so that six phones can't starve the camera


@dataclass(frozen=True, slots=True)
class Snapshot:
    layout: Layout = field(default_factory=Layout)
    jpeg: bytes = field(default=b"", repr=False)  # empty if the tiles were tapped in
    aspect: float = 1.0  # width over height
    warnings: tuple[str, ...] = ()
    file: bytes = field(default=b"", repr=False)  # as it was chosen
    reading: Reading | None = field(default=None, repr=False)  # before any correction

    @property
    def is_corrected(self) -> bool:
        seen = self.reading.tiles if self.reading else ()
        return any(p.id is not None and seen[p.id].tile != p.tile for _, p in self.layout if seen)

    def lesson(self) -> tuple[Picture, Reading]:
        """The whole photo, and its tiles as the player has said that they are."""
        assert self.reading is not None
        reading = self.reading
        laid = {each.id: each for _, each in self.layout}
        for index in reversed(range(len(reading.tiles))):
            if index not in laid:
                reading = reading.without(index)
            elif not laid[index].unsure:
                reading = reading.corrected(index, laid[index].tile)
        return decode_photo(self.file, phrase("The photo")), reading

    def with_layout(self, layout: Layout) -> "Snapshot":
        return replace(self, layout=layout)

    def without_picture(self) -> "Snapshot":
        return Snapshot(self.layout)


def read_photo(
    reader: Reader, content: bytes, name: str, *, rack: bool, rules: Rules = STANDARD
) -> Snapshot:
    with _reading:
        picture = decode_photo(content, name)
        reading = reader.read(picture, rack=rack, copies=rules.copies, melds=rules.melds)
        return replace(snapshot_of(picture, reading), file=content, reading=reading)


def read_example(reader: Reader, *, rack: bool) -> Snapshot:
    name = "rack.jpg" if rack else "table.jpg"
    content = (files("companion") / "examples" / name).read_bytes()
    return read_photo(reader, content, name, rack=rack)


def table_close_up(picture: Picture, reading: Reading) -> Snapshot:
    """Only the melds, with the rest blurred out: a camera may also see other players' racks."""
    corners = np.concatenate([tile.corners for tile in reading.tiles])
    margin = round(float(np.median([tile.width for tile in reading.tiles])) / 2)
    mask = np.zeros(picture.shape[:2], np.uint8)
    hull = cv2.convexHull(corners.astype(np.int32))
    cv2.fillConvexPoly(mask, hull, 255)
    cv2.polylines(mask, [hull], True, 255, 2 * margin + 1)
    left, top, width, height = cv2.boundingRect(mask)
    if not width or not height:
        return Snapshot()
    window = slice(top, top + height), slice(left, left + width)
    coarse = cv2.resize(picture[window], (BLUR_CELLS, BLUR_CELLS), interpolation=cv2.INTER_AREA)
    blurred = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    shown = np.where(mask[window][..., None], picture[window], blurred).astype(np.uint8)
    corner = np.array((left, top), np.float32)
    tiles = tuple(replace(tile, corners=tile.corners - corner) for tile in reading.tiles)
    return snapshot_of(shown, replace(reading, width=width, height=height, tiles=tiles))


def snapshot_of(picture: Picture, reading: Reading) -> Snapshot:
    height, width = picture.shape[:2]
    small = shrink(picture, LONGEST_SIDE)
    _, jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return Snapshot(Layout.seen_in(reading), jpeg.tobytes(), width / height, reading.warnings)
