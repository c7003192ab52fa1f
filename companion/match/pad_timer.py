"""The score pad's turn timer. The pad records no turns, so this alone knows whose it is."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

from companion.following.turn import HANDOVER


@dataclass(frozen=True)
class PadTimer:
    """One player's turn. The seconds are left out of its equality, so they make no new view."""

    player: str
    limit: int  # seconds
    is_paused: bool = False
    seconds_used: float = field(default=0.0, compare=False)

    @property
    def seconds_left(self) -> int:
        return math.ceil(max(self.limit - self.seconds_used, 0))

    @property
    def is_handing_over(self) -> bool:
        """The turn has only just begun, so a press now is the second half of a double one."""
        return self.seconds_used < HANDOVER and not self.is_paused

    def later(self, seconds: float) -> Self:
        return self if self.is_paused else replace(self, seconds_used=self.seconds_used + seconds)
