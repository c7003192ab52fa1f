"""What else lies on a table: keys, cards, dice, score pads, boxes, snacks and hands."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress, product
from string import ascii_uppercase

import cv2
import numpy as np

from datasets.render.fonts import SYMBOLS, TRAINING_FAMILIES, glyph
from datasets.render.paint import (
    Array,
    Paint,
    Rng,
    any_paint,
    blend,
    clouds,
    dimmed,
    filled,
    hsv,
    lit,
    pale_paint,
    pick,
    rounded,
)
from datasets.render.slab import Slab, lying
from datasets.render.surface import patterned

PX = 40  # per tile width, in the pictures of these things
LETTERS = "ACEFGHKMNPRTUVWXYadefhkmnrstuvwxy#%&?+="
_LIKE_NUMERALS = "BGIOQSZ"
_PIPS = (0.25, 0.2), (0.58, 0.2), (0.42, 0.35), (0.25, 0.5), (0.58, 0.5), (0.42, 0.63), (0.42, 0.15)

Thing = Callable[[Rng, float, float], list[Slab]]


def _write(
    sheet: Array, font: str, text: str, x: float, y: float, tall: float, ink: Paint, wide: float = 1
) -> None:
    """`wide` is the letters' width, as a share of their own."""
    shape = np.hstack([_letter(font, letter, max(3, round(tall)), wide) for letter in text])
    patch = sheet[int(y) : int(y) + shape.shape[0], int(x) : int(x) + shape.shape[1]]
    if patch.size:
        height, width = patch.shape[:2]
        patch[:] = blend(patch, filled(width, height, ink), shape[:height, :width])


def _letter(font: str, letter: str, tall: int, share: float = 1) -> Array:
    ink = glyph(font, letter)
    wide = int(np.clip(share * tall * ink.shape[1] / ink.shape[0], 1, 1.3 * tall))
    small = cv2.resize(ink, (wide, tall), interpolation=cv2.INTER_AREA)
    return np.pad(small, ((0, 0), (0, 1 + tall // 10))).astype(np.float32) / 255


def _font(rng: Rng) -> str:
    return pick(rng, TRAINING_FAMILIES)[0]


def _text(rng: Rng, letters: str, longest: int) -> str:
    return "".join(pick(rng, letters) for _ in range(rng.integers(1, longest + 1)))


def _slab(sheet: Array, x: float, y: float, angle: float, corner: float, thick: float) -> Slab:
    height, width = sheet.shape[:2]
    alpha = np.clip(rounded(width, height, corner * min(width, height)), 0, 1)
    centre, right, down = lying(x, y, thick, angle, width / PX, height / PX)
    blue, green, red = sheet[height // 2, 0] * 0.7
    return Slab(sheet, alpha, centre, right, down, thick, (blue, green, red))


def keyboard(rng: Rng, x: float, y: float) -> list[Slab]:
    pale = rng.random() < 0.6
    paint, ink = (pale_paint(rng), (50, 50, 50)) if pale else ((35, 35, 35), (225, 225, 225))
    side, angle, font = int(rng.uniform(0.6, 1.3) * PX), rng.uniform(0, 360), _font(rng)
    pitch = side / PX * rng.uniform(1.05, 1.25) * np.exp(1j * np.radians(angle))
    tall, place = side * rng.uniform(0.2, 0.4), side * rng.uniform(0.12, 0.35)
    keys = []
    for row in range(rng.integers(2, 5)):
        for column in range(7):
            key = filled(side, side, paint)
            letters = "1234567890" if row == 0 and tall < 0.3 * side else LETTERS
            _write(key, font, pick(rng, letters), place, place, tall, ink)
            at = complex(x, y) + pitch * complex(column - 3 + 0.3 * row, row - 1)
            keys.append(_slab(key, at.real, at.imag, angle, 0.15, 0.12))
    return keys


def score_pad(rng: Rng, x: float, y: float) -> list[Slab]:
    width, height = (rng.uniform(2.5, 6, 2) * PX).astype(int)
    sheet, font, line = (
        filled(width, height, pale_paint(rng)),
        _font(rng),
        int(rng.integers(10, 40)),
    )
    ink = pick(rng, ((40, 40, 40), (140, 60, 30), any_paint(rng)))
    letters, ruled = pick(rng, ("0123456789", "0123456789", LETTERS)), rng.random() < 0.6
    column = int(line * rng.uniform(1.8, 3))
    for top in range(4, height, line):
        for left in range(6, width, column):
            if rng.random() < 0.7:
                _write(sheet, font, _text(rng, letters, 3), left, top + 2, line * 0.6, ink)
    if ruled:
        sheet[::line] = sheet[:, ::column] = (170, 150, 140)
    return [_slab(sheet, x, y, rng.uniform(0, 360), 0.01, 0.03)]


def box(rng: Rng, x: float, y: float) -> list[Slab]:
    side = int(rng.uniform(3, 6) * PX)
    sheet = patterned(rng, side) if rng.random() < 0.5 else filled(side, side, any_paint(rng))
    for _ in range(rng.integers(2, 6)):
        left, top = rng.uniform(0, 0.8 * side, 2)
        text = _text(rng, LETTERS + "0123456789", 8)
        _write(sheet, _font(rng), text, left / 2, top, rng.uniform(8, 45), any_paint(rng))
    return [_slab(sheet, x, y, rng.uniform(0, 360), 0.02, rng.uniform(0.2, 0.8))]


def card(rng: Rng, x: float, y: float) -> list[Slab]:
    width = int(rng.uniform(1.5, 2.6) * PX)
    sheet, ink = (
        filled(width, int(width * 1.45), pale_paint(rng)),
        pick(rng, ((30, 30, 200), (30,) * 3)),
    )
    rank, suit, font = pick(rng, "A23456789KQ"), pick(rng, "♠♥♦♣"), _font(rng)
    for _ in range(2):
        _write(sheet, font, rank, 4, 5, width * 0.16, ink)
        for left, top in ((0.25, 0.25), (0.6, 0.25), (0.42, 0.5))[: rng.integers(1, 4)]:
            _write(sheet, SYMBOLS, suit, left * width, top * width, width * 0.2, ink)
        sheet = sheet[::-1, ::-1].copy()
    return [_slab(sheet, x, y, rng.uniform(0, 360), 0.07, 0.02)]


def domino(rng: Rng, x: float, y: float) -> list[Slab]:
    """Or, with one square, a die."""
    side, squares = int(rng.uniform(0.6, 1) * PX), int(rng.integers(1, 3))
    sheet, ink = filled(side, side * squares, pale_paint(rng)), dimmed(any_paint(rng), 0.5)
    for spot in rng.choice(9 * squares, int(rng.integers(2, 5 * squares + 1)), replace=False):
        at = int(side * (spot % 3 + 1) / 4), int(side * (spot // 9 + (spot // 3 % 3 + 1) / 4))
        cv2.circle(sheet, at, side // 10, ink, -1, cv2.LINE_AA)
    return [_slab(sheet, x, y, rng.uniform(0, 360), 0.12, 0.35)]


def phone(rng: Rng, x: float, y: float) -> list[Slab]:
    sheet = filled(int(2.7 * PX), int(5.6 * PX), (25, 22, 22))
    if rng.random() < 0.6:
        sheet[8:-8, 5:-5] = any_paint(rng)
        for top in range(16, sheet.shape[0] - 30, 26):
            for left in range(10, sheet.shape[1] - 24, 24):
                sheet[top : top + 17, left : left + 17] = any_paint(rng)
    return [_slab(sheet, x, y, rng.uniform(0, 360), 0.12, 0.3)]


def snacks(rng: Rng, x: float, y: float) -> list[Slab]:
    paint = pick(rng, (hsv(38, 0.45, 0.9), pale_paint(rng), any_paint(rng)))
    size, corner, heap = rng.uniform(0.4, 1.6) * PX, rng.uniform(0.1, 0.5), []
    for _ in range(rng.integers(2, 9)):
        width, height = int(size), int(size * rng.uniform(1, 1.6))
        sheet = lit(filled(width, height, paint), 1 + 0.12 * clouds(rng, width, height, 5, 5))
        across, down = rng.normal(0, 1.3, 2)
        heap.append(_slab(sheet, x + across, y + down, rng.uniform(0, 360), corner, 0))
    return heap


def mug(rng: Rng, x: float, y: float) -> list[Slab]:
    side = int(rng.uniform(0.8, 3.4) * PX)
    sheet = filled(side, side, pick(rng, (pale_paint(rng), any_paint(rng))))
    for share in sorted(rng.uniform(0.2, 0.46, 2), reverse=True):
        cv2.circle(sheet, (side // 2,) * 2, int(side * share), any_paint(rng), -1, cv2.LINE_AA)
    return [_slab(sheet, x, y, 0, 0.5, 0)]


def hand(rng: Rng, x: float, y: float) -> list[Slab]:
    width, height, unit = 5 * PX, 9 * PX, PX
    skin = hsv(rng.uniform(12, 28), rng.uniform(0.22, 0.6), rng.uniform(0.35, 0.97))
    shape, sheet = np.zeros((height, width), np.uint8), filled(width, height, skin)
    palm = (width // 2, int(4.6 * unit))
    cv2.line(shape, palm, (width // 2, height), (255,), int(2.3 * unit))
    cv2.circle(shape, palm, int(1.55 * unit), (255,), -1)
    for finger in range(5):
        root = np.array([palm[0] + (finger - 2) * 0.6 * unit, palm[1] - 0.5 * unit])
        lean = (finger - 2) * rng.uniform(0.03, 0.2)
        tip = root + np.array([np.sin(lean), -np.cos(lean)]) * unit * rng.uniform(1.8, 3.6)
        ends = root.astype(int).tolist(), tip.astype(int).tolist()
        cv2.line(shape, *ends, (255,), int(0.58 * unit))
        nail = pick(rng, (dimmed(skin, 1.15), dimmed(skin, 1.15), (50, 40, 190)))
        cv2.ellipse(sheet, (ends[1], (0.34 * unit, 0.44 * unit), 0), nail, -1, cv2.LINE_AA)
    alpha = cv2.blur(shape, (3, 3)).astype(np.float32) / 255
    sheet = lit(sheet, 0.55 + 0.45 * cv2.blur(alpha, (17, 17)))
    centre, right, down = lying(x, y, 0.8, rng.uniform(0, 360), 5, 9)
    return [Slab(sheet, alpha, centre, right, down)]


def letter_tiles(rng: Rng, x: float, y: float) -> list[Slab]:
    """Words that cross, on the bare table or on a board."""
    side, font = int(rng.uniform(0.75, 1.3) * PX), _font(rng)
    height = int(side * (1 + 0.2 * rng.random() ** 2))
    paint = pick(rng, (pale_paint(rng), pale_paint(rng), hsv(36, rng.uniform(0.2, 0.5), 0.88)))
    ink = pick(rng, ((28, 28, 28), (28, 28, 28), dimmed(any_paint(rng), 0.5)))
    tall, scored = side * rng.uniform(0.36, 0.62), rng.random() < 0.75
    angle, corner, thick = rng.uniform(0, 360), rng.uniform(0.02, 0.15), rng.uniform(0.1, 0.3)
    pitch, turn = 1 + 0.25 * rng.random() ** 2, np.exp(1j * np.radians(angle))
    places: set[tuple[int, int]] = set()
    for _ in range(rng.integers(1, 6)):
        (across, down), downwards = rng.integers(-3, 2, 2).tolist(), rng.random() < 0.35
        word = range(rng.integers(1, 7))
        places |= {(across, down + at) if downwards else (across + at, down) for at in word}

    def laid(sheet: Array, across: int, down: int, corner: float, thick: float) -> Slab:
        at = complex(x, y) + complex(across * side, down * height) * pitch / PX * turn
        return _slab(sheet, at.real, at.imag, angle, corner, thick)

    slabs = []
    if rng.random() < 0.35:
        paints = [pale_paint(rng), any_paint(rng), any_paint(rng)]
        for across, down in sorted(set(product(range(-3, 4), repeat=2)) - places):
            square = filled(side, height, paints[bonus := pick(rng, (0, 0, 0, 1, 2))])
            for line in range(3 * bool(bonus)):
                text = _text(rng, ascii_uppercase + "23", 5)
                _write(square, font, text, 4, 5 + line * side / 4, side / 6, ink)
            slabs.append(laid(square, across, down, 0.01, 0))
    for across, down in sorted(places):
        sheet, letter = filled(side, height, paint), pick(rng, _LIKE_NUMERALS + ascii_uppercase)
        wide = _letter(font, letter, round(tall)).shape[1]
        left, top = max(0, (side - wide) / 2 - scored), (height - tall) * rng.uniform(0.3, 0.5)
        _write(sheet, font, letter, left, top, tall, ink)
        if scored:
            _write(sheet, font, pick(rng, "11123458"), 0.76 * side, 0.74 * height, side / 6, ink)
        slabs.append(laid(sheet, across, down, corner, thick))
    return slabs


def card_fan(rng: Rng, x: float, y: float) -> list[Slab]:
    """Each card shows a strip with its number and suit, about as wide as a tile."""
    width, font, paper = int(rng.uniform(1.4, 4.4) * PX), _font(rng), pale_paint(rng)
    height, tall = int(width * 1.45), width * rng.uniform(0.13, 0.28)
    angle, spread = rng.uniform(0, 360), 16 * rng.random() ** 2
    step = rng.uniform(0.75, 2.2) * tall if rng.random() < 0.7 else rng.uniform(0.3, 1.1) * width
    narrowing, suit_size, edge = rng.uniform(0.5, 1), rng.uniform(0.68, 1), rng.uniform(0.7, 1.1)
    margin, gap, is_framed = (
        rng.uniform(0.15, 0.4) * tall,
        rng.uniform(0.08, 0.35),
        rng.random() < 0.4,
    )
    at, cards = complex(x, y), []
    for number in range(rng.integers(1, 8)):
        sheet, ink = filled(width, height, paper), pick(rng, ((35, 30, 200), (30,) * 3))
        rank, suit = pick(rng, (*"A23456789JQK", "10", "10")), pick(rng, "♠♥♦♣")
        pips = rng.random(7) < rng.uniform(0.1, 0.9)
        for _ in range(2):
            _write(sheet, font, rank, margin, margin, tall, ink, narrowing / len(rank) ** 0.6)
            _write(
                sheet, SYMBOLS, suit, 0.7 * margin, margin + (1 + gap) * tall, suit_size * tall, ink
            )
            for left, top in compress(_PIPS, pips):
                _write(sheet, SYMBOLS, suit, left * width, top * width, width * 0.19, ink)
            sheet = sheet[::-1, ::-1].copy()
        court = sheet[width // 5 : -width // 5, width // 4 : -width // 4]
        if rank in "JQK":
            court[:] = cv2.resize(patterned(rng, 96), court.shape[1::-1])
        if is_framed:
            court[[0, -1]] = court[:, [0, -1]] = dimmed(paper, 0.5)
        sheet[[0, -1]] = sheet[:, [0, -1]] = dimmed(paper, min(edge, 1))
        thick = 0.02 * (edge < 0.9)
        cards.append(_slab(sheet, at.real, at.imag, angle + number * spread, 0.06, thick))
        at += complex(step, rng.normal(0, 0.2) * tall) / PX * np.exp(1j * np.radians(angle))
    return cards


def stains(rng: Rng, x: float, y: float) -> list[Slab]:
    """Rings and blots, on the table or on scraps of paper."""
    slabs = []
    for _ in range(rng.integers(1, 5)):
        side = int(rng.uniform(0.7, 2) * PX)
        height = int(side * rng.uniform(1, 1.5))
        down, across = np.ogrid[:height, :side]
        away = np.hypot(across - side / 2, down - height * rng.uniform(0.35, 0.5)) / side
        away = away + rng.uniform(0.01, 0.1) * clouds(rng, side, height, 5, 5)
        radius, ring = rng.uniform(0.12, 0.36), rng.random() < 0.4
        depth = 0.04 - np.abs(away - radius) if ring else radius - away
        mottle = np.clip(0.8 + rng.uniform(0, 0.6) * clouds(rng, side, height, 8, 8), 0, 1)
        blot = (np.clip(depth * rng.uniform(8, 40), 0, 1) * mottle).astype(np.float32)
        sheet = filled(side, height, dimmed(any_paint(rng), 0.6))
        left, top = rng.normal((x, y), 1.5)
        if rng.random() < 0.5:
            sheet = blend(filled(side, height, pale_paint(rng)), sheet, blot)
            slabs.append(_slab(sheet, left, top, rng.uniform(0, 360), 0.06, 0.1 * rng.random()))
        else:
            slabs.append(replace(_slab(sheet, left, top, rng.uniform(0, 360), 0, 0), alpha=blot))
    return slabs


THINGS: tuple[Thing, ...] = (keyboard, score_pad, box, card, domino, phone, snacks, mug)
LOOK_ALIKES: tuple[Thing, ...] = (*[letter_tiles, card_fan] * 3, stains)
