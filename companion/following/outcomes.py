"""The states of a turn, and the outcomes of every choice that a hypothesis makes."""

from bisect import bisect
from enum import StrEnum, auto
from functools import cache


class State(StrEnum):
    DEALING = auto()
    DRAWN = auto()
    PENALTY = auto()  # drawn after a rearrangement that was given up
    PUT_BACK = auto()
    UNFINISHED = auto()
    LEGAL = auto()
    OUT = auto()
    SHOWING = auto()  # the racks, once the round is over


class Role(StrEnum):
    """What an act is for."""

    NEXT_TURN = auto()
    GO_ON = auto()
    OWN_DRAW = auto()
    MEND = auto()  # the last play, after another player has acted
    TIDY = auto()
    HOVER = auto()  # over the pool
    MISREADING = auto()
    DEAL = auto()
    SHOW = auto()


class Order(StrEnum):
    IN_TURN = auto()
    OUT_OF_TURN = auto()


class Deed(StrEnum):
    PLAY = auto()
    DRAW = auto()


class Seen(StrEnum):
    YES = auto()
    NO = auto()


class Arm(StrEnum):
    OWN = auto()
    HELPER = auto()  # who has drawn for this player before
    OTHER = auto()


class Result(StrEnum):
    """Of a placement, beside the table on which its turn began."""

    LEGAL = auto()
    PUT_BACK = auto()
    HALF_MADE = auto()
    UNOPENED = auto()  # its player uses the table, and has yet to make the initial meld
    JUMBLE = auto()  # tiles that have nothing to do with one another, or with the melds


class Binned(StrEnum):
    """Of a quantity. Each value is the bin's upper limit."""


class Pause(Binned):
    """Seconds before an act."""

    NONE = "1.5"
    BLINK = "3"
    SHORT = "6"
    MIDDLING = "12"
    LONG = "25"
    LONGER = "inf"


class FaceDown(Binned):
    FAINT = "0.5"
    LIKELY = "0.8"
    PLAIN = "inf"


class Changed(Binned):
    """Tiles' worth of the pool."""

    UNKNOWN = "-1"
    NOTHING = "0.02"
    LITTLE = "0.1"
    TILE = "inf"


def binned(kind: type[Binned], value: float) -> StrEnum:
    outcomes, limits = _bins(kind)
    return outcomes[bisect(limits, value)]


@cache
def _bins(kind: type[StrEnum]) -> tuple[list[StrEnum], list[float]]:
    return list(kind), [float(each) for each in kind][:-1]
