"""What the referee says."""

from dataclasses import dataclass
from enum import StrEnum

from engine.messages import phrase
from engine.tiles import Row


class FaultCode(StrEnum):
    ILLEGAL_MELD = "illegal-meld"
    TOO_MANY_COPIES = "too-many-copies"
    TILE_TAKEN = "tile-taken"
    NOTHING_PLAYED = "nothing-played"
    OPENING_TOO_LOW = "opening-too-low"
    OPENING_USES_TABLE = "opening-uses-table"
    OPENING_USES_JOKER = "opening-uses-joker"
    JOKER_NOT_REPLACED = "joker-not-replaced"
    JOKER_NOT_IN_NEW_MELD = "joker-not-in-new-meld"
    JOKER_NEEDS_RACK_TILES = "joker-needs-rack-tiles"
    JOKER_MELD_LOCKED = "joker-meld-locked"
    NO_DISCARD = "no-discard"
    TABLE_REARRANGED = "table-rearranged"
    TRUMP_NOT_ALLOWED = "trump-not-allowed"


class Win(StrEnum):
    """The ways to go out in a discard game."""

    OPEN = "open"
    FOOT = "foot"
    HAND = "hand"

    @property
    def words(self) -> str:
        return {Win.OPEN: phrase("Open"), Win.FOOT: phrase("Foot"), Win.HAND: phrase("Hand")}[self]


@dataclass(frozen=True, slots=True)
class Fault:
    code: FaultCode
    message: str  # the referee's is a Message
    rows: tuple[int, ...] = ()  # the rows to point at, on the table as it now lies
    tiles: Row = ()


@dataclass(frozen=True, slots=True)
class Verdict:
    played: Row = ()
    faults: tuple[Fault, ...] = ()
    remarks: tuple[str, ...] = ()  # worth saying, though no fault
    win: Win | None = None

    @property
    def legal(self) -> bool:
        return not self.faults

    @property
    def faulty_rows(self) -> frozenset[int]:
        return frozenset(row for fault in self.faults for row in fault.rows)
