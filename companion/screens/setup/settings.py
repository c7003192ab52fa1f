"""What can be changed at any time."""

import flet as ft

from companion.match.commands import Prefer
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.device_setting import DeviceSetting
from companion.screens.kit.page_state import Sheet
from engine.messages import phrase

COUNTDOWNS = {seconds: phrase("{seconds} s", seconds=seconds) for seconds in (3, 5, 10, 20)}
COUNTDOWNS[0] = phrase("Never")
THEMES = {"system": phrase("As this device"), "light": phrase("Light"), "dark": phrase("Dark")}


def open_settings(host: Host) -> None:
    def prefer(**changes: object) -> None:
        host.app.submit(Prefer(changes))

    def draw() -> list[ft.Control]:
        chosen, passes = host.view.preferences, phrase("A legal turn passes by itself after")
        parts = [
            *DeviceSetting.choosers(),
            c.toggle(
                phrase("The camera follows the turns"),
                chosen.follow_turns,
                lambda on: prefer(follow_turns=on),
            ),
            None
            if chosen.follow_turns
            else w.section(
                passes,
                c.choices(COUNTDOWNS, chosen.countdown, lambda to: prefer(countdown=to), passes),
                None if host.has_camera else w.quiet(phrase("Only with a camera.")),
            ),
            w.section(
                phrase("Light or dark"),
                c.choices(THEMES, chosen.theme, lambda to: prefer(theme=to)),
            ),
            c.toggle(
                phrase("Chimes, where no voice speaks"),
                chosen.sounds,
                lambda on: prefer(sounds=on),
            ),
        ]
        return [part for part in parts if part]

    host.page_state.open(Sheet(phrase("Settings"), draw))
