"""Rendered pictures for tests, in a set that needs no installed fonts."""

import io
import struct
import zlib
from functools import cache
from importlib.resources import files

import cv2
import numpy as np
from PIL import Image

from datasets.render.camera import Camera
from datasets.render.layout import lay_row
from datasets.render.scene import Scene, render
from datasets.render.style import Style
from engine.notation import format_row, parse_table
from vision.reader import Reader

EXAMPLES = files("companion") / "examples"
PLAIN = Style()
ORIENTATION = 0x0112
# What a camera stores for each EXIF orientation, from the upright picture.
STORED = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@cache
def reader():
    return Reader()


def laid(text, angle=0.0, ragged=0.3, spacing=2.2):
    """The rows of a typed table, one below the other and turned together."""
    rows, rng = parse_table(text), np.random.default_rng(0)
    tiles = []
    for line, row in enumerate(rows):
        at = 1j * spacing * (line - (len(rows) - 1) / 2) * np.exp(1j * np.radians(angle))
        tiles += lay_row(row, at.real, at.imag, angle, rng, ragged)
    return tuple(tiles)


def picture_of(tiles=(), *, scale=48, tilt=10, size=(800, 600), style=PLAIN, **rest):
    return render(Scene(style, Camera(*size, scale, tilt), tuple(tiles), **rest)).picture


def rows_of(reading):
    return sorted(map(format_row, reading.table))


def rows_in(text):
    return sorted(map(format_row, parse_table(text)))


def jpeg_claiming(side):
    """A small file whose header says that it is so many pixels square."""
    content = cv2.imencode(".jpg", np.full((90, 160, 3), 120, np.uint8))[1].tobytes()
    return content.replace(struct.pack(">HH", 90, 160), struct.pack(">HH", side, side), 1)


def png_claiming(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(10**6)))


def saved(picture, kind, mode="RGB", orientation=1):
    image = Image.fromarray(picture[..., ::-1]).convert(mode)
    exif, content = Image.Exif(), io.BytesIO()
    if orientation != 1:
        image, exif[ORIENTATION] = image.transpose(STORED[orientation]), orientation
    image.save(content, kind, exif=exif.tobytes(), quality=90)
    return content.getvalue()
