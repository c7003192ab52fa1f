"""Each role's secret, kept in a private file so that links outlast a restart."""

import json
import secrets
from contextlib import suppress
from pathlib import Path

from companion.folder import write_private
from companion.server.roles import ROLES, Role
from engine.errors import BadInput

FILE = "phone-keys.json"
FORMAT = 1
SECRET_BYTES = 16


class Keys:
    def __init__(self, data_dir: Path) -> None:
        self._file = data_dir / FILE
        self._secrets = _load(self._file)

    def link(self, url: str, role: Role) -> str:
        """Where a browser takes up the role, on the listener at that address."""
        if role not in self._secrets:
            self._store(self._secrets | {role: secrets.token_urlsafe(SECRET_BYTES)})
        return f"{url}{role.path}?key={self._secrets[role]}"

    def opens(self, role: Role, offered: str) -> bool:
        secret = self._secrets.get(role)
        return secret is not None and secrets.compare_digest(
            secret.encode(errors="replace"), offered.encode(errors="replace")
        )

    def revoke(self, *roles: Role) -> None:
        if any(role in self._secrets for role in roles):
            self._store({role: key for role, key in self._secrets.items() if role not in roles})

    def _store(self, kept: dict[Role, str]) -> None:
        stored = {"format": FORMAT, "secrets": {role.path: key for role, key in kept.items()}}
        write_private(self._file, json.dumps(stored).encode())
        self._secrets = kept


def _load(file: Path) -> dict[Role, str]:
    """A missing or damaged file holds no secrets: phones then scan a new code."""
    is_newer, found = False, {}
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads(file.read_bytes())
        is_newer = stored["format"] > FORMAT
        found = {role: stored["secrets"].get(role.path) for role in ROLES}
    if is_newer:
        raise BadInput(f"{file} is from a newer Tilesight. Upgrade, or delete it to end all links.")
    return {
        role: key for role, key in found.items() if isinstance(key, str) and len(key) > SECRET_BYTES
    }
