"""One match: its log and the game that follows from it. An event counts once it is stored."""

from datetime import UTC, datetime
from typing import Self

from companion.storage.codec import Entry
from companion.storage.store import Store
from engine.errors import BadInput
from engine.game import Game, apply, fold
from engine.game.events import Event
from engine.messages import Message

MOST_EVENTS = 20_000  # a long evening has under 1,000


class Ledger:
    def __init__(self, store: Store, match: int, log: list[Entry], game: Game) -> None:
        self._store = store
        self.id = match
        self.log = log
        self.game = game

    @classmethod
    def begun(cls, store: Store, *events: Event) -> Self:
        game = fold(events)
        log = [_stamped(event) for event in events]
        return cls(store, store.add(log, game), log, game)

    @classmethod
    def loaded(cls, store: Store, match: int) -> Self:
        return cls(store, match, *store.load(match))

    @property
    def revision(self) -> int:
        """Grows with every event, an undo included."""
        return len(self.log)

    @property
    def started(self) -> datetime:
        return self.log[0].at

    def record(self, event: Event) -> None:
        if len(self.log) >= MOST_EVENTS:
            raise BadInput(
                Message(
                    "log-too-long",
                    "A match has {most:,} events at most. Start a new one.",
                    most=MOST_EVENTS,
                )
            )
        game = apply(self.game, event)
        entry = _stamped(event)
        self._store.append(self.id, self.log, entry, self.game, game)
        self.log.append(entry)
        self.game = game


def _stamped(event: Event) -> Entry:
    return Entry(datetime.now(UTC).replace(microsecond=0), event)
