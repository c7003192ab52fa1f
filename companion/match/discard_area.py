"""What the camera has seen of the discards, from which a turn's draw and discard follow."""

from dataclasses import dataclass

from companion.match.play import Play
from engine.tiles import Row


@dataclass
class DiscardArea:
    seen: Row = ()
    _before: Row = ()  # as it was when this turn began
    _followed: Row | None = None  # as it was when the play last followed from it

    def begin_turn(self, discards: Row) -> None:
        self._before, self._followed = discards, None

    def applied_to(self, play: Play) -> Play:
        """Unless the area has changed, what the players said of it stands."""
        if self.seen == self._followed:
            return play
        self._followed = self.seen
        return play.with_discards(self._before, self.seen)
