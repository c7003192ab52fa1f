"""Each link's secret and the host's choices about links, kept in a private file."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from companion.folder import write_private
from companion.server.roles import HOST, Role
from engine.errors import BadInput
from engine.messages import Message

FILE = "phone-keys.json"
FORMAT = 1
SECRET_BYTES = 16


class _Version(BaseModel):
    format: int


class Choices(BaseModel, frozen=True):
    plain: bool = False  # new codes for screens are plain HTTP
    come_back: bool = False  # devices are let in again at the next start
    address: str | None = None  # of this computer, where devices were last let in


class _Stored(_Version):
    """Secrets go by their role's path."""

    secrets: dict[str, str] = {}
    # Anyone who listens on the Wi-Fi may learn these, so they never open an HTTPS link.
    plain_secrets: dict[str, str] = {}
    choices: Choices = Choices()


class Keys:
    def __init__(self, data_dir: Path) -> None:
        self._file = data_dir / FILE
        self._stored = _load(self._file)
        self._once = ""
        self._on_used: Callable[[], object] = lambda: None

    @property
    def choices(self) -> Choices:
        return self._stored.choices

    def choose(self, **changes: bool | str | None) -> None:
        choices = self.choices.model_copy(update=changes)
        self._store(choices=choices, plain_secrets=self._secrets(True) if choices.plain else {})

    def link(self, url: str, role: Role, *, plain: bool = False) -> str:
        """Where a browser takes up the role, on the listener at that address."""
        if self._secret(role, plain) is None:
            more = self._secrets(plain) | {role.path: secrets.token_urlsafe(SECRET_BYTES)}
            self._store(**{"plain_secrets" if plain else "secrets": more})
        return f"{url}{role.path}?key={self._secret(role, plain)}"

    def host_link(self, url: str) -> str:
        """A full disk is no reason not to start: the secret then lasts until the app stops."""
        try:
            return self.link(url, HOST)
        except BadInput:
            more = self._secrets(False) | {HOST.path: secrets.token_urlsafe(SECRET_BYTES)}
            self._stored = self._stored.model_copy(update={"secrets": more})
            return self.link(url, HOST)

    def link_for_once(self, url: str, on_used: Callable[[], object]) -> str:
        """The host's, to start a browser with: other users can read a program's arguments."""
        self._once, self._on_used = secrets.token_urlsafe(SECRET_BYTES), on_used
        return f"{url}{HOST.path}?key={self._once}"

    def redeemed(self, offered: str) -> str:
        """The host's secret for the key of `link_for_once`, which is then spent."""
        if not (self._once and _are_equal(self._once, offered)):
            return offered
        self._once = ""
        self._on_used()
        return self._secret(HOST, False) or ""

    def has_link(self, role: Role) -> bool:
        return any(self._secret(role, plain) for plain in (False, True))

    def opens(self, role: Role, offered: str, *, plain: bool = False) -> bool:
        secret = self._secret(role, plain)
        return secret is not None and _are_equal(secret, offered)

    def revoke(self, *roles: Role) -> None:
        def kept(plain: bool) -> dict[str, str]:
            return {
                path: key for path, key in self._secrets(plain).items() if Role(path) not in roles
            }

        self._store(secrets=kept(False), plain_secrets=kept(True))

    def _secrets(self, plain: bool) -> dict[str, str]:
        return self._stored.plain_secrets if plain else self._stored.secrets

    def _secret(self, role: Role, plain: bool) -> str | None:
        secret = self._secrets(plain).get(role.path, "")
        return secret if len(secret) > SECRET_BYTES else None

    def _store(self, **changes: object) -> None:
        if (stored := self._stored.model_copy(update=changes)) != self._stored:
            write_private(self._file, stored.model_dump_json().encode())
            self._stored = stored


def _are_equal(secret: str, offered: str) -> bool:
    return secrets.compare_digest(secret.encode(errors="replace"), offered.encode(errors="replace"))


def _load(file: Path) -> _Stored:
    """A missing or damaged file holds no secrets: phones then scan a new code."""
    with suppress(OSError, ValidationError):
        content = file.read_bytes()
        if _Version.model_validate_json(content).format > FORMAT:
            raise BadInput(
                Message(
                    "newer-keys",
                    "{file} is from a newer Tilesight. Upgrade, or delete it to end all links.",
                    file=file,
                )
            )
        return _Stored.model_validate_json(content)
    return _Stored(format=FORMAT)
