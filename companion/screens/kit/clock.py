"""The time that is left of a turn, to be read from across the table."""

import flet as ft

from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from engine.messages import plural_phrase

HURRY = 10  # seconds
FIGURE_WIDTH = 0.65  # of the type's size


def clock_face(seconds: int, size: float) -> ft.Control:
    """It has a ground of its own, so that it can lie on any colour. That turns red near the end."""
    ground, ink = theme.ALERT if seconds <= HURRY else ("#FDF7E7", "#14382C")
    box = ft.Container(
        w.strong(_minutes_and_seconds(seconds), size, ink),
        width=clock_width(seconds, size),
        bgcolor=ground,
        border_radius=size / 4,
        alignment=ft.Alignment.CENTER,
    )
    return w.spoken(box, plural_phrase("{count} second left", "{count} seconds left", seconds))


def clock_width(seconds: int, size: float) -> float:
    return size * FIGURE_WIDTH * len(_minutes_and_seconds(seconds))


def _minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
