"""Whose phone each link is for. A player keeps theirs while others come, go and move."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count

from pydantic import TypeAdapter, ValidationError

from companion.storage.store import Store
from engine.errors import BadInput
from engine.game.players import name_key

NOTE = "phone seats"

_STORED = TypeAdapter(dict[int, str])


class PhoneSeats:
    """A seat here is the number in a link. It starts as the player's place at the table."""

    def __init__(
        self, store: Store, players: Sequence[str], vacate: Callable[[list[int]], object]
    ) -> None:
        """`vacate` ends the links of seats that have changed hands."""
        self._store, self._vacate = store, vacate
        self._holders = dict(enumerate(players))  # as it was before the note existed
        with suppress(ValidationError):
            self._holders = _STORED.validate_python(store.note(NOTE))
        self._players = tuple(players)
        self._tenures: dict[int, int] = {}
        self._kept = dict(self._holders)

    def holder(self, seat: int) -> str | None:
        """Nobody, from when a player leaves until their link has been ended."""
        name = self._holders.get(seat)
        return name if name in self._players else None

    def seat_of(self, player: str) -> int | None:
        return next((seat for seat, name in self._holders.items() if name == player), None)

    def tenure(self, seat: int) -> int:
        """Grows whenever the seat changes hands, but not with its holder's name."""
        return self._tenures.get(seat, 0)

    def rename(self, old: str, new: str) -> None:
        for seat, name in self._holders.items():
            if name_key(name) == name_key(old):
                self._holders[seat] = new

    def follow(self, players: Sequence[str]) -> None:
        """What can't be saved is tried again at the next call."""
        self._players = tuple(players)
        holders = {seat: name for seat, name in self._holders.items() if name in players}
        for name in players:
            if name not in holders.values():
                holders[next(seat for seat in count() if seat not in holders)] = name
        seats = sorted({*holders, *self._holders})
        with suppress(BadInput):
            if changed := [seat for seat in seats if holders.get(seat) != self._holders.get(seat)]:
                self._vacate(changed)
                self._tenures |= {seat: self.tenure(seat) + 1 for seat in changed}
                self._holders = holders
            if self._kept != holders:
                self._store.keep(NOTE, holders)
                self._kept = dict(holders)
