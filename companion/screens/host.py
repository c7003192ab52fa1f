"""What the screens of the main page share."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.match.evening import Evening
from companion.match.following import Following
from companion.screens.kit.page_state import PageState, Screen
from companion.server.site import Services


@dataclass(frozen=True)
class Host:
    page_state: PageState
    evening: Evening
    services: Services
    following: Following
    # Screens lead down to others by importing them, and back up through these.
    home_screen: Callable[["Host"], Screen]
    match_screen: Callable[["Host"], Screen]

    @property
    def has_camera(self) -> bool:
        return self.services.feed.status.source is not None

    def go_home(self) -> None:
        self.page_state.go(self.home_screen(self))

    def go_to_match(self) -> None:
        self.page_state.go(self.match_screen(self))
