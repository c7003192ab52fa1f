"""What a phone may be, and the secret that proves it."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path

from companion.folder import write_private

SEATS = range(6)
KEYS_FORMAT = 1
SECRET_BYTES = 16


@dataclass(frozen=True)
class Role:
    """A job for a phone. Its secret opens the routes under its path and no others."""

    path: str


def player(seat: int) -> Role:
    """The role of the player in a seat, counted from 0."""
    if seat not in SEATS:
        raise ValueError(f"There is no seat {seat}")
    return Role(f"/player/{seat}/")


CAMERA = Role("/camera/")
PLAYERS = tuple(player(seat) for seat in SEATS)
ROLES = (CAMERA, *PLAYERS)


def role_for(path: str) -> Role | None:
    """Whose route this is. None for the main screen's, which no phone may use."""
    if ".." in path.replace("\\", "/").split("/"):
        return None
    return next((role for role in ROLES if path.startswith(role.path)), None)


class Keys:
    """Each role's secret, kept in a private file so that links outlast a restart."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._secrets = _load(file)

    def secret(self, role: Role) -> str:
        if role not in self._secrets:
            self._store(self._secrets | {role: secrets.token_urlsafe(SECRET_BYTES)})
        return self._secrets[role]

    def opens(self, role: Role, offered: str) -> bool:
        secret = self._secrets.get(role)
        return secret is not None and secrets.compare_digest(
            secret.encode(), offered.encode(errors="replace")
        )

    def revoke(self, *roles: Role) -> None:
        if any(role in self._secrets for role in roles):
            self._store({role: key for role, key in self._secrets.items() if role not in roles})

    def _store(self, kept: dict[Role, str]) -> None:
        stored = {"format": KEYS_FORMAT, "secrets": {role.path: key for role, key in kept.items()}}
        write_private(self._file, json.dumps(stored).encode())
        self._secrets = kept


def _load(file: Path) -> dict[Role, str]:
    """A missing or damaged file holds no secrets: phones then scan a new code."""
    try:
        stored = json.loads(file.read_bytes())["secrets"]
        found = {role: stored.get(role.path) for role in ROLES}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
    return {
        role: key for role, key in found.items() if isinstance(key, str) and len(key) > SECRET_BYTES
    }
