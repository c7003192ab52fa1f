"""Letting phones in: a second listener, on the home network, that opens only when asked."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import segno
from starlette.types import ASGIApp

from companion.server.certificate import ensure_certificate
from companion.server.gate import Gate
from companion.server.keys import Keys
from companion.server.listener import Listener
from companion.server.network import lan_addresses, listen
from companion.server.role_gate import RoleGate
from companion.server.roles import PHONE_ROLES, Role
from engine.errors import BadInput

CERTIFICATE_FILE = "phone-certificate.pem"

CERTIFICATE_NOTICE = (
    "The phone must be on the same Wi-Fi as this computer. Its browser will warn that the "
    "connection is not private, because Tilesight made its own certificate. "
    "Tap Advanced and then Proceed, or on an iPhone Show Details and then Visit This Website."
)
NO_NETWORK = (
    "This computer is not on a home network. "
    "Connect it to the phones' Wi-Fi, or to a phone's hotspot, and try again."
)


@dataclass(frozen=True)
class Link:
    """What a phone opens to take up a role. It holds the role's secret."""

    url: str = field(repr=False)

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
        self._app = app
        self._data_dir = data_dir
        self._port = port
        self._address = address
        self._keys = keys
        self._listener: Listener | None = None

    @property
    def are_let_in(self) -> bool:
        return self._listener is not None

    def let_in(self) -> str:
        """Start listening on the home network, if not yet, and say where."""
        if self._listener is None:
            address = self._address or next(iter(lan_addresses()), None)
            if address is None:
                raise BadInput(NO_NETWORK)
            certificate = self._data_dir / CERTIFICATE_FILE
            ensure_certificate(certificate, address)
            guarded = Gate(RoleGate(self._app, self._keys, PHONE_ROLES), [address])
            bound = listen(address, self._port)
            self._port = bound.getsockname()[1]  # where open pages will look for it again
            self._listener = Listener(guarded, bound, certificate)
        return self._listener.url

    def link(self, role: Role) -> Link:
        """The link for a role. Asking for one lets phones in."""
        return Link(self._keys.link(self.let_in(), role))

    def revoke(self, *roles: Role) -> None:
        """End the links given out for these roles, as when a seat goes to someone else."""
        self._keys.revoke(*roles)

    async def shut_out(self) -> None:
        """Stop listening beyond this computer. Links work again once phones are let back in."""
        listener, self._listener = self._listener, None
        if listener:
            await listener.close()
