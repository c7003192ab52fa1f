"""A canvas of the browser's own for the camera's pictures, which so never pass through Flutter.

Flutter would repaint the whole page for each, and in WebKit leave a gigabyte of them behind. Flet's
one way to put an element among its controls is a web view: static/live_canvas.js swaps it for the
canvas.
"""

import flet as ft


@ft.control("WebView")  # type: ignore[arg-type]
class _Placeholder(ft.LayoutControl):
    url: str = ""


def live_canvas(width: float, height: float, name: str) -> ft.Control:
    canvas = _Placeholder(url="about:blank#live", width=width, height=height)
    return ft.Semantics(
        content=ft.Container(canvas, ignore_interactions=True),
        label=name,
        image=True,
        container=True,
        exclude_semantics=True,
    )
