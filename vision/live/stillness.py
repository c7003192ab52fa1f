"""When to read a frame, and when the looks taken are enough to go by."""

import math
from collections import deque

from engine.tiles import Table
from vision.live.geometry import Mask
from vision.live.looks import Look
from vision.live.settled import same_table

# All in seconds.
SETTLING = 0.85  # without a movement near the tiles
LOOK_GAP = 0.28  # between looks at a change
BUSY_GAP = 0.5  # between looks while something moves far from the tiles
WAITING_GAP = 1.0  # between looks while a hand rests on its work
ROUTINE_GAP = 3.0  # between looks at a table where nothing happens
BLACKOUT = 2.5  # without a frame, after which anything may have happened
LONGEST_HOLD = 25.0  # on one change after another: what passes for an arm must not freeze the game
RESTLESS = 90.0  # of movement without a break

ENOUGH_LOOKS = 3  # if they agree
MOST_LOOKS = 5


class Stillness:
    def __init__(self) -> None:
        self.looks: deque[Look] = deque(maxlen=MOST_LOOKS)
        self.stirred_afar: Mask | None = None  # since the last look
        self._now = self._first_proposed = self._stirred_afar_at = -math.inf
        self._stirred = self._restless = self._looked = -math.inf
        self._proposed: tuple[Table, float] | None = None
        self._gap = LOOK_GAP

    def advance(self, time: float) -> None:
        interrupted = not 0 <= time - self._now < BLACKOUT
        self._now = time
        if interrupted:
            self._restless = time
            self.stir()

    def stir(self) -> None:
        """Something moved near the tiles."""
        self.looks.clear()
        self._stirred = self._looked = self._now
        self._gap, self.stirred_afar = LOOK_GAP, None

    def pose_for_photo(self) -> None:
        """Whoever takes a photo has waited for the hands to leave."""
        self.stir()
        self._stirred = self._looked = -math.inf

    def stir_afar(self, where: Mask) -> None:
        earlier = self.stirred_afar
        self.stirred_afar = where if earlier is None else where | earlier
        self._gap, self._stirred_afar_at = min(self._gap, BUSY_GAP), self._now

    def was_near_after_all(self) -> None:
        """Tiles have turned up where something stirred."""
        self.looks.clear()
        self._stirred = self._stirred_afar_at

    def add(self, look: Look) -> None:
        self.looks.append(look)
        self._looked, self.stirred_afar = self._now, None
        self._gap = LOOK_GAP if len(self.looks) < MOST_LOOKS else WAITING_GAP

    def rest(self, *, soon: bool = False) -> None:
        """The looks have been dealt with."""
        self.looks.clear()
        self._looked = self._restless = self._now
        self._proposed = None
        self._gap = WAITING_GAP if soon else ROUTINE_GAP

    def waited_for(self, table: Table) -> float:
        """For how long the looks have shown this table, however a resting hand has twitched."""
        if self._proposed is None:
            self._first_proposed = self._now
        if self._now - self._first_proposed > LONGEST_HOLD:
            return math.inf
        if self._proposed is None or not same_table(self._proposed[0], table):
            self._proposed = table, self._now
        return self._now - self._proposed[1]

    def is_enough(self, agreed: bool) -> bool:
        return len(self.looks) >= (ENOUGH_LOOKS if agreed else MOST_LOOKS)

    @property
    def last_look(self) -> Look | None:
        return self.looks[-1] if self.looks else None

    @property
    def look_is_due(self) -> bool:
        return self._now - self._looked >= self._gap

    @property
    def is_quiet(self) -> bool:
        return self._now - self._stirred >= SETTLING

    @property
    def is_calm(self) -> bool:
        """Whether nothing has just moved far from the tiles either."""
        return not 0 <= self._now - self._stirred_afar_at < LOOK_GAP

    @property
    def is_resting(self) -> bool:
        return self.is_quiet and not self.looks

    @property
    def is_restless(self) -> bool:
        return self._now - self._restless > RESTLESS
