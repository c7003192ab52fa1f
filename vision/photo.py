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
from PIL import ExifTags, Image, ImageOps
from pillow_heif import register_heif_opener

from engine.errors import MEGABYTE, BadInput, check_bytes
from vision.reading import Picture

MOST_BYTES = 100 * MEGABYTE
MOST_PIXELS = 200 * 10**6
LEAST_SIDE = 16  # pixels

_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "AVIF", "BMP", "TIFF", "GIF")
_SIGNATURE_BYTES = 16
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
            raise BadInput(f"{path} is a folder. Name the photos in it.")
        with path.open("rb") as file:
            return photo_in(file, str(path))
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}.") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None


def photo_in(file: BinaryIO, name: str) -> Picture:
    check_bytes(os.fstat(file.fileno()).st_size, MOST_BYTES, name)
    return decode_photo(file.read(MOST_BYTES + 1), name)


def decode_photo(content: bytes, name: str) -> Picture:
    """The format comes from the content, whatever the name says. Limits apply before decoding."""
    if not content:
        raise BadInput(f"{name} is empty.")
    check_bytes(len(content), MOST_BYTES, name)
    if not _begins_as_a_picture(content):
        raise BadInput(f"{name} is not a picture. Use a JPEG, HEIC, PNG or WebP photo.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata that does no harm
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            _check_size(*image.size, name)
            return _upright(image, content)
    except BadInput:
        raise
    except (MemoryError, cv2.error):
        raise BadInput(f"{name} is too large for this computer's free memory.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise BadInput(f"{name} is cut off or damaged. Copy or take the photo again.") from None


def _begins_as_a_picture(content: bytes) -> bool:
    """Pillow has one error for a file that is no picture and one whose header is cut off."""
    for kind in _FORMATS:
        if kind not in Image.OPEN:
            Image.init()
        _, accepts = Image.OPEN[kind]
        if accepts and accepts(content[:_SIGNATURE_BYTES]) is True:
            return True
    return False


def _check_size(width: int, height: int, name: str) -> None:
    if width * height > MOST_PIXELS:
        found, most = math.ceil(width * height / 1e6), MOST_PIXELS / 1e6
        raise BadInput(f"{name} has {found:.0f} megapixels; the limit is {most:.0f}.")
    if min(width, height) < LEAST_SIDE:
        raise BadInput(f"{name} is only {width} by {height} pixels, too small to show a tile.")


def _upright(image: Image.Image, content: bytes) -> Picture:
    if image.format in ("JPEG", "MPO") and (stored := _whole_jpeg(content, image.mode)) is not None:
        transposed, flip = _TURNS.get(image.getexif().get(ExifTags.Base.Orientation), (False, None))
        turned = cv2.transpose(stored) if transposed else stored
        return np.asarray(turned if flip is None else cv2.flip(turned, flip, dst=turned), np.uint8)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(
            Image.new("RGBA", image.size, _BACKDROP), image.convert("RGBA")
        )
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR), np.uint8)


def _whole_jpeg(content: bytes, mode: str) -> Picture | None:
    """None for one that is merely odd. Pillow and OpenCV would fill a cut-off one with grey."""
    try:
        return simplejpeg.decode_jpeg(content, "BGR") if mode in ("RGB", "L") else None
    except ValueError as complaint:
        if any(sign in str(complaint).lower() for sign in ("premature end", "bad huffman")):
            raise
        return None
