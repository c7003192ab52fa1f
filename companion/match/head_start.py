"""A round that the players have begun before the last one was scored."""

from dataclasses import dataclass, replace

from companion.match.inference import MOST_SIGNS, Inference, Seating
from engine.game import Round, events
from engine.melds import SHORTEST_MELD
from vision.live.players import Arrangement, PoolSeen, Sign


@dataclass(frozen=True)
class HeadStart:
    cleared: Arrangement
    signs: tuple[Sign, ...] = ()  # since then
    has_rows: bool = False

    def seeing(self, sign: Sign) -> "HeadStart":
        signs = (*self.signs, sign)[:MOST_SIGNS]
        if not isinstance(sign, Arrangement):
            return replace(self, signs=signs)
        if self.has_rows and is_clear(sign):
            return HeadStart(sign)
        return replace(self, signs=signs, has_rows=not is_clear(sign))

    def followed(self, dealt: Round, seating: Seating, pool: PoolSeen | None) -> Inference | None:
        """None if what was laid looks more like the last round's racks, shown again."""
        inference = Inference.of(dealt, seating, self.cleared, pool).seeing(*self.signs)
        moves = (step.move for step in inference.guess.round.history)
        plays = [move for move in moves if isinstance(move, events.Played | events.Discarded)]
        is_a_round = 2 * sum(not play.overruled for play in plays) > len(plays)
        return inference if is_a_round or not self.has_rows else None


def is_clear(arrangement: Arrangement) -> bool:
    return all(len(row) < SHORTEST_MELD for row in arrangement.rows)
