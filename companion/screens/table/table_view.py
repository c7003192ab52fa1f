"""What the parts of the table screen share: the view being drawn, and ways to act on it."""

from dataclasses import dataclass

from companion.following.play import Play
from companion.match.commands import Command
from companion.match.descriptions import effects
from companion.match.view import MatchView, TurnView
from companion.screens.host import Host
from companion.screens.kit.page_state import Action
from engine.game import Round, events
from engine.messages import joined


@dataclass(frozen=True)
class TableView:
    host: Host
    match: MatchView
    turn: TurnView

    @property
    def play(self) -> Play:
        return self.turn.play

    @property
    def round(self) -> Round:
        return self.turn.play.round

    @property
    def has_discard_pile(self) -> bool:
        return events.Source.DISCARD in self.round.rules.turn.sources

    @property
    def idle(self) -> events.Drew | events.Passed | None:
        """The turn of a player who plays nothing, if that is a whole turn."""
        return self.round.rules.turn.idle(self.round.to_play, self.round.pool)

    @property
    def has_picture(self) -> bool:
        return self.host.view.has_picture

    def press(self, command: Command) -> Action:
        return self.host.press(command)

    def ending(self, command: Command) -> Action | None:
        """A button that ends the turn, and is dead just after the last one ended."""
        return None if self.turn.is_handing_over else self.press(command)

    def correction(self, command: Command) -> Action:
        """A correction of one tap, which says what it did."""
        return self.host.press(command, self.say_effects)

    def say_effects(self) -> None:
        match = self.host.view.match
        if match and (now := match.game.round) and now is not self.round:
            self.host.page_state.say(joined(*effects(self.round, now)))
