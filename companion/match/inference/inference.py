"""The signs since the players last pressed anything, and the accounts that explain them."""

import cmath
import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from companion.match.inference.accounts import Account, OpenTurn, Period
from companion.match.inference.acts import Act, Lay, acts_of
from companion.match.inference.guess import Guess, guessed
from companion.match.inference.seating import Seating
from engine.game import Round, events
from engine.melds import SHORTEST_MELD
from engine.tiles import tiles_of, without
from vision.live.players import Arrangement, HandsOff, Lull, PoolSeen, Sign, ViewChanged

# With a bag nothing tells who began until the racks go down, so many more stay in the running.
MOST_ACCOUNTS, MOST_WITH_A_BAG = 32, 80
HOPELESS = 20.0  # dearer than the cheapest account
SAME_BEARING = 0.5  # radians, between two accounts of one seat
MOST_SIGNS = 4000  # ten times a long round's; a camera left on all night must not fill the memory

Step = tuple[Act | ViewChanged, tuple[Account, ...]]  # the cheapest account first


@dataclass(frozen=True, eq=False)
class Inference:
    start: Account
    arrangement: Arrangement  # as things lay at the start
    signs: tuple[Sign, ...] = ()
    steps: tuple[Step, ...] = ()
    told: tuple[float, Seating] | None = None  # the seats since the knock at that time

    @classmethod
    def of(
        cls, state: Round, seating: Seating, arrangement: Arrangement, pool: PoolSeen | None = None
    ) -> "Inference":
        """From a record that is fixed. What lies on the table beyond it is the next player's."""
        lay = Lay(
            arrangement.time,
            arrangement.time,
            (),
            arrangement.rows,
            arrangement.aside,
            arrangement.discards,
        )
        last, turn = state.last_turn, None
        has_melds = any(len(row) >= SHORTEST_MELD for row in (*lay.table, *state.table))
        period = Period.PLAYING if last or has_melds else Period.DEALING
        if period is Period.PLAYING and without(tiles_of(lay.table), tiles_of(state.table)):
            turn = OpenTurn(state.to_play, lay, tried=True)
        elif last and isinstance(last.move, events.Drew | events.Penalised):
            turn = OpenTurn(last.move.player, lay, pressed=True)  # and the hand is yet to come
        start = Account(
            state, seating.among(state.players), lay, period, turn, time=arrangement.time
        )
        return cls(start, arrangement, (pool,) if pool else ())

    def seeing(self, *signs: Sign) -> "Inference":
        """A sign may tell of something done before others, so the steps are taken from there."""
        if len(self.signs) >= MOST_SIGNS:
            return self
        signs = (*self.signs, *signs)
        steps: list[Step] = []
        is_same = True
        for at, act in enumerate(acts_of(self.arrangement, signs)):
            is_same = is_same and at < len(self.steps) and self.steps[at][0] == act
            accounts = steps[-1][1] if steps else (self.start,)
            steps.append(self.steps[at] if is_same else (act, self._after(accounts, act)))
        return replace(self, signs=signs, steps=tuple(steps))

    def with_seating(self, seating: Seating) -> "Inference":
        """All the signs weighed again, from these seats."""
        if knocks := [sign.time for sign in self.signs if isinstance(sign, ViewChanged)]:
            afresh = Inference(self.start, self.arrangement, told=(knocks[-1], seating))
        else:
            afresh = Inference(replace(self.start, seating=seating), self.arrangement)
        return afresh.seeing(*self.signs)

    @cached_property
    def guess(self) -> Guess:
        if not self.steps:  # what the players have just undone is not done again
            return Guess(self.start.round, self.start.seating)
        lays = [act for act, _ in self.steps if isinstance(act, Lay)]
        lull, is_lull = self._latest(Lull), isinstance(self.signs[-1], Lull)
        return guessed(self.steps[-1][1], lays, max(lull, self._latest(HandsOff)), lull, is_lull)

    def _after(self, accounts: Sequence[Account], act: Act | ViewChanged) -> tuple[Account, ...]:
        if not isinstance(act, ViewChanged):
            return _cheapest(accounts, act)
        time, seating = self.told or (None, self.start.seating)
        seating = seating if time == act.time else Seating.unknown(seating.players)
        return tuple(replace(account, seating=seating) for account in accounts)

    def _latest(self, kind: type[Lull | HandsOff]) -> float:
        return max((sign.time for sign in self.signs if isinstance(sign, kind)), default=-math.inf)


def _cheapest(accounts: Sequence[Account], act: Act) -> tuple[Account, ...]:
    following = [after for account in accounts for after in account.after(act)]
    following.sort(key=lambda account: account.cost)
    kept: dict[Hashable, Account] = {}
    most = MOST_WITH_A_BAG if following[0].counts_are_low else MOST_ACCOUNTS
    for account in following:
        if len(kept) == most or account.cost > following[0].cost + HOPELESS:
            break
        kept.setdefault(_outlook(account), account)
    return tuple(kept.values())


def _outlook(account: Account) -> Hashable:
    """Accounts that agree in this will fare alike from now on, so only the cheapest is kept."""
    state, turn, seats = account.round, account.turn, account.seating.seats
    return (
        account.period,
        tuple(account.counted.values()),
        account.counts_are_low or tuple(state.racks.values()),  # else they are topped up for free
        state.opened,
        account.lay.time,
        turn and (turn.player, len(turn.takes), turn.since.time),
        tuple((name, round(cmath.phase(seat) / SAME_BEARING)) for name, seat in seats.items()),
    )
