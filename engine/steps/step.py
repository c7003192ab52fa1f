"""One thing to do with the tiles."""

from dataclasses import dataclass
from enum import StrEnum

from engine.tiles import Row, Table

Place = tuple[int, int]  # a row's index, and a tile's index in it
RACK = -1  # the row of a tile that starts on the rack


class Action(StrEnum):
    LAY = "lay"  # start a row
    ADD = "add"  # from the rack to a row
    MOVE = "move"  # from one row to another
    SPLIT = "split"
    JOIN = "join"
    REPLACE = "replace"  # a joker, with a tile from the rack
    ORDER = "order"
    TAKE_BACK = "take-back"
    DISCARD = "discard"


@dataclass(frozen=True, slots=True)
class Step:
    """The rows `used`, with the tiles `from_rack`, become the rows `made` and the tiles `to_rack`.

    A falling run is shown rising. Places point into the table before the first step, so that they
    can be drawn on a picture of it, and so that a tile can be followed from step to step.
    """

    action: Action
    text: str
    tiles: Row  # all that move
    table: Table  # after the step
    used: Table = ()
    made: Table = ()
    from_rack: Row = ()
    to_rack: Row = ()
    marks: tuple[Place, ...] = ()  # the table's tiles that move
    beside: tuple[Place, ...] = ()  # the table's tiles that they are put with
    origins: tuple[tuple[Place, ...], ...] = ()  # where each tile of `table` started
