"""What the screens of one page share."""

from collections.abc import Callable
from dataclasses import dataclass, field

from companion.cameras.host import Viewfinder
from companion.match.app_state import AppState, MatchUnfinished
from companion.match.commands import Command
from companion.match.view import View
from companion.screens.kit import controls as c
from companion.screens.kit.page_state import Action, PageState, Screen
from companion.screens.kit.presses import press
from companion.screens.platform import Platform
from engine.errors import BadInput
from engine.messages import Message, phrase

OpenScreen = Callable[["Host"], Screen]


@dataclass(frozen=True)
class Host:
    page_state: PageState
    app: AppState
    platform: Platform
    # Screens lead down to others by importing them, and back up through these.
    home_screen: OpenScreen
    match_screen: OpenScreen
    _kept: dict[OpenScreen, Screen] = field(default_factory=dict)

    @property
    def is_computer(self) -> bool:
        return self.page_state.is_computer

    @property
    def view(self) -> View:
        return self.app.view

    @property
    def viewfinder(self) -> Viewfinder:
        return self.app.camera.viewfinder

    @property
    def storage_notice(self) -> str:
        """It names the computer's folders, so no other device shows it."""
        return self.view.notice if self.is_computer else ""

    @property
    def has_camera(self) -> bool:
        """Whether one is chosen, with a picture or without."""
        return self.viewfinder.status.source is not None

    def require_computer(self) -> None:
        """Its matters are not drawn elsewhere, and so can't be tapped. This refuses a stray one."""
        if not self.is_computer:
            raise BadInput(Message("host-only", "That can be done only at the computer."))

    def press(self, command: Command, then: Action | None = None) -> Action:
        return press(self.app, command, then)

    def switch_match(self, command: Callable[[int | None], Command]) -> None:
        """Start or resume a match, asking first if another is being played."""
        try:
            self.press(command(None), self.go_to_match)()
        except MatchUnfinished as refusal:
            leave = self.press(command(self.view.stamp.match), self.go_to_match)
            c.confirm(phrase("Leave that match?"), refusal.message, phrase("Yes, leave it"), leave)

    def go_home(self) -> None:
        self.page_state.go(self.home_screen(self))

    def go_to_match(self) -> None:
        self.page_state.go(self.match_screen(self))

    def go_to_kept(self, screen: OpenScreen) -> None:
        """A screen that is found as it was left, for as long as the page is open."""
        if screen not in self._kept:
            self._kept[screen] = screen(self)
        self.page_state.go(self._kept[screen])
