"""All that the screens ask of vision. Each job runs where the pixels are: see `Viewfinder.run`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from companion import calibration
from companion.calibration import Outcome
from companion.cameras.host import Viewfinder
from companion.cameras.lookout import Lookout
from companion.layout import Layout
from companion.snapshot import Snapshot
from engine.errors import BadInput
from engine.melds import Melds
from engine.messages import Message, phrase
from engine.rules import STANDARD, Rules
from vision.live.thumbnail import shrink
from vision.photo_file import PhotoFile
from vision.reading import Picture, Reading

LONGEST_SIDE = 1280  # pixels
SHOWN_QUALITY, TAUGHT_QUALITY = 82, 97  # of a JPEG
BLUR_CELLS = 3  # across what is blurred out: too few for any tile to show


async def read_photo(
    viewfinder: Viewfinder, content: bytes, name: str, *, rack: bool, rules: Rules = STANDARD
) -> Snapshot:
    job = partial(_read_photo, rack=rack, copies=rules.copies, melds=rules.melds)
    return replace(await viewfinder.run(job, PhotoFile(content, name)), file=content)


def _read_photo(
    lookout: Lookout, picture: Picture, *, rack: bool, copies: int, melds: Melds
) -> Snapshot:
    reading = lookout.reader().read(picture, rack=rack, copies=copies, melds=melds)
    return replace(_snapshot_of(picture, reading), reading=reading)


async def read_example(viewfinder: Viewfinder, *, rack: bool) -> Snapshot:
    name = "rack.jpg" if rack else "table.jpg"
    content = (files("companion") / "examples" / name).read_bytes()
    return await read_photo(viewfinder, content, name, rack=rack)


async def read_rack(viewfinder: Viewfinder) -> Layout:
    """The tiles shown to the camera that are neither melds nor discards."""
    return await viewfinder.run(_read_rack)


def _read_rack(lookout: Lookout) -> Layout:
    reading, zones = lookout.read_rack(), lookout.zones
    for index in reversed(range(len(reading.tiles))):
        if zones.discards(reading.tiles[index].centre, (reading.width, reading.height)):
            reading = reading.without(index)
    return Layout.seen_in(reading)


async def read_table(viewfinder: Viewfinder, rules: Rules) -> Snapshot:
    """The newest frame is read afresh: a match may have paused the tracker."""
    return await viewfinder.run(partial(_read_table, copies=rules.copies, melds=rules.melds))


def _read_table(lookout: Lookout, *, copies: int, melds: Melds) -> Snapshot:
    if (frame := lookout.picture()) is not None:
        reading = lookout.reader().read(frame, copies=copies, melds=melds)
        if reading.tiles:
            return table_close_up(frame, reading)
    raise BadInput(Message("camera-sees-no-tiles", "The camera sees no tiles just now."))


async def settled_table(viewfinder: Viewfinder) -> Snapshot | None:
    """A picture of the melds that are being followed, if there are any."""
    return await viewfinder.run(_settled_table) if viewfinder.has_picture else None


def _settled_table(lookout: Lookout) -> Snapshot | None:
    frame, view = lookout.picture(), lookout.view()
    return table_close_up(frame, view) if frame is not None and view and view.tiles else None


async def marked_picture(viewfinder: Viewfinder) -> bytes | None:
    """A JPEG of the live view."""
    return await viewfinder.run(Lookout.preview)


async def take_photo(viewfinder: Viewfinder) -> PhotoFile:
    return PhotoFile(await viewfinder.run(_take_photo), phrase("The photo"))


def _take_photo(lookout: Lookout) -> bytes:
    if (picture := lookout.picture()) is None:
        raise BadInput(Message("no-picture", "The camera shows no picture."))
    return _jpeg(picture, TAUGHT_QUALITY)


async def teach_set(viewfinder: Viewfinder, photos: Sequence[PhotoFile], folder: Path) -> Outcome:
    return await viewfinder.run(partial(_teach_set, folder=folder), *photos)


def _teach_set(lookout: Lookout, *pictures: Picture, folder: Path) -> Outcome:
    return calibration.teach_from_photos(lookout.reader(), pictures, folder)


async def teach_corrections(viewfinder: Viewfinder, photo: Snapshot, folder: Path) -> Outcome:
    job = partial(_teach_corrections, corrected=photo.corrected_reading(), folder=folder)
    return await viewfinder.run(job, PhotoFile(photo.file, phrase("The photo")))


def _teach_corrections(
    lookout: Lookout, picture: Picture, *, corrected: Reading, folder: Path
) -> Outcome:
    return calibration.teach_from_corrections(lookout.reader(), picture, corrected, folder)


async def is_set_taught(viewfinder: Viewfinder, folder: Path) -> bool:
    return await viewfinder.run(partial(_is_set_taught, folder=folder))


def _is_set_taught(lookout: Lookout, *, folder: Path) -> bool:
    return calibration.profile_path(folder).exists()


async def forget_set(viewfinder: Viewfinder, folder: Path) -> Outcome:
    return await viewfinder.run(partial(_forget_set, folder=folder))


def _forget_set(lookout: Lookout, *, folder: Path) -> Outcome:
    return calibration.forget_set(lookout.reader(), folder)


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
    return _snapshot_of(shown, replace(reading, width=width, height=height, tiles=tiles))


def _snapshot_of(picture: Picture, reading: Reading) -> Snapshot:
    height, width = picture.shape[:2]
    jpeg = _jpeg(shrink(picture, LONGEST_SIDE), SHOWN_QUALITY)
    return Snapshot(Layout.seen_in(reading), jpeg, width / height, reading.warnings)


def _jpeg(picture: Picture, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
