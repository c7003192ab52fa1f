"""What a match is waiting for. The values are part of the JSON API."""

from enum import StrEnum


class Phase(StrEnum):
    BETWEEN_ROUNDS = "between-rounds"
    PAUSED = "paused"
    DEALING = "dealing"  # the last round's tiles are still in view
    THINKING = "thinking"
    REARRANGING = "rearranging"
    READY = "ready"  # a legal play lies on the table
    FAULT = "fault"
    PUTTING_BACK = "putting-back"
    SWEPT = "swept"
    ROUND_OVER = "round-over"
    ENDED = "ended"
