"""One match: its log and the game that follows from it. An event counts once it is stored."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import reduce
from typing import Self

from companion.storage.codec import Entry
from companion.storage.matches import Match, new_uid
from companion.storage.store import Store
from engine.errors import BadInput
from engine.game import apply, fold
from engine.game.events import Event
from engine.messages import Message

MOST_EVENTS = 20_000  # a long evening has under 1,000


class Ledger:
    def __init__(self, store: Store, number: int, match: Match) -> None:
        self._store = store
        self.id = number  # in this store, while `uid` is the same on any device
        self.log, self.game, self.uid = match

    @classmethod
    def begun(cls, store: Store, *events: Event) -> Self:
        match = Match(_stamped(events), fold(events), new_uid())
        return cls(store, store.begin(match), match)

    @classmethod
    def loaded(cls, store: Store, number: int) -> Self:
        return cls(store, number, store.load(number))

    @property
    def revision(self) -> int:
        """Grows with every event, an undo included."""
        return len(self.log)

    @property
    def started(self) -> datetime:
        return self.log[0].at

    def record(self, *events: Event) -> None:
        """All of them, or none."""
        before = Match(self.log, self.game, self.uid)
        after = continued(before, *events)
        self._store.append(self.id, before, after)
        self.log, self.game = after.log, after.game


def continued(match: Match, *events: Event) -> Match:
    if len(match.log) + len(events) > MOST_EVENTS:
        raise BadInput(
            Message(
                "log-too-long",
                "A match has {most:,} events at most. Start a new one.",
                most=MOST_EVENTS,
            )
        )
    return Match(match.log + _stamped(events), reduce(apply, events, match.game), match.uid)


def _stamped(events: Iterable[Event]) -> list[Entry]:
    now = datetime.now(UTC).replace(microsecond=0)
    return [Entry(now, event) for event in events]
