"""Letting devices in: players' phones, a main screen and a camera."""

import sys
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import flet as ft

from companion.cameras.names import PHONE
from companion.screens.flet_support.localisation import keeping_order
from companion.screens.host import Host
from companion.screens.kit import controls as c
from companion.screens.kit import theme
from companion.screens.kit import widgets as w
from companion.screens.kit.frame import sheet_width
from companion.screens.kit.page_state import Action, Sheet
from companion.screens.kit.picture import still
from companion.server.link_notices import CERTIFICATE_NOTICE, PLAIN_NOTICE, WINDOWS_FIREWALL_NOTICE
from companion.server.roles import CAMERA, PHONE_ROLES, PLAIN_ROLES, SCREEN, Role, player
from engine.messages import phrase

if TYPE_CHECKING:
    from companion.server.phones import Phones

CODE_SIDE = 260  # pixels
NEEDS_A_COMPUTER = phrase(
    "To link other people's phones, a tablet or a TV, run Tilesight on a laptop. "
    "Here everyone shares this device."
)


@dataclass(frozen=True)
class Device:
    role: Role
    title: str
    instruction: str


CAMERA_PHONE = Device(
    CAMERA,
    phrase("A phone as the camera"),
    phrase("Scan this with the phone that will watch the table."),
)
MAIN_SCREEN = Device(
    SCREEN,
    phrase("A tablet or TV as the main screen"),
    phrase("Scan this with the tablet or phone that the whole table will use."),
)


def open_phones(host: Host) -> None:
    phones = host.platform.phones

    def draw() -> list[ft.Control]:
        if phones is None:
            return [w.quiet(NEEDS_A_COMPUTER)]
        if not host.is_computer:
            return [w.quiet(phrase("Devices are let in at the computer."))]
        seats = ((host.app.seats.seat_of(name), name) for name in host.view.players)
        devices = [_players_phone(seat, name) for seat, name in seats if seat is not None]
        devices.append(MAIN_SCREEN)
        if host.view.camera.source == PHONE or phones.has_link(CAMERA):
            devices.append(CAMERA_PHONE)
        return [*(_entry(host, phones, device) for device in devices), *_choices(phones)]

    def watching() -> object:
        return phones and [phones.is_here(role) for role in PHONE_ROLES]

    host.page_state.open(Sheet(phrase("Phones and tablets"), draw, watching=watching))


def show_camera_code(host: Host, then: Action | None = None) -> None:
    if phones := host.platform.phones:
        _show_code(host, phones, CAMERA_PHONE, then or host.page_state.close)


def _players_phone(seat: int, name: str) -> Device:
    return Device(
        player(seat),
        phrase("{player}'s phone", player=name),
        phrase("Only {player} should scan this. It opens their rack.", player=name),
    )


def _entry(host: Host, phones: "Phones", device: Device) -> ft.Control:
    role = device.role
    state = None
    if phones.is_here(role):
        state = w.text(phrase("Connected"), 14, theme.ACCENT)
    elif phones.has_link(role):
        state = w.quiet(phrase("Has a code, and is not connected"), 14)
    withdraw = c.button(
        phrase("Withdraw"),
        partial(phones.revoke, role),
        weight=c.Weight.SLIGHT,
        size=14,
        name=phrase("Withdraw the code: {device}", device=device.title),
    )
    show = partial(_show_code, host, phones, device, partial(open_phones, host))
    code = c.button(phrase("Code"), show, ft.Icons.QR_CODE_ROUNDED, size=15, name=device.title)
    title = w.text(device.title, 16, expand=True)
    if state is None:
        return w.line(title, code)
    return w.column(w.line(title, code), w.line(w.grow(state), withdraw), gap=0)


def _choices(phones: "Phones") -> list[ft.Control]:
    if not (phones.are_let_in or any(map(phones.has_link, PHONE_ROLES))):
        return [w.quiet(phrase("No phone is let in until you show a code."))]
    back = phrase("Let them back in whenever Tilesight starts")
    return [
        c.toggle(back, phones.choices.come_back, phones.let_come_back),
        w.flow(
            None if phones.are_let_in else c.button(phrase("Let them back in"), phones.let_in),
            c.button(phrase("Shut all phones out"), phones.shut_out, ft.Icons.LOCK_ROUNDED),
        ),
    ]


def _show_code(host: Host, phones: "Phones", device: Device, then: Action) -> None:
    host.require_computer()
    role = device.role
    link = phones.link(role)
    code = link.qr_png

    def use_plain_links(plain: bool) -> None:
        phones.use_plain_links(plain)
        _show_code(host, phones, device, then)

    def draw() -> list[ft.Control]:
        side = min(CODE_SIDE, sheet_width(sheet))
        shown = w.middle(still(code, (side, side), phrase("QR code")))
        done = w.flow(c.button(phrase("Done"), then, weight=c.Weight.MAIN))
        if phones.is_here(role):
            return [w.notice(phrase("It has arrived."), theme.GOOD), shown, done]
        parts = [w.text(device.instruction), shown]
        if role == SCREEN:
            address = keeping_order(w.strong(link.url, 15))
            parts.append(w.column(w.quiet(phrase("On a TV, type this in:")), address, gap=2))
        parts.append(w.quiet(PLAIN_NOTICE if link.is_plain else CERTIFICATE_NOTICE))
        if sys.platform == "win32":
            parts.append(w.quiet(WINDOWS_FIREWALL_NOTICE))
        if role in PLAIN_ROLES:
            plain = phrase("Plain links, with no warning and less privacy")
            parts.append(c.toggle(plain, link.is_plain, use_plain_links))
        return [*parts, done]

    sheet = Sheet(device.title, draw, watching=partial(phones.is_here, role))
    host.page_state.open(sheet)
