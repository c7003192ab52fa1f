"""A photo or the camera's picture, with its rows and tiles marked on it."""

import math
from base64 import b64encode
from collections.abc import Callable, Collection, Sequence

import cv2
import flet as ft
import flet.canvas as cv
import numpy as np

from companion.layout import Layout, Outline, Place
from companion.screens.kit import theme
from companion.screens.kit.page_state import PageState

Point = tuple[float, float]  # shares of the picture's width and height

FINGER_REACH = 1.1  # tile widths from a tile's centre


def fitted(aspect: float, width: float, height: float) -> tuple[float, float]:
    return min(width, height * aspect), min(height, width / aspect)


def still(content: bytes, size: tuple[float, float], name: str) -> ft.Control:
    """The one way to show a JPEG or a PNG. Sent as bytes, it is blank in Safari and Firefox."""
    return ft.Image(
        b64encode(content).decode(),
        width=size[0],
        height=size[1],
        fit=ft.BoxFit.FILL,
        gapless_playback=True,
        semantics_label=name,
    )


def marked(
    image: ft.Control,
    size: tuple[float, float],
    shapes: Sequence[tuple[Outline, str]],
    tap: Callable[[Point], object] | None = None,
) -> ft.Control:
    """The image with coloured outlines over it. A tap is given as shares of its sides."""
    width, height = size

    async def tapped(event: ft.TapEvent[ft.GestureDetector]) -> None:
        if tap and (at := event.local_position):
            await PageState.current().perform(lambda: tap((at.x / width, at.y / height)))

    paths = [_path(outline, colour, size) for outline, colour in shapes]
    canvas = cv.Canvas(paths, width=width, height=height)
    touch = ft.GestureDetector(
        ft.Stack([image, canvas]), on_tap_up=tapped, exclude_from_semantics=True
    )
    clipped = ft.Container(touch, border_radius=16, clip_behavior=ft.ClipBehavior.ANTI_ALIAS)
    return ft.Row([clipped], alignment=ft.MainAxisAlignment.CENTER)


def outlines(layout: Layout, faulty: Collection[int] | None) -> list[tuple[Outline, str]]:
    """Each row as legal or faulty (not if `faulty` is None), and then the unsure tiles."""
    shapes = []
    for index, pieces in enumerate(layout.rows if faulty is not None else ()):
        if corners := [corner for piece in pieces for corner in piece.outline]:
            hull = cv2.convexHull(np.array(corners, np.float32)).reshape(-1, 2).tolist()
            colour = theme.FAULT_MARK if faulty and index in faulty else theme.LEGAL_MARK
            shapes.append((tuple((x, y) for x, y in hull), colour))
    unsure = (layout[place].outline for place in layout.unsure)
    return shapes + [(outline, theme.DOUBT_MARK) for outline in unsure if outline]


def place_at(layout: Layout, point: Point, aspect: float) -> Place | None:
    """The tile under a finger, which may miss it by a little."""
    misses = []
    for place, piece in layout:
        if piece.outline:
            corners = (np.array(piece.outline) - point) * (aspect, 1)
            misses.append((np.hypot(*corners.mean(axis=0)) / math.dist(*corners[:2]), place))
    miss, nearest = min(misses, default=(math.inf, None))
    return nearest if miss < FINGER_REACH else None


def _path(outline: Outline, colour: str, size: tuple[float, float]) -> cv.Shape:
    paint = ft.Paint(
        color=colour,
        # A legal row is also told by its thinner line.
        stroke_width=2 if colour == theme.LEGAL_MARK else 4,
        style=ft.PaintingStyle.STROKE,
        stroke_join=ft.StrokeJoin.ROUND,
    )
    return cv.Path(path_through([(x * size[0], y * size[1]) for x, y in outline]), paint=paint)


def path_through(
    pixels: Sequence[tuple[float, float]], *, closed: bool = True
) -> list[cv.Path.PathElement]:
    first, *rest = [(round(x, 1), round(y, 1)) for x, y in pixels]
    lines = [cv.Path.MoveTo(*first), *(cv.Path.LineTo(*point) for point in rest)]
    return [*lines, cv.Path.Close()] if closed else lines
