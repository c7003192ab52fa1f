"""Where to put the camera: a drawing, and marks on its picture of where tiles can be read."""

from dataclasses import dataclass
from functools import lru_cache, partial

import cv2
import flet as ft
import flet.canvas as cv
import numpy as np

from companion.cameras.host import Viewfinder
from companion.layout import Outline
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.picture import path_through
from companion.screens.table.live_view import live_view
from engine.messages import Message, phrase
from vision.plane import READABLE
from vision.reading import Reading

_GRID = 96  # points along each side of the picture at which its detail is worked out
_FEWEST_ROWS = 2  # one row says nothing of how the table slopes away from it
_ALL, _TOO_LITTLE = 0.97, 0.15  # shares of the picture in which tiles can be read
_SHADE = "#99000000"

# The drawing is a side view in centimetres, with the table's top at 0 and up negative.
_LEFT, _TOP, _WIDTH, _HEIGHT = -26, -50, 140, 56
_LABEL_WIDTH = 68


@dataclass(frozen=True)
class Coverage:
    advice: Message
    readable: tuple[Outline, ...] = ()  # in shares of the picture's sides
    unreadable: tuple[Outline, ...] = ()


@dataclass(frozen=True)
class _Stand:
    steps: Message
    described: Message
    body: Outline  # a line through these points draws the device
    support: Outline
    lens: tuple[float, float]
    reach: tuple[float, float]  # the nearest and furthest tile


_LAPTOP = _Stand(
    phrase(
        "Stand the laptop at the table's edge, on the game's box if you can. "
        "Tip its lid forward until the picture shows the middle of the table."
    ),
    phrase("A laptop on a box, its lid tipped towards melds that lie 35 to 85 cm away"),
    ((16, -8), (-7, -8), (0, -30)),
    ((-9, -6.5), (18, -6.5), (18, 0), (-9, 0)),
    (0, -30),
    (35, 85),
)
_PHONE = _Stand(
    phrase(
        "Prop the phone on its side, on a shelf or a pile of books: the higher the better. "
        "Aim its back at the middle of the table."
    ),
    phrase("A phone on a pile of books, looking down at melds that lie 25 to 105 cm away"),
    ((-4, -37), (1, -46)),
    ((-20, -36), (-1, -36), (-1, 0), (-20, 0)),
    (0, -44),
    (25, 105),
)


def guide(width: float, *, phone: bool) -> ft.Control:
    stand = _PHONE if phone else _LAPTOP
    return w.column(
        w.middle(w.spoken(_drawing(stand, width), stand.described)), w.text(stand.steps, 16)
    )


def _drawing(stand: _Stand, width: float) -> ft.Control:
    scale, (near, far) = width / _WIDTH, stand.reach

    def shape(points: Outline, colour: ft.ColorValue, line: float = 0) -> cv.Shape:
        """Filled, unless the line has a width."""
        style = ft.PaintingStyle.STROKE if line else ft.PaintingStyle.FILL
        paint = ft.Paint(
            colour,
            stroke_width=line * scale,
            style=style,
            stroke_cap=ft.StrokeCap.ROUND,
            stroke_join=ft.StrokeJoin.ROUND,
        )
        moved = [((x - _LEFT) * scale, (y - _TOP) * scale) for x, y in points]
        return cv.Path(path_through(moved, closed=not line), paint=paint)

    tiles = [
        shape(((x, -1.2), (x + 3, -1.2)), theme.INK, 1.4)
        for x in range(round(near) + 3, round(far) - 3, 7)
    ]
    label = cv.Text(
        ((near + far) / 2 + 14 - _LEFT) * scale,
        (-38 - _TOP) * scale,
        phrase("Melds {near} to {far} cm away", near=near, far=far),
        theme.lettering(15, theme.INK),
        max_width=_LABEL_WIDTH * scale,
        text_align=ft.TextAlign.CENTER,
        alignment=ft.Alignment.CENTER,
    )
    shapes = [
        shape((stand.lens, (near, 0), (far, 0)), ft.Colors.with_opacity(0.35, theme.LEGAL_MARK)),
        shape(((_LEFT + 3, 1.6), (_LEFT + _WIDTH - 3, 1.6)), theme.WOOD, 3.2),
        shape(stand.support, theme.LINE),
        shape(stand.body, theme.INK, 2),
    ]
    return cv.Canvas([*shapes, *tiles, label], width=width, height=_HEIGHT * scale)


def aiming_view(viewfinder: Viewfinder) -> "partial[ft.Control]":
    """The live view, marked with where tiles can be read."""
    return partial(
        live_view,
        viewfinder,
        over=partial(_marks, viewfinder),
        caption=lambda: coverage(viewfinder.view()).advice,
    )


def _marks(viewfinder: Viewfinder, width: float, height: float) -> list[ft.Control]:
    """Layers for the live view: what is too far to read is shaded, and the rest outlined."""
    found = coverage(viewfinder.view())
    line = ft.Paint(theme.LEGAL_MARK, stroke_width=4, style=ft.PaintingStyle.STROKE)
    areas = [(area, ft.Paint(_SHADE)) for area in found.unreadable]
    areas += [(area, line) for area in found.readable]
    shapes: list[cv.Shape] = [
        cv.Path(path_through([(x * width, y * height) for x, y in area]), paint=paint)
        for area, paint in areas
    ]
    return [cv.Canvas(shapes, width=width, height=height)]


@lru_cache(maxsize=1)
def coverage(view: Reading | None) -> Coverage:
    """The tiles on the table show its plane, and that shows how a tile would look anywhere."""
    if view is None or view.plane is None or len(view.rows) < _FEWEST_ROWS:
        return Coverage(
            phrase("Lay a few tiles face up, near and far, to see where they can be read.")
        )
    shares = np.stack(np.meshgrid(*[np.linspace(0, 1, _GRID)] * 2), axis=-1).reshape(-1, 2)
    pixels = (shares * (view.width, view.height)).astype(np.float32)
    readable = view.plane.detail(pixels).reshape(_GRID, _GRID) >= READABLE
    if readable.mean() > _ALL:
        advice = phrase("Tiles can be read anywhere in this picture.")
    elif readable.mean() > _TOO_LITTLE:
        advice = phrase("Lay melds inside the green line. The shaded part is too far to read.")
    else:
        advice = phrase("The table is too far to read. Raise the camera, or move it closer.")
    return Coverage(advice, _outlines(readable), _outlines(~readable))


def _outlines(mask: np.ndarray) -> tuple[Outline, ...]:
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    smooth = (cv2.approxPolyDP(each, 1, True).reshape(-1, 2) / (_GRID - 1) for each in contours)
    return tuple(tuple((x, y) for x, y in points.tolist()) for points in smooth)
