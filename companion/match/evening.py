"""All that lasts while the app runs: the store, the preferences and the match being played."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from companion.match.desk import Desk
from companion.match.preferences import Preferences
from companion.match.timer import Clock
from companion.match.umpire import Umpire
from companion.storage.ledger import Ledger
from companion.storage.store import Store
from engine.errors import BadInput
from engine.game.events import Event, MatchStarted


class Evening:
    """Not for threads: the server calls it on its event loop only."""

    def __init__(self, store: Store, clock: Clock = time.monotonic) -> None:
        self.store = store
        self.preferences = Preferences.restored(store.note("preferences"))
        self.umpire: Umpire | None = None
        self.vacate: Callable[[list[int]], object] = lambda seats: None
        self._clock = clock
        self._desks: dict[tuple[str, bool], Desk] = {}
        if isinstance(match := store.note("current"), int):
            with suppress(BadInput):  # it was deleted, or lost to damage, of which the store tells
                self._take_up(Ledger.loaded(store, match))
        self._seated = self.players
        store.after_loss = self._save_again

    @property
    def players(self) -> tuple[str, ...]:
        return self.umpire.game.players if self.umpire else ()

    def running(self) -> Umpire:
        if self.umpire is None:
            raise BadInput("No match is being played.")
        return self.umpire

    def prefer(self, **changes: Any) -> None:
        """They hold from now, even if they can't be saved for next time."""
        self.preferences = replace(self.preferences, **changes)
        if self.umpire:
            self.umpire.turn.countdown = self.preferences.countdown
        self.store.keep("preferences", self.preferences.stored())

    def begin_match(self, chosen: Preferences) -> None:
        start = MatchStarted(chosen.players, chosen.rules, chosen.lost)
        self.resume(Ledger.begun(self.store, start))
        self.prefer(**vars(chosen))

    def resume(self, ledger: Ledger) -> None:
        self.store.keep("current", ledger.id)
        self._take_up(ledger)
        self.reseat()

    def ledger(self, match: int) -> Ledger:
        if self.umpire and self.umpire.ledger.id == match:
            return self.umpire.ledger
        return Ledger.loaded(self.store, match)

    def record(self, ledger: Ledger, event: Event) -> None:
        """In the running match or in a past one."""
        if self.umpire and self.umpire.ledger is ledger:
            self.umpire.record(event)
            self.reseat()
        else:
            ledger.record(event)

    def delete(self, match: int) -> None:
        self.store.delete(match)
        if self.umpire and self.umpire.ledger.id == match:
            self.umpire = None

    def desk(self, player: str, *, on_phone: bool) -> Desk:
        """A phone's rack and the shared screen's are kept apart, so neither shows the other's."""
        if player not in self.players:
            raise BadInput("That player is not in this match.")
        if player not in self.preferences.learners:
            raise BadInput(f"Hints are switched off for {player}. The host can switch them on.")
        return self._desks.setdefault((player, on_phone), Desk(player))

    def shared_desks(self) -> list[Desk]:
        return [desk for (_, on_phone), desk in self._desks.items() if not on_phone]

    def allow_hints(self, player: str, allowed: bool) -> None:
        others = tuple(name for name in self.preferences.learners if name != player)
        self.prefer(learners=(*others, player) if allowed else others)

    def reseat(self) -> None:
        """End the phone links of seats that have changed hands."""
        if self._seated != self.players:
            pairs = enumerate(zip_longest(self._seated, self.players))
            self.vacate([seat for seat, (was, now) in pairs if was != now])
            self._seated = self.players

    def in_seat(self, seat: int) -> str | None:
        """Whom a seat's link stands for. Nobody, until an old holder's link has been ended."""
        was, now = (dict(enumerate(names)).get(seat) for names in (self._seated, self.players))
        return now if was == now else None

    def tick(self) -> None:
        with suppress(BadInput):
            self.reseat()
        if self.umpire:
            self.umpire.tick()

    def _take_up(self, ledger: Ledger) -> None:
        self.umpire = Umpire(ledger, self._clock, self.preferences.countdown)
        self._desks = {}

    def _save_again(self) -> None:
        self.prefer()
        if self.umpire:
            ledger = self.umpire.ledger
            self.store.restore(ledger.id, ledger.log, ledger.game)
            self.store.keep("current", ledger.id)
