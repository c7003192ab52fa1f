"""Letting phones in: as the camera, and for learners' hints."""

from collections.abc import Callable
from functools import partial

import flet as ft

from companion.match.commands import Prefer
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import widgets as w
from companion.screens.kit.page_state import Sheet
from companion.screens.kit.picture import still
from companion.server.phones import CERTIFICATE_NOTICE
from companion.server.roles import CAMERA, Role, player

CODE_SIDE = 280  # pixels


def open_phones(host: Host) -> None:
    phones = host.services.phones

    def allow_hints(name: str, allowed: bool) -> None:
        others = tuple(each for each in host.view.preferences.learners if each != name)
        host.app.submit(Prefer({"learners": (*others, name) if allowed else others}))

    def learner(seat: int, name: str) -> ft.Control:
        allowed = name in host.view.preferences.learners
        title, words = f"{name}'s phone", f"Only {name} should scan this. It opens their rack."
        code = partial(_show_code, host, player(seat), title, words, partial(open_phones, host))
        return w.line(
            w.grow(c.toggle(f"Hints for {name}", allowed, partial(allow_hints, name))),
            c.button("Phone", code if allowed else None, ft.Icons.QR_CODE_ROUNDED, name=title),
        )

    def draw() -> list[ft.Control]:
        shut = c.button("Shut all phones out", phones.shut_out, ft.Icons.LOCK_ROUNDED)
        return [
            w.text(
                "Choose who may have hints: on their own phone, or on this screen in their turn."
            ),
            *(learner(seat, name) for seat, name in enumerate(host.view.players)),
            w.flow(shut)
            if phones.are_let_in
            else w.quiet("No phone is let in until you show a code."),
        ]

    host.page_state.open(Sheet("Hints and phones", draw))


def show_camera_code(host: Host, then: Callable[[], object] | None = None) -> None:
    words = "Scan this with the phone that will watch the table."
    _show_code(host, CAMERA, "A phone as the camera", words, then or host.page_state.close)


def _show_code(host: Host, role: Role, title: str, words: str, then: Callable[[], object]) -> None:
    code = host.services.phones.link(role).qr_png

    def draw() -> list[ft.Control]:
        image = still(code, (CODE_SIDE, CODE_SIDE), "QR code")
        done = c.button("Done", then, weight=c.Weight.MAIN)
        return [w.text(words), w.middle(image), w.quiet(CERTIFICATE_NOTICE), w.flow(done)]

    host.page_state.open(Sheet(title, draw))
