"""From a photo's file to an upright picture, or to a sentence that says why not."""

import io
import math
import os
import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
import simplejpeg
from PIL import ExifTags, Image
from pillow_heif import register_heif_opener

from engine.errors import BadInput, check_bytes, system_cause
from engine.messages import Message
from vision.photo_file import MOST_BYTES, check_file, check_sides
from vision.reading import Picture

MOST_PIXELS = 200 * 10**6

_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "AVIF", "BMP", "TIFF", "GIF")
_SIGNATURE_BYTES = 16
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
# A lossless photo has a byte for every few pixels. A vast file with far fewer only wastes memory.
_LOSSLESS, _VAST, _MOST_PIXELS_A_BYTE = ("PNG", "BMP", "TIFF", "GIF"), 50 * 10**6, 10
_STRIP = 2**22  # pixels converted at a time, so that no step holds a copy of them all
_BACKDROP = (128, 128, 128)  # behind transparent parts: unlike both tiles and ink
# For each EXIF orientation: whether to transpose, and then OpenCV's code for the flip.
_TURNS: dict[object, tuple[bool, int | None]] = {
    2: (False, 1),
    3: (False, -1),
    4: (False, 0),
    5: (True, None),
    6: (True, 1),
    7: (True, -1),
    8: (True, 0),
}

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # _check_size stands in for it, with a message for players


def load_photo(path: Path | str) -> Picture:
    path = Path(path)
    try:
        if path.is_dir():
            raise BadInput(
                Message("photo-is-folder", "{path} is a folder. Name the photos in it.", path=path)
            )
        with path.open("rb") as file:
            return photo_in(file, str(path))
    except FileNotFoundError:
        raise BadInput(Message("no-file", "There is no file {path}.", path=path)) from None
    except OSError as error:
        raise BadInput(
            Message(
                "photo-unreadable",
                "{path} cannot be read: {cause}.",
                path=path,
                cause=system_cause(error),
            )
        ) from None


def photo_in(file: BinaryIO, name: str) -> Picture:
    check_bytes(os.fstat(file.fileno()).st_size, MOST_BYTES, name)
    return decode_photo(file.read(MOST_BYTES + 1), name)


def decode_photo(content: bytes, name: str) -> Picture:
    """The format comes from the content, whatever the name says. Limits apply before decoding."""
    check_file(content, name)
    if not _begins_as_a_picture(content):
        raise BadInput(
            Message(
                "not-a-picture",
                "{name} is not a picture. Use a JPEG, HEIC, PNG or WebP photo.",
                name=name,
            )
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata that does no harm
            return _upright(*_stored(content, name))
    except BadInput:
        raise
    except (MemoryError, cv2.error):
        raise BadInput(
            Message(
                "out-of-memory", "{name} is too large for this computer's free memory.", name=name
            )
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise BadInput(
            Message(
                "photo-damaged",
                "{name} is cut off or damaged. Copy or take the photo again.",
                name=name,
            )
        ) from None


def _begins_as_a_picture(content: bytes) -> bool:
    """Pillow has one error for a file that is no picture and one whose header is cut off."""
    for kind in _FORMATS:
        if kind not in Image.OPEN:
            Image.init()
        _, accepts = Image.OPEN[kind]
        if accepts and accepts(content[:_SIGNATURE_BYTES]) is True:
            return True
    return False


def _check_size(image: Image.Image, file_bytes: int, name: str) -> None:
    width, height = image.size
    pixels, megapixels = width * height, math.ceil(width * height / 1e6)
    if pixels > MOST_PIXELS:
        raise BadInput(
            Message(
                "too-many-pixels",
                "{name} has {found} megapixels; the limit is {most}.",
                name=name,
                found=megapixels,
                most=MOST_PIXELS // 10**6,
            )
        )
    if image.format in _LOSSLESS and pixels > max(_VAST, _MOST_PIXELS_A_BYTE * file_bytes):
        raise BadInput(
            Message(
                "vast-and-blank",
                "{name} has {found} megapixels but too little in them for a photo. Shrink it.",
                name=name,
                found=megapixels,
            )
        )
    check_sides(width, height, name)


def _stored(content: bytes, name: str) -> tuple[Picture, object]:
    """The pixels as the file has them, and their EXIF orientation."""
    if content.startswith(_JPEG_START) and not content.endswith(_JPEG_END):
        content += _JPEG_END  # if pixels are missing too, the decoder still says so
    with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
        _check_size(image, len(content), name)
        picture = _whole_jpeg(content, image.mode) if image.format in ("JPEG", "MPO") else None
        if picture is None:
            picture = _by_strips(image)
        return picture, image.getexif().get(ExifTags.Base.Orientation)


def _upright(stored: Picture, orientation: object) -> Picture:
    transposed, flip = _TURNS.get(orientation, (False, None))
    turned = cv2.transpose(stored) if transposed else stored
    return np.asarray(turned if flip is None else cv2.flip(turned, flip, dst=turned), np.uint8)


def _by_strips(image: Image.Image) -> Picture:
    image.load()
    width, height = image.size
    picture, rows = np.empty((height, width, 3), np.uint8), max(1, _STRIP // width)
    for top in range(0, height, rows):
        strip = image.crop((0, top, width, min(top + rows, height)))
        if strip.mode.startswith("I;16"):
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        if strip.has_transparency_data:
            backdrop = Image.new("RGBA", strip.size, _BACKDROP)
            strip = Image.alpha_composite(backdrop, strip.convert("RGBA"))
        cv2.cvtColor(np.asarray(strip.convert("RGB")), cv2.COLOR_RGB2BGR, picture[top : top + rows])
    return picture


def _whole_jpeg(content: bytes, mode: str) -> Picture | None:
    """Pillow and OpenCV would fill a cut-off one with grey, so even one in CMYK is tried here.

    None for that, and for one that is merely odd: Pillow knows their colours.
    """
    try:
        picture = simplejpeg.decode_jpeg(content, "CMYK" if mode == "CMYK" else "BGR")
    except ValueError as complaint:
        if any(sign in str(complaint).lower() for sign in ("premature end", "bad huffman")):
            raise
        return None
    return None if mode == "CMYK" else picture
