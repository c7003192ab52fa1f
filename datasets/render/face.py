"""The face of a tile, upright and flat: body, relief and ink."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from datasets.render.fonts import SYMBOLS, glyph, has_font
from datasets.render.joker import joker_ink
from datasets.render.paint import Array, Rng, blend, clouds, dimmed, filled, lit, rounded
from datasets.render.style import Mark, Relief, Style
from engine.tiles import JOKERS, Colour, Tile
from vision.jokers import INKS

WIDEST_NUMERAL = 0.84  # tile widths; a wider one is squeezed


@dataclass(frozen=True)
class _Blank:
    alpha: Array
    tone: Array
    slope_x: Array
    slope_y: Array


def _stamp(sheet: Array, ink: Array, x: float, y: float, width: float, height: float) -> None:
    """Print ink on a float sheet, centred on a pixel."""
    size = min(max(round(width), 1), sheet.shape[1]), min(max(round(height), 1), sheet.shape[0])
    left = min(max(round(x - size[0] / 2), 0), sheet.shape[1] - size[0])
    top = min(max(round(y - size[1] / 2), 0), sheet.shape[0] - size[1])
    patch = sheet[top : top + size[1], left : left + size[0]]
    np.maximum(patch, cv2.resize(ink, size, interpolation=cv2.INTER_AREA) / 255, out=patch)


def _slopes(heights: Array) -> tuple[Array, Array]:
    across = cv2.Sobel(heights, cv2.CV_32F, 1, 0, scale=1 / 8)
    return across, cv2.Sobel(heights, cv2.CV_32F, 0, 1, scale=1 / 8)


@lru_cache(maxsize=64)
def _blank(style: Style, width: int, face_up: bool) -> _Blank:
    height = round(width * style.aspect)
    depth = rounded(width, height, style.corner * width)
    y, x = np.ogrid[:height, :width]
    ground = np.minimum(depth, style.bevel * width) * 0.5
    tone = 1 - style.seam * np.clip(1.3 - depth / (0.035 * width), 0, 1)
    relief = style.relief if face_up else Relief.NONE
    if relief in (Relief.DISH, Relief.DIMPLE):
        place, radius = (style.numeral_place + 0.02, 0.42) if relief is Relief.DISH else (0.74, 0.2)
        away = np.hypot(x - width / 2, y - place * height) / (radius * width)
        ground = ground + np.minimum(away**2 - 1, 0) * radius * width * 0.2
        tone = tone - 0.04 * style.depth * (away < 1)
    elif relief is Relief.FRAME:
        ground = ground - np.clip(depth - 0.1 * width, 0, 0.03 * width)
    elif relief is Relief.RIBS:
        ground = ground + np.sin(y * 50 / width) * (y > 0.7 * height) * 0.015 * width
    if style.logo and relief is not Relief.DIMPLE:
        logo = np.zeros((height, width), np.float32)
        place = 0.81 if face_up else 0.5
        _stamp(logo, glyph(style.font, style.logo), width / 2, place * height, *_logo_size(width))
        ground = ground - logo * 0.012 * width
        tone = tone - logo * (0.55 if style.logo_printed else 0.1 * style.depth)
    slopes = _slopes(np.asarray(ground * style.depth, np.float32))
    return _Blank(np.clip(depth + 0.5, 0, 1), np.asarray(tone, np.float32), *slopes)


def _logo_size(width: int) -> tuple[float, float]:
    return 0.74 * width, 0.15 * width


@lru_cache(maxsize=256)
def _digit(style: Style, digit: int) -> Array:
    """Bent a little, as sets have typefaces of their own."""
    ink = glyph(style.font, str(digit), style.stroke)
    tall, wide = ink.shape
    if digit == 7 and style.barred_seven:
        ink = ink.copy()
        ink[round(0.45 * tall) : round(0.58 * tall), wide // 6 : -wide // 10] = 255
    if not style.wobble and not style.slant:
        return ink
    ink, rng = np.pad(ink, tall // 6), np.random.default_rng([style.seed, digit])
    y, x = (np.asarray(axis) for axis in np.indices(ink.shape, np.float32))
    across, down = (style.wobble * tall * clouds(rng, len(x[0]), len(x), 2, 2) for _ in range(2))
    bent = cv2.remap(ink, x + across + style.slant * (y - y.mean()), y + down, cv2.INTER_LINEAR)
    left, top, wide, tall = cv2.boundingRect(bent)
    return bent[top : top + tall, left : left + wide]


def _numeral(style: Style, number: int) -> Array:
    digits = [_digit(style, int(digit)) for digit in str(number)]
    if len(digits) == 1:
        return digits[0]
    height = digits[1].shape[0]
    first = cv2.resize(digits[0], (digits[0].shape[1], height))
    return np.hstack(
        [first, np.zeros((height, round(style.spacing * height)), np.uint8), digits[1]]
    )


def _ink(style: Style, tile: Tile, width: int, rng: Rng) -> tuple[Array, tuple[float, ...]]:
    """All that is printed in the tile's colour, and the numeral's box in shares of the face."""
    height = round(width * style.aspect)
    sheet = np.zeros((height, width), np.float32)
    x = width * (0.5 + rng.normal(0, 0.01))
    y = height * (style.numeral_place + rng.normal(0, 0.006))
    if tile.is_joker:
        picture = joker_ink(style.joker, style.seed + JOKERS.index(tile))
        wide = tall = width * (0.62 + 0.24 * np.random.default_rng(style.seed).random())
        y = max(y, tall / 2 + 0.08 * width)
    else:
        picture = _numeral(style, tile.number)
        tall = style.numeral_height * height
        wide = tall * style.stretch * picture.shape[1] / picture.shape[0]
        wide = min(wide, width * (0.58 if style.ringed else WIDEST_NUMERAL))
    _stamp(sheet, picture, x, y, wide, tall)
    box = (x - wide / 2) / width, (y - tall / 2) / height, wide / width, tall / height
    if tile.is_joker:
        if style.seed % 8 == 7 and not style.logo:
            _stamp(sheet, glyph(style.font, "JOKER"), x, y + 0.7 * tall, *_logo_size(width))
        return sheet, box
    if tile.number in (6, 9) or (style.marks_all and not style.badge):
        dot, foot = max(0.09 * width, 0.16 * tall), y + tall / 2
        disc, bar = np.clip(rounded(16, 16, 8), 0, 1) * 255, np.full((2, 2), 255, np.uint8)
        if style.mark is Mark.LINE:
            _stamp(sheet, bar, x, foot + 0.8 * dot, max(wide, 0.25 * width), 0.6 * dot)
        elif style.mark is Mark.DOT:
            _stamp(sheet, disc, x, foot + dot, dot, dot)
        elif style.mark is Mark.FULL_STOP and tile.number < 10:
            _stamp(sheet, disc, x + wide / 2 + 0.6 * dot, foot - dot / 2, dot, dot)
    if style.badge and has_font(SYMBOLS):
        _stamp(sheet, glyph(SYMBOLS, style.badge), x, 0.75 * height, 0.24 * width, 0.24 * width)
    if style.ringed:
        cv2.circle(sheet, (round(x), round(y)), round(0.41 * width), (1,), max(1, width // 30))
    return sheet, box


@dataclass(frozen=True)
class Face:
    picture: Array
    alpha: Array
    numeral: tuple[float, ...]  # left, top, width and height, in shares of the face


def paint_face(
    style: Style, tile: Tile | None, width: int, light: tuple[float, float], rng: Rng
) -> Face:
    """Paint a face so many pixels wide, or a back for no tile; light is in the face's axes."""
    blank = _blank(style, width, tile is not None)
    height = blank.alpha.shape[0]
    picture = filled(width, height, dimmed(style.body, rng.uniform(0.96, 1.02)))
    box: tuple[float, ...] = (0, 0, 1, 1)
    if tile is not None:
        ink, box = _ink(style, tile, width, rng)
        colour = tile.colour or (INKS[tile] if tile.kind or style.red_jokers else None)
        index = list(Colour).index(colour) if colour else (style.seed + rng.integers(2)) % 4
        cover = ink * np.float32(rng.uniform(0.88, 1))
        if style.engraving:
            slope_x, slope_y = _slopes(cv2.blur(ink, (3, 3)))
            glint = np.clip((slope_x * light[0] + slope_y * light[1]) * 3, 0, 1)
            wear = np.clip(clouds(rng, width, height, 7, 9) - 0.3, 0, 1)
            cover *= 1 - style.engraving * np.clip(0.6 * glint + 0.3 * wear, 0, 0.8)
        picture = blend(picture, filled(width, height, style.inks[index]), cover)
    shade = blank.tone + 0.5 * (blank.slope_x * light[0] + blank.slope_y * light[1])
    return Face(lit(picture, shade), blank.alpha, box)
