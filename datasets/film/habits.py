"""A self-played round as people would play it, with all that looks like a turn and is none."""

from collections.abc import Callable

import numpy as np

from datasets.film.acting import Acting
from datasets.film.lanes import NoRoomError
from datasets.render.paint import pick
from engine.game import events
from engine.selfplay.rounds import SelfPlayedRound, SelfPlayedTurn
from engine.tiles import Row, Table

LONGEST_THOUGHT = 75.0  # seconds


def act_out(
    acting: Acting, played: SelfPlayedRound, seed: int, *, is_hasty: bool = False
) -> list[events.Turn]:
    """Gives the turns in the order in which they were taken. Hasty people often start before the
    last hand has left, and once they don't wait for a neighbour to draw."""
    turns = list(played.turns)
    draws = [at for at, turn in enumerate(turns[:-2]) if at and isinstance(turn.event, events.Drew)]
    if is_hasty and draws and len(played.racks) > 2:
        at = draws[len(draws) // 2]
        turns[at : at + 2] = turns[at + 1], turns[at]
    _Family(acting, played, seed).play(turns, haste=0.7 if is_hasty else 0.0)
    return [turn.event for turn in turns]


class _Family:
    def __init__(self, acting: Acting, played: SelfPlayedRound, seed: int) -> None:
        self.acting, self.played = acting, played
        self.rng = rng = np.random.default_rng([4, seed])
        self.players = played.state.players
        self.helped = int(rng.integers(len(self.players))) if rng.random() < 0.4 else None
        self.tips_racks = rng.random() < 0.5

    def play(self, turns: list[SelfPlayedTurn], haste: float) -> None:
        acting, rng = self.acting, self.rng
        mend: Callable[[], None] | None = None
        if rng.random() < 0.6:
            acting.deal()
            acting.wait(rng.uniform(4, 30))
        for turn, following in zip(turns, [*turns[1:], None], strict=True):
            event, seat = turn.event, self.players.index(turn.event.player)
            is_draw = isinstance(event, events.Drew)
            is_prompt = haste and turn is not turns[0] and rng.random() < haste
            thought = pick(rng, (rng.uniform(0.2, 1.5), self._thought(), self._thought()))
            acting.wait(rng.uniform(-0.6, 0.8) if is_prompt else thought)
            if not (mend or is_prompt):
                self._dither(seat, turn.position.rack, is_draw=is_draw)
            if isinstance(event, events.Discarded) and event.source is events.Source.DISCARD:
                acting.take_discard(seat)
            elif is_draw or isinstance(event, events.Discarded):
                is_helped = seat == self.helped and rng.random() < 0.85
                acting.draw(seat, by=(seat + 1) % len(self.players) if is_helped else None)
            if mend:
                acting.wait(rng.uniform(2, 10))
                mend()
                mend = None
            if turn.move.played:
                acting.play(seat, turn.move.table, pause=self._pause)
            if turn.move.discard:
                acting.discard(seat, turn.move.discard)
            elif turn.move.played and following and isinstance(following.event, events.Drew):
                mend = self._mistake(seat, self.played.racks[event.player])
        acting.wait(rng.uniform(1, 8))
        acting.show(list(self.played.racks.values()), tipped=self.tips_racks)
        acting.wait(10)

    def _thought(self) -> float:
        return min(float(self.rng.lognormal(1.6, 0.9)), LONGEST_THOUGHT)

    def _pause(self) -> float:
        return 1.5 * self._thought() if self.rng.random() < 0.12 else 0.0

    def _dither(self, seat: int, rack: Row, *, is_draw: bool) -> None:
        acting, rng, table = self.acting, self.rng, self.acting.table
        other = (seat + int(rng.integers(1, len(self.players)))) % len(self.players)
        if rng.random() < 0.2:
            acting.point(other, rng.uniform(2, 5))
        if table and rng.random() < 0.4:
            acting.point(seat, seconds := rng.uniform(1, 7))
            acting.wait(seconds + 1)
        if table and rng.random() < 0.12:
            acting.straighten(pick(rng, (seat, other)))
            acting.wait(rng.uniform(0.5, 3))
        if rng.random() < (0.06 if is_draw else 0.2):
            acting.hover(seat)
            acting.wait(rng.uniform(1, 4))
        if is_draw and table and rng.random() < 0.3:
            first, *rest = table
            tried = pick(
                rng, [((*first, rack[0]), *rest), (first[:-1], *rest, (first[-1], rack[0]))]
            )
            if self._try(seat, tried):
                acting.wait(self._thought())
                acting.play(seat, table)

    def _mistake(self, seat: int, rack: Row) -> Callable[[], None] | None:
        """A play ends with a tile that doesn't fit. Gives the taking back of it."""
        table, melds = self.acting.table, self.played.rules.melds
        wrong = [tile for tile in rack if not melds.is_meld((*table[-1], tile))]
        is_made = wrong and self.rng.random() < 0.3
        if is_made and self._try(seat, (*table[:-1], (*table[-1], wrong[0]))):
            return lambda: self.acting.play(seat, table)
        return None

    def _try(self, seat: int, table: Table) -> bool:
        try:
            self.acting.play(seat, table)
        except NoRoomError:
            return False
        return True
