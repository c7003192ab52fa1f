"""What a browser may be: the host's screen, the main screen, the camera or a player's screen."""

from dataclasses import dataclass

SEATS = range(6)


@dataclass(frozen=True)
class Role:
    """A job. Its secret opens the routes under its path, less those of any other role."""

    path: str


def player(seat: int) -> Role:
    """The role of the player in a seat, counted from 0."""
    if seat not in SEATS:
        raise ValueError(f"There is no seat {seat}")
    return Role(f"/player/{seat}/")


HOST = Role("/")
CAMERA = Role("/camera/")
SCREEN = Role("/screen/")  # the main screen on another device, without the host's matters
# A browser gives a page its camera only over HTTPS. The other roles can do without.
PLAIN_ROLES = (SCREEN, *map(player, SEATS))
PHONE_ROLES = (CAMERA, *PLAIN_ROLES)
ROLES = (HOST, *PHONE_ROLES)


def role_for(path: str) -> Role | None:
    """Whose route this is. Nobody's, if it only resembles a phone's, as /player/01/ does."""
    if ".." in path.replace("\\", "/").split("/"):
        return None
    if not path.startswith(("/camera", "/player", "/screen")):
        return HOST
    return next((role for role in PHONE_ROLES if path.startswith(role.path)), None)
