"""From a photo's file to an upright picture, or to a sentence that says why not."""

import io
import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from engine.errors import MEGABYTE, BadInput, check_bytes
from vision.reading import Picture

MOST_BYTES = 100 * MEGABYTE
MOST_PIXELS = 200 * 10**6
LEAST_SIDE = 16  # pixels

_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "AVIF", "BMP", "TIFF", "GIF")
_BACKDROP = (128, 128, 128)  # behind transparent parts: unlike both tiles and ink

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # _check_size stands in for it, with a message for players


def load_photo(path: Path | str) -> Picture:
    path = Path(path)
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder. Name the photos in it.")
        with path.open("rb") as file:
            check_bytes(path.stat().st_size, MOST_BYTES, str(path))
            content = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        raise BadInput(f"There is no file {path}.") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    return decode_photo(content, str(path))


def decode_photo(content: bytes, name: str) -> Picture:
    """The format comes from the content, whatever the name says. Limits apply before decoding."""
    if not content:
        raise BadInput(f"{name} is empty.")
    check_bytes(len(content), MOST_BYTES, name)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata that does no harm
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            _check_size(*image.size, name)
            return _upright(image, content)
    except BadInput:
        raise
    except UnidentifiedImageError:
        raise BadInput(f"{name} is not a picture. Use a JPEG, HEIC, PNG or WebP photo.") from None
    except (MemoryError, cv2.error):
        raise BadInput(f"{name} is too large for this computer's free memory.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise BadInput(f"{name} is cut off or damaged. Copy or take the photo again.") from None


def _check_size(width: int, height: int, name: str) -> None:
    if width * height > MOST_PIXELS:
        found, most = width * height / 1e6, MOST_PIXELS / 1e6
        raise BadInput(f"{name} has {found:.0f} megapixels; the limit is {most:.0f}.")
    if min(width, height) < LEAST_SIDE:
        raise BadInput(f"{name} is only {width} by {height} pixels, too small to show a tile.")


def _upright(image: Image.Image, content: bytes) -> Picture:
    # OpenCV decodes a JPEG in half the time, but would fill a cut-off one with grey.
    if image.format in ("JPEG", "MPO") and image.mode == "RGB" and content.endswith(b"\xff\xd9"):
        decoded = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
        if decoded is not None:
            return np.asarray(decoded, np.uint8)
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(
            Image.new("RGBA", image.size, _BACKDROP), image.convert("RGBA")
        )
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    return np.asarray(cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR), np.uint8)
