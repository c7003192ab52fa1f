"""The one place where drawn controls are put into a page's language, and turned for Hebrew.

Flet can lay a control out from right to left, but nothing inside it can be turned back. So a page
stays left to right, and is turned piece by piece around whatever must keep its order.
"""

import re
from enum import IntEnum
from typing import Any, TypeVar

import flet as ft

from engine.messages import ENGLISH, Language, Message, translated
from engine.words import LEFT_TO_RIGHT

Drawn = TypeVar("Drawn", bound=ft.Control)

_KEEPS_ORDER = "keeps-order"
# Unicode's isolates: what stands between one and the end has no bearing on the order around it.
_OWN_DIRECTION, _FROM_THE_LEFT, _END = "\u2068", "\u2066", "\u2069"
# As in -12, 14+ and 5+12+J.
_SIGNED = re.compile(rf"(?<![\w{_END}])([+\u2212-]\d+([.,]\d+)*|[\dJ]+\+[\dJ+]*)")
_MIRRORED: dict[object, object] = {
    ft.MainAxisAlignment.START: ft.MainAxisAlignment.END,
    ft.MainAxisAlignment.END: ft.MainAxisAlignment.START,
    ft.CrossAxisAlignment.START: ft.CrossAxisAlignment.END,
    ft.CrossAxisAlignment.END: ft.CrossAxisAlignment.START,
}


class _Holds(IntEnum):
    WORDS = 0
    COMPONENT = 1  # which is drawn later, and turns itself
    ORDER = 2


def keeping_order(control: Drawn) -> Drawn:
    """Marks what runs from left to right in every language: tiles, digits on keys, a chart."""
    control.data = _KEEPS_ORDER
    return control


def localised(control: Drawn, language: Language) -> Drawn:
    """The same control, freshly drawn, with all that is in it changed in place."""
    if language is not ENGLISH:
        _translate(control, language)
        if language.is_right_to_left and _turn_around_tiles(control) is _Holds.WORDS:
            control.rtl = True
    return control


def _translate(control: ft.BaseControl, language: Language) -> None:
    if isinstance(control, ft.Text) and language.is_right_to_left:
        words = control.value
        control._values["value"] = drawn_from_the_right(words, language)
        if control.value != translated(words, language):  # a screen reader needs no marks
            control._values["semantics_label"] = control.semantics_label or words
    for name, value in list(control._values.items()):
        if isinstance(value, Message) and name != "key":
            control._values[name] = translated(value, language)
    for part in _parts(control):
        _translate(part, language)


def drawn_from_the_right(words: str, language: Language) -> str:
    """With each name and signed number isolated, or it would change places with its neighbours."""

    def isolated(own: str) -> str:
        # Bare numbers stay joined, so that a run reads 3-4-5 as its tiles lie.
        return own if own.isdecimal() else f"{_OWN_DIRECTION}{own}{_END}"

    said = translated(words, language, isolated).replace(LEFT_TO_RIGHT, "")
    return _SIGNED.sub(rf"{_FROM_THE_LEFT}\1{_END}", said)


def _turn_around_tiles(control: ft.BaseControl) -> _Holds:
    """What holds only words is left for its parent to turn, as a whole."""
    if control.data is _KEEPS_ORDER:
        return _Holds.ORDER
    if isinstance(control, ft.Component):
        return _Holds.COMPONENT
    _mirror_alignment(control)
    parts = _parts(control)
    held = [_turn_around_tiles(part) for part in parts]
    if not any(held):
        return _Holds.WORDS
    stays = isinstance(control, ft.Row) and (control.wrap or held.count(_Holds.ORDER) > 1)
    for part, holds in zip(parts, held, strict=True):
        is_arrow_between_tiles = stays and isinstance(part, ft.Icon)
        if holds is _Holds.WORDS and not is_arrow_between_tiles:
            part._values["rtl"] = True
    if isinstance(control, ft.Row | ft.Column):
        across = "alignment" if isinstance(control, ft.Row) else "horizontal_alignment"
        side = getattr(control, across)
        setattr(control, across, _MIRRORED.get(side, side))
    if isinstance(control, ft.Row) and not stays:
        control.controls = control.controls[::-1]
    return max(held)


def _mirror_alignment(control: ft.BaseControl) -> None:
    """Flutter turns a row's start and end by itself, but not left and right."""
    aligned = control.style if isinstance(control, ft.Button) else control
    if isinstance(aligned, ft.Container | ft.ButtonStyle) and (side := aligned.alignment):
        aligned.alignment = ft.Alignment(-side.x, side.y)


def _parts(control: Any) -> list[ft.BaseControl]:
    fields = (getattr(control, name) for name in control._structural_fields if name[0] != "_")
    values = [*control._values.values(), *fields]
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, ft.BaseControl)]
