"""What can be changed at any time."""

import flet as ft

from companion.match.commands import Prefer
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Sheet

COUNTDOWNS = {3: "3 s", 5: "5 s", 10: "10 s", 20: "20 s", 0: "Never"}
THEMES = {"system": "As this device", "light": "Light", "dark": "Dark"}


def open_settings(host: Host) -> None:
    def prefer(**changes: object) -> None:
        host.app.submit(Prefer(changes))

    def draw() -> list[ft.Control]:
        chosen, passes = host.view.preferences, "A legal turn passes by itself after"
        return [
            w.section(
                passes,
                c.choices(COUNTDOWNS, chosen.countdown, lambda to: prefer(countdown=to), passes),
                None if host.has_camera else w.quiet("Only with a camera."),
            ),
            w.section(
                "Light or dark",
                c.choices(THEMES, chosen.theme, lambda to: prefer(theme=to)),
            ),
            c.toggle(
                "Sounds for the timer and faults",
                chosen.sounds,
                lambda on: prefer(sounds=on),
            ),
        ]

    host.page_state.open(Sheet("Settings", draw))
