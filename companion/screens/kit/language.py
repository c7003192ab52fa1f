"""A page's language: its browser's, unless this device has chosen and remembered another."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import flet as ft

from companion.languages import language, own_names
from companion.screens.flet_support.localisation import localised
from companion.screens.kit.device_setting import DeviceSetting
from companion.screens.kit.page_state import PageState
from engine.messages import phrase

Arguments = ParamSpec("Arguments")


def component(draw: Callable[Arguments, ft.Control]) -> Callable[Arguments, ft.Control]:
    """Flet's, in the page's language. A plain `ft.component` would stay English."""

    @wraps(draw)
    def drawn(*args: Arguments.args, **named: Arguments.kwargs) -> ft.Control:
        return localised(draw(*args, **named), PageState.current().language)

    return ft.component(drawn)


def offer_languages(page_state: PageState) -> None:
    def speak(code: str) -> None:
        page_state.language = language(code)

    DeviceSetting(
        page_state, "language", phrase("Language"), own_names(), page_state.language.code, speak
    )
