"""Undo and Redo, each named after what it will do."""

import flet as ft

from companion.match import commands as do
from companion.match.app_state import AppState
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.presses import press
from engine.messages import phrase


def undo_and_redo(app: AppState) -> ft.Control | None:
    if not ((match := app.view.match) and (match.undo or match.redo)):
        return None
    undo, redo = phrase("Undo {what}", what=match.undo), phrase("Redo {what}", what=match.redo)
    slight, icons = c.Weight.SLIGHT, ft.Icons
    return w.flow(
        c.button(undo, press(app, do.Undo()), icons.UNDO_ROUNDED, slight, size=15)
        if match.undo
        else None,
        c.button(
            phrase("Redo"), press(app, do.Redo()), icons.REDO_ROUNDED, slight, size=15, name=redo
        )
        if match.redo
        else None,
        gap=0,
    )
