"""How long a change must lie untouched before it is believed."""

from engine.melds import is_meld
from engine.tiles import tiles_of, without
from vision.live.geometry import stacked
from vision.live.strangers import Strangers
from vision.live.tracked import TrackedTable

# In seconds. A hand that stops over its work is thinking, or hides part of what it did.
FOR_AN_ARM = 12.0
FOR_A_PAUSE = 5.0  # of an arm that came with a legal change, and has stopped elsewhere
FOR_A_THING = 1.5


def patience(before: TrackedTable, after: TrackedTable, strangers: Strangers) -> float:
    """Both tables are in the same pixels."""
    old, new = ({t.id: t.corners for t in tracked.in_play} for tracked in (before, after))
    everything = stacked((old | new).values())
    touched = stacked((old | new)[each] for each in old.keys() ^ new.keys())
    was, now = before.reading.table, after.reading.table
    half_made = without(tiles_of(was), tiles_of(now)) or not all(map(is_meld, now))
    if half_made and (
        strangers.touch(touched) or strangers.arm_touches(everything) or strangers.arm_over_table()
    ):
        return FOR_AN_ARM
    if strangers.arm_touches(touched):
        return FOR_AN_ARM
    if strangers.are_new and strangers.arm_over_table():
        return FOR_A_PAUSE
    if half_made and strangers.shade_reaches(everything):
        return FOR_A_PAUSE
    return FOR_A_THING if strangers.newly_touch(touched) else 0.0
