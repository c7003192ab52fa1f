"""Letting phones and tablets in: listeners on the home network, that open only when asked."""

import asyncio
import io
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import segno
from starlette.types import ASGIApp

from companion.server.certificate import ensure_certificate
from companion.server.gate import Gate
from companion.server.keys import Choices, Keys
from companion.server.listener import Listener
from companion.server.network import lan_addresses, listen
from companion.server.role_gate import RoleGate
from companion.server.roles import PHONE_ROLES, PLAIN_ROLES, Role
from engine.errors import BadInput
from engine.messages import Message

CERTIFICATE_FILE = "phone-certificate.pem"
ABSENT_SECONDS = 10.0  # without a request; an open page makes one at least every few seconds

NO_NETWORK = Message(
    "no-network",
    "This computer is not on a home network. "
    "Connect it to the phones' Wi-Fi, or to a phone's hotspot, and try again.",
)


@dataclass(frozen=True)
class Link:
    """What a phone opens to take up a role. It holds the role's secret."""

    url: str = field(repr=False)

    @property
    def is_plain(self) -> bool:
        return self.url.startswith("http:")

    @property
    def qr_png(self) -> bytes:
        png = io.BytesIO()
        segno.make_qr(self.url).save(png, kind="png", scale=8)
        return png.getvalue()

    @property
    def qr_text(self) -> str:
        text = io.StringIO()
        segno.make_qr(self.url).terminal(text, compact=True, border=2)
        return text.getvalue()


class Phones:
    """Call these on the server's event loop, as Flet's handlers are."""

    def __init__(
        self, app: ASGIApp, keys: Keys, data_dir: Path, port: int, address: str | None
    ) -> None:
        """HTTPS is served on the port, and plain links on the next."""
        self._app = app
        self._data_dir = data_dir
        self._named_address = address
        self._keys = keys
        # These two go by whether the listener is the plain one.
        self._ports = {False: port, True: port and port + 1}
        self._listeners: dict[bool, Listener] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._visits: dict[Role, float] = {}

    @property
    def are_let_in(self) -> bool:
        return bool(self._listeners)

    @property
    def choices(self) -> Choices:
        return self._keys.choices

    def has_link(self, role: Role) -> bool:
        return self._keys.has_link(role)

    def is_here(self, role: Role) -> bool:
        """Whether a device has this role's page open."""
        return role in self._visits and time.monotonic() - self._visits[role] < ABSENT_SECONDS

    def let_in(self) -> str:
        """Listen on the network that this computer is on now, and say where HTTPS is served."""
        addresses = self._addresses()
        if not addresses:
            raise BadInput(NO_NETWORK)
        address = self.choices.address
        if address not in addresses:
            self._stop_listening(*self._listeners)
            address = addresses[0]
        self._keys.choose(address=address)
        for plain in (False, True) if self.choices.plain else (False,):
            if plain not in self._listeners:
                self._listeners[plain] = self._listen(address, plain)
        return self._listeners[False].url

    def link(self, role: Role) -> Link:
        """The link for a role, of the kind that the host chose. Asking for one lets phones in."""
        self.let_in()
        plain = self.choices.plain and role in PLAIN_ROLES
        return Link(self._keys.link(self._listeners[plain].url, role, plain=plain))

    def use_plain_links(self, plain: bool) -> None:
        """Going back to HTTPS ends every plain link."""
        self._keys.choose(plain=plain)
        if not plain:
            self._stop_listening(True)

    def let_come_back(self, come_back: bool) -> None:
        self._keys.choose(come_back=come_back)

    def resume(self) -> None:
        """At the start, let earlier devices in, if the host wants it and the network is theirs."""
        were_in = any(map(self.has_link, PHONE_ROLES))
        if self.choices.come_back and were_in and self.choices.address in self._addresses():
            with suppress(BadInput):  # the app is of use without them, and a code will say why
                self.let_in()

    def revoke(self, *roles: Role) -> None:
        """End the links given out for these roles, as when a seat goes to someone else."""
        self._keys.revoke(*roles)
        self._visits = {role: at for role, at in self._visits.items() if role not in roles}

    async def shut_out(self) -> None:
        """End every link, and stop listening beyond this computer."""
        try:
            self.revoke(*PHONE_ROLES)
        finally:
            await self.close()

    async def close(self) -> None:
        """Stop listening beyond this computer. Links work again once phones are let back in."""
        self._stop_listening(*self._listeners)
        await asyncio.gather(*self._closing)

    def _addresses(self) -> list[str]:
        return [self._named_address] if self._named_address else lan_addresses()

    def _listen(self, address: str, plain: bool) -> Listener:
        certificate = None if plain else self._data_dir / CERTIFICATE_FILE
        if certificate:
            ensure_certificate(certificate, address)
        roles = PLAIN_ROLES if plain else PHONE_ROLES
        guarded = RoleGate(self._app, self._keys, roles, plain=plain, on_visit=self._note_visit)
        bound = listen(address, self._ports[plain])
        self._ports[plain] = bound.getsockname()[1]  # where open pages will look for it again
        return Listener(Gate(guarded, [address]), bound, certificate)

    def _note_visit(self, role: Role) -> None:
        self._visits[role] = time.monotonic()

    def _stop_listening(self, *kinds: bool) -> None:
        for plain in kinds:
            if listener := self._listeners.pop(plain, None):
                self._closing.add(closing := asyncio.create_task(listener.close()))
                closing.add_done_callback(self._closing.discard)
