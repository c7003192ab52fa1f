"""How a button gives a command: with the stamp of the view in which it was drawn."""

from collections.abc import Callable

from companion.match.app_state import AppState, Repeated
from companion.match.commands import Command
from companion.screens.kit.page_state import Action


def press(app: AppState, command: Command, then: Callable[[], object] | None = None) -> Action:
    """Refused if the match has moved on since now. The second half of a double press is silent."""
    seen = app.view.stamp

    def pressed() -> object:
        try:
            app.submit(command, seen)
        except Repeated:
            return None
        return then() if then else None

    return pressed


def sender(app: AppState) -> Callable[[Command], None]:
    """For a sheet that gives several commands, each of which follows on from its own last."""
    seen = app.view.stamp

    def send(command: Command) -> None:
        nonlocal seen
        app.submit(command, seen)
        seen = app.view.stamp

    return send
