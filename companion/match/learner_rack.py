"""A learner's rack. It is kept in memory only, and follows their recorded turns."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from companion.layout import Layout
from companion.snapshot import Snapshot
from engine.coach import PlayedTurn
from engine.errors import BadInput
from engine.game import Round, events
from engine.hints import Position
from engine.messages import Message


@dataclass
class LearnerRack:
    player: str
    _shown: list[tuple[Round, Snapshot]] = field(default_factory=list, repr=False)

    def show(self, state: Round, rack: Snapshot) -> None:
        """The rack as it is at this point of the round."""
        earlier = [
            (then, shown.without_picture())
            for then, shown in self._shown
            if then.deal is state.deal and then.length < state.length
        ]
        self._shown = [*earlier, (state, rack)]

    def rack(self, state: Round) -> Snapshot:
        """The rack last shown, less what the player has played since. Their draws are unknown."""
        for then, shown in reversed(self._shown):
            if then.deal is state.deal and then.length <= state.length:
                layout = shown.layout
                for turn in reversed(list(self._turns(state, since=then.length))):
                    layout = _after(layout, turn)
                return shown if layout is shown.layout else Snapshot(layout)
        return Snapshot()

    def position(self, state: Round) -> Position:
        rack = self.rack(state).layout.tiles
        if not rack:
            raise BadInput(Message("no-rack", "Photograph your rack or tap it in first."))
        if state.unseen:
            raise BadInput(
                Message(
                    "table-unseen",
                    "Hints need the whole table. Give the main screen a photo of it.",
                )
            )
        opening = self.player not in state.opened
        return Position(state.table, rack, state.rules, opening=opening, accepted=state.accepted)

    def known_turns(self, state: Round) -> Iterator[PlayedTurn]:
        """Each of the player's turns that began with a known rack."""
        for number, turn in enumerate(reversed(list(self._turns(state, since=0))), start=1):
            before = turn.previous
            drawn = 1 if state.rules.has_discards else 0
            if before and len(self.rack(before).layout.tiles) == before.racks[self.player] + drawn:
                try:
                    yield PlayedTurn(number, self.position(before), turn.played)
                except BadInput:
                    continue

    def _turns(self, state: Round, since: int) -> Iterator[Round]:
        for turn in state.back():
            mine = isinstance(turn.move, events.Turn) and turn.move.player == self.player
            if mine and turn.length > since:
                yield turn


def _after(rack: Layout, turn: Round) -> Layout:
    move = turn.move
    thrown = (move.discard,) if isinstance(move, events.Discarded) and move.discard else ()
    for tile in (*turn.played, *thrown):
        if place := next((place for place, each in rack if each.tile == tile), None):
            rack = rack.without(place)
    return rack
